# shellcheck shell=bash disable=SC2154 # hold sets holder, job, cpus and id
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The guest's tests with cpusets on cgroup v2.
# shellcheck source=tests/vm/common.sh
source "$(dirname "$0")/common.sh"

make_cgroup() {
	echo +cpuset >$TREE/cgroup.subtree_control
	mkdir -p "$TREE/$1"
}

test_a_partition_keeps_outsiders_off_and_isolcpus_whole() {
	fresh_machine
	taskset -c 4 workload hold pinned &
	local pinned=$!
	eventually test -f pinned.ready
	hold a pmutab run --from 2 --quiet-neighbours core --enforce partition --json -o report
	expect_equal "$(affinity_of "$job")" 2
	expect_equal "$(affinity_of 1) $(affinity_of $pinned)" '0-1,4-5 4'
	expect_status 1 taskset -c 2-3 true

	# Its CPUs are worth waiting for, though nobody's affinity has them now.
	start b pmutab run -n 6 --wait
	eventually waiting 1
	let_go a
	expect_json report '.lease | .enforcement == "partition" and .broken == null'
	recall b
	let_go b
	expect_equal "$(affinity_of 1) $(affinity_of $pinned)" '0-5 4'
}

test_a_partition_never_takes_the_last_housekeeping_cpu() {
	fresh_machine
	expect_status 125 pmutab run -n 6 --enforce partition true
	expect_in stderr 'taking 0-5 would leave no housekeeping CPU'
	hold a pmutab run -n 4 --enforce partition
	expect_status 125 pmutab run -n 2 --enforce partition true
	expect_in stderr 'taking 4-5 would leave no housekeeping CPU'
	let_go a
}

test_a_dead_partition_is_given_back_by_the_next_command() {
	fresh_machine
	hold a pmutab run -n 2 --from 2-3 --enforce partition
	crash a
	rm a.ready
	eventually is_gone "$job"
	expect_status 1 "${BOB[@]}" pmutab reclaim
	expect_in stdout 'only user 0 or root can reclaim it'
	expect_status 0 pmutab run -n 6 true
}

test_isolcpus_is_mended_after_a_holder_died_in_the_middle() {
	fresh_machine
	hold a pmutab run -n 2 --from 2-3 --enforce partition
	crash a
	rm a.ready
	eventually is_gone "$job"
	# As if it had got this far in giving the partition back.
	echo member >"$(cgroup_of "$id")/cpuset.cpus.partition"
	taskset -pc 0-7 1 >/dev/null
	expect_status 0 pmutab reclaim
	expect_equal "$(affinity_of 1)" 0-5
}

test_another_cgroup_breaks_a_partition() {
	fresh_machine
	hold a pmutab run -n 2 --from 2-3 --enforce partition
	make_cgroup rival
	echo 3-4 >$TREE/rival/cpuset.cpus
	let_go a
	expect_in a.log "the lease was broken: its partition has become 'root invalid"
	# It was the rival's doing that reset the affinities.
	taskset -pc 0-5 1 >/dev/null
	taskset -pc 0-5 $$ >/dev/null
}

test_a_partition_of_another_is_left_alone() {
	fresh_machine
	hold a pmutab run --from 2 --enforce affinity
	make_cgroup theirs
	echo 2-3 >$TREE/theirs/cpuset.cpus
	echo root >$TREE/theirs/cpuset.cpus.partition
	let_go a
	expect_in a.log 'the lease was broken: another cgroup has taken CPU 2'
	expect_status 125 pmutab run --from 2-3 true
	expect_status 0 pmutab run -n 4 true
	expect_status 0 pmutab leases
	expect_in stdout "CPUs 2-3 are in the exclusive cpuset $TREE/theirs"
	expect_equal "$(<$TREE/theirs/cpuset.cpus.partition)" root
	echo member >$TREE/theirs/cpuset.cpus.partition
	taskset -pc 0-5 1 >/dev/null
	taskset -pc 0-5 $$ >/dev/null
}

