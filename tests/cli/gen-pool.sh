#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The pool: its size, the jobserver, and a system that fails it.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../gen/trees.sh
. "$TOP/tests/gen/trees.sh"

prepare() {
	large_tree
	gen -j1 x86 all arch want.c
	export FAULT_PIDS=$PWD/pids
	: >pids
}

# A hang ends as a failure.
faulty() {
	timeout 60 "$BUILD/tests/gen/faulty-gen" --target $TARGET --stats "$@"
}

is_gone() {
	[[ $(sed 's/.*) \(.\).*/\1/' "/proc/$1/stat" 2>/dev/null || true) == @(|Z) ]]
}

expect_no_worker_left() {
	local pid
	while read -r pid; do
		[[ ! -e /proc/$pid ]] || eventually is_gone "$pid"
	done <pids
}

# expect_workers N OPTION...: with that many workers, the output is right and none is left.
expect_workers() {
	expect_status 0 faulty "${@:2}" x86 all arch
	cmp stdout want.c
	expect_equal "$(grep ^workers stderr)" "workers: $1"
	expect_no_worker_left
}

test_the_size_is_the_least_of_cpus_32_and_tasks() {
	prepare
	FAULT_CPUS=3 expect_workers 3
	FAULT_CPUS=512 expect_workers 32
	FAULT_CPUS=5000 expect_workers 32
	FAULT_CPUS=512 expect_workers 2 -j2
	FAULT_CPUS=1 expect_workers 6 -j6
	expect_workers 32 -j 1000
	FAULT_CPUS=512 expect_status 0 faulty -j 20 x86 m0 arch
	expect_in stderr 'workers: 6' 'files: 6' 'events: 600' 'metrics: 0'
	FAULT_CPUS=512 expect_status 0 faulty none none arch
	expect_in stderr 'workers: 1' 'files: 0'
}

test_the_real_affinity_mask_counts() {
	prepare
	expect_status 0 taskset -c "$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)" \
		pmutab-gen --target $TARGET --stats x86 all arch
	expect_equal "$(grep ^workers stderr)" 'workers: 1'
}

test_eight_descriptors_are_enough() {
	prepare
	(
		ulimit -n 8
		FAULT_CPUS=512 faulty --depfile tables.d x86 all arch tables.c strings.c
	) 2>stderr
	expect_in stderr 'workers: 32'
	cmp tables.c want.c
	expect_no_worker_left
}

test_a_small_address_space_is_enough() {
	[[ -z ${SANITIZE-} ]] || skip 'the sanitizers reserve terabytes'
	need_real_machine 'qemu-user needs the address space for itself'
	prepare
	ulimit -v 200000
	expect_workers 4 -j4
}

test_fork_may_fail_at_once_or_midway() {
	prepare
	FAULT_FORKS=0 expect_workers 1 -j8
	FAULT_FORKS=3 expect_workers 4 -j8
}

test_workers_may_be_killed_or_stopped_in_a_task() {
	prepare
	for name in KILL TERM STOP; do
		FAULT_WORKER=$(kill -l $name) expect_workers 8 -j8
	done
}

test_a_stopped_worker_does_not_hold_the_pipe_to_git() {
	prepare
	git init -q
	git add arch
	git -c user.name=a -c user.email=a@example.org commit -qm tree
	FAULT_BIRTH=$(kill -l STOP) expect_status 0 timeout 60 "$BUILD/tests/gen/faulty-gen" diff -j2 HEAD:arch arch
	[[ -s pids ]]
	expect_no_worker_left
}

test_a_worker_may_hang_while_it_asks_for_huge_pages() {
	WIDTH=1500 prepare
	expect_workers 3 -j3
	FAULT_COLLAPSE=$PWD/hung expect_workers 3 -j3
	[[ -e hung ]]
}

test_a_signal_to_the_parent_leaves_the_old_output_and_no_worker() {
	prepare
	echo old >tables.c
	for number in 1 2 15 9; do
		FAULT_PARENT=$number expect_status $((128 + number)) faulty -j8 x86 all arch tables.c
		expect_equal "$(cat tables.c)" old
		expect_no_worker_left
	done
	expect_equal "$(wc -l <pids)" 28
}

# expect_tokens TEXT: empties the jobserver on descriptor 7.
expect_tokens() {
	local tokens
	echo >&7
	read -r tokens <&7
	expect_equal "$(fold -w1 <<<"$tokens" | sort | tr -d '\n')" "$1"
}

test_tokens_are_taken_and_the_same_ones_returned() {
	prepare
	mkfifo 'job server'
	# shellcheck disable=SC2094 # both ends of one pipe
	exec 7<>'job server' 8<'job server' 9>'job server'
	local -x FAULT_CPUS=16 MAKEFLAGS
	for address in 8,9 "fifo:${PWD// /\\ }/job\\ server"; do
		MAKEFLAGS="s -j4 --jobserver-auth=$address -- X=--jobserver-auth=1,2"
		expect_workers 1
		printf abc >&7
		expect_workers 4
		expect_workers 2 -j2
		FAULT_FORKS=1 expect_workers 2
		FAULT_WORKER=9 expect_workers 4
		FAULT_PARENT=15 expect_status 143 faulty x86 all arch
		expect_tokens abc
	done
}

test_the_jobserver_is_let_go_before_anything_is_written() {
	prepare
	mkfifo server
	exec 7<>server
	printf ab >&7
	local -x FAULT_CPUS=4 MAKEFLAGS="-j3 --jobserver-auth=fifo:server"
	expect_equal "$(faulty x86 all arch >&- 2>stderr || echo $?)" 2
	expect_tokens ab
}

test_a_jobserver_that_is_closed_means_one_process() {
	prepare
	for flags in --jobserver-auth={'3,4','0,1','-2,-2',fifo:want.c} -j1; do
		FAULT_CPUS=16 MAKEFLAGS=" $flags" expect_workers 1
	done
}

test_the_real_make_gets_its_tokens_back() {
	prepare
	printf 'all:\n\t+@%s\n' "'$BUILD/tests/gen/faulty-gen' --target $TARGET --stats x86 all arch tables.c" >Makefile
	FAULT_CPUS=16 expect_status 0 make -j3
	expect_in stderr 'workers: 3'
	expect_not_in stderr jobserver
	cmp tables.c want.c
}

run_tests
