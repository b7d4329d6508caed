#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Bad input to the generator: located errors, all in one run, and the old output kept.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../gen/trees.sh
. "$TOP/tests/gen/trees.sh"

test_every_error_comes_in_one_run_in_order() {
	put x86/mapfile.csv header 'id,v1,one,core' 'id2, v1, gone ,core' 'short,row'
	put x86/one/a.json '[' ' {"EventName": "é", "EventCode": "0xZ"},' ' {"ArchStdEvent": "NOPE"},' \
		' {"MetricName": "m", "MetricExpr": "a\\-b + * c"},' ' {"MetricName": "n"}' ']'
	put x86/one/b.json '[{"EventName": "A"}' ' {"EventName": "B"}]'
	put x86/one/c.json '[{"EventName": "Twice"},' ' {"EventName": "TWICE"}]'
	put x86/one/metricgroups.json '{"G": 1}'
	expect_errors x86 all \
		"arch/x86/mapfile.csv:3:10: error: the row for 'id2' names 'gone'" \
		'arch/x86/mapfile.csv:4:1: error: a row needs' \
		'arch/x86/one/a.json:2:21: error: é: EventCode "0xZ" is not a' \
		'arch/x86/one/a.json:3:3: error: ArchStdEvent "NOPE" is not a standard event' \
		'arch/x86/one/a.json:4:45: error: m: MetricExpr "a\-b + * c": expected an operand' \
		'arch/x86/one/a.json:5:3: error: MetricName "n" has no MetricExpr' \
		"arch/x86/one/b.json:2:2: error: ']' expected" \
		'arch/x86/one/c.json:2:3: error: event twice is defined twice' \
		'arch/x86/one/c.json:1:3: note: the first is here' \
		"arch/x86/one/metricgroups.json:1:2: error: the description of group 'G'"
	mv stderr first
	for jobs in 1 2 7; do
		expect_status 1 gen -j $jobs x86 all arch
		cmp first stderr
		[[ ! -s stdout ]]
	done
}

