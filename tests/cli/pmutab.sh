# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The pmutab program itself: help, version, and handing commands to the other programs.
. "$(dirname "$0")/../harness.sh"

# fake PATH: a program that says who it is and what it was given.
fake() {
	mkdir -p "${1%/*}"
	# shellcheck disable=SC2016 # the fake expands them
	printf '#!/bin/sh\nprintf "%%s|" %s "$@"\nexit 7\n' "$1" >"$1"
	chmod +x "$1"
}

test_every_listed_command_has_help() {
	local command
	expect_status 0 pmutab --help
	awk '/^  [a-z]/ { print $1 }' stdout >commands
	expect_in commands topo alloc
	while read -r command; do
		expect_status 0 pmutab help "$command"
		grep -qi '^usage: pmutab' stdout || fail "no usage from $command"
	done < <(grep -vxE 'gen|check|diff|import|fmt|show|sweep' commands)
}

test_the_version_is_given() {
	[[ $(pmutab --version) =~ ^pmutab\ [0-9]+\.[0-9]+\.[0-9]+ ]] || fail "$(pmutab --version)"
}

test_no_or_an_unknown_command_is_wrong_usage() {
	expect_status 2 pmutab
	expect_status 2 pmutab frobnicate
	expect_in stderr "pmutab: error: unknown command 'frobnicate'"
}

test_other_programs_are_found_beside_us_and_then_on_the_path() {
	fake far/pmutab-gen
	fake far/pmutab-sweep
	fake near/pmutab-gen
	cp "$BUILD/pmutab" near/
	ln -s near/pmutab link
	PATH=$PWD/far:$PATH expect_status 7 ./link check "a b"
	expect_equal "$(cat stdout)" "near/pmutab-gen|check|a b|"
	expect_status 7 ./link gen x86
	expect_equal "$(cat stdout)" "near/pmutab-gen|x86|"
	PATH=$PWD/far:$PATH expect_status 7 ./link sweep run
	expect_equal "$(cat stdout)" "far/pmutab-sweep|run|"
	expect_status 2 env PATH="$PWD/near" ./link sweep run
	expect_in stderr "'sweep' needs pmutab-sweep"
}

test_output_that_cannot_be_written_is_a_failure() {
	[[ -w /dev/full ]] || skip "there is no /dev/full"
	expect_status 2 sh -c 'pmutab topo --json >/dev/full'
	expect_in stderr "cannot write the output"
}

test_the_shared_library_exports_only_public_names() {
	need_program nm
	nm -D --defined-only "$BUILD/libpmutab.so" | awk '$2 != "A" { print $3 }' >exported
	expect_in exported pmutab_alloc
	expect_equal "$(grep -v '^pmutab_[a-z]' exported)" ""
}

run_tests
