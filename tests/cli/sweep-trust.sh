# shellcheck shell=bash disable=SC2016,SC2119
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Remembered results and noisy figures mislead nobody, and --fail is a gate.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../sweep/fixtures.sh
. "$TOP/tests/sweep/fixtures.sh"

test_a_second_sweep_runs_its_ends_and_its_culprit_once_each() {
	new_repository
	count_up 0 30
	sweep -x 'cat n >>$HERE/ran; test $(cat n) -lt 17' HEAD~30..HEAD
	rm ../ran
	sweep -x 'cat n >>$HERE/ran; test $(cat n) -lt 17' HEAD~30..HEAD >stdout
	expect_equal "$(sort -n ../ran | xargs) $(culprits)" '0 16 17 30 broke 17'
	expect_in stdout '(4 new, '
}

test_a_changed_variable_outdates_the_results_but_keeps_their_logs() {
	local command='echo "limit $LIMIT"; test $(cat n) -lt $LIMIT'
	new_repository
	count_up 0 12
	LIMIT=4 sweep --bisect -x "$command" HEAD
	LIMIT=9 expect_status 0 sweep --bisect -x "$command" HEAD
	expect_in stderr 'fresh runs contradict what was stored'
	expect_in stdout 'earlier results no longer count'
	expect_equal "$(culprits) $(status_of '.tasks[0].flaky')" 'broke 9 false'
	expect_status 0 pmutab-sweep log --run 1
	expect_in stdout '(outdated)' 'limit 4'
	LIMIT=99 sweep --fail --bisect -x "$command" HEAD
	expect_equal "$(culprits)" ''
}

test_a_clean_sweep_believes_no_incremental_result() {
	local command='test $(cat n) -ge 5 -a $(cat n) -le 7 || touch made.o; test -e made.o'
	new_repository
	echo '*.o' >>.git/info/exclude
	count_up 1 12
	sweep --no-clean -x "$command" HEAD
	sweep -x "$command" HEAD
	expect_equal "$(culprits)" 'broke 5, fixed 8'
}

test_a_step_that_has_moved_outdates_the_figures() {
	local command='echo pmutab-figure t $(($(cat n) >= STEP ? 200 : 100)) ms'
	new_repository
	count_up 1 12
	STEP=4 sweep --bisect -x "$command" HEAD
	STEP=10 expect_status 0 sweep
	expect_in stderr 'fresh runs contradict what was stored'
	STEP=10 sweep
	expect_equal "$(culprits) $(status_of '.tasks[0].figures[0].noise')" 'slower 10 0'
}

test_commits_that_were_skipped_are_asked_again() {
	local command='test $(cat n) -lt 4 -o $(cat n) -gt 8 -o -n "$MENDED" || exit 125; test $(cat n) -lt 6'
	new_repository
	count_up 1 10
	sweep --bisect -x "$command" HEAD
	MENDED=1 sweep
	expect_equal "$(culprits)" 'broke 6'
}

test_a_slow_level_that_only_the_tip_has_shuts_the_gate() {
	new_repository
	count_up 1 2
	expect_status 1 sweep --fail --bisect HEAD^! -x 'echo >>$HERE/runs$(cat n)
		echo pmutab-figure t $(($(cat n) == 2 && $(wc -l <$HERE/runs$(cat n)) % 4 == 2 ? 200 : 100)) ms'
	expect_in stdout Inconclusive
}

test_a_figure_that_starts_at_zero_keeps_its_threshold_and_is_missed_when_gone() {
	new_repository
	count_up 1 8
	sweep HEAD -x 'n=$(cat n); test $n = 8 || echo pmutab-figure t $((n == 1 ? 0 : n > 4 ? 1001 : 1000)) B' >stdout
	expect_equal "$(culprits)" 'slower 2'
	expect_in stdout "Figure 't' of task 'task' is gone"
}

test_a_change_can_hide_in_commits_that_lack_the_task() {
	new_repository
	git config -f .pmutab-sweep task.b.command 'echo pmutab-figure t $(($(cat n) > 3 ? 200 : 100)) ms'
	commit tasks
	count_up 1 3
	git rm -q .pmutab-sweep
	commit without
	count_up 4 4
	git checkout -q HEAD~2 .pmutab-sweep
	commit with
	expect_status 0 sweep "$(id_of 1)..HEAD"
	expect_in stdout 'in one of 3 commits'
	expect_not_in stdout drifts
}

