# shellcheck shell=bash disable=SC2016,SC2119
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# What pmutab-sweep stores: kills, losses, sweeps side by side, watching and forgetting.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../sweep/fixtures.sh
. "$TOP/tests/sweep/fixtures.sh"

# Runs until the file "go" appears, or the test's folder goes.
readonly GATED='echo $PPID >$HERE/runner; echo $$ >>$HERE/started
	until [ -e $HERE/go ] || [ ! -d $HERE ]; do sleep 0.02; done'

# start OPTION...: a sweep in the background, whose pid is $!. It ends with the test.
start() {
	pmutab-sweep run --enforce affinity "$@" >>../output 2>&1 &
	STARTED+=("$!")
	trap 'kill -KILL "${STARTED[@]}" 2>/dev/null || true' EXIT
}

# stop SIGNAL: ends the sweep that was started last.
stop() {
	kill "-$1" $!
	wait $! || true
}

status_is() {
	[[ $(status_of "$1" 2>/dev/null) == "$2" ]]
}

test_a_killed_sweeps_run_is_adopted() {
	new_repository
	count_up 0 0
	start -x "$GATED" HEAD
	eventually test -s ../started
	stop KILL
	start --watch -x "$GATED" HEAD
	eventually status_is '.watch.last_tick > 0' true
	touch ../go
	eventually status_is '.tasks[0] | [.state, .runs, .remembered] | @csv' '"passed",2,1'
	expect_equal "$(wc -l <../started) $(count_runs lost)" '2 0'
}

test_a_run_that_ended_after_the_kill_is_kept() {
	new_repository
	count_up 0 0
	start -x "$GATED" HEAD
	eventually test -s ../started
	stop KILL
	touch ../go
	eventually is_gone "$(<../runner)"
	expect_equal "$(count_runs passed) $(wc -l <../started)" '1 1'
	sweep -x "$GATED" HEAD
	expect_equal "$(count_runs passed) $(wc -l <../started)" '2 2'
}

test_a_dead_runner_is_a_lost_run_and_its_orphans_are_ended() {
	new_repository
	count_up 0 1
	sweep HEAD~1..HEAD 2>stderr -x 'mkdir $HERE/once || exit 0
		setsid sleep 1000 & echo $! >$HERE/orphan; kill -KILL $PPID; wait'
	expect_in stderr 'its runner died'
	eventually is_gone "$(<../orphan)"
	expect_equal "$(count_runs lost) $(count_runs passed) $(status_of '.tasks[0].flaky')" '1 2 false'
}

test_an_orphan_that_is_starting_a_program_is_ended_too() {
	new_repository
	count_up 0 1
	cat >../again <<-'END'
		[ "$1" -gt 0 ] || exec touch "$HERE/survived"
		exec sh "$0" $(($1 - 1))
	END
	sweep HEAD~1..HEAD 2>stderr -x 'mkdir $HERE/once || exit 0
		for n in 1 2 3 4; do setsid sh $HERE/again 20000 & done; sleep 0.2; kill -KILL $PPID; wait'
	expect_equal "$(count_runs lost) $(count_runs passed)" '1 2'
	[[ ! -e ../survived ]] || fail 'an orphan ran to its end'
}

test_a_commit_that_is_always_lost_is_given_up_and_not_blamed() {
	new_repository
	count_up 0 2
	expect_status 1 sweep HEAD~2..HEAD -x '! grep 1 n || { kill -KILL $PPID; sleep 1000; }'
	expect_in stdout 'No culprits.' 'given up at 1 commit'
	expect_equal "$(count_runs lost) $(status_of '.tasks[0].results[1].state')" '3 lost'
}

test_a_task_that_is_killed_once_is_lost_and_twice_is_blamed() {
	new_repository
	count_up 0 3
	sweep --confirm 0 HEAD~3..HEAD -x '! mkdir $HERE/once || kill -KILL $$'
	expect_equal "$(count_runs lost) $(count_runs failed) $(culprits)" '1 0 '
	expect_status 0 sweep HEAD~3..HEAD -x 'echo "error: at step $(($$ % 1000))" >&2
		test $(cat n) -lt 2 || kill -KILL $$'
	expect_equal "$(count_runs lost) $(culprits) $(status_of '.tasks[0].flaky')" '2 broke 2 false'
	expect_in stdout 'exit 137'
}

test_a_task_that_cannot_be_started_is_never_blamed() {
	new_repository
	count_up 0 0
	# The kernel takes no argument of over 32 pages.
	(($(getconf PAGESIZE) <= 16384)) || skip "no task file holds a command that is too long here"
	printf '[task "long"]\ncommand = : %0600000d\n' 0 >.pmutab-sweep
	commit long
	expect_status 1 sweep HEAD
	expect_in stderr 'cannot start the task: Argument list too long'
	expect_equal "$(count_runs lost) $(count_runs failed)" '3 0'
}

test_outputs_that_were_deleted_are_made_again() {
	new_repository
	count_up 0 0
	cat >.pmutab-sweep <<-'END'
		[task "build"]
		command = cp n made && cat n >>$HERE/builds
		output = made
		[task "check"]
		needs = build
		command = cmp n made
	END
	count_up 1 1
	commit tasks
	count_up 2 3
	sweep HEAD~2..HEAD
	rm -r .git/pmutab-sweep/runs
	sweep HEAD~2..HEAD
	expect_equal "$(xargs <../builds)" '3 1 2 3 1'
	pmutab-sweep forget --task check --all
	sweep HEAD~2..HEAD
	expect_equal "$(xargs <../builds) $(count_runs lost)" '3 1 2 3 1 3 1 2 0'
}

