# shellcheck shell=bash disable=SC2016,SC2119
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Sweeps on a disk that is full or read-only: a tmpfs in a mount namespace of their own.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../sweep/fixtures.sh
. "$TOP/tests/sweep/fixtures.sh"

# on_a_small_disk FUNCTION: calls it in a repository that is on 8 MB, as are its checkouts.
on_a_small_disk() {
	unshare --mount true 2>/dev/null || skip "a mount namespace needs root"
	export -f "${1:?}" fill_the_disk
	mkdir disk
	unshare --mount bash -euo pipefail -c '
		. "$1/tests/sweep/fixtures.sh"
		eval "$2"
		mount -t tmpfs -o size=8m tests disk
		cd disk
		new_repository
		count_up 0 5
		"$3"' - "$TOP" "$(declare -f fail expect_status expect_equal expect_in)" "$1"
}

fill_the_disk() {
	cat /dev/zero >"$HERE/filler" 2>/dev/null || true
}

lose_runs_and_then_pass() {
	local command='head -c $(($(cat n) < 3 ? 1 : 4))M /dev/zero >big || { rm big; exit 1; }'
	head -c 5M /dev/zero >../filler
	expect_status 1 sweep --bisect -x "$command" HEAD
	expect_in stderr 'is full'
	expect_equal "$(culprits) $(count_runs failed)" ' 0'
	rm ../filler
	sweep --fail --bisect -x "$command" HEAD
}

test_a_full_disk_loses_a_run_and_blames_nobody() {
	on_a_small_disk lose_runs_and_then_pass
}

test_a_task_that_only_talks_of_a_full_disk_fails() {
	new_repository
	count_up 0 0
	(($(df -Pk . | awk 'NR == 2 { print $4 }') > 2 ** 21)) || skip "this disk is nearly full"
	sweep -x 'cat n >/dev/full' HEAD
	expect_equal "$(status_of '.tasks[0].state')" failed
}

make_room_twice() {
	sweep -x 'head -c 500k /dev/zero' HEAD
	fill_the_disk
	expect_equal "$(pmutab-sweep gc | xargs)" 'Forgot 0 runs. Removed 0 idle worktrees.'
	fill_the_disk
	expect_equal "$(pmutab-sweep gc --older-than 0 | xargs)" 'Forgot 6 runs. Removed 0 idle worktrees.'
	head -c 2M /dev/zero >../room
}

test_gc_works_on_a_full_disk() {
	on_a_small_disk make_room_twice
}

read_without_writing() {
	local database=.git/pmutab-sweep/sweep.db sum
	mkdir .git/pmutab-sweep
	sqlite3 $database <"$TOP/tests/sweep/version-1.sql"
	sum=$(cksum $database)
	mount -o remount,ro "$HERE"
	expect_equal "$(count_runs passed) $(count_runs failed) $(cksum $database)" "15 6 $sum"
}

test_a_read_only_database_of_version_1_can_be_read() {
	need_program sqlite3
	export TOP
	on_a_small_disk read_without_writing
}

run_tests
