#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The drop-in on trees whose generator is not quite a release's.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../perf/drop-in.sh
. "$TOP/tests/perf/drop-in.sh"

MODELS=nehalemep,amdzen3
X86=(SRCARCH=x86 "JEVENTS_MODEL=$MODELS")

copy_x86() {
	copy_release "$1"
	cat >$EVENTS/arch/x86/nehalemep/added.json <<-'END'
		[{"EventName": "ADDED", "EventCode": "0x2a", "UMask": "0x01", "Lane": "0x0c", "Experimental": "3",
		  "Unit": "Mesh", "MSRIndex": "0x3F7", "MSRValue": "0x11"}]
	END
}

# Linux 7.4 stops writing a term for an MSR that has no value.
drop_valueless_msrs() {
	edit jevents.py 's/^    if msr:/    if msr and msrval:/'
}

test_edited_tables_are_followed_and_ours_is_still_the_generator() {
	for version in 6.1 6.12 7.3; do
		copy_x86 $version
		edit jevents.py "s/\('UMask', 'umask='\),/('Lane', 'lane='), ('UMask', 'mask='), ('Experimental', 'on='),/"
		edit jevents.py "/\('EdgeDetect'/d"
		edit jevents.py "s/'CBO': .*/'Mesh': 'fabric',/; /'L3PMC'/d"
		edit jevents.py "s/'frontend='/'front='/"
		edit jevents.py "s/('inst_retired.any': ).*/\1'event=0xc1', 'arith.mul': 'event=1',/"
		with_drop_in step "${X86[@]}"
		expect_ours "perf-$version"
		expect_in $TABLES ,on=3,front=0x11 fabric uncore_l3pmc
		expect_stock_values x86 $MODELS
	done
}

test_the_msrs_that_linux_7_4_renames_are_a_change_of_tables() {
	copy_x86 7.3
	edit arch/x86/nehalemep/added.json s/0x3F7/0x3E2/
	with_drop_in step "${X86[@]}"
	expect_in $TABLES offcore_rsp=0x11
	edit jevents.py '/0x3E[0-3]:/s/offcore_rsp/offmodule_rsp/'
	with_drop_in step "${X86[@]}"
	expect_ours
	expect_in $TABLES offmodule_rsp=0x11
	expect_stock_values x86 $MODELS
}

test_comments_and_layout_do_not_matter() {
	copy_release 7.3
	edit jevents.py "s/^import os$/& # it's (new)\n\n# More./; s/^(def get_topic.*)/\1\n  '''Added.'''/"
	edit jevents.py "s/jd\.get\('PEBS'\)/jd . get(\n\"PEBS\" )/; s/$/\r/"
	edit metric.py 's/^( +)/\1\1/'
	edit pmu-events.h 's,bool perpkg;,/* A flag. */ bool\n\tperpkg ;,'
	with_drop_in step
	expect_ours perf-7.3
	expect_stock_values s390
}

test_any_other_change_gives_the_stock_generator_and_one_line() {
	while IFS='|' read -r file script reason; do
		copy_release 7.3
		with_drop_in step
		edit "$file" "$script"
		with_drop_in step
		expect_stock "pmutab: perf's own generator runs: pmu-events/$file" "$reason"
		expect_as_without_us
	done <<-'END'
		jevents.py|s/'CPU-M-CF': 'cpum_cf'/'CPU-M-CF': 'cpum' + '_new'/|fits no release
		jevents.py|s/^    if filter:/    if not not filter:/|the nearest is perf-7.3
		metric.py|s/'strcmp_cpuid_str']/'strcmp_cpuid_str', 'other']/|the nearest is perf-7.3
		pmu-events.h|s/bool perpkg;/&\n\tint added;/|no member 'int added'
		pmu-events.h|s/^const char \*describe_metricgroup/int added(void);\n&/|no function added
		pmu-events.h|s/(EVENTS__NOT_FOUND) -1000/\1 -2000/|-2000
		pmu-events.h|s/(EventsSmt =) 3/\1 9/|MetricNoGroupEventsSmt = 9
		Build|s/\(JEVENTS_PY\) \$\(JEVENTS_ARCH\)/(JEVENTS_PY) -- $(JEVENTS_ARCH)/|does not run
	END
}

test_the_code_of_linux_7_4_goes_to_the_stock_generator() {
	copy_x86 7.3
	with_drop_in step "${X86[@]}"
	edit jevents.py '/0x3E[0-3]:/s/offcore_rsp/offmodule_rsp/'
	drop_valueless_msrs
	with_drop_in step "${X86[@]}"
	expect_stock pmu-events/jevents.py
	expect_not_in $TABLES ldlat=None
	expect_as_without_us "${X86[@]}"
}

test_a_forced_target_is_verified_against_the_fork() {
	copy_x86 6.12
	edit jevents.py 's/^    if filter:/    if not not filter:/'
	export PMUTAB_TARGET=perf-6.12 PMUTAB_VERIFY=1
	with_drop_in step "${X86[@]}"
	expect_ours perf-6.12
	expect_in make.log 'pmutab: verified against jevents.py'

	drop_valueless_msrs
	for _ in first again; do
		expect_status 2 with_drop_in step "${X86[@]}"
		expect_in stderr 'the tables differ' ldlat=0
		[[ ! -e $TABLES ]]
	done
}

test_verifying_sees_a_member_that_only_the_fork_has() {
	copy_release 6.12
	edit pmu-events.h 's/bool perpkg;/&\n\tunsigned int spare : 3;/'
	export PMUTAB_TARGET=perf-6.12 PMUTAB_VERIFY=1
	with_drop_in step CC=false "$PWD/$TABLES"
	edit jevents.py 's/^( +)struct pmu_event pe = \{$/&\n\1.spare = 5,/'
	expect_status 2 with_drop_in step
	expect_in stderr spare=5
}

# shellcheck disable=SC2016 # make's variables
test_another_command_in_the_recipe_gets_the_real_python() {
	copy_release 6.12
	echo 'import sys; print("looked at", sys.argv[1])' >$EVENTS/look.py
	edit Build 's,^\t.*JEVENTS_ARCH.*,&\n\t$(Q)$(PYTHON) pmu-events/look.py $@,'
	with_drop_in step
	expect_ours
	expect_in make.log "looked at $PWD/$TABLES"
}

test_a_wrong_setting_is_an_error() {
	copy_release 6.12
	PMUTAB_TARGET=perf-6.7 expect_status 2 with_drop_in step
	expect_in stderr 'PMUTAB_TARGET names no release: perf-6.7'
}

test_input_that_only_stock_accepts_goes_to_stock() {
	copy_release 6.12
	echo 'IBM.next,1,no_such_model,core' >>$EVENTS/arch/s390/mapfile.csv
	with_drop_in step
	expect_stock "perf's own generator ran: pmu-events/arch/s390/mapfile.csv:" no_such_model
	expect_as_without_us

	echo '[{"EventName": }]' >$EVENTS/arch/s390/cf_z15/broken.json
	expect_status 2 with_drop_in step
	expect_in stderr 'cf_z15/broken.json:1:16: error:'
}

test_linux_5_10_builds_as_without_us() {
	use_linux 5.10
	copy_event_rules
	mkdir -p out/pmu-events
	cc -w -I"$LINUX/tools/include" -o jevents $EVENTS/{jevents,json,jsmn}.c
	with_drop_in step JEVENTS="$PWD/jevents"
	expect_stock pmu-events.h
	expect_as_without_us JEVENTS="$PWD/jevents"
}

run_tests
