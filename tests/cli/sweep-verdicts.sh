# shellcheck shell=bash disable=SC2016,SC2119
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# What pmutab-sweep finds in real repositories.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../sweep/fixtures.sh
. "$TOP/tests/sweep/fixtures.sh"

test_a_breakage_is_named_with_its_error_and_confirmed() {
	new_repository
	count_up 0 100
	expect_status 0 pmutab sweep run --enforce affinity --bisect HEAD~100..HEAD \
		-x 'test $(cat n) -lt 37 || { echo "error: too big"; exit 3; }'
	expect_in stdout "task broke at $(id_of 37 | cut -c1-12) 37" 'exit 3: error: too big'
	expect_equal "$(status_of '.tasks[0].culprits[] | .commit + .change')" "$(id_of 37)broke"
	expect_equal "$(status_of "[.tasks[0].results[] | select(.runs == 4) | .commit] | join(\" \")")" \
		"$(id_of 36) $(id_of 37)"
	expect_equal "$(status_of '[.tasks[0].results[].covers] | add')" 101
}

test_distinct_failures_are_told_apart_past_the_blamelist_cap() {
	new_repository
	count_up 0 1000
	sweep --bisect --confirm 0 HEAD~1000..HEAD -x 'n=$(cat n); status=0
		for b in 7 512 990; do
			[ $n -lt $b ] || { echo "$(date) $PWD/x.c:$n: error: bug $b, pid $$"; status=1; }
		done; exit $status' >stdout
	expect_equal "$(culprits)" 'broke 7, changed 512, changed 990'
	expect_in stdout 'error: bug 512' 'error: bug 990'
	(($(status_of '.tasks[0].runs') <= 32))
}

test_a_full_sweep_finds_a_break_that_was_fixed() {
	new_repository
	count_up 0 8
	sweep --bisect --confirm 0 HEAD~8..HEAD -x '! grep -x "[34]" n'
	expect_equal "$(culprits)" ''
	sweep -j 3 --confirm 0 HEAD~8..HEAD -x '! grep -x "[34]" n'
	expect_equal "$(culprits)" 'broke 3, fixed 5'
}

test_a_culprit_on_a_merged_branch_is_named_and_not_the_merge() {
	new_repository
	count_up 0 6
	git checkout -q -b side HEAD~5
	touch a && commit harmless
	touch bug && commit guilty
	touch b && commit bystander
	git checkout -q main
	git merge -q --no-edit side
	count_up 7 9
	sweep --bisect --confirm 0 -x '! test -e bug' "$(id_of 3)..HEAD"
	expect_equal "$(culprits)" 'broke guilty'
}

test_a_merge_of_two_good_branches_can_be_the_culprit() {
	new_repository
	count_up 0 1
	git checkout -q -b side
	touch a && commit left
	git checkout -q main
	touch b && commit right
	git merge -q -m clash side
	count_up 2 4
	sweep --bisect --confirm 0 -x '! ls a b' "$(id_of 0)..HEAD"
	expect_equal "$(culprits)" 'broke clash'
}

test_a_base_on_another_branch_is_not_trusted_alone() {
	new_repository
	count_up 0 4
	git checkout -q -b other HEAD~4
	echo 9 >n && commit 'broken in its own way'
	git checkout -q main
	sweep --bisect --confirm 0 -x 'test $(cat n) -lt 2' other..main
	expect_equal "$(culprits)" 'broke 2'
}

test_skipped_commits_give_a_range_and_no_culprit() {
	new_repository
	count_up 0 9
	sweep --bisect --confirm 0 HEAD~9..HEAD -x 'grep -qx "[45]" n && exit 125; test $(cat n) -lt 5' >stdout
	expect_in stdout 'broke in one of 3 commits'
	expect_equal "$(culprits)" ''
	expect_equal "$(status_of '.tasks[0].ranges[].commits | join(" ")')" "$(id_of 4) $(id_of 5) $(id_of 6)"
}

test_a_task_that_disagrees_with_itself_is_flaky() {
	new_repository
	count_up 0 9
	sweep --bisect HEAD~9..HEAD -x '! mkdir "$HERE/failed-once"' >stdout
	expect_in stdout 'No culprits.' 'is flaky'
	expect_equal "$(status_of '.tasks[0] | [.flaky, .state, .runs] | @csv')" 'true,"flaky",3'
}

test_a_shifted_figure_is_bisected() {
	new_repository
	count_up 0 20
	expect_status 1 sweep --fail --bisect --confirm 1 HEAD~20..HEAD -x 'n=$(cat n)
		echo "pmutab-figure cost $((n < 13 ? 100 : 120)) ms"
		echo "pmutab-figure rate $((n < 5 ? 1000 + n : 2000)) ops/s"'
	expect_equal "$(culprits)" 'slower 13, faster 5'
	expect_in stdout 'cost: 100 -> 120 ms (+20.0%'
}

