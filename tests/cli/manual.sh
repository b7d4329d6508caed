#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The man pages in tools/Documentation/man and the bash completion, against each command's --help.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../ship/commands.sh
. "$TOP/tests/ship/commands.sh"

MAN=$TOP/tools/Documentation/man

# section PAGE HEADING: its lines, with plain hyphens and no changes of font.
section() {
	sed 's/\\-/-/g; s/\\f[BIR]//g' "$MAN/$1" | awk -v heading="$2 " '
		/^\.S[HS] / { inside = index(substr($0, 5) " ", heading) == 1; next } inside'
}

# The options that head a paragraph, in the command's section and in the shared ones that it names.
options_in_man() {
	local group
	section "$1.1" "$( (($# > 1)) && echo "$*" || echo OPTIONS)" >own
	{
		cat own
		sed -n 's/^\.BR* "*\([A-Z]* OPTIONS\).*/\1/p' own | while read -r group; do section "$1.1" "$group"; done
		printf '.TP\n--help\n'
	} | sed -n '/^\.TP/{n;p;}' | option_names
}

# offered WORD...: what bash offers for the last word.
offered() {
	# shellcheck disable=SC2016 # for the inner shell
	bash -c '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _pmutab "$1"
		printf "%s\n" "${COMPREPLY[@]}"' "$TOP/tools/completion/pmutab" "$@"
}

test_man_pages_have_every_command_and_option_and_no_other() {
	local command
	all_commands >commands
	expect_in commands 'pmutab run' 'pmutab-gen check' 'pmutab-sweep gc'
	diff <(grep ' ' commands | sort) \
		<(sed -n 's/\\-/-/g; s/^\.SS \(pmutab[^ ]* [a-z]*\).*/\1/p' "$MAN"/*.1 | sort)
	while read -ra command; do
		options_in_help "${command[@]}" >in-help
		options_in_man "${command[@]}" >in-man
		diff in-help in-man || fail "${command[*]}: --help (<) and ${command[0]}.1 (>) differ"
	done <commands
	expect_in in-help --older-than
}

test_man_pages_have_every_header_and_configuration_key() {
	local keys
	for header in "$TOP"/tools/include/pmutab/*.h; do
		expect_in "$MAN/libpmutab.3" "${header##*/}"
	done
	keys=$(sed -n 's/^\t{ "\([a-z]*\)", \(true\|false\), .*/.B \1/p' "$TOP/tools/lib/lease/config.c")
	expect_equal "$(sed -n '/^\.TP/{n;p;}' "$MAN/pmutab.conf.5")" "$keys"
}

test_bash_offers_every_command_and_option_and_no_other() {
	local command
	for program in pmutab pmutab-sweep; do
		expect_equal "$(offered $program '')" "$(subcommands_of $program)"
	done
	all_commands >commands
	while read -ra command; do
		expect_equal "$(offered "${command[@]}" - | option_names)" "$(options_in_help "${command[@]}")"
	done <commands
}

test_the_values_that_bash_offers_are_those_of_the_help() {
	local command option value count=0
	all_commands >commands
	while read -ra command; do
		"${command[@]}" --help >help
		for option in --policy --kind --enforce --quiet-neighbours --format; do
			grep -qe "^  *$option " help || continue
			for value in $(offered "${command[@]}" $option ''); do
				grep -e "^  *$option " help | grep -qw -e "$value" || fail "${command[*]} $option $value"
				count=$((count + 1))
			done
		done
	done <commands
	((count > 25))
	expect_equal "$(offered pmutab-gen --target '')" "auto"$'\n'"$(pmutab-gen targets)"
	diff <(sed -n '/--target/d; s/^\t\(.*)\) echo \([a-z].*\) ;;/\1 \2/p' "$TOP/tools/completion/pmutab") \
		<(sed -n "s/^ *\(.*)\) REPLY='(\(.*\))' ;;/\1 \2/p" "$TOP/tools/completion/_pmutab")
}

test_bash_knows_where_on_the_line_it_is() {
	local line want words
	mkdir tree
	touch tree.json
	while IFS='|' read -r line want; do
		read -ra words <<<"$line"
		expect_equal "$(offered "${words[@]}" | sort | xargs)" "$want"
	done <<-'EOF'
		pmutab alloc 4 --policy s|spread
		pmutab alloc --policy = b|balanced
		pmutab run -n 2 --wait --enforce p|partition
		pmutab run -e cycles,context-s|cycles,context-switches
		pmutab run -M cpus_u|cpus_utilized
		pmutab run -n 1 pmutab-sw|pmutab-sweep
		pmutab run -- cat tree.|tree.json
		pmutab run ls --enf|
		pmutab topo --sysroot t|tree
		pmutab sweep run --enforce n|none
		pmutab sweep st|status
		pmutab-sweep run v1..H|v1..HEAD
		pmutab check --format s|sarif
		pmutab check -Wno-unknown-k|-Wno-unknown-key
		pmutab-gen check --explain json-s|json-syntax
		pmutab gen -j 2 x86 all t|tree
		pmutab-gen ch|check
		pmutab help to|topo
		pmutab sweep help st|status
	EOF
}

run_tests
