#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# How the generator tells a tree's release, and what it takes from the tree's own jevents.py.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../gen/trees.sh
. "$TOP/tests/gen/trees.sh"

# write_header TARGET: our own declarations for that perf, beside the tree.
write_header() {
	sed '/#include/d' "$STAND_IN_HEADER" | cat <(traits_of "$1") - | ${CC%% *} -E -P -dD -x c - |
		sed '/^#/{/NOT_FOUND (/!d}' >pmu-events.h
}

# A jevents.py of no release, with tables of its own.
write_fork() {
	cat >jevents.py <<-'END'
		def convert(entry):
		  event_fields = [('UMask', 'mask='), ('Lane', 'lane='), ('Invert', 'inv=')]
		  table = {'Mesh': 'fabric'}
		  msrmap = {0x123: 'latency='}
		  fixed = {'ticks': 'event=7'}
		  metric_constraint_to_enum = {'ALONE': '1'}
	END
	put_map x86 one
	put x86/one/a.json '[{"EventName": "A", "EventCode": "1", "Invert": "1", "Lane": "0x02", "UMask": "3",' \
		'"Unit": "Mesh", "MSRIndex": "0x123", "MSRValue": "4", "BriefDescription": "a"},' \
		'{"EventName": "TICKS", "Unit": "CBO", "BriefDescription": "b"},' \
		'{"MetricName": "m", "MetricExpr": "1", "MetricConstraint": "ALONE", "BriefDescription": "c"}]'
}

test_help_lists_every_target() {
	pmutab-gen --help | sed -n '/^Targets:/,/^$/p' | tail -n +2 | xargs -n 1 >listed
	pmutab-gen targets | diff - listed
	expect_in listed perf-6.1 perf-6.6 perf-6.12.8 perf-7.3 native
	expect_status 2 pmutab-gen --target perf-6.7 x86 all arch
	expect_in stderr "unknown target 'perf-6.7'"
}

test_a_header_alone_chooses_the_newest_release_that_has_it() {
	small_tree
	for pair in 6.1:6.1 6.6:6.11 6.12.8:6.12 6.13:6.15 6.16:6.16 6.17:6.18 6.19:7.1 7.2:7.3; do
		write_header "perf-${pair%:*}"
		expect_equal "$(pmutab-gen targets arch)" "perf-${pair#*:}"
	done
	mkdir -p perf/pmu-events
	mv pmu-events.h perf/pmu-events
	expect_equal "$(cd perf && pmutab-gen targets ../arch)" perf-7.3
	expect_equal "$(pmutab-gen targets arch)" native
}

test_a_header_that_differs_in_any_part_is_refused_by_that_part() {
	small_tree
	while IFS='|' read -r edit message; do
		write_header perf-7.3
		sed -i "$edit" pmu-events.h
		expect_status 1 pmutab-gen x86 all arch tables.c
		expect_in stderr 'arch/../pmu-events.h:' "$message" "'--target perf-7.3'"
		[[ ! -e tables.c ]]
	done <<-'END'
		s,bool perpkg;,& int added; /* int commented; */,|has no member 'int added' of pmu_event
		s/bool perpkg;/bool perpkg:1;/|has no member 'bool perpkg :1' of pmu_event
		/bool default_show_events;/d|needs the member 'bool default_show_events' of pmu_metric
		s/PerCore/PerDie, &/|has no constant PerDie = 2
		s/PerChip = 1/& << 2/|has no constant PerChip = 1 <<2
		s/\(EVENTS__NOT_FOUND\).*/\1 -2/|has no line '#define PMU_EVENTS__NOT_FOUND -2'
		s/bool perpkg;/\n#ifdef A\n&\n#endif\n/|has no line '#ifdef A'
		s/describe_metricgroup(/&int, /|has no function describe_metricgroup with 2 parameters
	END
}

test_unknown_code_is_refused_unless_a_target_is_named() {
	write_fork
	write_header perf-7.3
	expect_status 1 pmutab-gen x86 all arch tables.c
	expect_in stderr 'arch/../jevents.py: error: this code (digest 0x' "'--target perf-7."
	[[ ! -e tables.c ]]
	expect_status 1 pmutab-gen targets arch
	expect_status 0 gen x86 all arch tables.c
	[[ ! -s stderr ]]
}

test_the_trees_own_tables_replace_the_releases() {
	write_fork
	dump x86 all
	expect_equal "$(column event)" 'event=1,mask=3,lane=2,inv=1,latency=4 event=7 '
	expect_equal "$(column pmu)" 'fabric uncore_cbo default_core '
	expect_equal "$(column event_grouping)" '1 '
	gen --depfile rules x86 all arch tables.c
	expect_in rules arch/../jevents.py
	pmutab-gen --target native x86 all arch native.c
	expect_in native.c fabric
}

test_check_show_and_diff_go_on_with_the_trees_tables_and_say_so() {
	write_fork
	write_header perf-7.3
	expect_status 0 pmutab-gen check arch
	expect_in stderr 'arch/../jevents.py: warning: this code' 'going on as perf-7.'
	expect_not_in stdout Lane
	expect_status 0 pmutab-gen show arch id-one a
	expect_in stderr 'going on as perf-7.'
	expect_in stdout mask=3,lane=2 'a.json:1: Lane'

	mkdir copy
	cp -r arch copy
	sed -i 's/0x02/5/' copy/arch/x86/one/a.json
	expect_status 1 pmutab-gen diff arch copy/arch
	expect_in stderr 'going on as perf-7.3'
	expect_in stdout lane=5
}

test_terms_for_keys_that_cannot_be_added_are_refused() {
	small_tree
	echo "event_fields = [$(printf "('Key%d', 'k='), " {1..16})]" >jevents.py
	gen x86 all arch tables.c
	echo "event_fields = [$(printf "('Key%d', 'k='), " {1..17})]" >jevents.py
	expect_status 2 gen x86 all arch tables.c
	expect_in stderr 'more than 16 new keys'
	echo "event_fields = [('EventidCode', 'id=')]" >jevents.py
	TARGET=perf-6.6 expect_status 2 gen x86 all arch tables.c
	expect_in stderr 'a later release has another use'
}

test_each_release_orders_and_drops_metrics_in_its_own_way() {
	put_map x86 one
	put x86/one/a.json '[{"MetricName": "a", "MetricExpr": "2", "BriefDescription": ""},' \
		'{"MetricName": "a", "MetricExpr": "1", "BriefDescription": "d"},' \
		'{"MetricName": "b", "MetricExpr": "3"}]'
	for pair in '6.6:3 2 1 ' '6.12.8:3 2 1 ' '6.12:1 2 3 ' '6.18:3 2 1 ' '6.19:3 2 ' '7.2:2 3 '; do
		TARGET=perf-${pair%:*}
		dump x86 all
		sed -i '/^default tables/,$d' dump
		expect_equal "$TARGET $(column metric_expr)" "$TARGET ${pair#*:}"
	done
}

run_tests
