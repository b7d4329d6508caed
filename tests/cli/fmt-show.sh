# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# fmt and show.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../check/trees.sh
. "$TOP/tests/check/trees.sh"

test_fmt_keeps_indent_order_and_spelling() {
	printf '[\n  {\n    "B":"\\u00e9" ,"A" : 1.50,\n    "N": [1,\t2]},{}]' >a.json
	printf '{\n\t"G" :"d"}' >metricgroups.json
	printf '[ ]' >empty.json
	pmutab-gen fmt a.json metricgroups.json empty.json
	expect_equal "$(cat a.json metricgroups.json empty.json)" \
		$'[\n  {\n    "B": "\\u00e9",\n    "A": 1.50,\n    "N": [1,\t2]\n  },\n  {}\n]\n{\n\t"G": "d"\n}\n[]'
	pmutab-gen fmt --check ./*.json
	pmutab-gen fmt --indent tab a.json
	expect_in a.json $'\t\t"A"'
	pmutab-gen fmt --check a.json
}

test_fmt_saves_plain_utf8() {
	printf '\xff\xfe[\0\r\0\n\0{\0"\0\xe9\0"\0:\0"\0"\0}\0]\0' >a.json
	pmutab-gen fmt a.json
	expect_equal "$(cat a.json)" $'[\n    {\n        "é": ""\n    }\n]'
}

test_fmt_keeps_links_and_modes() {
	echo '[{"A": "1"}]' >real.json
	chmod 640 real.json
	ln -s real.json link.json
	pmutab-gen fmt link.json
	expect_equal "$(readlink link.json) $(stat -c %a real.json) $(wc -l <real.json)" 'real.json 640 5'
}

test_fmt_writes_nothing_when_checking_or_unsure() {
	echo '[{"A": "1"}]' >a.json
	echo '[{"A": "1"},' >bad.json
	expect_status 1 pmutab-gen fmt --check a.json
	expect_in stderr a.json:1:2:
	expect_equal "$(wc -l <a.json)" 1
	expect_status 1 pmutab-gen fmt bad.json a.json
	expect_equal "$(cat bad.json) $(wc -l <a.json)" '[{"A": "1"}, 5'
}

test_fmt_says_what_to_do_with_a_mapfile_or_a_folder() {
	small_tree arch
	expect_status 1 pmutab-gen fmt arch/x86/mapfile.csv arch/x86/demo arch/arm64/standard.json
	expect_in stderr 'mapfile.csv: error: fmt lays out only JSON' 'check --fix' "demo: error: this is a folder"
	pmutab-gen fmt --check arch/arm64/standard.json
}

test_show_gives_the_spelling_that_perf_has_for_an_id() {
	local id
	small_tree arch
	for id in demo-6-2a-0 Demo-06-2a-00; do
		expect_status 1 pmutab-gen show arch $id
		expect_in stderr "did you mean 'Demo-6-2A-0'?"
	done
	expect_status 1 pmutab-gen show arch demo-6-2b-0
	expect_in stderr 'ids look like'
	rows arch/riscv 0x1-0xab,v1,u,core
	entries arch/riscv/u/core.json "$(event E 1)"
	expect_status 1 pmutab-gen show arch 0x1-0xAB
	expect_in stderr "did you mean '0x1-0xab'?"
	rows arch/x86 Demo-6-2A,v1,demo,core 'Demo-6-[[:xdigit:]]+,v1,demo,core'
	expect_status 0 pmutab-gen show arch Demo-6-2a-0
	expect_in stderr "warning: perf spells this id 'Demo-6-2A-0'"
	expect_status 0 pmutab-gen show arch Demo-6-2b-0
	expect_equal "$(cat stderr)" ''
}

test_show_names_the_first_row_that_matches() {
	small_tree arch
	rows arch/x86 'Demo-6-2A-[01],v1,demo,core' 'Demo-6-2.,v1,demo,core'
	expect_status 0 pmutab-gen show arch Demo-6-2A-7
	expect_in stdout 'arch/x86/mapfile.csv:3:' 'selects x86/demo'
	expect_status 1 pmutab-gen show arch Demo-6-3A-7
	expect_status 1 pmutab-gen show arch Demo-6-2A-7 L2.MIS
	expect_in stderr "did you mean 'l2.miss'"
}

test_show_traces_each_value_to_its_line() {
	small_tree arch
	entries arch/arm64/acme/wren/core.json "$(metric rate STD_FILL)" \
		"{'ArchStdEvent': 'STD_FILL', 'PublicDescription': 'Longer'}"
	expect_status 0 pmutab-gen show arch 0x00000000771fa012 Std_Fill
	tr -s ' \n' ' ' <stdout >words
	expect_in words 'event event=0x23 arch/arm64/standard.json:3: EventCode' \
		'desc Counts STD_FILL arch/arm64/standard.json:3: BriefDescription' \
		'long_desc Longer arch/arm64/acme/wren/core.json:3: PublicDescription'
	expect_status 0 pmutab-gen show arch 0x00000000771fa012 rate
	expect_in stdout 'event at arch/arm64/acme/wren/core.json:3'
}

test_fmt_is_a_filter() {
	entries ./a.json "$(event E 1)"
	expect_status 1 pmutab-gen fmt --check - <a.json
	pmutab-gen fmt - <a.json >filtered
	pmutab-gen fmt a.json
	cmp a.json filtered
	expect_status 1 pmutab-gen fmt - <<<$'[\n{'
	expect_equal "$(cat stdout)" ''
	expect_in stderr '<stdin>:'
}

test_show_takes_a_models_name() {
	small_tree arch
	expect_status 0 pmutab-gen show arch demo l2.hit
	expect_in stdout 'selected by Demo-6-2A' cache.json:2
	expect_status 0 pmutab-gen show arch wren std_tick
	expect_status 1 pmutab-gen show arch dmeo
	expect_in stderr "did you mean 'demo'"
}

run_tests
