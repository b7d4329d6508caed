#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# What a tree means: its folders, its mapfiles, standard events, order, and each target.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../gen/trees.sh
. "$TOP/tests/gen/trees.sh"

test_events_sort_by_pmu_and_name_and_topics_come_from_file_names() {
	put_map x86 one
	put x86/one/Uncore-cache.json '[{"EventName": "A", "Unit": "CBO"}, {"EventName": "Z_"}]'
	put x86/one/b-metrics.json '[{"EventName": "ZA"}, {"Counter": "0"}, {"EventName": "A"}]'
	put x86/one/notes.txt 'not JSON'
	dump x86 all
	expect_equal "$(column name)" 'x86 a z_ za a '
	expect_equal "$(column pmu)" 'default_core default_core default_core uncore_cbox '
	expect_equal "$(column topic)" 'metrics Uncore cache metrics Uncore cache '
}

test_a_repeated_metric_keeps_the_first_in_7_3_and_all_in_6_12() {
	put_map x86 one
	put x86/one/a.json '[{"MetricName": "m", "MetricExpr": "z"}, {"MetricName": "Z", "MetricExpr": "y"}]'
	put x86/one/b.json '[{"MetricName": "m", "MetricExpr": "b"}]'
	dump x86 all
	expect_equal "$(column metric_expr)" 'y z '
	TARGET=perf-6.12 dump x86 all
	expect_equal "$(column metric_expr)" 'y b z '
}

test_linux_6_1_keeps_every_record_in_one_table() {
	put_map x86 one empty
	mkdir arch/x86/empty
	put x86/one/a.json '[{"EventName": "B", "BriefDescription": ""}, {"EventName": "C"},' \
		'{"MetricName": "m", "MetricExpr": "(a)", "BriefDescription": "x"}, {"Counter": "1"}]'
	TARGET=perf-6.1 dump x86 all
	expect_equal "$(cut -f2 dump | tr '\n' ' ')" 'name=x86 topic=a name=c topic=a name=b name=x86 '
	expect_equal "$(column metric_expr)" '(a) '
}

test_standard_events_fill_empty_fields_and_always_give_the_encoding() {
	put_map arm64 vendor/one
	put arm64/common.json '[{"EventName": "Std", "EventCode": "0x11", "Unit": "U", "PerPkg": "1",' \
		'"Deprecated": "1", "BriefDescription": "brief", "PublicDescription": "long"},' \
		'{"MetricName": "StdMetric", "MetricExpr": "a/b"}]'
	put arm64/vendor/one/own.json '[{"ArchStdEvent": "STD", "EventCode": "5", "PerPkg": "0",' \
		'"Errata": "E1", "PublicDescription": "mine"}, {"ArchStdEvent": "stdmetric", "ScaleUnit": "1x"}]'
	dump arm64 all
	expect_in dump $'name=std\tpmu=default_core\tevent=event=0x11\ttopic=own\tdesc=brief\tlong_desc=mine  Spec update: E1\tdeprecated=1'
	expect_in dump $'metric_name=StdMetric\tpmu=default_core\tmetric_expr=a / b\tunit=1x'
}

test_some_names_have_fixed_encodings() {
	put_map x86 one
	put_events x86/one/a.json INST_RETIRED.ANY INST_RETIRED.ANYTHING
	dump x86 all
	expect_equal "$(column event)" 'event=0xc0,period=2000003 event=1 '
}

test_sys_tables_stand_apart_and_those_without_events_come_last() {
	put_map arm64 a b
	put arm64/a/sys/m.json '[{"MetricName": "only", "MetricExpr": "1"}]'
	put_events arm64/b/sys/e.json IN_SYS
	put arm64/b/sys/m.json '[{"MetricName": "both", "MetricExpr": "1"}]'
	put_events arm64/b/z-after.json IN_MODEL
	dump arm64 all
	expect_equal "$(column name)" 'arm64 in_model pmu_events__b_sys in_sys pmu_metrics__a_sys in_sys b_sys a_sys '
	expect_equal "$(column metric_name)" 'both only '
}

test_odd_folders_keep_their_own_files() {
	put_map x86 a-b a_b a_b/stray x_sys
	put_events x86/a-b/e.json DASH
	put_events x86/a_b/e.json UNDERSCORE
	put_events x86/a_b/stray/e.json STRAY
	put_events x86/x_sys/e.json NO_SYS
	ln -s nowhere arch/x86/a-b/.#lock.json
	dump x86 all
	expect_equal "$(column name)" 'x86 dash x86 underscore x86 stray x86 no_sys '
}

rows() {
	dump "$@"
	grep ^row dump | cut -f3 | tr '\n' ' '
}

test_model_lists_filter_one_depth_and_spare_test_and_common() {
	put_map arm64 arm/a53 arm/a55 other/latest
	put_map x86 one
	for model in arm64/{arm/a53,arm/a55,other/latest} x86/one test/test_soc/cpu common/common; do
		put_events "$model/e.json" "${model##*/}"
	done
	expect_equal "$(rows all arm/a53)" 'value=id-arm/a53 value=common value=testcpu value=id-one '
	expect_equal "$(rows arm64 arm)" 'value=id-arm/a53 value=id-arm/a55 value=common value=testcpu '
	expect_equal "$(rows all none)" 'value=common value=testcpu '
	expect_equal "$(rows none all)" 'value=common value=testcpu '
}

