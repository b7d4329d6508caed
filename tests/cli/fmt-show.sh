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

run_tests
