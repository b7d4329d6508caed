# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The command line of check: reports, switches, baselines and repairs.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../check/trees.sh
. "$TOP/tests/check/trees.sh"

faulty_tree() {
	small_tree arch
	entries arch/x86/demo/more.json "$(event E 1 "'Umask': '1'")" "{'EventName': 'F'}"
}

test_our_own_tree_passes_strictly() {
	pmutab-gen check --strict "$TOP/arch"
	pmutab-gen check --strict --arch common "$TOP/arch"
}

test_text_shows_the_line_a_caret_and_the_other_place() {
	small_tree arch
	entries arch/x86/demo/more.json "	{'BriefDescription': 'é', 'EventName': 'L2.HIT'}"
	expect_status 1 pmutab-gen check arch
	expect_equal "$(head -n 4 stdout)" 'arch/x86/demo/more.json:2:28: error: event L2.HIT is defined twice for PMU default_core (first defined at arch/x86/demo/cache.json:2) [duplicate-event]
    2 | 	{"BriefDescription": "é", "EventName": "L2.HIT"}
      | 	                          ^
arch/x86/demo/cache.json:2:2: note: first defined here'
	expect_equal "$(cat stderr)" '1 error'
}

test_switches_set_the_status() {
	faulty_tree
	expect_status 1 pmutab-gen check arch
	expect_status 0 pmutab-gen check -Wno-unknown-key arch
	expect_status 0 pmutab-gen check -Wno-error=unknown-key arch
	expect_in stderr '2 warnings'
	expect_status 1 pmutab-gen check -Wno-unknown-key --strict arch
	expect_status 1 pmutab-gen check -Wno-unknown-key -Werror=missing-description arch
	expect_status 2 pmutab-gen check -Wno-unknown-keys arch
	expect_in stderr "did you mean 'unknown-key'"
	expect_status 1 pmutab-gen check --arch mips arch
	expect_in stderr "unknown architecture 'mips'"
	expect_status 1 pmutab-gen check nowhere
}

test_an_architecture_or_a_model_can_be_named() {
	faulty_tree
	expect_status 0 pmutab-gen check --strict --arch arm64 arch
	expect_status 0 pmutab-gen check --strict arch/arm64/acme/wren
	expect_status 1 pmutab-gen check arch/x86/
	expect_status 1 pmutab-gen check arch/x86/demo
	(cd arch/x86/demo && expect_status 1 pmutab-gen check . && expect_in stdout Umask)
}

test_diff_and_show_refuse_a_file_with_the_folder_to_name() {
	small_tree arch
	expect_status 2 pmutab-gen diff arch/x86/demo arch/x86/demo/cache.json
	expect_in stderr 'cache.json: error: this is one file' "such as 'arch/x86/demo'"
	cd arch/x86 || return
	expect_status 1 pmutab-gen show mapfile.csv Demo-6-2A-0
	expect_in stderr "such as '.'"
}

test_a_folder_above_the_tree_stands_for_it() {
	local folder
	small_tree linux/tools/perf/pmu-events/arch
	echo '{"pmutab_baseline": 1, "accepted": []}' >linux/tools/perf/pmu-events/known.json
	entries linux/tools/perf/pmu-events/arch/x86/demo/more.json "$(metric m NOPE)"
	for folder in linux linux/tools/perf linux/tools/perf/pmu-events/; do
		expect_status 1 pmutab-gen check "$folder"
		expect_equal "$(grep -c error stdout)" 1
		expect_in stdout linux/tools/perf/pmu-events/arch/x86/demo/more.json:2
		pmutab-gen diff "$folder" linux/tools/perf/pmu-events/arch
		pmutab-gen show "$folder" Demo-6-2A-0 L2.HIT >stdout
	done
}

test_an_architecture_without_a_mapfile_can_be_named() {
	small_tree arch
	entries arch/test/standard.json "$(event STD 1)"
	entries arch/test/soc/cpu/a.json "{'ArchStdEvent': 'STD'}" "$(metric m NOPE)"
	for folder in arch/test arch/test/soc arch/test/soc/cpu; do
		expect_status 1 pmutab-gen check "$folder"
		expect_equal "$(grep -c error stdout)" 1
		expect_in stdout unknown-reference
		pmutab-gen diff "$folder" "$folder"
	done
}

test_a_syntax_error_hides_nothing_and_floods_nothing() {
	small_tree arch
	entries arch/x86/demo/metrics.json "$(metric a 'L2.HIT / L2.MISS')" "$(metric b NOWHERE)"
	sed -i '2s/,$//' arch/x86/demo/cache.json
	expect_status 1 pmutab-gen check --format json arch
	expect_equal "$(jq -c '[.findings[] | [.rule, .name]]' stdout)" '[["json-syntax",null],["unknown-reference","b"]]'
}

