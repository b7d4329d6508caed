# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Encoding events and evaluating metrics, on simulated machines.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/events/machines.sh
. "$TOP/tests/events/machines.sh"

ICELAKE=GenuineIntel-6-6A-6

# encodes CPUID: each line of standard input is an event, a '|', and what comes of it.
encodes() {
	cat >want
	cut -d'|' -f1 want | uniq | probe encode root "$1" | sed 's/\t/|/; s/\t\t1$//; s/\t/ /g' >got
	diff -u want got
}

test_terms_go_where_the_format_says() {
	use_test_tree
	intel_machine
	encodes $ICELAKE <<-'END'
		a|cpu 4 0xa 0 0 ukh
		Load.Slow:u|cpu 4 0x100000001cd 0x20 0 u--
		cpu/a,cmask=2,inv/k|cpu 4 0x280000a 0 0 -k-
		b/edge/:uk|cpu 4 0x4000b 0 0 uk-
		cpu/ event = 0x3c , name='x,y/z' /|cpu 4 0x3c 0 0 ukh
		cpu/config=16,config1=0x2,config2=3/|cpu 4 0x10 0x2 0x3 ukh
		r1a8|cpu 4 0x1a8 0 0 ukh
		cpu/r0x1a8/|cpu 4 0x1a8 0 0 ukh
		cycles|cpu 0 0 0 0 ukh
		LLC-store-misses|cpu 3 0x10102 0 0 ukh
		topdown-retiring|cpu 4 0x8000 0 0 ukh
		task-clock|software 1 0x1 0 0 ukh  1e-06msec
		msr/TSC/|msr 110 0 0 0 ukh
		energy-pkg|power 111 0x2 0 0 ukh 0 0.25Joules
		unc.reads|uncore_imc_0 120 0x304 0 0 ukh 0 64Bytes
		unc.reads|uncore_imc_1 121 0x304 0 0 ukh 0 64Bytes
		imc_1/event=1/|uncore_imc_1 121 0x1 0 0 ukh 0 1
	END
}

test_a_refusal_names_its_cause() {
	use_test_tree
	intel_machine
	encodes $ICELAKE <<-'END'
		instrucions|error unknown event 'instrucions'; did you mean 'instructions'?
		nothing_like_it|error unknown event 'nothing_like_it' on CPU GenuineIntel-6-6A-6
		unc.link|error this machine has no PMU 'uncore_upi'
		gpu/busy/|error this machine has no PMU 'gpu'
		odd|error PMU 'cpu' has no term 'no_such_term'
		cpu/event=0x100/|error event=0x100 does not fit in 8 bits
		cpu/event=0x10000000000000000/|error event=0x10000000000000000 does not fit in 64 bits
		cpu/event=1,umsk=2/|error PMU 'cpu' has no term 'umsk'
		cpu/cmask=two/|error cmask=two is not a number
		cpu/nothing/|error PMU 'cpu' has no event or flag 'nothing'
		cpu/event=1|error the terms of 'cpu' lack their closing '/'
		cpu/..=1/|error '..' is not the name of a term
		cycles:x|error 'x' is not a list of modifiers (u, k, h, G, H, I, D, e, W, R, p to ppp)
		duration_time|error 'duration_time' is not something that the kernel counts
		sched:sched_switch|error tracepoints need tracefs, which is not mounted
	END
}

test_tracepoints_come_from_tracefs() {
	intel_machine
	put root/sys/kernel/tracing/events/sched/sched_switch/id 316
	encodes $ICELAKE <<-'END'
		sched:sched_switch:k|tracepoint 2 0x13c 0 0 -k-
		sched:none|error unknown tracepoint 'sched:none'
	END
}

