#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The generator against real things: perf's headers, a full disk, an emulated Arm.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../gen/trees.sh
. "$TOP/tests/gen/trees.sh"
# shellcheck source=../perf/linux.sh
. "$TOP/tests/perf/linux.sh"

test_neon_agrees_with_the_scalar_scanner() {
	need_program aarch64-linux-gnu-gcc
	need_program qemu-aarch64
	aarch64-linux-gnu-gcc -O2 -Wall -Wextra -Werror -static -I"$TOP" -o marks-agree \
		"$TOP/tests/gen/marks-agree.c" "$TOP/gen/read/marks.c"
	qemu-aarch64 ./marks-agree >results
	grep -q '^ok 1 - vectors, to seed' results
}

test_a_full_disk_leaves_the_old_output() {
	unshare --mount true 2>/dev/null || skip 'cannot make a mount namespace'
	large_tree
	mkdir small
	# shellcheck disable=SC2016 # for the inner shell
	unshare --mount bash -c 'mount -t tmpfs -o size=128k none small && echo old >small/tables.c
		pmutab-gen --target perf-7.3 x86 all arch small/tables.c
		echo $? $(ls -A small) $(cat small/tables.c)' >result 2>stderr
	expect_equal "$(cat result)" '2 tables.c old'
	expect_in stderr 'No space left'
}

test_tables_compile_without_warnings_under_perfs_own_headers_and_flags() {
	for tree in LINUX LINUX_6_12 LINUX_6_1; do
		need_data $tree
		for compiler in gcc clang; do
			need_program $compiler
			for pack in --pack -j1; do
				pmutab-gen $pack all all "${!tree}/tools/perf/pmu-events/arch" pmu-events.c strings.c
				LINUX=${!tree} compile_as_perf $compiler -Werror pmu-events.c strings.c
				[[ $tree != LINUX ]] || compile_as_perf $compiler -Werror -DPMUTAB_TEXT_APART pmu-events.c strings.c
			done
		done
	done
}

run_tests