test_a_linked_file_is_reported_once_under_its_real_name() {
	faulty_tree
	rows arch/x86 Demo-6-2A,v1,demo,core Demo-6-2B,v1,copy,core
	mkdir arch/x86/copy
	ln -s ../demo/more.json arch/x86/copy/
	expect_status 1 pmutab-gen check --format sarif -Wno-missing-description arch
	expect_equal "$(jq -r '.runs[0].results[].locations[0].physicalLocation.artifactLocation.uri' stdout)" \
		arch/x86/demo/more.json
}

test_a_dead_link_fails_check_unless_it_is_an_editors_lock() {
	small_tree arch
	ln -s user@host.1 'arch/x86/demo/.#cache.json'
	pmutab-gen check --strict arch
	ln -s ../gone.json arch/x86/demo/shared.json
	expect_status 1 pmutab-gen check arch/x86/demo
	expect_in stdout 'arch/x86/demo/shared.json: error: cannot read: this link leads to no file' '[unreadable]'
}

test_a_baseline_survives_moves_and_accepts_nothing_new() {
	faulty_tree
	expect_status 0 pmutab-gen check --write-baseline known arch
	pmutab-gen fmt arch/x86/demo/more.json
	mv arch moved
	mv moved/x86/demo/{more,other}.json
	expect_status 0 pmutab-gen check --strict --baseline known "$PWD/moved"
	sed -i s/Umask/UMAsk/ moved/x86/demo/other.json
	expect_status 1 pmutab-gen check --baseline known moved
	expect_in stderr '1 error' '1 in the baseline' '1 entry of the baseline no longer needed'
}

test_a_bad_or_newer_baseline_is_refused() {
	faulty_tree
	echo '{"pmutab_baseline": 2}' >known
	expect_status 1 pmutab-gen check --baseline known arch
	expect_in stderr known:1: 'up to version 1'
	echo '[' >arch/x86/demo/more.json
	expect_status 1 pmutab-gen check --write-baseline known arch
	expect_equal "$(cat known)" '{"pmutab_baseline": 2}'
}

test_a_baseline_of_the_first_release_opens_whole() {
	released_tree arch
	cp "$TOP/tests/check/baseline-1.json" known
	expect_status 0 pmutab-gen check --strict --baseline known arch
	expect_equal "$(cat stderr)" '8 in the baseline'
	pmutab-gen check --write-baseline known arch/arm64
	pmutab-gen check --strict --baseline known arch
	expect_equal "$(jq '.accepted | length' known)" 8
}

# accepted: the models in ./known, with a space after each.
accepted() {
	jq -j '.accepted[].model + " "' known
}

test_a_baseline_keeps_the_entries_that_a_run_did_not_look_for() {
	local model
	small_tree arch
	rows arch/x86 Demo-6-2A,v1,demo,core Demo-6-2B,v1,demo2,core
	for model in x86/demo x86/demo2 arm64/acme/wren common/common; do
		entries arch/$model/more.json "$(event E 1 "'Umask': '1'")"
	done
	pmutab-gen check --write-baseline known arch/common
	pmutab-gen check --write-baseline known arch
	for arguments in arch/x86/demo arch/x86 arch/arm64/acme '--arch arm64 arch' '-Wno-unknown-key arch'; do
		# shellcheck disable=SC2086 # several words
		pmutab-gen check --write-baseline known $arguments
		expect_equal "$(accepted)" 'arm64/acme/wren common/common x86/demo x86/demo2 '
	done

	rm arch/*/*/more.json arch/arm64/acme/wren/more.json
	expect_status 0 pmutab-gen check --baseline known arch/x86/demo
	expect_in stderr '1 entry of the baseline no longer needed'
	pmutab-gen check --write-baseline known arch/x86/demo
	expect_equal "$(accepted)" 'arm64/acme/wren common/common x86/demo2 '
	pmutab-gen check --write-baseline known arch
	expect_equal "$(accepted)" 'common/common '
}

test_a_fault_beside_the_named_folder_enters_the_baseline_once() {
	small_tree arch
	entries arch/common/common/more.json "$(event E none)"
	for _ in first second; do
		pmutab-gen check --write-baseline known arch/x86
		expect_equal "$(accepted)" 'common/common '
	done
}

test_a_baseline_is_written_over_nothing_but_a_baseline() {
	faulty_tree
	echo 'my notes' >notes
	echo '{"pmutab_baseline": 2}' >newer
	ln arch/x86/demo/more.json hard-link
	cp -r . ../before
	for name in notes newer hard-link; do
		expect_status 1 pmutab-gen check --fix --write-baseline $name arch
		expect_in stderr "$name: error: not written"
	done
	for name in arch/x86/{demo/more.json,mapfile.csv,new.json}; do
		expect_status 2 pmutab-gen check --write-baseline "$name" arch
	done
	diff -r -x 'std*' . ../before
	touch known
	pmutab-gen check --write-baseline known arch
	pmutab-gen check --write-baseline /dev/stdout arch | cmp - known
}

