# shellcheck shell=bash disable=SC2154,SC2016 # hold sets job and cpus; jobs expand their own words
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# pmutab run: what passes through to the command, and what is measured of it.
# shellcheck source=tests/lease/helpers.sh
source "$(dirname "$0")/../lease/helpers.sh"
RUN=(pmutab run --enforce affinity)

test_the_command_runs_on_its_cpus_with_its_streams() {
	fresh_ledger
	expect_status 3 "${RUN[@]}" -n 1 -- sh -c \
		'cat; echo $PMUTAB_CPUS; grep Cpus_allowed_list /proc/$$/status | cut -f 2; exit 3' <<<in
	expect_equal "$(xargs <stdout)" "in $(pmutab alloc 1) $(pmutab alloc 1)"
	expect_in stderr 'held by affinity' 'wall time' 'user time' 'system time' 'peak memory' \
		'context switches' migrations 'foreign work' 'exit status 3'
}

test_failures_of_its_own_are_125() {
	local words
	fresh_ledger
	for words in '-n 0' '-n x' '-n 99999999' '-r 0' '--enforce hard' '--quiet-neighbours all' \
		--wait=-1 --wait=1x '--wait 5' '--queue nosuch' '-e nosuch' '-M nosuch' '--kind nosuch' \
		'-o no/such/file' --nosuch; do
		# shellcheck disable=SC2086 # several words
		expect_status 125 "${RUN[@]}" $words touch ran
		expect_in stderr 'pmutab: error: '
	done
	expect_status 125 pmutab run -n 1
	[[ ! -e ran ]]
	expect_equal "$(leases 'map(select(.holds_cpus)) | length')" 0
}

test_a_command_that_cannot_start_is_126_or_127() {
	fresh_ledger
	expect_status 127 "${RUN[@]}" no-such-command
	expect_equal "$(<stderr)" 'pmutab: error: cannot run no-such-command: No such file or directory'
	expect_status 126 "${RUN[@]}" ./config
}

test_a_signal_is_handed_on_and_the_cpus_come_back() {
	fresh_ledger
	hold a "${RUN[@]}" --json -o report
	kill -TERM "$holder"
	expect_status 143 wait "$holder"
	is_gone "$job"
	expect_json report '.status == 143 and .signal == 15 and .lease.state == "finished"'
}

test_the_command_inherits_the_callers_signal_state() {
	need_real_machine 'qemu-user does not pass ignored signals on'
	local show=(grep -E '^Sig(Blk|Ign)' /proc/self/status)
	fresh_ledger
	trap '' HUP
	expect_status 0 env --ignore-signal=CHLD "${RUN[@]}" "${show[@]}"
	expect_equal "$(<stdout)" "$(env --ignore-signal=CHLD "${show[@]}")"
}

test_ctrl_c_reaches_the_command_once_and_stops_the_repeats() {
	fresh_ledger
	TERM=xterm expect_status 0 workload terminal "${RUN[@]}" -r 3 workload interrupts
	expect_in stdout '] run 1 of 3' 'interrupts: 1' 'stopped after run 1 of 3' 'died of signal 2'
}

test_stragglers_are_killed_and_bystanders_are_not() {
	need_real_machine 'qemu-user refuses PR_SET_CHILD_SUBREAPER'
	fresh_ledger
	expect_status 0 "${RUN[@]}" --grace 0 --json sh -c 'setsid sleep 1000 & echo $!; (sleep 1000 & echo $!)'
	expect_json stderr '.stragglers == 2 and .lease.state == "finished"'
	while read -r pid; do is_gone "$pid"; done <stdout

	# A child from before the exec is none of the job's.
	expect_status 0 sh -c 'workload hold b & exec "$@"' - "${RUN[@]}" --grace 0 sh -c 'sleep 1000 & echo $!'
	is_gone "$(<stdout)"
	eventually test -f b.ready
	! is_gone "$(cut -d ' ' -f 1 b.ready)" || fail "the bystander was killed"
}