test_perfs_other_spellings_are_taken() {
	intel_machine
	encodes $ICELAKE <<-'END'
		cycles:uPS|cpu 0 0 0 0 u--
		cpu/event=0x3c,percore=1/|cpu 4 0x3c 0 0 ukh
		l1d-loads|cpu 3 0 0 0 ukh
		L1-data-write-miss:u|cpu 3 0x10100 0 0 u--
		d-tlb-misses-speculative-read|cpu 3 0x10203 0 0 ukh
		cpu/bpu/|cpu 3 0x5 0 0 ukh
		l1d-loads-stores|error unknown event 'l1d-loads-stores' on CPU GenuineIntel-6-6A-6
		mem:0x1000|breakpoint 5 0 0x1000 0x4 ukh
		mem:4096/2:rw:u|breakpoint 5 0 0x1000 0x2 u--
		mem:0x1000:w/name=x/k|breakpoint 5 0 0x1000 0x4 -k-
		mem:0x10g|error 'mem:0x10g' is not mem:ADDRESS[/LENGTH][:rwx]
		mem:0x10/umask=1/|error a tracepoint or breakpoint has no term 'umask'
	END
}

test_a_kind_keeps_its_tables_while_its_first_cpu_is_offline() {
	arm_machine
	rm -r root/sys/devices/system/cpu/cpu[02]/regs
	encodes '' <<-'END'
		inst_retired|armv8_cortex_a53 106 0x8 0 0 ukh 0-1 1
		inst_retired|armv8_cortex_a78 107 0x8 0 0 ukh 2-3 1
	END
}

test_amd_splits_an_event_code_in_two() {
	amd_machine
	encodes AuthenticAMD-25-11-1 <<<'de_no_dispatch_per_slot.backend_stalls|cpu 4 0x100001ea0 0 0 ukh'
}

test_each_kind_of_intel_core_has_its_own_encoding() {
	hybrid_machine
	encodes GenuineIntel-6-97-2 <<-'END'
		dtlb_load_misses.walk_completed|cpu_core 4 0xe12 0 0 ukh 0-1 1
		dtlb_load_misses.walk_completed|cpu_atom 108 0xe08 0 0 ukh 2-3 1
		instructions|cpu_core 0 0x400000001 0 0 ukh 0-1 1
		instructions|cpu_atom 0 0x6c00000001 0 0 ukh 2-3 1
		cpu_atom/instructions/|cpu_atom 0 0x6c00000001 0 0 ukh 2-3 1
		topdown_fe_bound.all|cpu_atom 108 0x71 0 0 ukh 2-3 1
	END
}

test_a_hybrid_design_without_small_cores_has_the_big_ones_events() {
	intel_machine
	encodes GenuineIntel-6-97-5 <<-'END'
		dtlb_load_misses.walk_completed|cpu 4 0xe12 0 0 ukh
		topdown_fe_bound.all|error this machine has no PMU 'cpu_atom'
	END
}

test_each_kind_of_arm_core_has_the_table_of_its_own_id() {
	arm_machine
	encodes '' <<-'END'
		inst_retired|armv8_cortex_a53 106 0x8 0 0 ukh 0-1 1
		inst_retired|armv8_cortex_a78 107 0x8 0 0 ukh 2-3 1
		stall_slot|armv8_cortex_a78 107 0x3f 0 0 ukh 2-3 1
	END
}

test_a_system_pmu_is_known_by_its_identifier() {
	use_test_tree
	arm_machine
	pmu imx8_ddr0 130 cpumask=0 format/event=config:0-7 identifier=board1
	pmu imx8_ddr1 131 cpumask=0 format/event=config:0-7 identifier=board12
	encodes '' <<<'ddr.reads|imx8_ddr0 130 0x2a 0 0 ukh 0 1'
	rm -r $DEVICES/imx8_ddr0
	encodes '' <<<"ddr.reads|error unknown event 'ddr.reads' on CPU 0x00000000410fd034"
}

test_without_a_pmu_generic_events_still_encode() {
	mkdir root
	encodes AuthenticAMD-25-1-1 <<-'END'
		instructions|cpu 0 0x1 0 0 ukh
		faults|software 1 0x2 0 0 ukh
		ex_ret_instr|error the kernel offers no hardware counters here, as in many virtual machines
	END
}

