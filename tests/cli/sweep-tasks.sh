# shellcheck shell=bash disable=SC2016,SC2119
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Task files, and how their tasks are run.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../sweep/fixtures.sh
. "$TOP/tests/sweep/fixtures.sh"

# tasks SUBJECT: commits standard input as the task file.
tasks() {
	cat >.pmutab-sweep
	commit "$1"
}

test_outputs_reach_dependants_and_a_failure_blocks_them() {
	new_repository
	echo 0 >n
	tasks 0 <<-'END'
		[task "test"]
			needs = pack
			command = "cmp n 'out dir/n' && cmp n packed && cat n >>$HERE/tested"
		[task "pack"]
			needs = build
			command = cp 'out dir/n' packed
			output = packed
		[task "build"]
			command = "! grep 2 n && mkdir 'out dir' && cp n 'out dir'"
			output = out dir
	END
	count_up 1 3
	sweep -j 2 --confirm 0 HEAD
	expect_equal "$(sort ../tested | xargs)" '0 1 3'
	expect_equal "$(culprits)" 'broke 2, fixed 3'
	expect_equal "$(status_of '.tasks[] | select(.name == "test") | [.results[].state] | join(" ")')" \
		'passed passed blocked passed'
}

test_a_missing_output_fails_its_task() {
	new_repository
	tasks first <<<$'[task "t"]\ncommand = true\noutput = thing'
	sweep HEAD >stdout
	expect_in stdout "did not make its output 'thing'"
}

test_each_commit_has_its_own_tasks_and_a_bad_file_stops_no_other() {
	new_repository
	count_up 0 0
	tasks sound <<<$'[task "a"]\ncommand = true'
	tasks cyclic <<<$'[task "a"]\ncommand = true\nneeds = a'
	tasks unknown <<<$'[task "a"]\ncommand = true\n\n needs = b'
	tasks mended <<<$'[task "a"]\ncommand = :\n[task "b"]\ncommand = true'
	tasks failing <<<$'[task "a"]\ncommand = :\n[task "b"]\ncommand = false'
	expect_status 0 sweep --confirm 0 HEAD
	expect_in stderr "$(id_of cyclic | cut -c1-12):.pmutab-sweep:3:1: error: a dependency cycle: a -> a" \
		"$(id_of unknown | cut -c1-12):.pmutab-sweep:4:2: error: task 'a' needs unknown task 'b'"
	expect_equal "$(culprits)" 'broke failing'
	expect_equal "$(status_of '[.tasks[].runs, (.errors[].line)] | @csv')" 3,2,3,4
	tasks 'bad tip' <<<'[task'
	expect_status 1 sweep --confirm 0 HEAD
}

test_a_task_file_means_what_git_reads_in_it() {
	new_repository
	sed 's/$/\r/' <<-'END' | tasks first
		[TASK "a"] ; note
		 Command = echo" \"x  y\"\t'\\z'"   \
		  >$HERE/said # note
	END
	sweep HEAD
	mv ../said ../ours
	sh -c "$(git config -f .pmutab-sweep task.a.command)"
	cmp ../ours ../said
}

test_attempts_retry_a_failure_before_it_blocks() {
	new_repository
	tasks first <<-'END'
		[task "a"]
			command = ! mkdir $HERE/once
			attempts = 2
		[task "b"]
			needs = a
			command = true
	END
	sweep --bisect HEAD
	expect_equal "$(status_of '[.tasks[].state] | join(" ")')" 'flaky passed'
}

test_a_time_out_ends_the_whole_process_tree() {
	need_real_machine 'qemu-user refuses PR_SET_CHILD_SUBREAPER'
	new_repository
	count_up 0 0
	local limit=1 pid
	# On a loaded machine the task may not get as far as its children in time.
	until [[ -s ../pids && $(wc -l <../pids) == 2 ]]; do
		rm -f ../pids
		((limit < 256)) || fail "the task never started its children"
		sweep --confirm 0 --timeout $((limit *= 2))00ms HEAD >stdout -x '
			(setsid sh -c "trap \"\" TERM; echo \$\$ >>$HERE/pids; exec sleep 1000" &)
			sleep 1000 & echo $! >>$HERE/pids; wait'
	done
	expect_in stdout 'timed out'
	while read -r pid; do
		is_gone "$pid"
	done <../pids
}

