# shellcheck shell=bash disable=SC2119
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Every command of the three programs, against tools/Documentation/command-line.md.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../ship/commands.sh
. "$TOP/tests/ship/commands.sh"
# shellcheck source=../sweep/fixtures.sh
. "$TOP/tests/sweep/fixtures.sh"

# A row for each command: an option that takes a value, one that takes none, and too many operands.
readonly COMMANDS='pmutab list|--cpuid|--json|a b
pmutab topo|--sysroot|--json|a
pmutab alloc|--from|--json|1 a
pmutab run|--queue|--json|
pmutab compare|--queue|--json|
pmutab leases||--json|a
pmutab reclaim||--keep|a
pmutab host|--watch|--json|a
pmutab-gen|--target|--pack|a b c d e f
pmutab-gen check|--arch|--strict|
pmutab-gen diff|--arch|--all|
pmutab-gen fmt|--indent|--check|
pmutab-gen import|--model|--help|a b c
pmutab-gen pmus|--sysroot|--help|a
pmutab-gen show|--arch|--help|
pmutab-gen targets||--help|a b
pmutab-gen workers||--help|
pmutab-sweep run|--jobs|--json|a b
pmutab-sweep status|--confirm|--json|a b
pmutab-sweep plan|--limit|--json|a b
pmutab-sweep log|--run|--json|a b c
pmutab-sweep forget|--task|--all|a b
pmutab-sweep gc|--older-than|--help|a'

# refuses COMMAND MESSAGE ARGUMENT...: it is wrong usage, and is said in the one way.
refuses() {
	local words status=2
	read -ra words <<<"$1"
	[[ $1 != 'pmutab run' ]] || status=125
	expect_status $status "${words[@]}" "${@:3}"
	[[ $(<stderr) == "${words[0]}: error: $2"*$'\n'"Try '$1 --help'." && ! -s stdout ]] ||
		fail "$1 ${*:3}: $(cat stdout stderr)"
}

test_the_table_has_every_command() {
	expect_equal "$(cut -d'|' -f1 <<<"$COMMANDS")" "$(all_commands | grep -vxE 'pmutab(-sweep)?')"
}

test_help_comes_in_three_ways_and_gives_the_exit_statuses() {
	local words
	all_commands >commands
	while read -ra words; do
		expect_status 0 "${words[@]}" --help
		expect_in stdout "usage: ${words[*]}" 'Exit status: '
		"${words[@]}" -h | cmp - stdout
		"${words[0]}" help "${words[@]:1}" | cmp - stdout
	done <commands
	expect_equal "$(pmutab help sweep gc)" "$(pmutab-sweep gc --help)"
	expect_equal "$(pmutab help check)" "$(pmutab-gen check --help)"
	expect_equal "$(pmutab help run touch file; ls file 2>/dev/null)" "$(pmutab run --help)"
}

test_every_command_gives_the_version() {
	local words release
	release=$(pmutab --version)
	all_commands >commands
	while read -ra words; do
		expect_equal "$("${words[@]}" -V)" "${words[0]} ${release#* }"
		expect_equal "$("${words[@]}" --version)" "${words[0]} ${release#* }"
	done <commands
}

