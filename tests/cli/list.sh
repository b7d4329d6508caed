# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# pmutab list.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/events/machines.sh
. "$TOP/tests/events/machines.sh"

ALDERLAKE=GenuineIntel-6-97-2

names() {
	pmutab list --cpuid $ALDERLAKE --json "$@" | jq -r '[.events[], .metrics[] | .name] | unique | join(" ")'
}

test_this_machine_has_the_generic_events_and_metrics() {
	expect_status 0 pmutab list
	expect_in stdout 'hardware events' '  cycles ' '  task-clock ' '  ipc ' '  Summary '
	expect_not_in stdout $'\e'
}

test_a_cpu_id_selects_its_model() {
	local id model
	while read -r id model; do
		expect_equal "$(pmutab list --cpuid "$id" --json | jq -r '.models[]')" "$model"
	done <<-END
		$ALDERLAKE x86/alderlake
		GenuineIntel-6-97 x86/alderlake
		GenuineIntel-6-3C-3 x86/intel
		AuthenticAMD-25-21-0 x86/zen3
		AuthenticAMD-25-61-2 x86/zen4
		0x00000000413fd0c1 arm64/pmuv3/stalls
		0x5b7-0x0-0x0 riscv/sbi
	END
	expect_status 0 pmutab list --cpuid Unheard-1-2-3
	expect_in stderr "no table is for CPU 'Unheard-1-2-3'"
	expect_in stdout '  cycles '
}

test_a_pattern_is_part_of_a_name_a_glob_a_topic_or_a_group() {
	expect_equal "$(names L2_MISS)" mem_load_retired.l2_miss
	expect_equal "$(names 'l?_load*')" 'l1_load_mpki l2_load_mpki l3_load_mpki'
	expect_equal "$(names tool)" 'duration_time system_time user_time'
	expect_equal "$(names topdownl1)" 'backend_bound bad_speculation frontend_bound retiring'
	expect_equal "$(names --metrics retiring)" retiring
	expect_equal "$(names --events retiring)" topdown_retiring.all
	expect_status 1 pmutab list no_such_thing
	expect_in stderr "pmutab: error: nothing matches 'no_such_thing'"
}

test_json_has_terms_formulas_and_events() {
	pmutab list --cpuid $ALDERLAKE --json >list.json
	expect_equal "$(jq -c '[.events[] | select(.name == "itlb_misses.walk_completed") | [.pmu, .terms]]' list.json)" \
		'[["cpu_atom","event=0x85,umask=0xe"],["cpu_core","event=0x11,umask=0xe"]]'
	expect_equal "$(jq -c '.metrics[] | select(.name == "branch_miss_rate") | [.groups, .events, .scale, .unit]' list.json)" \
		'[["Summary","Branch"],["branch-misses","branches"],100,"%"]'
	expect_equal "$(jq '.metric_groups | all(.description != "")' list.json)" true
}

test_a_whole_name_shows_how_the_machine_opens_it() {
	hybrid_machine
	expect_status 0 pmutab list --sysroot root --cpuid $ALDERLAKE inst_retired.any_p
	expect_in stdout 'PMU cpu_core and cpu_atom' 'type 108, config 0xc0 on cpu_atom'
	expect_status 0 pmutab list --sysroot root --cpuid $ALDERLAKE topdown-
	expect_in stdout 'kernel events' '  cpu_core/topdown-retiring/'
}

test_every_metric_of_ours_has_events_that_encode() {
	local id machine
	while read -r id machine; do
		rm -rf root
		"$machine"
		pmutab list --sysroot root --cpuid "$id" --json |
			jq -r '.metrics[].events[] | select(endswith("_time") | not)' | sort -u >events
		probe encode root "$id" <events >encodings
		expect_in encodings instructions
		expect_not_in encodings error
	done <<-END
		GenuineIntel-6-1A-5 intel_machine
		GenuineIntel-6-3C-3 intel_machine
		GenuineIntel-6-5E-3 intel_machine
		GenuineIntel-6-6A-6 intel_machine
		GenuineIntel-6-8F-8 intel_machine
		$ALDERLAKE hybrid_machine
		GenuineIntel-6-C6-2 hybrid_machine
		AuthenticAMD-23-31-0 amd_machine
		AuthenticAMD-25-1-1 amd_machine
		AuthenticAMD-25-11-1 amd_machine
		AuthenticAMD-26-2-1 amd_machine
		0x00000000410fd030 arm_machine
		0x00000000410fd0c0 arm_machine
		0x00000000410fd410 arm_machine
	END
}

test_wrong_usage_is_status_2() {
	expect_status 2 pmutab list a b
	expect_status 2 pmutab list --cpuid
	expect_status 2 pmutab list --cpuid ''
	expect_status 2 pmutab list --frobnicate
	expect_status 0 pmutab list --help
	expect_in stdout 'usage: pmutab list'
}

run_tests
