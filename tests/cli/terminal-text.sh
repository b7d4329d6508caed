#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Control characters in names, paths and arguments do not reach the terminal.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../check/trees.sh
. "$TOP/tests/check/trees.sh"

# ESC, BEL, DEL, and CSI both in UTF-8 and as one byte.
ODD=$'odd\e[31m\a\x7f\xc2\x9b.\x9b'
ODD_JSON='odd\u001b[31m\u0007\u007f\u009b'

# expect_plain COMMAND...: it shows the odd text, and none of its controls.
expect_plain() {
	"$@" >said 2>&1 || :
	expect_in said odd
	! LC_ALL=C grep -a $'[\e\a\x7f\x9b]' said | cat -v | grep . || fail "controls from: ${*@Q}"
}

odd_tree() {
	rows "$ODD/x86" "Demo-6-2A.*,v1,$ODD,core"
	entries "$ODD/x86/$ODD/$ODD.json" "$(event E 1 "'Umask': '1', '$ODD_JSON': '1'")" \
		"$(event "$ODD_JSON" 2)" "$(metric m E)"
}

test_reports_on_a_tree() {
	odd_tree
	small_tree plain
	for format in text json sarif; do
		expect_plain pmutab-gen check --format $format "$ODD"
	done
	for format in text json markdown; do
		expect_plain pmutab-gen diff --all --format $format plain "$ODD"
	done
	for name in e m "$ODD"; do
		expect_plain pmutab-gen show "$ODD" "Demo-6-2A$ODD" "$name"
	done
	expect_plain pmutab-gen check --write-baseline /dev/stdout "$ODD"
	expect_plain pmutab-gen --target perf-7.3 x86 all "$ODD"
	expect_plain pmutab-gen fmt --check "$ODD/x86/$ODD/$ODD.json"
	expect_plain pmutab-gen check --fix "$ODD"
}

test_json_keeps_the_characters_as_escapes() {
	odd_tree
	expect_status 1 pmutab-gen diff --all --format json "$ODD/x86/$ODD" "$TOP/arch/x86/zen"
	jq -e "[.. | strings] | any(. == \"$ODD_JSON\")" stdout
}

test_errors_of_the_generator() {
	odd_tree
	expect_plain pmutab-gen --verify x86 all "$ODD" "$ODD.c"
	expect_plain pmutab-gen x86 all "$ODD" "$ODD/no/tables.c"
	expect_plain pmutab-gen "$ODD" "$ODD" "$ODD"
	expect_plain pmutab-gen targets "no $ODD"
	echo '[' >"$ODD/x86/$ODD/$ODD.json"
	expect_plain pmutab-gen x86 all "$ODD"
	expect_plain pmutab-gen check --write-baseline "$ODD.json" "$ODD"
}

test_a_revision_of_git() {
	git init -q
	for revision in "$ODD" "$ODD@{upstream}"; do
		expect_plain pmutab-gen diff "$revision:arch" .
	done
}

test_arguments_of_every_program() {
	for program in pmutab pmutab-gen pmutab-sweep; do
		expect_plain $program "$ODD"
		expect_plain $program "--$ODD"
	done
}

test_an_error_that_the_library_words() {
	echo "$ODD = 1" >"$ODD.conf"
	PMUTAB_CONFIG=$ODD.conf PMUTAB_STATE_DIR=$PWD/state expect_plain pmutab run true
}

run_tests
