# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# arm64 with small CPUs 0-1 and big ones 2-3. QEMU also gives a counter what other CPUs ran
# meanwhile, such as a shell, or pmutab looking at a job of several processes.
# shellcheck source=tests/pmu/common.sh
. "$(dirname "$0")/common.sh"
readonly SMALL=armv8_cortex_a53 BIG=armv8_cortex_a72 CPUS=/sys/devices/system/cpu

test_generic_events_count_on_either_kind() {
	local cpu level
	for cpu in 1 3; do
		for level in affinity cpuset; do
			count --from $cpu --enforce $level -e instructions:u,cycles:u,inst_retired:u -M ipc long-loop
			expect_near "$(value instructions:u)" $LONG_LOOP 1
			expect_near "$(value cycles:u)" $LONG_LOOP 1
			expect_near "$(value inst_retired:u)" $LONG_LOOP 1
			expect_near "$(value ipc)" 1 1
			expect_not_in report 'of the time'
		done
		count --from $cpu -r 5 -e instructions:u loop
		expect_near "$(value instructions:u)" $LOOP 1
		figure "on CPU $cpu, of $LOOP: $(value instructions:u)"
	done
}

test_a_job_on_both_kinds_has_a_count_for_each() {
	count -n 4 --kind any -e "instructions:u,$BIG/inst_retired/u" -M ipc sh -c 'taskset 2 loop; taskset 8 long-loop'
	expect_near "$(value "instructions:u [$SMALL]")" $LOOP 5
	expect_near "$(value "instructions:u [$BIG]")" $LONG_LOOP 2
	expect_near "$(value ipc)" 1 1
	expect_not_in report 'scaled up'
	grep -q "$BIG/inst_retired/u .* on other kinds of core" report
}

test_a_job_that_leaves_its_kind_is_followed_and_not_scaled_up() {
	count --from 1 --enforce affinity -e instructions:u,r8:u -M ipc sh -c 'loop; taskset 8 long-loop'
	expect_near "$(value instructions:u)" $((LOOP + LONG_LOOP)) 2
	expect_near "$(value ipc)" 1 1
	expect_near "$(value r8:u)" $LOOP 5
	expect_not_in report 'scaled up'
	grep -q 'r8:u .* without the 9[0-9.]*% of the time on other kinds of core' report
}

test_multiplexing_is_scaled_for_on_one_kind() {
	count --from 3 --enforce affinity -e "$(alike $BIG 1 12),instructions:u" long-loop
	expect_near "$(value "$BIG/event=8,config2=1/u")" $LONG_LOOP 1
	expect_near "$(value instructions:u)" $LONG_LOOP 1
}

test_a_moment_on_the_other_kind_loses_no_metric() {
	count -n 4 --kind any -e "$(alike $SMALL 1 12),$(alike $BIG 1 12)" -M ipc \
		sh -c 'taskset 2 true; taskset 8 long-loop'
	expect_near "$(value ipc)" 1 1
}

test_a_region_counts_on_either_kind_and_across_them() {
	echo 1 >/proc/sys/kernel/perf_user_access
	taskset 8 self region instructions:u ipc 1000 >report
	expect_near "$(value ipc)" 1 5
	taskset 8 self region instructions:u ipc 10000000 1 3 >report
	expect_near "$(value found)" $((3 * LOOP)) 1
	self region instructions:u ipc 10000000 1 3 >report
	expect_near "$(value found)" $((3 * LOOP)) 1
	expect_near "$(value ipc)" 1 1
}

test_a_weak_group_is_broken_up_beside_a_machine_wide_counter() {
	local level kind
	machine_wide "$SMALL/inst_retired/,$BIG/inst_retired/"
	for level in affinity cpuset; do
		for kind in 1:$SMALL 3:$BIG; do
			count --from "${kind%:*}" --enforce $level -e "{$(alike "${kind#*:}" 1 6)}:W" long-loop
			expect_near "$(value "${kind#*:}/event=8,config2=6/u")" $LONG_LOOP 2
		done
	done
}

test_host_probes_each_kind() {
	expect_equal "$(host_says)" usable
	machine_wide "$BIG/cpu_cycles/,$(alike $BIG 1 6)"
	expect_equal "$(host_says)" 'held: others take them machine-wide, on CPUs 2-3'
}

test_tables_stay_while_a_kinds_first_cpu_is_offline() {
	echo 0 >$CPUS/cpu2/online
	trap 'echo 1 >$CPUS/cpu2/online' EXIT
	pmutab list -l inst_retired >listing
	expect_in listing "$BIG"
	count --from 3 -e instructions:u -M frontend_stall_rate long-loop
	expect_near "$(value instructions:u)" $LONG_LOOP 1
	expect_not_in report 'another kind'
}

run_tests 3>&1
