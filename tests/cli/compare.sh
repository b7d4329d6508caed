# shellcheck shell=bash disable=SC2016 # commands expand their own words
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# pmutab compare. Its statistics are tested by simulation, in tests/unit/sweep/compare.c.
# shellcheck source=tests/lease/helpers.sh
source "$(dirname "$0")/../lease/helpers.sh"
COMPARE=(pmutab compare --enforce affinity)

test_a_clear_difference_ends_it_with_a_verdict_for_each_figure() {
	fresh_ledger
	expect_status 0 "${COMPARE[@]}" --max-time 1h --json -e duration_time -M cpus_utilized 'sleep 0.15' 'workload touch 9000'
	expect_json stdout '.rounds >= 8 and (.commands | map(.runs) | unique) == [.rounds]
		and (.commands | map(.lease.id) | unique | length) == 1 and .commands[0].command == ["sleep", "0.15"]'
	expect_equal "$(jq -r '.comparisons[].figure' stdout | xargs)" \
		'wall_seconds cpu_seconds user_seconds system_seconds peak_bytes job_peak_bytes duration_time cpus_utilized'
	expect_json stdout '.comparisons[4] | .command == "workload touch 9000" and .verdict == "slower"
		and 1 < .low and .low <= .ratio and .ratio <= .high'
	expect_json stdout '.comparisons[0].verdict != "inconclusive"'
	# So little CPU time cannot be split into user and system time.
	expect_json stdout '.comparisons[2:4] | all(.ratio == null and .verdict == "inconclusive")'
}

test_each_round_has_every_command_once_in_a_new_order() {
	fresh_ledger
	expect_status 0 "${COMPARE[@]}" -w 2 -r 38 'printf a >>log' 'printf b >>log'
	expect_equal "$(fold -w 2 log | sort -u | xargs) $(wc -c <log)" 'ab ba 80'
	expect_in stdout '38 rounds in random order, through /bin/sh' '2  printf b >>log' '#' 'wall time'
}

test_too_little_time_is_inconclusive() {
	fresh_ledger
	expect_status 0 "${COMPARE[@]}" --max-time 0 true 'sleep 0.1'
	expect_in stdout '1 round in' '2 against 1 is inconclusive: there were too few rounds'
}

test_parameters_are_filled_into_commands_and_prepare_steps() {
	fresh_ledger
	expect_status 0 env n=shell "${COMPARE[@]}" -r 1 --json -P n=1..2,x -P step=0.5..1..0.5 \
		--prepare 'echo {n} >n' --prepare : 'echo $(cat n) ${n} >>log' 'echo {step} >>log'
	expect_equal "$(sort log | xargs)" '0.5 1 1 shell 2 shell x shell'
	expect_equal "$(jq -c '.commands | map(.parameters.n + "/" + .parameters.step)' stdout)" '["1/","2/","x/","/0.5","/1"]'
}

test_output_is_hidden_until_a_command_fails() {
	fresh_ledger
	expect_status 0 "${COMPARE[@]}" -r 1 'echo loud-$$' 'echo loud-$$ >&2'
	expect_equal "$(cat stdout stderr | grep -c 'loud-[0-9]')" 0
	expect_status 0 "${COMPARE[@]}" -r 1 --show-output 'echo loud-$$' 'echo loud-$$ >&2'
	expect_equal "$(cat stdout stderr | grep -c 'loud-[0-9]')" 2
	expect_status 1 "${COMPARE[@]}" true 'echo why-$$ >&2; exit 3'
	expect_in stderr 'exited with status 3' --ignore-failure
	grep -q '^  why-[0-9]' stderr
	expect_status 0 "${COMPARE[@]}" -i -r 2 true false
	expect_in stdout '2 of 2 runs exited with a failure' 'But some runs failed.'
	expect_status 1 "${COMPARE[@]}" -i true no-such-command
	expect_status 1 "${COMPARE[@]}" -i true 'sh -c "kill -KILL \$\$"; exit $?'
	expect_status 1 "${COMPARE[@]}" --timeout 100ms true 'sleep 1000'
	expect_in stderr "'sleep 1000' took longer than --timeout"
}

test_every_run_gets_the_same_input() {
	fresh_ledger
	echo in | "${COMPARE[@]}" -r 2 'cat >>log' 'cat - >>log'
	expect_equal "$(xargs <log)" 'in in in in'
}

test_an_interrupt_leaves_a_report_of_the_complete_rounds() {
	fresh_ledger
	expect_status 143 "${COMPARE[@]}" -r 100 --json -o report true \
		'echo >>log; [ $(wc -l <log) -lt 3 ] || { kill $PPID; exec sleep 1000; }'
	expect_json report '.rounds == 2'
	expect_equal "$(leases 'map(select(.holds_cpus)) | length')" 0
}

test_runs_beside_foreign_work_are_pointed_out() {
	fresh_ledger
	need_real_machine 'it needs the times of /proc/stat'
	local cpu
	cpu=$(pmutab alloc 1)
	taskset -c "$cpu" workload compute 1000000 &
	expect_status 0 "${COMPARE[@]}" --from "$cpu" -r 2 'sleep 0.3' 'sleep 0.3'
	expect_in stdout 'foreign work disturbed 2 of 2 runs: 1, 2'
}

test_a_commands_text_stays_text_in_each_format() {
	local odd=$'=: "a,b" | : <b>\e[31m'
	fresh_ledger
	expect_status 0 "${COMPARE[@]}" -i -r 6 --csv true "$odd"
	expect_equal "$(wc -l <stdout) $(head -n 1 stdout)" \
		'13 command,figure,unit,median,min,max,ratio,low,high,verdict,runs,failures,disturbed,cpu,kernel,governor,version'
	expect_in stdout "\"'=: \"\"a,b\"\" | : <b>\\x1b[31m\",\"wall_seconds\"," "\"$(uname -r)\""
	expect_status 0 "${COMPARE[@]}" -i -r 1 --markdown true "$odd"
	expect_in stdout '| =: "a,b" \| : \<b\>\\x1b\[31m **(1 of 1 runs failed)** | wall time |' "$(pmutab --version)"
	expect_status 0 "${COMPARE[@]}" -i -r 1 true "$odd"
	expect_not_in stdout $'\e'
}

test_wrong_usage_runs_nothing() {
	local words message
	fresh_ledger
	while IFS='|' read -r words message; do
		# shellcheck disable=SC2086 # several words
		expect_status 2 "${COMPARE[@]}" $words 'touch ran {n}'
		expect_in stderr "$message"
	done <<-'END'
		|expected two commands
		-P n|must be NAME=VALUES
		-P m=1,2|no command has {m}
		-P n=3..1|a range that rises
		-P n=1..5000|over 1000 commands
		-P n=1 -P n=2|given twice
		--prepare a --prepare b --prepare c true|once for each
		--csv --json true|exclude each other
		--threshold x true|must be a percentage
	END
	echo precious >input
	expect_status 2 "${COMPARE[@]}" -o input 'cat <input' true
	expect_status 2 "${COMPARE[@]}" -o input 'dd if=input' true
	expect_status 2 "${COMPARE[@]}" -o input --prepare 'cp input copy' true true
	expect_equal "$(<input)" precious
	[[ ! -e ran ]]
}

run_tests