test_wrong_usage_is_worded_alike() {
	local command valued bare operands
	for command in pmutab pmutab-gen pmutab-sweep; do
		refuses $command "unknown command 'frobnicate'" frobnicate
		refuses $command "unknown command 'frobnicate'" help frobnicate
		refuses $command "unknown option '--frobnicate'" --frobnicate
	done
	while IFS='|' read -r command valued bare operands; do
		read -ra operands <<<"$operands"
		refuses "$command" "unknown option '--frobnicate'" --frobnicate
		refuses "$command" "unknown option '-Z'" -Z
		refuses "$command" "$bare takes no value" "$bare=1"
		[[ $bare == --help ]] || refuses "$command" "unknown option '-Z'" "$bare" -Zq
		[[ -z $valued ]] || refuses "$command" "$valued needs a value" "$valued"
		((!${#operands[@]})) ||
			refuses "$command" "unexpected argument '${operands[-1]}'" "${operands[@]}"
	done <<<"$COMMANDS"
	refuses 'pmutab topo' "unknown option '-Z'" --sysroot=a -Zq
}

test_missing_operands_wrong_values_and_conflicts_are_worded_alike() {
	local command arguments message
	while IFS='|' read -r command arguments message; do
		read -ra arguments <<<"$arguments"
		refuses "$command" "$message" "${arguments[@]}"
	done <<-'END'
		pmutab alloc||expected N
		pmutab run||expected COMMAND
		pmutab-gen|a b|expected ARCH
		pmutab-gen check||expected
		pmutab-gen diff||expected OLD
		pmutab-gen fmt||expected at least one FILE
		pmutab-gen show||expected DIR
		pmutab-gen workers||expected a command
		pmutab-sweep run||expected RANGE
		pmutab-sweep forget||expected one of COMMIT
		pmutab run|-n 0 true|-n must be a whole number from 1 to
		pmutab run|-r 1e3 true|--repeat must be a whole number from 1 to
		pmutab host|--count +1|--count must be a whole number from 1 to
		pmutab host|--watch 2d|--watch must be a time from 1ms to 1d, not '2d'
		pmutab-sweep run|-j 0x1|--jobs must be a whole number from 1 to
		pmutab-gen|-j 0 x86 all arch|--jobs must be a whole number from 1 to
		pmutab-gen check|-j two arch|--jobs must be a whole number from 1 to
		pmutab-gen fmt|--indent 0 a.json|--indent must be tab or a whole number from 1 to
		pmutab-sweep run|--cpus 0|--cpus must be a whole number from 1 to
		pmutab-sweep run|--name=|--name must be 1 to 200 bytes long
		pmutab run|--enforce x true|--enforce must be affinity, cpuset
		pmutab-sweep run|--enforce x|--enforce must be affinity, cpuset
		pmutab topo|--json --svg|--json and --svg exclude each other
		pmutab host|--json --prometheus|--json and --prometheus exclude each other
		pmutab-sweep status|--json --html|--json and --html exclude each other
		pmutab host|--count 1|--count needs --watch
		pmutab-gen|--verify a b c|--verify needs OUT
		pmutab-sweep run|--fetch|--fetch needs --watch
	END
}

# Options are read in order, so a time that is accepted leaves the next option to be refused.
test_a_time_has_the_same_forms_everywhere() {
	local command option time
	while IFS='|' read -r command option; do
		for time in 90 0.5 500ms 90s 10m 1.5H 1d '10 minutes'; do
			refuses "$command" "unknown option '-Z'" "$option=$time" -Z
		done
		for time in '' -1 1e3 1,5s 1:30 1w inf; do
			refuses "$command" "$option must be a time such as 90, 500ms" "$option=$time"
		done
	done <<-'END'
		pmutab run|--wait
		pmutab host|--watch
		pmutab host|--timeout
		pmutab-sweep run|--timeout
		pmutab-sweep run|--interval
		pmutab-sweep gc|--older-than
	END
}

test_a_root_that_is_no_folder_is_refused_alike() {
	local command
	touch file
	chmod +x file
	for command in list topo 'alloc 1' host; do
		read -ra command <<<"$command"
		expect_status 1 pmutab "${command[@]}" --sysroot file
		expect_equal "$(cat stdout stderr)" 'pmutab: error: cannot open file: Not a directory'
		expect_status 1 pmutab "${command[@]}" --sysroot none
		expect_equal "$(cat stdout stderr)" 'pmutab: error: cannot open none: No such file or directory'
	done
}

test_json_is_one_object_with_keys_in_snake_case_and_units_in_their_names() {
	local words
	new_repository
	count_up 0 1
	sweep --time -x true HEAD >/dev/null
	while read -ra words; do
		expect_status 0 "${words[@]}"
		expect_equal "${words[*]}: $(jq -cs 'map(type), [.. | objects | . as $object | to_entries[] |
			select((.key | test("^[a-z0-9]+(_[a-z]+)*$") | not) or
				(.key | test("_ms$")) and (.value // 1e12) < 1e12 or
				(.key | test("^(queued|last_tick)$")) and ($object[.key + "_ms"] | not) or
				(.key | test("_(ns|us|kb|hz|time)$"))) | .key]' stdout | xargs)" "${words[*]}: [object] []"
	done <<-END
		pmutab list --json
		pmutab topo --json
		pmutab alloc 1 --json
		pmutab run --enforce affinity --json -o - true
		pmutab leases --json
		pmutab host --json
		pmutab-sweep status --json
		pmutab-sweep plan --json
		pmutab-sweep log --json
	END
}

run_tests