test_what_outlives_the_command_may_finish_and_is_asked_before_it_is_killed() {
	need_real_machine 'qemu-user refuses PR_SET_CHILD_SUBREAPER'
	fresh_ledger
	expect_status 0 "${RUN[@]}" --json sh -c '{ sleep 0.2; echo whole; } &'
	expect_equal "$(<stdout)" whole
	expect_json stderr '.stragglers == 0'
	expect_status 0 "${RUN[@]}" --json --grace 0 sh -c '
		sh -c "trap \"echo asked\" TERM; touch ready; while :; do sleep 0.05; done" &
		until [ -e ready ]; do sleep 0.01; done'
	expect_equal "$(<stdout)" asked
	expect_json stderr '.stragglers > 0'
}

test_usage_covers_the_children() {
	local pages=$((32 * 1024 * 1024 / $(getconf PAGESIZE)))
	fresh_ledger
	expect_status 0 "${RUN[@]}" --json sh -c "workload touch $pages; workload naps 50; workload compute 50"
	expect_json stderr '.usage | map_values(.value) | .peak_bytes >= 30e6 and .wall_seconds >= 0.05
		and .context_switches >= 25 and .user_seconds + .system_seconds > 0.01
		and .user_seconds + .system_seconds <= .wall_seconds + 0.01 and .migrations == 0'
}

test_cpu_time_covers_children_that_nobody_waited_for() {
	local time='.usage | .user_seconds.value + .system_seconds.value'
	need_real_machine 'qemu-user has neither counters nor seccomp'
	fresh_ledger
	expect_status 0 workload confine "${RUN[@]}" --json workload abandon 2 400
	expect_json stderr "$time | . > 0.4 and . < 1"
	expect_status 0 "${RUN[@]}" --json -e task-clock workload abandon 200 1
	[[ $(jq -r '.events[0].status' stderr) == ok ]] || skip 'brief children take perf_event_open()'
	expect_json stderr "($time) >= 0.15 and ($time) <= .usage.wall_seconds.value * 1.1"
}

test_a_job_that_switches_often_carries_no_counter() {
	need_real_machine 'qemu-user has no counters'
	[[ -e /proc/self/schedstat ]] || skip 'the kernel has no /proc/PID/schedstat'
	fresh_ledger
	cat >job <<-'END'
		has_counter() { ls -l /proc/$PPID/fd | grep -q perf_event; }
		has_counter || exit 77
		workload rally stop &
		tries=200
		while has_counter && [ $((tries -= 1)) -gt 0 ]; do sleep 0.05; done
		touch stop
		wait
		! has_counter
	END
	local status=0
	"${RUN[@]}" sh job 2>stderr || status=$?
	((status != 77)) || skip 'perf_event_open() is denied'
	expect_equal $status 0
}

test_the_whole_jobs_memory_counts_each_page_once() {
	local pages=$((64 * 1024 * 1024 / $(getconf PAGESIZE)))
	need_real_machine 'qemu-user refuses PR_SET_CHILD_SUBREAPER'
	fresh_ledger
	# LeakSanitizer's helper shares a process's memory, which only a kernel with kcmp() can tell.
	expect_status 0 "${RUN[@]}" --json sh -c "export ASAN_OPTIONS=detect_leaks=0
		for name in a b; do workload share $pages \$name & done
		until [ -e a.ready -a -e b.ready ]; do sleep 0.05; done; sleep 1.5; rm ?.ready; wait"
	expect_json stderr '.usage | map_values(.value / 1048576)
		| .peak_bytes < 100 and .job_peak_bytes >= 128 and .job_peak_bytes < 190'
	expect_status 0 "${RUN[@]}" --json workload touch "$pages"
	expect_json stderr '.usage | .job_peak_bytes == .peak_bytes and .throttled_seconds.value == 0'
}

