# shellcheck shell=bash disable=SC2154 # hold sets holder, job, cpus and id
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The guest's tests with cpusets on cgroup v1.
# shellcheck source=tests/vm/common.sh
source "$(dirname "$0")/common.sh"

# make_cpuset NAME CPUS NODES
make_cpuset() {
	mkdir "$TREE/$1"
	echo "$2" >"$TREE/$1/cpuset.cpus"
	echo "$3" >"$TREE/$1/cpuset.mems"
}

test_a_partition_is_refused() {
	fresh_machine
	expect_status 125 pmutab run --enforce partition true
	expect_in stderr 'it takes cgroup v2'
}

test_a_caller_in_a_populated_cgroup_gets_a_cpuset_under_it() {
	fresh_machine
	make_cpuset team 2-5 0
	within $TREE/team workload hold b &
	expect_within 0 $TREE/team pmutab run -n 2 --numa 1 -- \
		sh -c 'cat /proc/self/cpuset; exec "$@"' - "${SHOW_LIMITS[@]}"
	expect_in stdout /team/pmutab- '4-5;0;'
	expect_within 125 $TREE/team pmutab run --from 0-1,6-7 true
}

test_a_throttled_run_says_so() {
	local cpu=/sys/fs/cgroup/cpu
	fresh_machine
	mkdir $cpu
	mount -t cgroup -o cpu cpu $cpu
	mkdir -p $cpu/slow/inner
	echo 50000 >$cpu/slow/cpu.cfs_quota_us
	expect_throttled $cpu/slow/inner
}

test_a_nested_cpuset_lies_in_its_parents() {
	fresh_machine
	expect_status 0 pmutab run -n 2 --from 2-3 -- pmutab run --json -o inner cat /proc/self/cpuset
	grep -qE '^(/pmutab-[0-9a-f-]+){2}$' stdout
	expect_json inner '.lease | .parent != null and .cpus == "2"'
}

test_an_exclusive_cpuset_of_another_is_left_alone() {
	fresh_machine
	make_cpuset theirs 0-3 0
	echo 1 >$TREE/theirs/cpuset.cpu_exclusive
	make_cpuset shared 4-5 1
	expect_status 0 pmutab run -n 2 --enforce affinity true
	expect_in stderr 'on CPUs 4-5'
	expect_status 125 pmutab run -n 3 --wait true
	expect_in stderr "in others' cpusets: 0-3"
	expect_status 0 pmutab reclaim
	pmutab leases --json >list
	expect_json list '.cpusets | map([.cpus, .exclusive]) | sort == [["0-3", true], ["4-5", false]]'
	pmutab host --json >sample
	expect_json sample '.queues[0] | .reserved == "0-3" and .available == "4-5"'
}

test_competing_runs_never_overlap() {
	fresh_machine
	expect_fair_competition 30 5 3 affinity cpuset
}

run_tests