test_a_drift_has_its_values_and_fails_only_for_the_worse() {
	new_repository
	count_up 0 5
	expect_status 1 sweep --fail --bisect HEAD~5.. -x 'echo pmutab-figure cost 10$(cat n) ms'
	expect_in stdout 'cost: 100 -> 105 ms' "'cost' of task 'task' drifts"
	expect_equal "$(culprits)" ''
	expect_status 0 sweep --fail --bisect HEAD~5.. -x 'echo pmutab-figure rate 10$(cat n) ops/s'
	expect_in stdout 'rate: 100 -> 105 ops/s'
}

test_a_figure_that_changes_its_unit_is_pointed_out() {
	new_repository
	count_up 0 1
	expect_status 0 sweep --bisect HEAD~1.. -x 'grep -q 1 n && v="5 ms"; echo pmutab-figure cost ${v:-900 us}'
	expect_in stdout 'gives cost both in' "'us'" "'ms'" 'not compared'
}

test_the_nearest_testable_commit_answers_for_a_skipped_tip() {
	new_repository
	count_up 0 3
	expect_status 1 sweep --fail --bisect --confirm 0 HEAD~3.. -x 'grep -q 3 n && exit 125; grep -q 0 n'
	expect_in stdout "fails at the newest commit that could be tested, $(git rev-parse --short=12 HEAD~1)"
	expect_status 0 sweep --bisect --confirm 0 HEAD~3.. -x '! grep -q "[23]" n || exit 125'
	expect_in stdout "passes at the newest commit that could be tested, $(git rev-parse --short=12 HEAD~2)"
}

test_a_printed_time_is_not_mixed_with_the_wall_time() {
	new_repository
	count_up 0 0
	sweep --time HEAD -x 'echo pmutab-figure time 5000 s'
	expect_equal "$(status_of '[.tasks[0].figures[].points[].value] | @csv')" 5000
}

test_commits_that_leave_the_inputs_alone_share_a_result() {
	new_repository
	mkdir -p 'a dir/deep' && echo good >'a dir/deep/f' && commit first
	count_up 1 20
	echo bad >'a dir/deep/f' && commit guilty
	count_up 21 40
	sweep --confirm 0 --input './a dir/deep/' -x 'grep good "a dir/deep/f"' HEAD
	expect_equal "$(culprits)" 'broke guilty'
	expect_equal "$(status_of '.tasks[0] | [.runs, (.results | length)] | @csv')" 2,42

	expect_status 0 sweep --bisect --confirm 0 --input misspelt -x 'test $(cat n) -lt 39' HEAD~4..
	expect_in stderr "no input 'misspelt'"
	expect_equal "$(culprits)" 'broke 39'
}

test_a_rebase_reuses_results() {
	new_repository
	count_up 0 9
	sweep --confirm 0 -x 'test $(cat n) -lt 2' HEAD~9..HEAD
	GIT_COMMITTER_DATE='2001-01-01 00:00' git rebase -q --force-rebase HEAD~9
	sweep --confirm 0 -x 'test $(cat n) -lt 2' HEAD~9..HEAD
	expect_equal "$(status_of '.tasks[0] | "\(.runs) \(.remembered) \(.culprits[].commit)"')" "14 10 $(id_of 2)"
}

test_sha256_and_bare_repositories_work() {
	new_repository repository --object-format=sha256
	count_up 0 3
	git clone -q --bare . ../bare
	cd ../bare
	sweep --bisect --confirm 0 --input n -x 'git rev-parse HEAD && test $(cat n) -lt 2' main
	expect_equal "$(status_of '.tasks[0].culprits[].commit')" "$(id_of 2)"
}

test_wrong_usage_is_refused() {
	new_repository
	count_up 0 1
	expect_status 2 pmutab-sweep
	expect_status 2 pmutab-sweep run -x true
	expect_status 2 pmutab-sweep run -x true -j 0 HEAD
	expect_status 2 pmutab-sweep run --timeout 1 HEAD
	expect_status 2 pmutab-sweep run -x make check HEAD
	expect_in stderr 'in quotes' "Try 'pmutab-sweep run --help'."
	expect_status 2 pmutab-sweep run --verbose=yes HEAD
	expect_in stderr 'error: --verbose takes no value'
	expect_status 2 pmutab-sweep --frobnicate
	expect_in stderr "unknown option '--frobnicate'" "Try 'pmutab-sweep --help'."
	expect_status 1 pmutab-sweep run -x true nowhere..HEAD
	expect_in stderr "pmutab-sweep: error: 'nowhere' names no commit"
	expect_status 1 pmutab-sweep run -x true HEAD..HEAD~1
	expect_status 1 pmutab-sweep run HEAD
	expect_in stderr 'give -x COMMAND'
	expect_status 1 pmutab-sweep status
	expect_status 0 pmutab-sweep gc --help
	cd ..
	GIT_CEILING_DIRECTORIES=$(dirname "$PWD") expect_status 2 pmutab-sweep run -x true HEAD
}

run_tests
