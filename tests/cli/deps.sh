#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# "make deps", on pretended machines whose PATH holds nothing but mock commands.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../ship/sources.sh
. "$TOP/tests/ship/sources.sh"

# mock PATH BODY
mock() {
	printf '#!/bin/sh\n%s\n' "$2" >"$1"
	chmod +x "$1"
}

# machine UID MANAGER: has all but jansson and jq, which the manager adds when it is asked for jq.
# shellcheck disable=SC2016 # for the mocks
machine() {
	rm -rf bin calls installed
	mkdir bin
	: >calls
	sed -n "/^needs='/,/^'/s/^\([a-z][a-z-]*\)\t.*/\1/p" "$TOP/tools/scripts/install-deps" |
		while read -r program; do mock "bin/$program" :; done
	ln -s "$(command -v env)" bin/env
	mock bin/id "echo $1"
	mock bin/cc 'read -r line; [ -e installed ] || [ "$line" != "#include <jansson.h>" ]'
	rm bin/jq
	[[ -z $2 ]] || mock "bin/$2" 'echo "${0##*/} $*" >>calls
		case $* in *jq*) : >installed; '"$(command -v cp)"' bin/git bin/jq ;; esac'
}

add_sudo() {
	# shellcheck disable=SC2016 # for the mock
	mock bin/sudo 'printf "sudo " >>calls; "$@"'
}

deps() {
	local status=$1
	shift
	expect_status "$status" env PATH="$PWD/bin" /bin/sh "$TOP/tools/scripts/install-deps" "$@"
}

test_each_manager_is_asked_for_only_what_is_missing_and_only_once() {
	local manager command
	while read -r manager command; do
		for user in 0 1000; do
			machine $user "$manager"
			add_sudo
			deps 0
			expect_equal "$(tail -n 1 calls)" "$( ((user)) && echo 'sudo ')$manager $command"
			: >calls
			deps 0
			expect_equal "$(cat stdout calls)" 'deps: nothing is missing'
		done
	done <<-EOF
		apt-get install -y -qq --no-install-recommends libjansson-dev jq
		dnf install -y jansson-devel jq
		apk add jansson-dev jq
		pacman -S --needed --noconfirm jansson jq
	EOF
}

test_without_sudo_or_a_manager_it_names_what_to_install() {
	machine 1000 dnf
	deps 1
	expect_in stderr 'no sudo' 'jansson-devel jq'
	[[ ! -s calls ]]
	machine 0 ''
	deps 1
	expect_in stderr 'by hand: jansson.h jq'
}

test_a_manager_that_fails_or_does_not_help_is_an_error() {
	machine 0 apk
	mock bin/apk 'exit 7'
	deps 7
	mock bin/apk :
	deps 1
	expect_in stderr 'still missing: jansson-dev jq'
}

test_the_packaging_tools_come_only_with_deb() {
	machine 0 apt-get
	deps 1 deps deb
	expect_equal "$(head -n 1 calls)" 'apt-get update -qq'
	expect_in calls 'jq debhelper dpkg-dev build-essential'
}

# With -k, make does all that does not wait for the deps that failed.
test_nothing_is_built_before_deps_even_in_parallel() {
	copy_sources source
	echo 'exit 1' >source/tools/scripts/install-deps
	mock compiler "echo \"\$*\" >>'$PWD/calls'; exit 1"
	expect_status 2 afresh make -C source -k -j8 CC="$PWD/compiler" demo test install deps
	[[ ! -e calls ]] || fail "$(cat calls)"
	expect_equal "$(grep -c '\*\*\*' stderr)" 1
	expect_status 2 afresh make -C source CC="$PWD/compiler" gen
	[[ -s calls ]]
}

run_tests
