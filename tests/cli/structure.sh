#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The sources keep to the structure that the manual describes, and the linter sees when they do not.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"

test_the_sources_pass() {
	cd "$TOP" && tools/scripts/lint-structure
}

# Each row is a file, an edit of it, and the complaint.
test_each_planted_violation_is_found() {
	local file edit complaint
	cp -R "$TOP/gen" "$TOP/tools" .
	while IFS='|' read -r file edit complaint; do
		sed -i "$edit" "$file"
		expect_status 1 tools/scripts/lint-structure
		expect_in stderr "$file" "$complaint"
		cp "$TOP/$file" "$file"
	done <<-'EOF'
		tools/cli/alloc.c|$a #include "tools/lib/lease/store.h"|private to the library
		tools/cli/alloc.c|$a #include "../lib/lease/store.h"|by its path from the top
		tools/cli/alloc.c|$a #include "tools/sweep/base/file.h"|another part
		tools/lib/job/job.c|$a #include "tools/common/options.h"|another part
		gen/read/scan.c|$a #include "gen/model/tree.h"|a later stage
		gen/base/store.c|$a #include "gen/targets.h"|a later stage
		tools/sweep/plan/split.c|$a #include "tools/sweep/store/store.h"|a later stage
		gen/fmt/command.c|$a static int (*parse)() = getopt_long;|options.c alone
		gen/main.c|$a void helper(void) {}|must be static
		tools/lib/libpmutab.map|/pmutab_alloc;/d|pmutab_alloc is missing
		tools/lib/libpmutab.map|s/pmutab_alloc;/& pmutab_*;/|no wildcard
	EOF
}

test_the_library_parses_no_options_and_never_exits() {
	readelf -Ws "$BUILD/libpmutab.so" | awk '/ UND / { sub(/@.*/, "", $8); print $8 }' >needed
	expect_in needed sched_setaffinity
	expect_equal "$(grep -E '^(getopt.*|optarg|optind|exit)$' needed)" ''
}

test_each_header_compiles_alone_as_cxx() {
	local compiler header
	need_program g++
	for compiler in g++ clang++; do
		command -v $compiler >/dev/null || continue
		for header in "$TOP"/tools/include/pmutab/*.h; do
			$compiler -std=c++11 -Wall -Wextra -Wshadow -pedantic -Werror -fsyntax-only -x c++ \
				-I"$TOP/tools/include" - <<<"#include <pmutab/${header##*/}>"
		done
	done
}

run_tests
