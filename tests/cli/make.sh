#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The Makefile itself: what it prints, which tools it picks, and what it removes.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../ship/sources.sh
. "$TOP/tests/ship/sources.sh"

# make_here ARGUMENT...: in ./out, and without -C, which would add a flag of its own.
make_here() {
	local out=$PWD/out
	(cd "$TOP" && afresh make O="$out" "$@")
}

test_each_step_is_named_unless_make_is_told_to_be_silent() {
	expect_status 0 make_here HOSTCC=true "$PWD/out/host/gen/main.o"
	expect_equal "$(cat stdout)" "  HOSTCC  $PWD/out/host/gen/main.o"
	expect_status 0 make_here -s HOSTCC=true "$PWD/out/host/gen/main.o"
	expect_equal "$(cat stdout)" ''
}

test_llvm_names_a_version_or_a_folder() {
	expect_status 0 make_here -n LLVM=-99 gen
	expect_in stdout ' clang-99 ' ' llvm-ar-99 '
	expect_status 0 make_here -n LLVM=/nowhere/ CROSS_COMPILE=s390x-linux-gnu-
	expect_in stdout ' /nowhere/clang --target=s390x-linux-gnu ' ' /nowhere/llvm-ar '
}

test_a_cross_build_leaves_out_the_sweep_only_if_it_cannot_link() {
	expect_status 0 make_here -n CROSS_COMPILE=x- CC=true
	expect_in stdout "-o $PWD/out/pmutab-sweep"
	expect_status 0 make_here -n CROSS_COMPILE=x- CC=false
	expect_in stdout "-o $PWD/out/pmutab " 'pmutab-sweep is left out'
	expect_not_in stdout tools/sweep/
	expect_status 2 make_here CROSS_COMPILE=x- CC=false "$PWD/out/pmutab-sweep"
	expect_in stderr 'pmutab-sweep is needed'
}

test_clean_removes_the_build_and_no_sources() {
	local folder
	copy_sources above/sources
	mkdir above/sources/build kernel
	touch kernel/Makefile
	for folder in "$PWD/above/sources" "$PWD/above" "$PWD/kernel"; do
		expect_status 2 afresh make -C above/sources clean O="$folder"
		expect_in stderr 'is not removed'
	done
	afresh make -C above/sources clean
	afresh make -C above/sources clean
	[[ ! -e above/sources/build && -e above/sources/Makefile && -e kernel/Makefile ]]
}

# A compiler that makes its output and the rules beside it, at once.
write_compiler() {
	cat >fake-cc <<-'EOF'
		#!/bin/sh
		while [ "$1" != -o ]; do shift; done
		printf '#!/bin/sh\nfor out; do :; done; touch "$out" "$out.d"\n' >"$2"
		chmod +x "$2"
		case $2 in *templates.o | *tables.o) ;; *.o) : >"${2%.o}.d" ;; esac
	EOF
	chmod +x fake-cc
}

test_clean_removes_all_that_builds_made_and_nothing_else() {
	local tools=(-s CC="$PWD/fake-cc" AR="$PWD/fake-ar" HOSTAR="$PWD/fake-ar")
	write_compiler
	# shellcheck disable=SC2016 # the script's own
	printf '#!/bin/sh\ntouch "$2"\n' >fake-ar
	chmod +x fake-ar
	mkdir -p out/{obj,tests,empty}
	touch out/{thesis.txt,obj/mine.o,tests/mine.c,pmutab-0.1.0.tar.gz}
	find out | sort >before
	make_here clean
	find out | sort | diff before -
	make_here "${tools[@]}"
	make_here "${tools[@]}" O="$PWD/out/other" gen
	[[ -e out/pmutab && -e out/other/pmutab-gen ]]
	printf '%s\n' ../before "$PWD/before" . >>out/.pmutab-made
	expect_status 0 make_here clean
	expect_in stdout 'out stays'
	find out | sort | diff before -
}

run_tests