test_a_caller_in_a_populated_cgroup_falls_back_and_says_why() {
	fresh_machine
	make_cgroup session
	echo 2-5 >$TREE/session/cpuset.cpus
	expect_within 0 $TREE/session pmutab run -n 2 cat /proc/self/cgroup
	expect_in stdout 0::/session
	expect_in stderr 'held by affinity' "no cpuset: $TREE/session is populated and not delegated"
	expect_within 125 $TREE/session pmutab run --enforce cpuset true
	expect_within 125 $TREE/session pmutab run --from 0-1,6-7 true

	# Under the configured cgroup it gets one, and still no more than its own CPUs.
	make_cgroup bench
	configure 'cgroup = /bench'
	expect_within 0 $TREE/session pmutab run -n 4 -- \
		sh -c 'cat /proc/self/cgroup; exec "$@"' - "${SHOW_LIMITS[@]}"
	expect_in stdout 0::/bench/pmutab- '2-5;0-1;'
	expect_within 0 $TREE/session "${ALICE[@]}" pmutab run true
	expect_in stderr "no cpuset: cannot make a cgroup in $TREE/bench: Permission denied"
}

# As "systemd-run --user --scope -p Delegate=yes" leaves it.
test_a_user_gets_a_cpuset_in_a_delegated_scope() {
	fresh_machine
	local scope=$TREE/run.scope
	make_cgroup run.scope
	chown 1001 $scope $scope/cgroup.{procs,subtree_control,threads}
	expect_within 0 $scope "${ALICE[@]}" pmutab run -n 2 --enforce cpuset cat /proc/self/cgroup
	expect_in stdout 0::/run.scope/pmutab-
	expect_within 0 $scope "${ALICE[@]}" example-lease
	expect_in stdout 'held by cpuset'
	expect_equal "$(<$scope/cgroup.subtree_control)" ""

	within $scope workload hold b &
	eventually test -f b.ready
	expect_within 0 $scope "${ALICE[@]}" pmutab run true
	expect_in stderr 'is populated by other processes'
}

test_a_nested_run_stays_in_its_parents_cgroup() {
	fresh_machine
	make_cgroup bench
	configure 'cgroup = /bench'
	expect_status 0 pmutab run -n 2 --from 2-3 -- pmutab run --json -o inner cat /proc/self/cgroup
	expect_json inner '.lease | .cpus == "2" and .enforcement == "affinity" and .fallback != null'
	grep -qE "^0::/bench/pmutab-.*-$(jq -r .lease.parent inner)$" stdout
}

test_competing_runs_never_overlap() {
	fresh_machine
	configure 'reserved = 0'
	expect_fair_competition 30 4 2 cpuset partition
}

test_a_throttled_run_says_so() {
	fresh_machine
	echo +cpu >$TREE/cgroup.subtree_control
	make_cgroup slow
	echo '50000 100000' >$TREE/slow/cpu.max
	expect_throttled $TREE/slow
	configure 'cgroup = /slow'
	expect_status 0 pmutab run --json workload abandon 1 300
	expect_json stderr '.usage.throttled_seconds.value > 0'
}

# In any order, since each needs some of the others first.
load_network_driver() {
	local module
	for _ in 1 2 3 4; do
		for module in "/modules-$(uname -r)"/*.ko; do
			insmod "$module" 2>/dev/null || :
		done
	done
}

test_near_agrees_with_hwloc() {
	local device theirs
	fresh_machine
	load_network_driver
	eventually test -e /dev/nvme0n1
	while read -r device theirs; do
		theirs=$(hwloc-calc --physical --intersect pu "$theirs")
		expect_equal "$theirs" 4,5,6,7
		expect_equal "$(pmutab alloc 4 --from 0-7 --near "$device")" 4-7
	done <<-'EOF'
		eth0 os=eth0
		nvme0n1 os=nvme0n1
		/dev/nvme0n1 os=nvme0n1
		05:01.0 pci=05:01.0
	EOF
	expect_status 0 pmutab run -n 2 --near eth0 true
	expect_in stderr 'on CPUs 4-5, memory of node 1'
	pmutab topo | grep -qE '^node 1 +[0-9.]+ MiB; eth0, nvme0n1$'
}

test_pinned_threads_each_have_a_cpu_in_a_cpuset_and_on_isolated_cpus() {
	fresh_machine
	expect_status 0 pmutab run -n 6 --pin workload spread 5 0
	expect_equal "$(<stdout)" 5
	expect_status 0 pmutab run -n 2 --isolated --pin workload affinities 1
	expect_equal "$(xargs <stdout)" 'alone 6 7 thread 7 main 6 child 6 7'
}

run_tests