test_every_described_group_is_found_and_the_last_description_wins() {
	small_tree
	put x86/one/metricgroups.json '{"Bad": "first", "BadSpec": " kept. ", "Empty": ""}'
	put x86/two/extra-metricgroups.json '{"Bad": "last"}'
	dump x86 all
	expect_equal "$(grep ^group dump | cut -f2,3 | tr '\t\n' ' |')" \
		'name=Bad value=last|name=BadSpec value= kept. |name=Empty value=|'
}

test_any_text_reaches_perf_as_written() {
	local json='q\" b\\n \\0 */ /* ??/ ??) %s \u00017 é 😀 \u202e \n\r\t.x' field
	local want=$'q" b\\\\n \\\\0 */ /* ??/ ??) %s \0017 \xc3\xa9 \xf0\x9f\x98\x80 \xe2\x80\xae \\n\\r\\t.x'
	put x86/mapfile.csv header '"a\1""*/??/,é",v1,o"*ne,core'
	put 'x86/o"*ne/t"??.json' "[{\"EventName\": \"$json\", \"MetricName\": \"$json\", \"MetricExpr\": \"a\"," \
		"\"BriefDescription\": \"$json\", \"ScaleUnit\": \"$json\", \"Compat\": \"$json\"," \
		"\"MetricGroup\": \"$json\", \"MetricThreshold\": \"$json\", \"Filter\": \"$json\"}]"
	put 'x86/o"*ne/metricgroups.json' "{\"G\": \"$json\"}"
	for pack in --pack -j1; do
		CC="$CC -trigraphs -Wall -Werror" dump $pack x86 all
		for field in name metric_name desc unit compat metric_group metric_threshold value; do
			expect_in dump $'\t'"$field=$want"
		done
		expect_in dump "event=0,$want" 'value=a\\1"*/??/,é' 'topic=t"??' 'name=o"*ne'
		expect_status 1 env LC_ALL=C grep $'[^\t -~]' tables.c
	done
}

test_packed_tables_answer_as_plain_ones_do() {
	large_tree
	put x86/m0/long.json "[{\"EventName\": \"LONG\", \"BriefDescription\": \"$(seq -s ' ' 40000)\"}]"
	for TARGET in perf-7.3 perf-6.12 perf-6.1; do
		dump x86 all
		mv whole-dump plain-dump
		mv tables.c plain.c
		dump --pack x86 all
		cmp plain-dump whole-dump
		expect_in dump '39999 40000'
		expect_status 1 cmp -s plain.c tables.c
	done
}

test_wide_tables_get_wider_cells() {
	put_map x86 one
	mkdir arch/x86/one
	awk 'BEGIN { for (i = 0; i < 66000; i++)
		printf "%s{\"EventName\": \"E%05d\", \"Filter\": \"%0250d\"}", (i ? ",\n" : "["), i, i; print "]" }' \
		>arch/x86/one/e.json
	TARGET=perf-6.1 dump x86 all
	expect_in tables.c 'PMUTAB_OFFSET_BYTES 4' 'PMUTAB_INDEX_BYTES 3'
	expect_equal "$(awk -F'\t' '/^event/ && substr($2, 7) == substr($3, length($3) - 4)' dump | wc -l)" 66000
}

marked() {
	{ printf '\357\273\277' && cat; } | iconv -f UTF-8 -t "$1"
}

test_wide_text_without_a_mark_is_refused_with_the_cause() {
	put x86/mapfile.csv 'cpuid,version,directory,type' 'id-1,v1,one,core'
	put_events x86/one/e.json A
	mv arch clean
	for encoding in UTF-16LE UTF-16BE UTF-32LE UTF-32BE; do
		for file in x86/mapfile.csv x86/one/e.json; do
			cp -r clean arch
			iconv -f UTF-8 -t $encoding clean/$file >arch/$file
			gen x86 all arch out.c 2>errors && fail "$file in $encoding was accepted"
			grep -q "^arch/$file:.* error: .*save the file as UTF-8" errors
			rm -r arch
		done
	done
}

test_files_as_editors_save_them_give_the_clean_result() {
	put x86/mapfile.csv 'cpuid,version,directory,type' 'id-1,v1,one,core' 'id-2,v1,two,core'
	put x86/one/e.json '[' '{"EventName": "A", "BriefDescription": "é 😀"}' ']'
	put_events x86/two/e.json B
	gen x86 all arch clean.c
	mv arch clean
	for change in "sed 1s/^/$(printf '\357\273\277')/" "sed s/\$/$(printf '\r')/" 'tr \n \r' \
		'iconv -f UTF-8 -t UTF-16' 'marked UTF-16BE' 'marked UTF-32LE' 'marked UTF-32BE'; do
		cp -r clean arch
		for file in x86/mapfile.csv x86/one/e.json; do
			$change <clean/$file >arch/$file
		done
		gen x86 all arch | cmp - clean.c
		rm -r arch
	done
	mv clean arch
	for mapfile in 'id-1,v1,one,core\nid-2,v1,two' '# a,"b\n id-1 , v1 ,\tone/ ,core\n  \n,,,\n"id-2","v1","two",core' \
		'sep=,\n# c\nFamily-model,Version,Filename,EventType\nid-1,v1,one\nid-2,v1,two' \
		'a;b;c;d\nid-1;v1;one;core\nid-2;v1;two;core' 'a\tb\tc\nid-1\tv1\tone\nid-2\t\ttwo'; do
		printf '%b' "$mapfile" >arch/x86/mapfile.csv
		gen x86 all arch | cmp - clean.c
	done
}

run_tests
