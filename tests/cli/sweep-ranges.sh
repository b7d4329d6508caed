# shellcheck shell=bash disable=SC2016,SC2119
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# What a sweep takes for its range, its tasks and their inputs.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../sweep/fixtures.sh
. "$TOP/tests/sweep/fixtures.sh"

# range_of TEXT: the subjects of its base and its tip, and its number of commits.
range_of() {
	local base tip commits
	read -r tip commits base < <(status_of '"\(.tip) \(.commits) \(.base // "")"' -x true "$1")
	echo "${base:+$(git log -1 --format=%s "$base")}..$(git log -1 --format=%s "$tip") $commits"
}

make_a_merge() {
	new_repository
	count_up 0 3
	git checkout -q -b side HEAD~3
	touch bug && commit 'guilty..or not'
	touch other && commit bystander
	git checkout -q main
	git merge -q -m merge side
	count_up 4 5
}

test_every_revision_that_git_takes_will_do() {
	local text want
	make_a_merge
	git tag -am note annotated "$(id_of 1)"
	while IFS='|' read -r text want; do
		expect_equal "$text: $(range_of "$text")" "$text: $want"
	done <<-'END'
		:/^4..|4..5 1
		:/guilty..or|..guilty..or not 2
		HEAD^{/^2}..@~|2..4 5
		annotated..HEAD~3|1..3 2
		annotated...HEAD~3|1..3 2
		HEAD^!|4..5 1
		HEAD~2^!|3..merge 1
		HEAD~2^-|3..merge 3
		main@{1}|..merge 7
	END
	expect_status 1 sweep -x true side...HEAD~3
	expect_in stderr 'has 2 tips'
	expect_status 1 sweep -x true HEAD:n
	expect_in stderr 'names no commit'
	sweep -x true HEAD^!
	expect_equal "$(pmutab-sweep forget :/^5)" 'Forgot 1 run.'
}

test_first_parent_blames_the_merge_and_runs_no_branch() {
	make_a_merge
	sweep --first-parent --confirm 0 -x 'test ! -e bug' "$(id_of 1)..HEAD"
	expect_equal "$(culprits) $(status_of '"\(.commits) \(.tasks[0].runs) \(.tasks[0].results | length)"')" 'broke merge 5 6 6'
	sweep --confirm 0 -x 'test ! -e bug' "$(id_of 1)..HEAD"
	expect_equal "$(culprits)" 'broke guilty..or not'
}

test_a_base_on_another_branch_and_a_shallow_clone_are_explained() {
	make_a_merge
	git checkout -q -b release HEAD~
	git rm -q bug && commit mended
	git checkout -q main
	sweep --bisect -x 'test ! -e bug' release..main >stdout
	expect_in stdout 'is on another branch' "already fails at the fork point, $(id_of 4 | cut -c1-12)"

	git clone -q --depth 2 "file://$PWD" ../shallow && cd ../shallow
	expect_status 0 sweep --bisect -x 'test ! -e bug' HEAD
	expect_in stdout "shallow, and its history ends at $(id_of 4 | cut -c1-12)"
	expect_status 1 sweep -x true HEAD~5..HEAD
	expect_in stderr "'HEAD~5' names no commit; this clone is shallow"
}

test_tasks_can_come_from_outside_the_history() {
	new_repository
	count_up 0 5
	printf '\xef\xbb\xbf[task "build"]\r\ncommand = cp n made\r\noutput = made\r\n' >../tasks
	printf '[task "check"]\r\nneeds = build\r\ncommand = test $(cat made) -lt 3\r\n' >>../tasks
	sweep --tasks ../tasks --bisect HEAD
	sed -i 's/-lt 3/-lt 4/' ../tasks
	expect_equal "$(culprits)" 'broke 3'
	sweep
	expect_equal "$(culprits)" 'broke 4'

	echo 'nonsense = 1' >>../tasks
	expect_status 1 sweep --tasks ../tasks HEAD
	expect_in stderr '../tasks:7:1: error: unknown key'
	expect_status 1 sweep --tasks ../none HEAD
	expect_status 2 sweep --tasks ../tasks -x true HEAD
	rm ../tasks
	sweep
	expect_equal "$(culprits)" 'broke 4'
}

test_a_bare_run_resumes_the_latest_sweep_with_its_options() {
	new_repository
	count_up 0 20
	expect_status 2 pmutab-sweep run
	test ! -e .git/pmutab-sweep
	sweep --bisect --confirm 1 -j 2 --enforce none -x 'test $(cat n) -lt 7' HEAD~20..HEAD
	count_up 21 21
	expect_status 0 pmutab-sweep run
	expect_in stderr "resuming up to $(id_of 20 | cut -c1-12)"
	expect_equal "$(culprits) $(status_of '.tasks[0] | .runs - .remembered')" 'broke 7 4'
	expect_equal "$(pmutab-sweep log --json | jq -r '[.runs[].worker] | unique[]')" shared
}

test_an_input_is_read_from_the_current_folder() {
	local input
	new_repository
	mkdir -p src/deep && touch src/deep/f f && commit first
	for n in 1 2 3; do
		echo $n >f && commit $n
	done
	cd src
	for input in . deep/f ../src :/src "$(git rev-parse --show-toplevel)/src/deep"; do
		expect_status 0 sweep --input "$input" -x true HEAD
		expect_equal "$input $(<stderr)$(status_of '.tasks[0] | .runs - .remembered')" "$input 1"
	done
	expect_status 2 sweep --input ../.. -x true HEAD
}

test_a_link_that_leaves_an_input_makes_the_whole_tree_count() {
	local input
	new_repository
	mkdir -p real leaky/deep tight/deep
	ln -s real link
	ln -s ../../real/n leaky/deep/n
	ln -s ../n tight/deep/n && echo 0 >tight/n
	for n in 0 1 2 3; do
		echo $n >real/n && commit $n
	done
	for input in link leaky leaky/deep/n; do
		expect_status 0 sweep --confirm 0 --input $input -x 'test $(cat real/n) -lt 2' HEAD
		expect_in stderr "a symbolic link leads out of input '$input'"
		expect_equal "$(culprits)" 'broke 2'
	done
	sweep --input tight -x true HEAD
	expect_equal "$(status_of '.tasks[0].runs')" 1
}

run_tests
