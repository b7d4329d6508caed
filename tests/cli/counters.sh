# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Counters: grouping, scaling and refusals against a stand-in kernel, and counts from the real one.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/events/machines.sh
. "$TOP/tests/events/machines.sh"

ICELAKE=GenuineIntel-6-6A-6
ALDERLAKE=GenuineIntel-6-97-2

# Events A, B and C of the test tree count 30, 40 and 1, all the time.
demo_machine() {
	use_test_tree
	intel_machine
	printf '%s\n' '4 0xa -1 30 100 100' '4 0xb -1 40 100 100' '4 0xc -1 1 100 100' \
		'1 1 -1 1000000000 100 100' "$@" >kernel
}

# counts EVENTS METRICS [CPUID [CPUS]]: the results are standard input.
counts() {
	: >opened
	expect_lines probe count root "${3-$ICELAKE}" "${4-}" "$1" "$2"
}

opened() {
	sed 's/ inherit//' opened | diff -u <(printf '%s\n' "$@") -
}

test_counters_follow_children_from_the_exec_on() {
	demo_machine
	counts 'a, {b,c}:u ,cpu/a,name=mine/,duration_time' '' <<-'END'
		a: 30
		b: 40
		c: 1
		mine: 30
		duration_time: 2e+09ns
	END
	expect_lines cat opened <<-'END'
		4:0xa inherit on-exec
		4:0xb inherit on-exec user
		4:0xc in 0xb inherit user
	END
}

test_a_multiplexed_count_is_scaled_and_says_so() {
	demo_machine '4 0xa -1 30 100 25' '4 0xc -1 0 100 0'
	counts a,c apart <<-'END'
		a: 120 (25%)
		c: not-counted: it never got a turn on PMU 'cpu'
		apart: 160 (25%)
	END
}

test_metrics_are_grouped_as_they_ask_and_share_counters() {
	demo_machine
	counts '' Pair,share <<-'END'
		share: 75% exceeded
		twice: 1.5
	END
	opened '4:0xa on-exec' '4:0xb in 0xa' '4:0xc in 0xa'
	counts '' Loose <<<'share: 75% exceeded'
	opened '4:0xa on-exec' '4:0xb on-exec' '4:0xc on-exec'
	counts '' apart <<<'apart: 70'
	opened '4:0xa on-exec' '4:0xb on-exec'
	counts '' watchdog <<<'watchdog: 70'
	opened '4:0xa on-exec' '4:0xb in 0xa'
	put root/proc/sys/kernel/nmi_watchdog 1
	counts '' watchdog <<<'watchdog: 70'
	opened '4:0xa on-exec' '4:0xb on-exec'
}

test_a_group_that_does_not_fit_is_broken_up_only_if_it_may_be() {
	demo_machine 'group 2'
	counts '' share <<<'share: 75% exceeded'
	expect_equal "$(tail -n 3 opened | grep -c on-exec)" 3
	counts '{a,b,c}:W' '' <<<$'a: 30\nb: 40\nc: 1'
	counts '{a,b,c}' '' <<-'END'
		a: 30
		b: 40
		c: not-counted: PMU 'cpu' has no room for it in its group; split the group, or add ':W'
	END
}

test_top_down_events_get_slots_as_their_leader() {
	demo_machine '4 0x400 -1 100 9 9' '4 0x8000 -1 40 9 9' '4 0x8100 -1 10 9 9' \
		'4 0x8200 -1 35 9 9' '4 0x8300 -1 15 9 9'
	counts '' TopdownL1 <<-'END'
		backend_bound: 15% within
		bad_speculation: 10% within
		frontend_bound: 35% exceeded
		retiring: 40%
	END
	expect_equal "$(head -n 1 opened) $(grep -c 'in 0x400' opened) $(wc -l <opened)" \
		'4:0x400 inherit on-exec 4 5'
	counts topdown-retiring,a,topdown-fe-bound '' <<<$'topdown-retiring: 40\na: 30\ntopdown-fe-bound: 35'
	opened '4:0x400 on-exec' '4:0x8000 in 0x400' '4:0x8200 in 0x400' '4:0xa on-exec'
}

test_what_is_missing_is_named_and_the_rest_still_comes() {
	demo_machine
	sed -i /0xc/d kernel
	counts '{cycles,a},unc.link,odd,msr/smi/' least,share,ring,latency <<-'END'
		cycles: unsupported: PMU 'cpu' cannot count it
		a: 30
		unc.link: unsupported: this machine has no PMU 'uncore_upi'
		odd: unsupported: PMU 'cpu' has no term 'no_such_term'
		msr/smi/: unsupported: PMU 'msr' has no event or flag 'smi'
		least: unsupported: UNC.LINK: this machine has no PMU 'uncore_upi'
		share: 75%
		ring: unsupported: 'ring' cannot be computed: 'ring' refers to itself
		latency: 75
	END
	echo '4 0xb -1 0 100 100' >>kernel
	counts '' twice <<<'twice: undefined: its formula divides by zero'
}

