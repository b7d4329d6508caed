# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Which cores pmutab topo takes for one kind, and what it calls them.
. "$(dirname "$0")/../harness.sh"
. "$TOP/tests/sysroot.sh"

# expect_kinds KIND...: each is a name, CPUs and any core name; slowest first.
expect_kinds() {
	pmutab topo --sysroot root --json >topo.json
	expect_equal "$(jq -r '.kinds[] | [.name, .cpus, .core_name // empty] | join(" ")' topo.json)" \
		"$(printf '%s\n' "$@")"
}

# amd FAMILY MODEL
amd() {
	put root/proc/cpuinfo "processor\t: 0\nvendor_id\t: AuthenticAMD\ncpu family\t: $1\nmodel\t\t: $2"
}

# The small hybrid, with nothing but threads and caches to tell its cores apart.
hybrid_without_clocks() {
	small_hybrid
	rm -r $CPU/cpu*/cpufreq
	cache 2 2 Unified 0-1 2-3 4-7
}

test_favoured_cores_make_no_kind() {
	small_hybrid
	max_mhz 2-3 5300
	on_cpus 0-1 cpu_capacity 966
	on_cpus 2-3 cpu_capacity 1024
	on_cpus 4-7 cpu_capacity 600
	expect_topo '[.kinds[] | [.name, .cpus, .cores, .mhz]]' '[["efficiency","4-7",4,3900],["performance","0-3",2,5000]]'
}

test_a_core_without_cpufreq_joins_its_like_and_bridges_nothing() {
	small_hybrid
	rm -r $CPU/cpu{0,1,7}/cpufreq
	expect_topo '[.kinds[].cpus]' '["4-7","0-3"]'
}

test_pmus_part_kinds_that_frequency_does_not() {
	small_hybrid
	max_mhz 0-7 2000
	put root/sys/bus/event_source/devices/cpu_core/cpus 0-3
	put root/sys/bus/event_source/devices/cpu_atom/cpus 4-7
	expect_topo '[.kinds[] | [.name, .cpus, .pmu]]' '[["efficiency","4-7","cpu_atom"],["performance","0-3","cpu_core"]]'
	max_mhz 6-7 1500
	expect_topo '[.kinds[] | [.name, .cpus]]' '[["low-power","6-7"],["efficiency","4-5"],["performance","0-3"]]'
}

test_the_tables_name_a_hybrid_whose_pmus_are_hidden() {
	small_hybrid
	expect_topo '[.kinds[] | [.core_name, .pmu]]' '[["Gracemont","cpu_atom"],["Golden Cove","cpu_core"]]'
}

test_e_cores_alone_are_not_taken_for_p_cores() {
	local kinds='[.kinds[] | [.name, .core_name, .pmu]]'
	small_hybrid
	put $CPU/online 2-3
	expect_topo "$kinds" '[["performance","Golden Cove","cpu_core"]]'
	put $CPU/online 4-7
	expect_topo "$kinds" '[["performance",null,null]]'
	expect_topo '[.notes[] | select(test("P or E cores"))] | length' 1
	cache 2 2 Unified 4 5 6 7
	expect_topo "$kinds" '[["performance","Golden Cove","cpu_core"]]'
	cache 2 2 Unified 4-7
	expect_topo "$kinds" '[["efficiency","Gracemont","cpu_atom"]]'
	rm -r $CPU/cpu*/cache/index2
	put root/sys/bus/event_source/devices/cpu_atom/cpus 4-7
	expect_topo "$kinds" '[["efficiency","Gracemont","cpu_atom"]]'
	max_mhz 6-7 1500
	expect_topo '[.kinds[].name]' '["low-power","efficiency"]'
}

test_an_m2_pro_gets_its_frequencies_from_the_tables() {
	put $CPU/online 0-11
	on_cpus 0-3 regs/identification/midr_el1 0x00000000611f0340
	on_cpus 4-11 regs/identification/midr_el1 0x00000000611f0350
	expect_topo '[.kinds[] | [.name, .core_name, .cores, .mhz, .mhz_source]]' \
		'[["efficiency","Blizzard",4,2424,"table"],["performance","Avalanche",8,3504,"table"]]'
	expect_topo '.fingerprint | [.architecture, .model, .total_mhz]' '["aarch64","Apple M2 Pro",37728]'
}

test_arm_designs_come_from_cpuinfo_and_are_ranked_by_the_tables() {
	put $CPU/online 0-3
	arm 0xd08 0xd08 0xd03 0xd03
	on_cpus 0-3 cpu_capacity 1024
	expect_topo '[.fingerprint.model, .kinds[].cpus]' '["Cortex-A72 + Cortex-A53","2-3","0-1"]'
}

test_one_design_at_the_end_of_cpuinfo_names_no_core() {
	put $CPU/online 0-3
	max_mhz 0-1 1400
	max_mhz 2-3 1800
	put root/proc/cpuinfo "$(printf 'processor : %d\nBogoMIPS : 48\n\n' 0 1 2 3)
CPU implementer : 0x41\nCPU architecture: 8\nCPU part : 0xd03"
	expect_topo '[.kinds[] | [.cpus, .core_name]]' '[["0-1",null],["2-3",null]]'
	expect_note 'proc/cpuinfo has one design'
	put root/sys/bus/event_source/devices/armv8_pmuv3/cpus 3
	put root/sys/bus/event_source/devices/armv8_pmuv3/type 8
	expect_equal "$(pmutab list --sysroot root --json | jq -r .cpuid)" ''
}

