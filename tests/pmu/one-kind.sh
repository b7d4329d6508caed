# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# arm64 with one CPU, where counts are exact: it has six general counters, and one for cycles.
# shellcheck source=tests/pmu/common.sh
. "$(dirname "$0")/common.sh"
PMU=$(cd /sys/bus/event_source/devices && echo armv8*)

test_a_known_loop_counts_exactly_and_as_in_perf() {
	count -e "instructions:u,cycles:u,inst_retired:u,r8:u,{$PMU/cpu_cycles/,instructions}:u" loop
	expect_equal "$(value instructions:u) $(value cycles:u) $(value inst_retired:u) $(value r8:u) $(value instructions)" \
		"$LOOP $LOOP $LOOP $LOOP $LOOP"
	perf stat -x , -o theirs -e instructions:u,cycles:u loop
	expect_equal "$(grep :u theirs | cut -d , -f 1 | xargs)" "$LOOP $LOOP"
}

test_children_count_and_a_metric_follows() {
	count -e '{instructions:u,cycles:u}' -M ipc,frequency sh -c 'loop; loop & loop; wait'
	expect_near "$(value instructions:u)" $((3 * LOOP)) 0.5
	expect_near "$(value ipc)" 1 0.1
	expect_near "$(value frequency)" 1 2
}

test_twelve_multiplexed_events_scale_to_within_a_percent() {
	local i
	count -e "$(alike "$PMU" 1 12)" long-loop
	expect_equal "$(grep -c 'scaled up from [45][0-9]' report)" 12
	for i in $(seq 12); do
		expect_near "$(value "$PMU/event=8,config2=$i/u")" $LONG_LOOP 1
	done
	figure "multiplexed, of $LONG_LOOP: $(awk '/scaled/ { print $2 }' report | sort | sed -n '1p;$p' | xargs)"
}

test_a_group_starts_together_in_ones_own_thread() {
	self attach '' ipc 1000 >report
	expect_near "$(value ipc)" 1 5
	self attach '{instructions:u,cycles:u}' '' 1000 >report
	expect_equal "$(value instructions:u)" "$(value cycles:u)"
}

test_a_group_that_is_too_large_is_refused_in_ones_own_thread_too() {
	self region "{$(alike "$PMU" 1 7)}" '' 1000 >report
	expect_equal "$(grep -c 'has no room for it' report) $(grep -c nan report)" '1 1'
}

test_a_short_region_has_the_right_ipc_by_either_way_of_reading() {
	local direct
	for direct in 0 1; do
		echo $direct >/proc/sys/kernel/perf_user_access
		self region instructions:u,task-clock ipc 1000 >report
		expect_equal "$(value direct)" $direct
		expect_near "$(value ipc)" 1 5
		expect_near "$(value instructions:u)" 2200 10
		figure "2,000 instructions, direct $direct: $(value instructions:u), ipc $(value ipc)"
	done
}

test_a_region_that_is_read_directly_survives_multiplexing_and_overflow() {
	echo 1 >/proc/sys/kernel/perf_user_access
	self region "$(alike "$PMU" 1 12)" '' 100000000 0 >report
	expect_near "$(value "$PMU/event=8,config2=1/u")" $LONG_LOOP 2
	expect_near "$(value "$PMU/event=8,config2=12/u")" $LONG_LOOP 2
	# Over 2^31, so the counter of 32 bits is reloaded on the way.
	self region instructions:u '' 1100000000 >report
	expect_equal "$(value direct)" 1
	expect_near "$(value instructions:u)" 2200000000 0.001
}

test_the_manuals_example_and_compare_count_instructions() {
	regions >report
	grep -q '^sort: .* ms in 5 calls; 1.00 instructions a cycle' report
	pmutab compare -o report -e instructions:u -M ipc -r 6 true loop
	grep -q 'instructions:u .* 20,000,004 .* higher' report
	grep -q 'ipc .* same' report
}

test_a_direct_start_and_stop_takes_a_fifth_of_the_instructions() {
	echo 1 >/proc/sys/kernel/perf_user_access
	self cost >report
	figure "a start and a stop: $(value direct) instructions, and $(value system-calls) by system call"
	(($(value direct) > 0 && 5 * $(value direct) <= $(value system-calls)))
}

test_an_event_does_not_fail_with_a_group_that_is_too_large() {
	count -e "{$(alike "$PMU" 1 6),instructions,cycles},instructions" -M ipc long-loop
	expect_equal "$(value instructions)" not-counted
	expect_near "$(value instructions 2)" $LONG_LOOP 2
	expect_near "$(value ipc)" 1 0.1
}

test_an_event_does_not_fail_with_a_group_that_others_leave_no_room_for() {
	machine_wide instructions
	count -e "{$(alike "$PMU" 1 5),instructions,cycles},instructions" -M ipc long-loop
	expect_equal "$(value instructions)" not-counted
	expect_near "$(value instructions 2)" $LONG_LOOP 2
	expect_near "$(value ipc)" 1 0.1
	expect_equal "$(host_says)" 'usable: others take 1 of the 7 machine-wide'
}

test_host_blames_nobody_while_all_counters_are_free() {
	expect_equal "$(host_says)" usable
}

test_host_sees_that_a_machine_wide_perf_starves_every_counter() {
	machine_wide "cycles,$(alike "$PMU" 1 6)"
	expect_equal "$(host_says)" 'held: others take them machine-wide, on CPUs 0'
	count -e instructions loop
	expect_equal "$(value instructions)" not-counted
	expect_not_in report watchdog
}

test_an_ordinary_user_gets_the_user_share_or_the_reason() {
	as_alice 2 'pmutab run -o report -e instructions loop'
	expect_equal "$(value instructions)" $LOOP
	expect_in report 'user mode only'
	as_alice 3 'pmutab run -o report -e instructions loop'
	expect_equal "$(value instructions)" forbidden
}

test_perfs_other_spellings_count_as_in_perf() {
	local entry events
	entry=0x$(od -An -tx8 -j24 -N8 /bin/loop | xargs)
	events="instructions:uP,cycles:uS,$PMU/inst_retired,percore=1/u,mem:$entry:x,sched:sched_process_ex*"
	count -e "$events" loop
	expect_equal "$(value instructions:uP) $(value cycles:uS) $(value "$PMU/inst_retired,percore=1/u")" "$LOOP $LOOP $LOOP"
	perf stat -x ';' -o theirs -e "$events" loop
	expect_in theirs '1;;mem:' '1;;sched:sched_process_exec' ';;sched:sched_process_exit'
	expect_equal "$(value "mem:$entry:x") $(value sched:sched_process_exec)" '1 1'
}

run_tests 3>&1