test_a_sweep_outlasts_its_branch() {
	local culprit
	new_repository
	count_up 0 3
	culprit=$(id_of 3)
	git branch topic
	git reset -q --hard HEAD~2
	sweep --confirm 0 -x 'cat n; test $(cat n) -lt 3' main..topic
	git branch -q -D topic
	expect_equal "$(culprits) $(culprits main..topic)" 'broke 3 broke 3'
	pmutab-sweep status >../before

	git reflog expire --expire=now --all
	rm -f .git/ORIG_HEAD
	git gc -q --prune=now
	expect_status 0 pmutab-sweep status
	expect_in stderr 'warning: git has pruned the commits of main..topic'
	cmp stdout ../before
	expect_equal "$(culprits) $(count_runs passed) $(count_runs failed)" 'broke 3 2 1'
	expect_equal "$(pmutab-sweep log "${culprit:0:12}" | tail -n 1)" 3
	expect_equal "$(pmutab-sweep log main | tail -n 1)" 1
	expect_status 1 pmutab-sweep plan
	expect_in stderr 'error: git has pruned'
	expect_status 1 sweep -x true main..topic
}

test_a_worker_that_loses_every_run_is_quarantined() {
	new_repository
	count_up 0 50
	expect_status 1 sweep HEAD~50..HEAD -x 'kill -KILL $PPID; sleep 1000'
	expect_in stderr 'in quarantine'
	expect_equal "$(count_runs lost)" 4
}

test_a_signal_stops_the_runs() {
	local status=0
	new_repository
	count_up 0 0
	start -x "$GATED" HEAD
	eventually test -s ../started
	kill -TERM $!
	wait $! || status=$?
	expect_equal "$status $(count_runs cancelled)" '143 1'
	is_gone "$(<../started)"
}

test_two_sweeps_share_the_work() {
	local command='cat n >>$HERE/ran; test $(cat n) -lt 9'
	new_repository
	count_up 0 15
	start --confirm 0 -x "$command" HEAD
	sweep --confirm 0 -x "$command" HEAD >stdout
	wait $!
	# Each sweep may have to run the ends, the culprit and its parent for itself.
	expect_equal "$(sort -nu ../ran | xargs)" "$(seq 0 15 | xargs)"
	expect_equal "$(sort -n ../ran | uniq -d | grep -cvxE '0|8|9|15')" 0
	expect_in stdout "broke at $(id_of 9 | cut -c1-12)"
	expect_in ../output "broke at $(id_of 9 | cut -c1-12)"
}

test_a_watch_follows_a_branch_and_records_its_ticks() {
	local tick
	new_repository
	count_up 0 1
	git branch followed
	start --watch --interval 20ms --confirm 0 -x 'test $(cat n) -lt 3' "$(id_of 0)..followed"
	eventually status_is '.tasks[0].runs' 2
	count_up 2 4
	git branch -f followed
	eventually grep -q "broke at $(id_of 3 | cut -c1-12)" ../output

	git branch -q -D followed
	eventually status_is '.watch.error' "'followed' names no commit"
	tick=$(status_of '.watch.last_tick')
	git branch followed "$(id_of 2)"
	eventually status_is "[.watch.running, .watch.last_tick > $tick, .watch.error, .commits] | @csv" true,true,,2
	stop TERM
	status_is '.watch.running' false
}

test_forget_and_gc_drop_what_they_are_told_to() {
	new_repository
	count_up 0 4
	sweep --no-clean -x true HEAD
	pmutab-sweep forget --all
	sweep -x true HEAD
	expect_equal "$(pmutab-sweep forget HEAD)" 'Forgot 1 run.'
	expect_equal "$(pmutab-sweep forget --task other --all)" 'Forgot 0 runs.'
	expect_equal "$(pmutab-sweep forget HEAD~2..HEAD~1)" 'Forgot 2 runs.'
	expect_status 2 pmutab-sweep forget
	expect_status 0 pmutab-sweep gc
	expect_in stdout 'Forgot 0 runs.' 'Removed 1 idle worktree.'
	expect_equal "$(count_runs passed)" 2
	sweep -x true HEAD
	expect_status 0 pmutab-sweep gc --older-than 0
	expect_in stdout 'Forgot 6 runs.'
	expect_equal "$(ls .git/pmutab-sweep/runs)" ''
}

test_a_newer_or_damaged_database_is_refused_and_left_alone() {
	local database=.git/pmutab-sweep/sweep.db sum
	new_repository
	count_up 0 0
	sweep -x true HEAD
	# SQLite keeps the user version in bytes 60 to 63.
	printf '\x03' | dd of=$database bs=1 seek=63 conv=notrunc 2>/dev/null
	sum=$(cksum $database)
	expect_status 1 sweep -x true HEAD
	expect_in stderr 'version 3, from a newer release'
	expect_equal "$(cksum $database)" "$sum"
	seq 1000 >$database
	expect_status 2 pmutab-sweep status
	expect_in stderr 'sweep.db: file is not a database'
}

run_tests
