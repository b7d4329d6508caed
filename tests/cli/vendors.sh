# shellcheck shell=bash disable=SC2119
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Reading Intel's and Arm's lists, and diff of a tree against them.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../check/vendors.sh
. "$TOP/tests/check/vendors.sh"

# converts LIST: each line of the input is "name in Linux|PMU|encoding|the vendor's name|its members".
converts() {
	local name pmu encoding theirs members
	intel_and_tree
	while IFS='|' read -r name pmu encoding theirs members; do
		"$1" "{'EventName': '${theirs:-$name}', $members}"
		differences >/dev/null
		expect_equal "$(jq -r '.models[].changes[] | [.name, .pmu, .event] | join(" ")' differences.json)" \
			"${name,,} $pmu $encoding"
	done
}

test_intels_core_events_are_converted() {
	converts core_list <<-'END'
		E|default_core|event=0xc4,umask=0x100||'EventCode': '0xc4', 'UMask': '0x00', 'UMaskExt': '0x01'
		E|default_core|event=0xc4,umask=0x201||'EventCode': '0XC4', 'UMask': ' 001 ', 'UMask2': '0x02'
		E|default_core|event=0xb7,umask=1,offcore_rsp=0x0010||'EventCode': '0xB7, 0xBB', 'UMask': '0x01,0x02', 'MSRIndex': '0x1a6,0x1a7', 'MSRValue': '0x0010'
		E|default_core|event=0xcd,ldlat=0x0||'EventCode': '0xcd', 'MSRIndex': '0x3F6', 'MSRValue': '0x0'
		E|default_core|event=1,cmask=2,eq=1||'EventCode': '1', 'CounterMask': '2', 'Equal': '1', 'Invert': 'na', 'EdgeDetect': 'tbd'
		OFFCORE_RESPONSE.A.B|default_core|event=1|OFFCORE_RESPONSE:request=A:response=B|'EventCode': '1'
		OFFCORE_RESPONSE.A|default_core|event=1|OFFCORE_RESPONSE_0.A|'EventCode': '1', 'Counter': 'Fixed counter 1'
	END
}

test_intels_uncore_events_are_converted() {
	converts uncore_list <<-'END'
		E|uncore_qpi|event=0x102,umask=8||'Unit': 'QPI LL', 'EventCode': '0x2', 'UMask': '0x8', 'ExtSel': '1'
		E|uncore_cbox|event=0x35,umask=0xc81600||'Unit': 'CBO', 'EventCode': '0x35', 'UMaskExt': '0x00c816'
		E|uncore_iio|event=0x83,ch_mask=1,fc_mask=7,umask=4||'Unit': 'IIO', 'EventCode': '0x83', 'UMask': '4', 'UMaskExt': '0x70010', 'PortMask': '1', 'FCMask': '7'
		E|uncore_clock|event=0xff||'Unit': 'NCU', 'EventCode': '0', 'UMask': '1', 'Counter': 'Fixed'
		UNC_MC1_WRCAS|uncore_imc_free_running_1|event=0xff,umask=0x30||'Unit': 'iMC', 'CounterType': 'FREERUN'
		BANDWIDTH_IN.PART3|uncore_iio_free_running|event=0xff,umask=0x23||'Unit': 'IIO', 'CounterType': 'FREERUN'
		E|uncore_cha|event=1,config1=0x40||'Unit': 'CHA', 'EventCode': '1', 'Filter': 'Filter1', 'FILTER_VALUE': '0x40'
		E|uncore_cha|event=1||'Unit': 'CHA', 'EventCode': '1', 'Filter': 'CHAFilter0[26:17]'
	END
	uncore_list "$(event E 1 "'Unit': 'HA', 'Filter': 'HA_AddrMatch0[31:6]'")"
	expect_status 0 pmutab-gen diff arch intel
}

