# shellcheck shell=bash disable=SC2016,SC2119
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# A run sees its commit, with its submodules, and nothing else.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../sweep/fixtures.sh
. "$TOP/tests/sweep/fixtures.sh"

count_checkouts() {
	find "$XDG_CACHE_HOME/pmutab/checkouts" -mindepth 1 -maxdepth 1 | wc -l
}

test_a_run_finds_nothing_of_other_runs_and_leaves_the_users_checkout_alone() {
	local before
	new_repository
	echo ignored >.gitignore && commit ignore
	count_up 0 2
	echo edited >n && touch untracked
	mkdir -p .git/hooks
	printf '#!/bin/sh\ntouch "$HERE/hooked"\n' >.git/hooks/post-index-change
	before=$(git status --porcelain && git worktree list && cksum n .git/HEAD)
	chmod +x .git/hooks/post-index-change
	GIT_DIR=$PWD/.git GIT_INDEX_FILE=$PWD/.git/index sweep HEAD~2..HEAD -x '
		test ! -e litter && test ! -e ../.beside && test ! -e ignored && test "$(git rev-parse HEAD)" = $PMUTAB_SWEEP_COMMIT &&
		test $(cat n) -ge 0 && touch litter ignored ../.beside && echo spoilt >n && rm .git && chmod 500 .'
	test ! -e ../hooked
	expect_equal "$(count_runs passed) $(count_checkouts)" '3 0'
	expect_equal "$(git status --porcelain && git worktree list && cksum n .git/HEAD)" "$before"
}

test_a_search_upwards_never_reaches_the_users_checkout() {
	local cache search='while [ $PWD != / ]; do test ! -e present || exit; cd ..; done'
	new_repository
	count_up 0 0
	touch present
	ln -s repository ../link
	for cache in "$HERE/cache" "$PWD/.cache" "$HERE/link/deep/cache" /proc/none; do
		XDG_CACHE_HOME=$cache TMPDIR=$HERE sweep --fail -x "$search" HEAD
	done
	expect_equal "$(git status --porcelain)" '?? present'
}

# A missing dependency: the object is not remade when the header changes.
make_a_build_that_goes_stale() {
	new_repository
	echo object >.gitignore
	echo good >header && commit first
	count_up 1 4
	echo bad >header && commit guilty
	count_up 5 9
	BUILD_IT='if [ -e object ]; then echo >>$HERE/reused; else cp header object; fi; grep good object'
}

test_an_incremental_build_that_goes_stale_blames_nobody_else() {
	make_a_build_that_goes_stale
	expect_status 1 sweep --fail --no-clean --bisect -x "$BUILD_IT" "$(id_of first)..HEAD"
	test -s ../reused
	expect_equal "$(culprits)" 'broke guilty'
	expect_in stdout 'no longer count'
}

test_an_incremental_task_keeps_ignored_files_but_not_its_outputs() {
	new_repository
	printf '%s\n' kept made >.gitignore
	git config -f .pmutab-sweep task.t.command 'test ! -e made && touch made && echo >>kept && wc -l <kept >>$HERE/seen'
	git config -f .pmutab-sweep task.t.output made
	git config -f .pmutab-sweep task.t.clean false
	commit tasks
	count_up 1 3
	sweep --fail HEAD
	expect_equal "$(sort -n ../seen | tail -n 1) $(count_runs failed)" '4 0'
	expect_equal "$(pmutab-sweep log --json --all HEAD | jq -c '[.runs[].clean]')" '[false,true]'
}

test_incremental_checkouts_go_with_their_repository_or_with_age() {
	local name
	isolate
	for name in gone old kept; do
		(new_repository $name && count_up 0 0 && sweep --no-clean -x "touch ../$name" HEAD)
	done
	expect_equal "$(count_checkouts)" 3
	rm -rf gone
	touch -d '15 days ago' "$(dirname cache/pmutab/checkouts/*/old)/lock"
	(cd kept && sweep -x true HEAD)
	expect_equal "$(count_checkouts) $(basename cache/pmutab/checkouts/*/kept)" '1 kept'
}

