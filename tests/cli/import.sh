# shellcheck shell=bash disable=SC2119
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# import, from invented lists into small trees.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../check/vendors.sh
. "$TOP/tests/check/vendors.sh"

# imports ARGUMENT...: into ./arch, whose old state is left in ./before. The result must pass check,
# and a second import must change no byte.
imports() {
	rm -rf before once
	cp -r arch before
	expect_status 0 pmutab-gen import "$@" arch
	pmutab-gen check arch
	cp -r arch once
	pmutab-gen import "$@" arch >again
	expect_in again 'Nothing has changed.'
	diff -r once arch
}

# changed_lines_are LINE...
changed_lines_are() {
	expect_equal "$(diff -rN before arch | grep '^[<>]')" "$(printf '%s\n' "$@")"
}

test_only_the_wrong_value_changes() {
	intel_and_tree
	entries arch/x86/wren/own.json "$(event OWN 7)" "$(metric m 'OWN / L2.HIT')"
	sed -i 's/"UMask": "0x2"/"Errata": "mine", &/' arch/x86/wren/cache.json
	pmutab-gen fmt --indent 2 arch/x86/wren/cache.json
	sed -i 's/0x02/0x04/' $CORE_LIST
	imports intel
	expect_equal "$(cat stdout)" 'x86/wren: 1 re-encoded'
	changed_lines_are '<     "UMask": "0x2"' '>     "UMask": "0x4"'
}

test_a_new_event_joins_its_family_in_the_files_layout() {
	intel_and_tree
	pmutab-gen fmt --indent tab arch/x86/wren/cache.json
	sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' arch/x86/wren/cache.json
	core_list "$(event L2.LOST 0x41 "'UMask': '4'")"
	uncore_list "$(event UNC_M_READS 5 "'Unit': 'iMC'")"
	imports intel
	expect_equal "$(jq -r '.[].EventName' arch/x86/wren/{cache,uncore-memory}.json | xargs)" \
		'L2.HIT L2.LOST L2.MISS UNC_M_READS'
	expect_in arch/x86/wren/cache.json $'\xef\xbb\xbf[' $'\t\t"EventName": "L2.LOST",\r'
	expect_equal "$(grep -cv $'\r$' arch/x86/wren/cache.json)" 0
	expect_equal "$(diff -rN before arch | grep -c '^<')" 0
	expect_status 0 pmutab-gen diff arch intel
}

test_a_new_version_reaches_the_row_and_the_details() {
	intel_and_tree
	sed -i 's/"UMask": "0x2"/"Deprecated": "1", "PublicDescription": "My own", &/' arch/x86/wren/cache.json
	sed -i s/V1.02/V1.03/ intel/mapfile.csv
	sed -i 's/Counts L2.HIT/Intel\\u00ae \\"hits\\"/' $CORE_LIST
	imports intel
	expect_equal "$(cat stdout)" 'x86/wren: v1.02 -> v1.03, 2 otherwise updated'
	expect_in arch/x86/mapfile.csv GenuineIntel-6-8F,v1.03,wren,core
	expect_in arch/x86/wren/cache.json '"Intel(R) \"hits\""' 'My own'
	expect_not_in arch/x86/wren/cache.json Deprecated
}

test_an_older_list_is_taken_only_for_a_named_model() {
	intel_and_tree
	sed -i s/V1.02/V1.01/ intel/mapfile.csv
	sed -i s/0x01/0x04/ $CORE_LIST
	imports intel
	expect_in stdout 'x86/wren: not imported'
	diff -r before arch
	imports --model wren intel
	expect_equal "$(cat stdout)" 'x86/wren: v1.02 -> v1.01, 1 re-encoded'
}

test_what_the_driver_cannot_take_is_listed_and_not_written() {
	intel_and_tree
	uncore_list "$(event WIDE 1 "'Unit': 'PCU', 'ExtSel': '1'")" "$(event ASTRAY 1 "'Unit': 'M9'")" \
		"$(event OLD 2 "'Unit': 'PCU', 'ExtSel': '1'")"
	entries arch/x86/wren/uncore-power.json "$(event OLD 2 "'Unit': 'PCU', 'PerPkg': '1'")"
	imports intel
	expect_in stdout '3 left out' 'ASTRAY: Linux 7.3 has no PMU uncore_m9' \
		{WIDE,old}': Linux 7.3 gives event 8 bits on uncore_pcu, too few for 0x10'
	diff -r before arch
}

test_a_model_is_added_only_when_it_is_named() {
	intel_and_tree
	intel_file intel/TIT/titlake_core.json "$(event L2.HIT 0x24)"
	printf 'GenuineIntel-6-%s,V2,/TIT/titlake_core.json,core,,,\n' F1 F0 >>intel/mapfile.csv
	imports intel
	diff -r before arch
	expect_status 2 pmutab-gen import --model titlak intel arch
	expect_in stderr "did you mean 'titlake'"
	imports --model GenuineIntel-6-F0 intel
	expect_equal "$(sed -n 2p arch/x86/mapfile.csv)" 'GenuineIntel-6-(F0|F1),v2,titlake,core'
	expect_equal "$(ls arch/x86/titlake)" cache.json
	expect_status 0 pmutab-gen diff arch intel
}

test_an_empty_folder_becomes_a_tree() {
	intel_and_tree
	rm -r arch/x86
	imports --model wrenlake intel
	expect_status 0 pmutab-gen diff arch intel
	expect_in stdout '3 events of 1 model'
}