test_a_slower_machine_is_blamed_on_no_commit() {
	local command='echo pmutab-figure t $((SPEED + $(wc -l <$HERE/count) * 7 % 11)) us; echo >>$HERE/count'
	new_repository
	touch ../count
	count_up 0 5
	SPEED=1000 sweep --bisect -x "$command" HEAD
	count_up 6 6
	SPEED=1300 sweep --fail --bisect -x "$command" HEAD
	expect_equal "$(culprits) $(status_of '.tasks[0] | [.outdated > 0, .figures[0].base >= 1300] | @csv')" ' true,true'
}

test_noise_that_hides_the_answer_is_called_inconclusive() {
	new_repository
	count_up 0 3
	echo 1 >../seed
	expect_status 1 sweep --fail --bisect HEAD~3..HEAD -x '
		seed=$(($(cat $HERE/seed) * 48271 % 2147483647)); echo $seed >$HERE/seed
		echo pmutab-figure t $((50 + seed % 101)) ms'
	expect_in stdout "Inconclusive: noise hides whether figure 't'" 'would help' 'least shift that could be seen'
	expect_not_in stdout 'No culprits'
	expect_in stderr 'too noisy to tell'
	expect_equal "$(status_of '.tasks[0].figures[0] | [.inconclusive, .least_shift > 0.05] | @csv')" true,true
}

test_the_gate_opens_only_for_a_tested_tip_that_is_no_worse() {
	local status reason command
	new_repository
	count_up 0 6
	while IFS='|' read -r status reason command; do
		expect_status "$status" sweep --fail --confirm 1 HEAD~6..HEAD -x "n=\$(cat n); $command"
		expect_equal "$(sed 's/.*error: //' stderr)" "$reason"
	done <<-'END'
		0||true
		0||test $n != 3
		0||test $n != 0
		0||echo pmutab-figure t $((n == 3 ? 200 : 100))
		0||echo pmutab-figure t $((n < 2 ? 100 : n < 5 ? 200 : 90))
		0||if [ $n -gt 2 ]; then echo pmutab-figure new 1; fi
		1|task 'task' fails at the newest commit|false
		1|task 'task' sometimes fails at the newest commit|if [ $n = 6 ]; then ! mkdir $HERE/once; fi
		1|task 'task' was not tested at the newest commit|exit $((n == 6 ? 125 : 0))
		1|figure 't' of task 'task' is no longer reported|if [ $n != 6 ]; then echo pmutab-figure t 1; fi
		1|figure 't' of task 'task' is worse than at the base|echo pmutab-figure t $((n < 2 ? 100 : n < 5 ? 50 : 110))
	END
	expect_status 1 sweep --fail -x 'exit 125' HEAD~2..HEAD
	expect_in stdout "Inconclusive: no commit gave task 'task' a result"
}

test_the_gate_stays_shut_for_a_tip_without_tasks_or_on_a_remembered_pass() {
	new_repository
	git config -f .pmutab-sweep task.t.command 'test ! -e $HERE/broken'
	commit tasks
	sweep --fail HEAD
	touch ../broken
	expect_status 1 sweep --fail HEAD
	rm ../broken .pmutab-sweep && commit gone
	expect_status 1 sweep --fail HEAD
	expect_in stderr 'the newest commit has no task'
}

# The dump is of a database that the first release wrote for this very history.
restore_version_1() {
	need_program sqlite3
	new_repository
	export GIT_{AUTHOR,COMMITTER}_DATE='2026-01-01 00:00 +0000'
	for n in 0 1 2 3 4 5; do
		echo $n >n && commit $n
	done
	mkdir -p .git/pmutab-sweep/{runs/1,work/host-1/tree}
	sqlite3 .git/pmutab-sweep/sweep.db <"$TOP/tests/sweep/version-1.sql"
	echo 'what run 1 said' >.git/pmutab-sweep/runs/1/log
}

test_a_database_of_version_1_opens_whole() {
	restore_version_1
	expect_equal "$(culprits) $(count_runs passed) $(count_runs failed)" 'broke 4, slower 2 15 6'
	expect_equal "$(status_of '[.tasks[0].figures[0].points[].value] | @csv')" 100,100,150,150
	expect_equal "$(pmutab-sweep log --run 1 | tail -n 1)" 'what run 1 said'
	expect_equal "$(sqlite3 .git/pmutab-sweep/sweep.db 'PRAGMA user_version')" 2
	sweep
	expect_equal "$(culprits) $(status_of '.tasks[0] | "\(.remembered) \(.outdated)"')" 'broke 4, slower 2 21 0'
	test ! -e .git/pmutab-sweep/work
}

run_tests