test_every_repeat_gets_the_same_input() {
	fresh_ledger
	seq 100000 >input
	{ read -r _ && expect_status 0 "${RUN[@]}" -r 3 cksum; } <input
	expect_equal "$(uniq -c stdout | xargs)" "3 $(sed 1d input | cksum)"
	expect_status 0 "${RUN[@]}" -r 3 cksum < <(sleep 0.1; cat input)
	expect_equal "$(uniq -c stdout | xargs)" "3 $(cksum <input)"
	expect_status 0 "${RUN[@]}" -r 3 wc -c < <(:)
	expect_equal "$(xargs <stdout)" '0 0 0'
	# A later run reads on from where the earlier ones stopped, in a pipe that never ends.
	expect_status 0 "${RUN[@]}" -r 3 sh -c 'echo >>count; head -n $(wc -l <count)00000 | tail -n 1' < <(seq inf)
	expect_equal "$(xargs <stdout)" '100000 200000 300000'
}

test_input_that_no_repeat_reads_is_left_alone() {
	fresh_ledger
	expect_equal "$(seq 3 | while read -r line; do "${RUN[@]}" -o /dev/null -r 2 echo "$line"; done | xargs)" \
		'1 1 2 2 3 3'
	mkfifo silent
	expect_status 0 "${RUN[@]}" -r 2 true <>silent
}

test_input_that_cannot_be_kept_is_refused() {
	fresh_ledger
	(trap '' XFSZ && ulimit -f 64 && expect_status 125 "${RUN[@]}" -r 2 wc -l < <(seq 100000))
	expect_in stderr 'cannot give each run the same standard input'
	expect_not_in stderr 'wall time'
}

test_migrations_are_counted() {
	fresh_ledger
	pmutab alloc 2 >/dev/null || skip "it takes two CPUs"
	expect_status 0 "${RUN[@]}" -n 2 --json workload hop 40
	expect_json stderr '.usage.migrations.value | . >= 38 and . < 200'
}

test_foreign_work_is_seen() {
	local cpu
	fresh_ledger
	cpu=$(pmutab alloc 1)
	taskset -c "$cpu" workload compute 1000000 &
	# The job idles until the neighbour has had 30 more ticks, however loaded the machine is.
	expect_status 0 "${RUN[@]}" --json sh -c 'ticks() { cut -d " " -f 14 /proc/$0/stat; }
		end=$(($(ticks) + 30)); while [ $(ticks) -lt $end ]; do sleep 0.1; done' $!
	expect_json stderr '.usage.foreign_seconds.value >= 0.1'
}

test_repeats_give_the_median_and_the_spread() {
	fresh_ledger
	expect_status 0 "${RUN[@]}" -r 5 --json -o report sh -c 'echo run'
	expect_equal "$(wc -l <stdout) $(wc -c <stderr)" '5 0'
	expect_json report '.runs == 5 and (.usage.wall_seconds | (.values | sort) as $v | ($v | add / 5) as $m
		| .value == $v[2] and .min == $v[0] and .max == $v[4] and (.mean - $m | fabs) < 1e-9
		and (.stddev - ($v | map((. - $m) * (. - $m)) | add / 4 | sqrt) | fabs) < 1e-9)'
	expect_status 0 "${RUN[@]}" -r 4 --json true
	expect_json stderr '.usage.wall_seconds | (.values | sort) as $v | .value == ($v[1] + $v[2]) / 2'
}

test_a_failed_repeat_ends_them_and_is_left_out() {
	fresh_ledger
	expect_status 7 "${RUN[@]}" -r 9 sh -c 'echo >>count; [ $(wc -l <count) -lt 3 ] || exit 7'
	expect_in stderr 'median of 2 runs' 'stopped at run 3 of 9, which is not in the figures'
	expect_equal "$(leases '.[0] | "\(.status) \(.usage.runs)"')" '7 3'
}