test_metrics_list_their_events_and_evaluate() {
	local name counts want
	use_test_tree
	intel_machine
	while IFS='|' read -r name counts want; do
		# shellcheck disable=SC2086 # a list of counts
		expect_equal "$(probe metric root $ICELAKE "$name" $counts)" "$want"
	done <<-'END'
		share|A=3 B=4 C=1|A B C = 75 exceeded
		SHARE|A=1 B=4|A B C = 25 within
		share|A=3 B=4|A B C = 75
		share|A=3 B=0 C=1|A B C = nan
		twice|A=3 B=4|A B = 1.5
		Twice|A=3|A = 6
		by_smt|A=7|A = 7
		sizes||= 124.1
		by_event|msr/tsc/=5|msr/tsc/ = 5
		by_id|A=1|A = 1
		arithmetic|A=2 B=7 C=0|A B C = 2
		termed|cpu/A,cmask=2/k=6 A:u=3|cpu/A,cmask=2/k A:u = 2
		unneeded|A=1|A = 1
		unknowable||'unknowable' needs #no_such_fact, which is not known here
		ring||'ring' cannot be computed: 'ring' refers to itself
		shar||unknown metric 'shar'; did you mean 'share'?
	END
	put root/sys/devices/system/cpu/smt/active 0
	rm -r $DEVICES/msr
	expect_equal "$(probe metric root $ICELAKE by_smt B=8)" 'B = 8'
	expect_equal "$(probe metric root $ICELAKE by_event A=9)" 'A = 9'
}

test_a_container_s_count_of_cpus_does_not_shrink_the_machine() {
	use_test_tree
	intel_machine
	put root/sys/devices/system/cpu/online 0
	put root/proc/self/status $'Name:\tsh\nCpus_allowed_list:\t3'
	expect_equal "$(probe metric root $ICELAKE sizes)" '= 124.1'
}

# id_of FILE TEXT: the id of a machine that has only this file.
id_of() {
	rm -rf root
	put "root/$1" "$(printf '%b' "$2")"
	pmutab list --sysroot root --json | jq -r .cpuid
}

test_a_recorded_machine_of_any_architecture_is_identified() {
	local first='processor\t: 0\n' next='\nprocessor\t: 1\nmodel\t: 1\nCPU part\t: 0x1\n'
	expect_equal "$(id_of proc/cpuinfo "${first}vendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: 151\nmodel name\t: x\nstepping\t: 10\n$next")" \
		GenuineIntel-6-97-A
	expect_equal "$(id_of proc/cpuinfo "${first}CPU implementer\t: 0x41\nCPU variant\t: 0x3\nCPU part\t: 0xd0c\nCPU revision\t: 1\n$next")" \
		0x00000000413fd0c1
	expect_equal "$(id_of proc/cpuinfo "${first}mvendorid\t: 0x5b7\nmarchid\t: 0x0\nmimpid\t: 0x0\n$next")" \
		0x5b7-0x0-0x0
	expect_equal "$(id_of proc/cpuinfo "${first}revision\t: 2.2 (pvr 004e 1202)\n$next")" 0x004e1202
	expect_equal "$(id_of proc/cpuinfo 'nothing of use')" ''

	put root/proc/cpuinfo 'vendor_id       : IBM/S390'
	put root/proc/sysinfo $'Manufacturer:  IBM      \nType:  3931\nModel:  704       A01     '
	put root/proc/service_levels 'CPU-MF: Counter facility: version=3.7 authorization=002f'
	expect_equal "$(pmutab list --sysroot root --json | jq -r .cpuid)" IBM,3931,704,A01,3.7,002f
}

test_the_examples_compile_and_run() {
	local name
	for name in encode metric count board; do
		link_with "$BUILD/libpmutab-tables.a" $name -Wall -Wextra -Werror -I"$TOP/tools/include" \
			"$TOP/tools/Documentation/examples/events-$name.c"
	done
	expect_equal "$(./encode page-faults)" 'page-faults: type 1, config 0x2 on software'
	expect_equal "$(./metric | tail -n 1)" 'branch_miss_rate: 8 %, over its threshold'
	expect_equal "$(./board)" 0-3
	./count true >stdout
	expect_in stdout 'task-clock: ' 'ipc: '
	link_with "$BUILD/libpmutab-tables.a" regions -Wall -Wextra -Werror -I"$TOP/tools/include" \
		"$TOP/tools/Documentation/examples/regions.c"
	./regions | grep -E '^sort: [0-9.]+ ms in 5 calls; '
}

run_tests