test_common_mistakes_in_json_are_named_alike_in_every_kind_of_file() {
	local text place message file
	small_tree
	while IFS='|' read -r text place message; do
		for file in one/metricgroups.json topology.json; do
			printf '%b' "$text" >arch/x86/$file
			expect_status 1 pmutab-gen --target native x86 all arch
			expect_in stderr "arch/x86/$file:$place: error: $message"
			rm arch/x86/$file
		done
	done <<-'END'
		|1:1|the file is empty
		// c\n{}|1:1|JSON has no comments
		```json\n{}|1:1|a Markdown fence
		{"a": "b" ,\n}|1:11|JSON allows no comma before '}'
		{"a": [1,]}|1:9|JSON allows no comma before ']'
		{'a': "b"}|1:2|JSON's only quotation mark
		{"a": [\xe2\x80\x9cb"]}|1:8|JSON's only quotation mark
		{"a":\xc2\xa0"b"}|1:6|this is a no-break space
		{"a": "b\xe9"}|1:9|this is not UTF-8
		{"a": ["\\u0000"]}|1:15|\u0000 cannot be
		{"a": ["b/\n"]}|1:10|unexpected newline
	END
}

test_unknown_architectures_and_models_are_errors() {
	small_tree
	put_events x86/vendor/three/e.json D
	expect_errors x87 all "<command line>:1:1: error: unknown architecture 'x87': arch has x86"
	expect_errors x86 one,tow,three "<command line>:1:5: error: unknown model 'tow'" \
		"<command line>:1:9: error: unknown model 'three'"
	expect_errors x86 one,vendor/three "<command line>:1:5: error: unknown model 'vendor/three': every entry"
	rm -r arch
	expect_errors x86 all 'arch: error: cannot read: No such file'
}

test_a_mapfile_must_exist_and_name_models() {
	put_events arm64/vendor/one/sys/e.json A
	expect_errors arm64 all 'arch/arm64/mapfile.csv: error: cannot read'
	put arm64/mapfile.csv header a,v,vendor b,v,vendor/one/sys ,v,vendor/one '"c,v,vendor/one' $'\xe9,v,vendor/one'
	expect_errors arm64 all arch/arm64/mapfile.csv:{2:5,3:5,4:1,5:1,6:1}': error:'
}

test_standard_events_belong_to_one_architecture_and_come_once() {
	small_tree
	put_map arm64
	put_events arm64/a.json STD
	put_events arm64/b.json std
	put x86/one/use.json '[{"ArchStdEvent": "STD"}]'
	expect_errors all all 'arch/arm64/b.json:1:3: error: std is defined twice' \
		'arch/arm64/a.json:1:3: note:' 'arch/x86/one/use.json:1:3: error: ArchStdEvent "STD"'
}

test_a_broken_standard_file_causes_no_flood() {
	small_tree
	put x86/std.json '[{"EventName": "STD"},]'
	put x86/one/use.json '[{"ArchStdEvent": "STD"}, {"ArchStdEvent": "STD", "MetricName": "m"}]'
	expect_errors x86 all 'arch/x86/std.json:1:22: error: JSON allows no comma'
}

test_wrong_encodings_are_named() {
	small_tree
	put x86/one/latin.json $'[{"EventName": "\xb5"}]'
	printf '\377\376[\0]\0\n' >arch/x86/one/wide.json
	expect_errors x86 all 'arch/x86/one/latin.json:1:17: error: this is not UTF-8' \
		'arch/x86/one/wide.json:1:1: error: the file is marked as UTF-16'
}

test_limits_are_stated() {
	small_tree
	truncate -s 65M arch/x86/one/big.json
	put x86/one/deep.json "[{\"Any\": $(head -c 1000000 /dev/zero | tr '\0' '[')"
	put x86/one/expr.json "[{\"MetricName\": \"m\", \"MetricExpr\": \"$(head -c 1000000 /dev/zero | tr '\0' '(')\"}]"
	expect_errors x86 all arch/x86/one/{big.json:1:1,deep.json:1:,expr.json:1:}
	expect_in stderr 'limit of 64 MiB' 'limit of 2048' 'limit of 256'
	truncate -s 63M arch/x86/two/{1..17}.json
	expect_errors x86 all 'arch/x86/two: error: the tree passes its limit here'
}

test_a_loop_of_links_and_a_pipe_do_not_hang() {
	small_tree
	ln -s . arch/x86/one/again
	expect_errors x86 all 'arch/x86/one/again/again/again/again: error: this is more than 4 folders below'
	rm arch/x86/one/again
	mkfifo arch/x86/one/pipe.json
	expect_errors x86 all 'arch/x86/one/pipe.json: error: cannot read: not a regular file'
	rm arch/x86/mapfile.csv arch/x86/one/pipe.json
	mkfifo arch/x86/mapfile.csv
	expect_errors x86 all 'arch/x86/mapfile.csv: error: cannot read'
}

test_a_mapfile_without_rows_is_an_error() {
	small_tree
	for text in '' '\n \n' '\xef\xbb\xbf' '# none yet\n' 'cpuid,version,directory,type\n' \
		'# title\nFamily-model,Version,Filename,EventType\n'; do
		printf %b "$text" >arch/x86/mapfile.csv
		expect_errors x86 all 'arch/x86/mapfile.csv:1:1: error: there is no row'
		expect_errors x86 one 'arch/x86/mapfile.csv:1:1: error: there is no row'
	done
	rm -r arch/x86/{one,two}
	gen x86 all arch tables.c
}

test_a_misspelt_row_on_line_1_is_not_taken_for_a_header() {
	small_tree
	put x86/mapfile.csv id-one,v1,uno,core id-two,v1,two,core
	expect_errors x86 all "arch/x86/mapfile.csv:1:11: error: the row for 'id-one' names 'uno'"
}

test_a_dead_link_is_an_error_wherever_it_may_stand_for_input() {
	local TARGET=native link
	small_tree
	mkdir arch/machines
	for link in x86/{one/more.json,one/sys,three,standard.json} common machines/board.json; do
		ln -s gone "arch/$link"
		expect_errors x86 all "arch/$link: error: cannot read: this link leads to no file"
		rm "arch/$link"
	done
	rmdir arch/machines
	for link in arch/{machines,x86/topology.json} pmu-events.h; do
		ln -s gone "$link"
		expect_status 1 pmutab-gen x86 all arch
		expect_in stderr "${link##*/}: error: cannot read: this link leads to no file"
		rm "$link"
	done
	for link in arm64 x86/{three,two/more.json,one/notes.txt,one/.#cache.json}; do
		ln -s gone "arch/$link"
	done
	gen x86 one arch tables.c
}

test_padding_around_a_name_is_an_error() {
	small_tree
	for member in '"Unit": "iMC "' '"Unit": "\tcpu_core"' '"Unit": "iMC\u00a0"' '"Unit": " "' \
		'"Compat": "1 "' '"EventName": "E "' '"MetricName": " m", "MetricExpr": "1"'; do
		put x86/one/more.json '[{"EventName": "E",' "$member}]"
		expect_errors x86 all 'arch/x86/one/more.json:2:1: error:'
		expect_in stderr 'has white space around it'
	done
	put x86/one/more.json '[{"EventName": "É", "Unit": "UPI LL"}]'
	gen x86 all arch tables.c
}

test_an_event_or_a_metric_without_a_name_is_an_error() {
	small_tree
	put x86/one/more.json '[{"Unit": "core", "Comment": "fine"},' '{"EventCode": "1", "Eventname": "E"},' \
		'{"MetricExpr": "1"}]'
	expect_errors x86 all 'arch/x86/one/more.json:2:2: error: EventCode' 'arch/x86/one/more.json:3:2: error: MetricExpr'
}

test_wrong_usage_exits_with_2() {
	small_tree
	for arguments in '' 'x86 all' 'x86 all arch a b c' '--frob x86 all arch' '-j 0 x86 all arch' \
		'-j x86 all arch' '--target perf-5 x86 all arch' '--depfile d x86 all arch' 'x86 all arch a a'; do
		# shellcheck disable=SC2086 # several words
		expect_status 2 gen $arguments
		expect_in stderr 'pmutab-gen: error: '
	done
	expect_status 0 pmutab-gen --help
	expect_in stdout 'ARCH MODEL DIR'
}

run_tests