test_arm_gains_events_by_reference_and_a_missing_row() {
	arm_and_tree
	arm_data arm/pmu/wren.json 0x77a01 Wren STD_TICK=0x11 STD_FILL=0x23 IMP_STALL=0x124 =0xc0
	rows arch/arm64 0x00000000770fa020,v1,arm/wren,core
	imports arm
	expect_in stdout 'a row for 0x00000000770fa010, 1 re-encoded, 1 added' '0xc0: the vendor gives it no name'
	expect_equal "$(cat arch/arm64/arm/wren/*.json | jq -c '.[] | .ArchStdEvent // .EventCode' | sort | xargs)" \
		'0x124 STD_FILL STD_TICK'
}

test_a_standard_event_changes_only_on_the_word_of_the_common_list() {
	arm_and_tree
	sed -i s/0x11/0x12/ arch/arm64/standard.json
	cp -r arch wrong
	imports arm
	cmp {before,arch}/arm64/standard.json
	expect_status 0 pmutab-gen diff arch arm
	rm -r arch && mv wrong arch
	arm_data arm/pmu/common_armv8.json '' '' STD_TICK=0x11
	imports arm
	diff -r {before,arch}/arm64/arm
	expect_status 0 pmutab-gen diff arch arm
}

test_a_shared_folder_gains_only_what_all_its_cores_have() {
	arm_and_tree
	rows arch/arm64 0x00000000770fa0{1,2}0,v1,arm/wren,core
	arm_data arm/pmu/tit.json 0x77a02 Tit STD_TICK=0x11 IMP_STALL=0x123 IMP_OWN=0x200
	imports arm
	expect_in stdout 'imp_own: not all of the cores'
	diff -r before arch
}

test_a_new_arm_core_has_its_groups_and_metrics() {
	arm_and_tree
	arm_telemetry tele/data/pmu/cpu/birds/wren.json 0 'IMP_STALL / STD_TICK'
	rm -r arch/arm64/arm/wren
	imports --model wren tele
	expect_equal "$(cd arch/arm64/arm/wren && echo *)" 'general.json metrics.json'
	expect_status 0 pmutab-gen diff arch tele
}

test_local_keys_that_spoil_an_encoding_go_and_others_stay() {
	intel_and_tree
	sed -i 's/"UMask": "0x1"/"Filter": "eq=1", &/; s/"UMask": "0x2"/"ConfigCode": "7", &/' arch/x86/wren/cache.json
	sed -i 's/"PerPkg"/"Filter": "umask=4,tid_en=1", &/' arch/x86/wren/uncore-cache.json
	imports intel
	expect_equal "$(cat stdout)" 'x86/wren: 3 re-encoded'
	expect_equal "$(differences)" 'changed unc_cha_ticks'
	expect_in arch/x86/wren/uncore-cache.json '"Filter": "tid_en=1"'
}

test_a_recording_without_a_pmu_leaves_it_to_our_facts() {
	intel_and_tree
	echo '{"Version": 1, "Recorded": true, "Machines": [{"CpuIds": "GenuineIntel-6-8F", "Pmus": {}}]}' >guest.json
	uncore_list "$(event OLD 2 "'Unit': 'PCU', 'ExtSel': '1'")" "$(event NEW 3 "'Unit': 'PCU'")"
	entries arch/x86/wren/uncore-power.json "$(event OLD 2 "'Unit': 'PCU', 'PerPkg': '1'")"
	imports --pmus guest.json intel
	expect_in stdout '1 added, 1 left out' 'old: Linux 7.3 gives event 8 bits'
}

test_no_other_model_changes_through_a_link_or_an_option() {
	intel_and_tree
	mkdir arch/x86/tit
	ln -s ../wren/cache.json arch/x86/tit
	echo GenuineIntel-6-F1,v1,tit,core >>arch/x86/mapfile.csv
	sed -i s/0x01/0x04/ $CORE_LIST
	cp -r arch before
	expect_status 1 pmutab-gen import intel arch
	expect_in stderr 'it is also arch/x86/tit/cache.json'
	expect_status 2 pmutab-gen import --model wren intel arch/x86/tit
	expect_in stderr 'outside the folder that you named'
	expect_status 2 pmutab-gen import --model tit --model wren intel arch
	diff -r before arch
}

test_one_refused_file_stops_all() {
	intel_and_tree
	intel_file intel/TIT/titlake_core.json "$(event L2.HIT 0x24)"
	echo GenuineIntel-6-F1,V2,/TIT/titlake_core.json,core,,, >>intel/mapfile.csv
	sed -i s/0x01/0x04/ $CORE_LIST
	uncore_list "$(event UNC_CHA_READS 2 "'Unit': 'CHA'")"
	chmod a-w arch/x86/wren/uncore-cache.json arch/x86/mapfile.csv
	cp -r arch before
	expect_status 1 pmutab-gen import intel arch
	expect_in stderr uncore-cache.json read-only
	expect_status 1 pmutab-gen import --model titlake intel arch
	expect_in stderr mapfile.csv read-only
	diff -r before arch
}

test_a_broken_tree_and_swapped_operands_are_refused() {
	intel_and_tree
	core_list "$(event NEW 1)"
	echo '[{' >arch/x86/wren/more.json
	cp -r arch before
	expect_status 1 pmutab-gen import intel arch
	expect_in stderr arch/x86/wren/more.json:
	expect_status 2 pmutab-gen import arch intel
	diff -r before arch
}

run_tests