test_a_mistake_in_a_list_is_an_error() {
	demo_machine
	counts a,cycels '' <<<"unknown event 'cycels'; did you mean 'cycles'?"
	counts 'a,' '' <<<'a list of events has an empty item'
	counts '{a,b' '' <<<"a group lacks its '}': {a,b"
	counts '{a,{b}}' '' <<<'groups do not nest: {a,{b}}'
	counts '' ipc,,cpi <<<'a list of metrics has an empty item'
	counts '' ipx <<<"unknown metric or metric group 'ipx'; did you mean 'ipc'?"
}

test_an_ordinary_user_gets_the_user_share_but_no_false_zero() {
	demo_machine 'paranoid 2' '1 3 -1 0 100 100' '111 2 0 8 100 100'
	counts a,task-clock,b:k,cs,energy-pkg apart <<-'END'
		a: 30 user-only
		task-clock: 1000msec
		b:k: forbidden: it needs CAP_PERFMON, or kernel.perf_event_paranoid at 1 or less, not 2
		cs: forbidden: it needs CAP_PERFMON, or kernel.perf_event_paranoid at 1 or less, not 2
		energy-pkg: forbidden: it needs CAP_PERFMON, or kernel.perf_event_paranoid at 0 or less, not 2
		apart: 70 user-only
	END
	echo 'paranoid 3' >>kernel
	put root/proc/sys/kernel/perf_event_paranoid 3
	counts task-clock '' <<<'task-clock: forbidden: it needs CAP_PERFMON, or kernel.perf_event_paranoid at 2 or less, not 3'
}

test_a_pmu_that_cannot_count_guests_is_told_so() {
	demo_machine no-guests
	counts a '' <<<'a: 30'
}

test_an_uncore_is_summed_over_its_boxes() {
	demo_machine '120 0x304 0 10 100 100' '121 0x304 0 15 100 50'
	counts unc.reads per_box <<-'END'
		unc.reads: 2560Bytes machine-wide (50%)
		per_box: 10 machine-wide (50%)
	END
	opened '120:0x304 cpu0 all' '121:0x304 cpu0 all'
}

test_a_metric_with_a_parameter_has_a_result_for_each_chip() {
	use_test_tree
	pmu hv_24x7 140 cpumask=0 format/offset=config:0-7 format/chip=config:8-15 \
		'events/PM_READS=offset=0x10,chip=?'
	put root/sys/devices/hv_24x7/interface/sockets 2
	printf '%s\n' '140 0x10 0 5 9 9' '140 0x110 0 6 9 9' >kernel
	counts '' traffic 0x004e1202 <<<$'traffic_0: 5 machine-wide\ntraffic_1: 6 machine-wide'
}

# The command spends 60 ns on the big cores and 40 on the small, where generic events wait half the time.
two_kinds() {
	hybrid_machine
	cat >kernel <<-'END'
		1 9 0 0 100 50
		1 9 1 0 100 10
		1 9 2 0 100 40
		1 9 3 0 100 0
		0 0x400000000 -1 600 100 60
		0 0x400000001 -1 1800 100 60
		0 0x6c00000000 -1 200 100 20
		0 0x6c00000001 -1 100 100 20
		4 0xc0 -1 1000 100 60
		4 0x412e -1 5 100 60
		108 0xc0 -1 1000 100 40
		108 0x412e -1 9 100 40
	END
}

test_time_on_another_kind_of_core_is_not_taken_for_multiplexing() {
	two_kinds
	counts cycles ipc,llc_mpki $ALDERLAKE <<-'END'
		cycles [cpu_core]: 600
		cycles [cpu_atom]: 400 (50%)
		ipc: 2insn/cycle (80%)
		llc_mpki [cpu_core]: 5MPKI
		llc_mpki [cpu_atom]: 9MPKI
	END
}

test_a_command_on_one_kind_of_core_has_one_result() {
	two_kinds
	sed -i -E 's/ [0-9]+ 100 60$/ 0 100 0/; s/ 100 [24]0$/ 100 100/' kernel
	counts cycles,mem_load_retired.l1_miss llc_mpki,l1_load_mpki $ALDERLAKE 2-3 <<-'END'
		cycles: 200
		mem_load_retired.l1_miss: unsupported: PMU 'cpu_core' counts it, but on none of these CPUs
		llc_mpki: 9MPKI
		l1_load_mpki: unsupported: it is for another kind of core than these CPUs
	END
	# The other kind has cycles and a clock, in case the command goes there.
	opened '0:0x6c00000000 on-exec' '0:0x400000000 on-exec' '108:0x412e on-exec' '108:0xc0 in 0x412e' \
		'0:0x400000000 on-exec'
}