# The submodule "a lib" has one of its own, whose file goes bad at the commit "guilty".
make_submodules() {
	new_repository inner
	git config --global protocol.file.allow always
	echo good >value && commit good
	cd .. && new_repository lib
	git submodule -q add "$HERE/inner" inner && commit good
	git tag v1
	(cd ../inner && echo bad >value && commit bad)
	git -C inner pull -q && commit bad
	cd .. && new_repository
	count_up 0 1
	git submodule -q add "$HERE/lib" 'a lib'
	git -C 'a lib' checkout -q HEAD~
	commit added
	count_up 2 3
	git -C 'a lib' checkout -q main && commit guilty
	count_up 4 5
	git submodule -q update --init --recursive
	CHECK='test $(cat n) = 0 || test ! -e .gitmodules || { git -C "a lib" describe --tags && grep good "a lib/inner/value"; }'
}

test_submodules_come_from_the_users_copies_which_stay_as_they_are() {
	local before
	make_submodules
	rm -rf ../lib ../inner
	before=$(find .git/modules .git/config -type f -exec cksum {} +)
	sweep --confirm 0 -x "git submodule update --recursive; $CHECK" HEAD
	expect_equal "$(culprits)" 'broke guilty'
	expect_equal "$(find .git/modules .git/config -type f -exec cksum {} +)" "$before"

	git submodule -q deinit --all
	sweep --no-clean --confirm 0 -x "$CHECK" HEAD
	expect_equal "$(culprits) $(status_of '.tasks[0].outdated')" 'broke guilty 0'
}

test_a_submodule_that_the_user_lacks_is_cloned_once() {
	make_submodules
	git clone -q . ../clone && cd ../clone
	sweep -x "$CHECK" HEAD^!
	rm -rf ../lib ../inner
	sweep --bisect --confirm 0 -x "$CHECK" HEAD
	expect_equal "$(culprits)" 'broke guilty'
	expect_equal "$(git config --local --get-regexp '^submodule' || true)$(ls 'a lib')" ''
}

test_a_submodule_that_cannot_be_had_gets_nobody_blamed() {
	make_submodules
	git clone -q . ../clone && cd ../clone
	rm -rf ../lib
	expect_status 1 sweep --bisect -x "$CHECK" HEAD
	expect_in stderr "submodule 'a lib' cannot be checked out"
	expect_equal "$(culprits) $(count_runs failed)" ' 0'
	sweep --fail -x true HEAD

	git config 'submodule.a lib.update' none
	sweep --bisect --confirm 0 -x 'test $(cat n) -lt 5' HEAD
	expect_equal "$(culprits) $(count_runs lost)" 'broke 5 0'
}

test_a_tasks_git_sees_the_users_names_and_changes_nothing_of_theirs() {
	local option
	new_repository 'a "quoted\ name'
	count_up 1 2
	git tag -m first v1 HEAD~
	git config my.setting kept
	echo precious >n
	git stash -q
	for option in --clean --no-clean; do
		sweep --fail "$option" HEAD -x ": $option"'; git describe && git merge-base main HEAD &&
			test "$(git config my.setting)" = kept -a -z "$(git status --porcelain)" &&
			git tag mine && git config my.setting lost && git stash clear && git gc -q --prune=now'
	done
	git stash pop -q
	expect_equal "$(cat n) $(git config my.setting) $(git tag)" 'precious kept v1'
}

test_no_figure_is_taken_from_a_checkout_that_lacks_a_submodule() {
	new_repository
	count_up 1 1
	git config -f .gitmodules submodule.lib.path lib
	git config -f .gitmodules submodule.lib.url "$HERE/nowhere"
	git add .gitmodules
	git update-index --add --cacheinfo "160000,$(git rev-parse HEAD | tr 0-9a-f 1),lib"
	git commit -q -m 2
	expect_status 1 sweep --fail -x 'echo pmutab-figure size 1 B' HEAD
	expect_in stderr "submodule 'lib' cannot be checked out"
}

run_tests