test_a_vendors_folder_is_a_tree_for_every_command() {
	intel_and_tree
	expect_status 0 pmutab-gen check --strict intel
	expect_status 0 pmutab-gen show intel GenuineIntel-6-8F-4 l2.miss
	expect_in stdout event=0x41,umask=2 "$CORE_LIST:3"
	pmutab-gen --target native --depfile deps x86 all intel tables.c
	expect_in tables.c unc_cha_ticks
	expect_in deps $CORE_LIST intel/mapfile.csv
	core_list "$(event L2.HIT 0x7)"
	expect_status 1 pmutab-gen check intel
	expect_in stdout "$CORE_LIST:4:2: error: event L2.HIT is defined twice"
}

test_wrong_encodings_stand_apart_from_omissions_and_additions() {
	intel_and_tree
	expect_status 0 pmutab-gen diff arch intel
	expect_equal "$(cat stdout)" "Compared with Intel's lists, 3 events of 1 model: 0 wrong encodings."
	core_list "$(event NEW 1)" "$(event FAR 0xc4 "'UMaskExt': '1'")"
	entries arch/x86/wren/more.json "$(event OWN 2)" "$(event far 0xc4)" "$(metric m OWN)"
	expect_equal "$(differences)" 'removed own|re-encoded far|added new'
	expect_equal "$(differences intel arch)" 'removed new|re-encoded far|added own'
	expect_status 1 pmutab-gen diff arch intel
	expect_in stdout 'event=0xc4 -> event=0xc4,umask=0x100' '1 wrong encoding, 1 omission, 1 only in the tree'
}

test_a_filter_that_only_the_tree_has_is_no_wrong_encoding() {
	intel_and_tree
	sed -i 's/"PerPkg"/"Filter": "tid_en=1", &/' arch/x86/wren/uncore-cache.json
	expect_equal "$(differences)" 'changed unc_cha_ticks'
	sed -i 's/"PerPkg"/"UMask": "1", &/' arch/x86/wren/uncore-cache.json
	expect_equal "$(differences)" 're-encoded unc_cha_ticks'
}

test_another_version_is_said_first() {
	intel_and_tree
	sed -i s/V1.02/V1.03/ intel/mapfile.csv
	core_list "$(event NEW 1)"
	expect_status 1 pmutab-gen diff arch intel
	expect_equal "$(sed -n 2p stdout)" '  x86/wren: the tree has v1.02, and the vendor v1.03'
}