test_a_task_that_ends_leaves_no_process_behind() {
	need_real_machine 'qemu-user refuses PR_SET_CHILD_SUBREAPER'
	new_repository
	count_up 0 0
	sweep --grace 0 -x 'setsid sleep 1000 & echo $! >$HERE/pid' HEAD
	is_gone "$(<../pid)"
}

test_a_run_holds_a_lease_in_which_another_nests() {
	new_repository
	count_up 0 0
	sweep -n 1 HEAD -x 'echo $PMUTAB_CPUS >$HERE/given; taskset -cp $$ | sed "s/.* //" >$HERE/mask
		pmutab run -n 1 --enforce affinity -- sh -c "echo \$PMUTAB_CPUS" >$HERE/nested'
	expect_equal "$(status_of '.tasks[0].state')" passed
	grep -qx '[0-9][0-9]*' ../given
	cmp ../given ../mask
	cmp ../given ../nested
}

test_a_finished_run_is_in_the_ledger_with_its_status_and_usage() {
	export PMUTAB_STATE_DIR=$PWD/own-ledger
	new_repository
	count_up 0 0
	sweep --confirm 0 HEAD -x 'sleep 0.1; exit 7'
	eventually ledger_has_the_run
}

ledger_has_the_run() {
	"$BUILD/pmutab" leases --json | jq -e '.leases[0] | .status == 7 and
		(.usage | .runs == 1 and .wall_seconds >= 0.1 and .peak_bytes > 100000)'
}

test_a_task_that_no_worker_suits_is_refused_and_the_rest_run() {
	new_repository
	tasks first <<-'END'
		[task "here"]
			command = true
			dimension = os:linux
		[task "elsewhere"]
			command = true
			dimension = os:plan9
		[task "huge"]
			command = true
			cpus = 65536
	END
	expect_status 1 sweep HEAD
	expect_in stderr "no worker suits task 'elsewhere'" os:plan9 "task 'huge'"
	expect_equal "$(status_of '[.tasks[].state] | join(" ")')" 'passed untested untested'
}

test_a_run_gets_its_share_of_the_free_cpus() {
	local all
	all=$(nproc)
	((all > 1)) || skip "there is only one CPU"
	new_repository
	count_up 0 0
	sweep HEAD -x 'nproc >>$HERE/had' >stdout
	expect_in stdout "on $all CPUs"
	sweep -j "$all" HEAD -x 'nproc >>$HERE/had'
	pmutab run -n 1 --enforce affinity -- env -u PMUTAB_LEASE taskset -c "$(taskset -cp $$ | sed 's/.* //')" \
		pmutab-sweep run --enforce affinity HEAD -x 'nproc >>$HERE/had'
	expect_equal "$(xargs <../had)" "$all 1 $((all - 1))"
}

test_a_figure_comes_through_a_slow_filter() {
	need_real_machine 'qemu-user refuses PR_SET_CHILD_SUBREAPER'
	new_repository
	count_up 0 0
	sweep HEAD -x "bash -c 'exec > >(sleep 0.2; tee copy); echo pmutab-figure late 7 ms'"
	expect_equal "$(status_of '.tasks[0].figures[] | "\(.name) \(.tip)"')" 'late 7'
}

test_a_long_log_keeps_its_start_and_its_end() {
	new_repository
	count_up 0 0
	sweep HEAD -x 'echo first; head -c 90000000 /dev/zero; echo; seq 100000; echo pmutab-figure last 1'
	pmutab-sweep log HEAD | tr -d '\0' | grep . >../log
	expect_equal "$(sed -n '2,3p' ../log | xargs)" 'first [pmutab-sweep: 23480059 bytes are left out here]'
	sed '1,3d;$d' ../log | cmp - <(seq 100000)
	expect_equal "$(status_of '.tasks[0].figures[0].name')" last
}

run_tests