test_each_counter_has_a_value_or_a_reason() {
	fresh_ledger
	expect_status 0 "${RUN[@]}" -e cycles -e page-faults -M ipc --json workload touch 500
	expect_json stderr '[.events[].name] | unique == ["cycles", "page-faults"]'
	expect_json stderr '.metrics[0].name == "ipc" and (.events + .metrics
		| all(if .status == "ok" then .value > 0 else .value == null and .reason != null end))'
	expect_json stderr '.events[-1] | .status != "ok" or .value >= 500'
}

test_the_report_file_changes_only_for_a_report() {
	fresh_ledger
	seq 10000 >report
	expect_status 125 "${RUN[@]}" -n 99999 -o report true
	expect_equal "$(wc -l <report)" 10000
	expect_status 125 "${RUN[@]}" -n 99999 -o new true
	[[ ! -e new ]]
	expect_status 0 "${RUN[@]}" --json -o report true
	expect_equal "$(jq .status report)" 0
	expect_status 0 "${RUN[@]}" -o /dev/stdout echo first
	expect_equal "$(head -n 1 stdout)" first
	expect_in stdout 'wall time'
	expect_status 125 "${RUN[@]}" -o /dev/full true
}

test_the_report_lands_at_its_path_whatever_the_job_does_to_the_folder() {
	local job
	fresh_ledger
	for job in 'rm -r out; mkdir out' 'rm -r out' 'mv out old; mkdir out' 'test ! -e out/report'; do
		rm -rf out old
		mkdir out
		expect_status 0 "${RUN[@]}" --json -o out/report sh -c "$job"
		expect_equal "$(jq .status out/report) $(ls -A out)" '0 report'
	done
	expect_status 125 "${RUN[@]}" -o out/report sh -c 'rm -r out; touch out'
	expect_in stderr 'cannot write out/report' 'wall time'
}

test_the_report_keeps_its_files_links_and_mode_and_replaces_no_input() {
	fresh_ledger
	ln -s real link
	expect_status 0 "${RUN[@]}" --json -o link true
	chmod 600 real
	expect_status 1 "${RUN[@]}" --json -o link false
	expect_equal "$(stat -c %a real) $(jq .status real)" '600 1'
	ln real twin
	expect_status 0 "${RUN[@]}" --json -o link true
	expect_equal "$(jq .status twin)" 0
	expect_status 125 "${RUN[@]}" -o link wc twin
	expect_status 125 "${RUN[@]}" -o link wc <twin
	expect_in stderr 'the report would replace link'
}

test_a_report_that_does_not_fit_leaves_the_old_one() {
	fresh_ledger
	echo old >report
	(ulimit -f 8 && "${RUN[@]}" -r 200 --json -o report true 2>&1 || echo "status $?") | cat >said
	expect_in said 'cannot write report' 'status 125'
	expect_equal "$(cat report) $(echo .pmutab-*)" 'old .pmutab-*'
}

test_closed_streams_stay_closed_and_harm_nothing() {
	fresh_ledger
	"${RUN[@]}" --explain -o report sh -c '! [ -e /proc/$$/fd/0 -o -e /proc/$$/fd/2 ]' <&- >&- 2>&-
	expect_equal "$(leases '.[0].state') $(sed -n 2p report | cut -c -5)" 'finished sh -c'
}

test_a_commands_words_stay_text() {
	local word=$'"\'$(x)\n\e[31m\xff'
	fresh_ledger
	expect_status 0 "${RUN[@]}" --json --label "$word$(printf 'é%.0s' {1..300})" true "$word"
	expect_json stderr '.command[1] | startswith("\"'\''$(x)\n\u001b[31m")'
	expect_status 0 pmutab leases
	expect_equal "$(wc -l <state/*.log) $(tr -dc '\033\377' <stdout)" '1 '
	iconv -f UTF-8 -t UTF-8 stdout >/dev/null
}

test_the_example_works() {
	fresh_ledger
	expect_status 0 example-lease --affinity
	expect_equal "$(<stdout)" "working on CPU $(pmutab alloc 1), held by affinity"
}

run_tests