test_a_hybrids_events_are_matched_by_role() {
	intel_and_tree
	intel_file intel/atom/wrenlake_small.json "$(event L2.HIT 0x24)"
	intel_rows GenuineIntel-6-8F,V1.02,/${CORE_LIST#*/},hybridcore,0x40,0x1,Core \
		GenuineIntel-6-8F,V1.02,/atom/wrenlake_small.json,hybridcore,0x20,0x1,Atom
	rm arch/x86/wren/uncore-cache.json
	sed -i 's/"UMask"/"Unit": "cpu_core", &/' arch/x86/wren/cache.json
	entries arch/x86/wren/small.json "$(event L2.HIT 0x25 "'Unit': 'cpu_atom'")"
	expect_equal "$(differences)" 're-encoded l2.hit'
	expect_in differences.json '"pmu": "cpu_atom"'
}

test_arm_is_paired_by_part_and_matched_by_name_or_code() {
	arm_and_tree
	expect_status 0 pmutab-gen diff arch arm
	sed -i s/IMP_STALL/STALL/ arch/arm64/arm/wren/core.json
	expect_status 0 pmutab-gen diff arch arm
	sed -i s/0x11/0x12/ arch/arm64/standard.json
	expect_equal "$(differences arch arm)" 're-encoded std_tick'
	rows arch/arm64 0x00000000770fa020,v1,arm/wren,core
	expect_equal "$(differences arch arm)" 'row 0x00000000770fa010'
	expect_status 1 pmutab-gen diff arch arm
	expect_in stdout 'gets no table, though arm64/arm/wren bears its name; its row has 0x00000000770fa020'
}

test_arms_formulas_are_compared_by_value_in_each_revision() {
	arm_and_tree
	arm_telemetry arm/data/pmu/cpu/birds/wren.json 0 'IMP_STALL / (4 * STD_TICK) * 100'
	entries arch/arm64/arm/wren/metrics.json "$(metric stalled '100 * imp_stall / std_tick / #slots')"
	expect_status 0 pmutab-gen diff arch arm
	arm_telemetry arm/data/pmu/cpu/birds/wren-r1.json 1 'IMP_STALL / STD_TICK'
	expect_equal "$(differences arch arm)" 'formula stalled'
	expect_in differences.json 'differ on 0x00000000771fa010'
	entries arch/arm64/arm/wren/metrics.json \
		"$(metric stalled '(imp_stall / std_tick) * (1 if strcmp_cpuid_str(0x771fa010) else 25)')"
	expect_status 0 pmutab-gen diff arch arm
}

test_a_model_outside_its_tree_is_paired_by_name() {
	intel_and_tree
	arm_and_tree
	cp -r arch/x86/wren lake
	expect_status 0 pmutab-gen diff --model wrenlake lake intel
	cp -r arch/arm64/arm/wren bird
	expect_status 2 pmutab-gen diff --model wren bird arm
	expect_in stderr 'standard events'
}

test_lists_as_people_save_them() {
	local file
	intel_and_tree
	arm_and_tree
	for file in intel/mapfile.csv $CORE_LIST arm/pmu/wren.json; do
		sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/; $s/$/\n\r/' "$file"
	done
	sed -i 's/,/ ; /g' intel/mapfile.csv
	iconv -f UTF-8 -t UTF-16 $UNCORE_LIST >wide && mv wide $UNCORE_LIST
	expect_status 0 pmutab-gen diff arch intel
	expect_in stdout '3 events'
	expect_status 0 pmutab-gen diff arch arm
}

test_a_fault_in_a_list_is_located_and_changes_nothing() {
	local file edit message
	intel_and_tree
	arm_and_tree
	arm_telemetry arm/data/pmu/cpu/birds/wren.json 0 IMP_STALL
	core_list "$(event NEW 1)"
	cp -r arch before
	while IFS='|' read -r file edit message; do
		cp "$file" whole
		sed -i "$edit" "$file"
		expect_status 2 pmutab-gen diff arch "${file%%/*}"
		expect_equal "$(cat stdout)" ''
		expect_in stderr "$file:$message"
		expect_status 1 pmutab-gen import "${file%%/*}" arch
		expect_in stderr "$file:$message"
		diff -r before arch
		mv whole "$file"
	done <<-END
		$CORE_LIST|s/0x02/0x2g/|3:85: error: UMask "0x2g" is not a decimal or 0x number
		$CORE_LIST|s/"EventName": "NEW", //|4:1: error: EventName "" is missing
		$CORE_LIST|\$d|
		$UNCORE_LIST|s/, "Unit": "CHA"//|2:2: error: EventName "UNC_CHA_TICKS" has no Unit
		intel/mapfile.csv|3s/8F/8G/|3:1: error: 'GenuineIntel-6-8G' is not a CPU id
		intel/mapfile.csv|2s/core,,,/hybridcore,,,Tiny/|2:69: error: 'Tiny' is not a role
		intel/mapfile.csv|2s,/WRN,/..&,|2:25: error: '/../WRN/events/wrenlake_core.json' is not a file below
		intel/mapfile.csv|3s/,uncore,.*/,unc/|3:58: error: 'unc' is not core, hybridcore
		$CORE_LIST|s/"0x02"/null/|3:85: error: UMask "null" must be a string
		$CORE_LIST|s/"Equal": "0"/"SampleAfterValue": "2,000"/|2:120: error: SampleAfterValue "2,000" is not a decimal
		arm/pmu/wren.json|s/291/"x"/|4:23: error: code must be a number
		arm/data/pmu/cpu/birds/wren.json|s/0xa01/0xa001/|1:75: error: part_num must be a number from 0 to 0xfff
	END
	rm $UNCORE_LIST
	expect_status 1 pmutab-gen import intel arch
	expect_in stderr $UNCORE_LIST
	diff -r before arch
}

run_tests
