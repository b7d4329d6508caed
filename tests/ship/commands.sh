# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# What --help says of each command, to hold the man pages and the completions to.

subcommands_of() {
	"$@" --help | sed -n 's/^  \([a-z][a-z]*\)   *[a-z].*/\1/p'
}

# One "PROGRAM [COMMAND]" a line, without those that pmutab hands to the others.
all_commands() {
	local program command
	for program in pmutab pmutab-gen pmutab-sweep; do
		echo $program
		for command in $(subcommands_of $program); do
			[[ $($program "$command" --help) != "usage: $program "* ]] || echo "$program $command"
		done
	done
}

# The options in the input but the two that all have. All forms of -W count as one.
option_names() {
	grep -oE -- '(^|[][ "|])--?[A-Za-z][a-z-]*' | sed 's/^[^-]//; s/^-W.*/-W/' |
		{ grep -vxE -- '-h|-V|--help|--version' || :; } | LC_ALL=C sort -u
}

# Those of the usage lines, and of the list without its descriptions.
options_in_help() {
	"$@" --help | sed -n '1,/^$/p; s/^  *\(-[^ ]*\( [^ ][^ ]*\)*\).*/\1/p' | { cat; echo --help; } | option_names
}