test_a_passing_frequency_is_never_used() {
	local mhz='.kinds[0] | [.mhz, .mhz_source]'
	put $CPU/online 0
	on_cpus 0 cpufreq/scaling_cur_freq 1234000
	on_cpus 0 cpufreq/scaling_max_freq 1500000
	x86 85 "Some CPU"
	expect_topo "$mhz" '[null,"unknown"]'
	x86 85 "Some CPU @ 2.10GHz"
	expect_topo "$mhz" '[2100,"cpuinfo"]'
	on_cpus 0 acpi_cppc/nominal_freq 2200
	expect_topo "$mhz" '[2200,"nominal_freq"]'
	max_mhz 0 3900
	expect_topo "$mhz" '[3900,"cpuinfo_max_freq"]'
	on_cpus 0 cpufreq/base_frequency 2300000
	expect_topo "$mhz" '[2300,"base_frequency"]'
}

test_threads_and_caches_tell_a_hybrid_s_cores_apart() {
	hybrid_without_clocks
	expect_kinds 'efficiency 4-7 Gracemont' 'performance 0-3 Golden Cove'
	put root/sys/bus/event_source/devices/cpu/type 4
	expect_kinds 'efficiency 4-7 Gracemont' 'performance 0-3 Golden Cove'
	expect_topo '[.kinds[].pmu]' '["cpu","cpu"]'
	x86 250 'Not in the tables'
	expect_kinds 'efficiency 4-7' 'performance 0-3'
	x86 198 'Without SMT'
	cores {0..7}
	cache 2 2 Unified 0 1 2-5 6 7
	expect_kinds 'efficiency 2-5 Skymont' 'performance 0-1,6-7 Lion Cove'
}

test_a_core_whose_sibling_is_offline_stays_with_its_kind() {
	hybrid_without_clocks
	put $CPU/online 0-2,4-7
	cores 2
	cache 2 2 Unified 2
	expect_kinds 'efficiency 4-7 Gracemont' 'performance 0-2 Golden Cove'
	x86 250 'Not in the tables'
	put $CPU/online 0-2
	expect_kinds 'performance 0-2'
}

test_a_guest_s_made_up_threads_name_no_core() {
	hybrid_without_clocks
	put $CPU/online 0-3
	expect_kinds 'performance 0-3 Golden Cove'
	echo 'flags : fpu hypervisor lahf_lm' >>root/proc/cpuinfo
	expect_kinds 'performance 0-3'
	expect_note 'CPUs 0-3: nothing says whether these are P or E cores'
	put $CPU/online 0-7
	expect_kinds 'efficiency 4-7 Gracemont' 'performance 0-3 Golden Cove'
}

test_e_cores_without_the_l3_are_low_power() {
	local pmus=root/sys/bus/event_source/devices
	hybrid_without_clocks
	cache 2 2 Unified 4-5 6-7
	cache 3 3 Unified 0-5
	rm -r $CPU/cpu[67]/cache/index3
	x86 197 'Two designs of E core'
	expect_kinds 'low-power 6-7 Crestmont' 'efficiency 4-5 Skymont' 'performance 0-3 Lion Cove'
	x86 204 'One design of E core'
	put $pmus/cpu_core/cpus 0-3
	put $pmus/cpu_atom/cpus 4-7
	max_mhz 4-7 3300
	expect_kinds 'low-power 6-7 Darkmont' 'efficiency 4-5 Darkmont' 'performance 0-3 Cougar Cove'
	expect_equal "$(pmutab alloc 2 --kind efficiency --sysroot root)" 4-5
	put $CPU/online 0-3,6-7
	expect_kinds 'efficiency 6-7 Darkmont' 'performance 0-3 Cougar Cove'
	put $pmus/cpu_atom/cpus 4-5
	put $pmus/cpu_lowpower/cpus 6-7
	expect_kinds 'low-power 6-7' 'performance 0-3 Cougar Cove'
}

test_rankings_make_no_kinds_whichever_cores_are_seen() {
	put $CPU/online 0-1,20
	max_mhz 0-1 5350
	max_mhz 20 7800
	on_cpus 0-1 cpu_capacity 700
	on_cpus 20 cpu_capacity 1024
	amd 25 24
	expect_kinds 'performance 0-1,20 Zen 4'
	expect_topo '.kinds[0].mhz' 5350
	x86 79 'Favoured cores'
	expect_kinds 'performance 0-1,20 Broadwell'
	x86 183 'Only P cores'
	cache 2 2 Unified 0 1 20
	expect_kinds 'performance 0-1,20 Raptor Cove'
}

test_dense_cores_are_a_kind_without_the_others_name() {
	put $CPU/online 0-3
	max_mhz 0 5000
	max_mhz 1 5900
	max_mhz 2-3 3500
	amd 26 36
	expect_kinds 'efficiency 2-3' 'performance 0-1 Zen 5'
	amd 25 120
	expect_kinds 'efficiency 2-3' 'performance 0-1 Zen 4'
	amd 26 240
	expect_kinds 'efficiency 2-3' 'performance 0-1'
}

test_only_amd_models_that_are_known_get_a_name() {
	local family model name
	put $CPU/online 0
	while read -r family model name; do
		amd "$family" $((16#$model))
		expect_kinds "performance 0${name:+ $name}"
	done <<-'END'
		23 50 Zen
		23 71 Zen 2
		23 F0
		25 30 Zen 3
		25 A0 Zen 4
		25 F0
		26 2 Zen 5
		26 D7 Zen 5
		26 D8 Zen 6
		26 30
	END
}

test_a_core_of_unknown_design_borrows_no_name() {
	put $CPU/online 0-3
	arm 0xd03 0xd03
	expect_kinds 'performance 0-3'
	max_mhz 0-1 1400
	max_mhz 2-3 1800
	expect_kinds 'efficiency 0-1 Cortex-A53' 'performance 2-3'
}

run_tests