test_a_command_that_leaves_its_kind_of_core_is_followed_and_never_scaled_up() {
	two_kinds
	sed -i 's/ 200 100 20$/ 400 100 40/' kernel
	counts cycles,rc0 llc_mpki $ALDERLAKE 2-3 <<-'END'
		cycles: 1000
		rc0: 1000 (60% elsewhere)
		llc_mpki: 9MPKI (60% elsewhere)
	END
}

test_an_event_of_one_kind_is_not_shown_as_the_total() {
	two_kinds
	echo '4 0x8d1 -1 7 100 60' >>kernel
	counts mem_load_retired.l1_miss '' $ALDERLAKE <<<'mem_load_retired.l1_miss [cpu_core]: 7'
}

test_a_kind_without_a_turn_is_made_up_for_only_if_it_is_the_lesser() {
	two_kinds
	sed -i -E 's/ [0-9]+ 100 20$/ 0 100 0/' kernel
	counts '' ipc $ALDERLAKE <<<'ipc: 3insn/cycle (60%)'
	two_kinds
	sed -i -E '/^0 /s/ [0-9]+ 100 60$/ 0 100 0/' kernel
	counts '' ipc $ALDERLAKE <<<"ipc: not-counted: instructions: it never got a turn on PMU 'cpu_core'"
}

test_an_event_shares_a_groups_counter_only_if_that_group_will_run() {
	demo_machine
	counts 'a,{a,b,c}' '' <<<$'a: 30\na: 30\nb: 40\nc: 1'
	opened '4:0xa on-exec' '4:0xb in 0xa' '4:0xc in 0xa'
	demo_machine 'group 2'
	counts '{a,b,c},c' share <<-'END'
		a: 30
		b: 40
		c: not-counted: PMU 'cpu' has no room for it in its group; split the group, or add ':W'
		c: 1
		share: 75% exceeded
	END
	demo_machine 'free 2'
	counts '{a,b,c},c' share <<-'END'
		a: not-counted: it never got a turn on PMU 'cpu'
		b: not-counted: it never got a turn on PMU 'cpu'
		c: not-counted: it never got a turn on PMU 'cpu'
		c: 1
		share: 75% exceeded
	END
}

test_a_pmu_that_cannot_leave_the_kernel_out_says_so() {
	demo_machine no-filter
	counts a,a:u '' <<<$'a: 30\na:u: unsupported: PMU \'cpu\' cannot tell user mode from the kernel'
	echo 'paranoid 2' >>kernel
	counts a '' <<<'a: forbidden: it needs CAP_PERFMON, or kernel.perf_event_paranoid at 1 or less, not 2'
}

test_a_pattern_of_tracepoints_has_a_result_for_each() {
	demo_machine '2 7 -1 70 9 9' '2 8 -1 80 9 9' '5 0 -1 3 9 9'
	put root/sys/kernel/tracing/events/sched/sched_switch/id 7
	put root/sys/kernel/tracing/events/sched/sched_wakeup/id 8
	put root/sys/kernel/tracing/events/sched/enable 0
	counts 'sched:*,{mem:0x1000/8:w,s*:*_w?k*},cpu/a,percore/,sched:sched_switch/name=own/' '' <<-'END'
		sched:sched_switch: 70
		sched:sched_wakeup: 80
		mem:0x1000/8:w: 3
		sched:sched_wakeup: 80
		cpu/a,percore/: 30
		own: 70
	END
	counts 'irq:*' '' <<<"unknown tracepoint 'irq:*'"
}

test_a_group_of_metrics_comes_from_one_tree() {
	mkdir -p tree/x86/top
	printf '%s\n' 'id,version,folder,type' 'GenuineIntel-6-6A,v1,top,core' >tree/x86/mapfile.csv
	echo '[{"MetricName": "tma_retiring", "MetricExpr": "1", "MetricGroup": "TopdownL1"}]' >tree/x86/top/m.json
	build_probe --base "$TOP/arch" all all tree
	intel_machine
	counts '' TopdownL1 <<<'tma_retiring: 1'
}

test_the_real_kernel_counts_a_childs_page_faults() {
	local few many
	link_with "$BUILD/libpmutab-tables.a" count -I"$TOP/tools/include" \
		"$TOP/tools/Documentation/examples/events-count.c"
	./count sh -c 'true; true' >stdout
	few=$(sed -n 's/^page-faults: \([0-9]*\) *$/\1/p' stdout)
	[[ $few ]] || skip "$(grep ^page-faults stdout)"
	# shellcheck disable=SC2016 # for the inner shell
	many=$(./count sh -c 'for i in 1 2 3 4 5 6 7 8 9 10; do sh -c "true $i"; done' |
		sed -n 's/^page-faults: \([0-9]*\) *$/\1/p')
	((few > 0 && many > 4 * few)) || fail "$few faults for one shell, and $many for eleven"
}

run_tests