test_fix_trims_a_padded_name() {
	small_tree arch
	small_tree want
	entries arch/x86/demo/more.json "$(event E 1 "'Unit': ' iMC'")" "{'MetricName': 'm ', 'MetricExpr': '1'}"
	entries want/x86/demo/more.json "$(event E 1 "'Unit': 'iMC'")" "{'MetricName': 'm', 'MetricExpr': '1'}"
	expect_status 0 pmutab-gen check --fix arch
	diff -r arch want
}

test_fix_changes_no_other_byte() {
	small_tree arch
	small_tree want
	entries arch/x86/demo/more.json \
		"{'EventName':'E' , 'Umask':'0X1','BriefDescription': 'a, }', 'PerPkg' : 'true',}" \
		"$(event F 2 "'UMask': 3, 'Invert': '1',  'Invert': '1',")" "$(metric n 1)" "$(metric n 1)" \
		"$(metric m 1 "'MetricThreshold': 'm > 1 && m < 3'")"
	entries want/x86/demo/more.json \
		"{'EventName':'E' , 'UMask':'0x1','BriefDescription': 'a, }', 'PerPkg' : '1'}" \
		"$(event F 2 "'UMask': '3', 'Invert': '1'")" "$(metric n 1)" \
		"$(metric m 1 "'MetricThreshold': 'm > 1 & m < 3'")"
	rows arch/x86 'Demo-6-2A, v1, demo/, core'
	sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' {arch,want}/x86/demo/more.json
	expect_status 0 pmutab-gen check --fix arch
	diff -r arch want
}

test_fix_of_one_model_writes_to_no_other() {
	small_tree arch
	entries arch/x86/other/more.json "$(event E 1),"
	cp -r arch want
	expect_status 1 pmutab-gen check --fix arch/x86/demo
	expect_in stdout other/more.json json-syntax
	diff -r arch want
}

test_fix_leaves_what_is_uncertain() {
	small_tree arch
	entries arch/x86/demo/more.json "$(event E 1 "'Umask': '1', 'UMask': '2', 'Invert': '0', 'Invert': '1'")" \
		"$(metric m L2.MIS)" "$(metric m 2)"
	cp -r arch want
	expect_status 1 pmutab-gen check --fix arch
	diff -r arch want
}

test_whatever_passes_generates_and_compiles() {
	bash "$TOP/tests/check/mutants.sh" 120
}

test_a_lone_file_or_a_folder_without_a_mapfile_is_checked() {
	small_tree arch
	entries arch/x86/demo/more.json "$(event E 1 "'Umask': '1'")" "$(metric m 'L2.HIT / slots')"
	cp -r arch/x86/demo copy
	for path in copy arch/x86/demo/more.json; do
		expect_status 1 pmutab-gen check $path
		expect_in stdout "more.json:2:"
		expect_equal "$(cut -d, -f1 stderr)" '1 error'
	done
	expect_status 0 pmutab-gen check --strict arch/x86/demo/cache.json
	cp copy/more.json .
	expect_status 0 pmutab-gen check --fix more.json
	expect_in more.json '"UMask"'
}

test_a_revision_is_checked_and_never_fixed() {
	git_repository
	small_tree arch
	entries arch/x86/demo/more.json "$(event E 1 "'Umask': '1'")"
	commit_all
	rm -r arch
	for path in arch arch/x86/demo arch/x86/demo/more.json; do
		expect_status 1 pmutab-gen check HEAD:$path
		expect_in stdout 'HEAD:arch/x86/demo/more.json:2:'
	done
	expect_status 2 pmutab-gen check --fix HEAD:arch
}

test_pmus_are_recorded_on_any_architecture() {
	local devices=root/sys/bus/event_source/devices registers=root/sys/devices/system/cpu/cpu0/regs/identification
	mkdir -p $devices/{armv8_pmuv3_0,uncore_mesh_1}/format $registers root/proc/sys/kernel
	echo config:0-9 | tee $devices/{armv8_pmuv3_0,uncore_mesh_1}/format/event >/dev/null
	echo 0x00000000771fa012 >$registers/midr_el1
	echo 0 >root/sys/devices/system/cpu/online
	echo 7.3.0-1-arm64 >root/proc/sys/kernel/osrelease
	pmutab-gen pmus --sysroot root >wren.json
	small_tree arch
	entries arch/arm64/acme/wren/more.json "$(event WIDE 0x400)" "$(event FITS 0x3ff "'Unit': 'mesh'")" \
		"$(event ABSENT 1 "'Unit': 'ddr'")"
	expect_status 0 pmutab-gen check --strict arch
	expect_status 1 pmutab-gen check --pmus wren.json arch
	expect_in stdout 'error: WIDE: Linux 7.3 gives event 10 bits' 'warning: ABSENT: Linux 7.3 has no PMU uncore_ddr'
	expect_equal "$(cat stderr)" '1 error, 1 warning'
	sed -i s/0-9/9-0/ wren.json
	expect_status 1 pmutab-gen check --pmus wren.json arch
	expect_in stderr wren.json: event=config:9-0
}

run_tests
