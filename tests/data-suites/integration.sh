#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# What we install for other programs, in those programs: CMake, zsh, mandoc, a schema validator.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../ship/sources.sh
. "$TOP/tests/ship/sources.sh"
# shellcheck source=../ship/commands.sh
. "$TOP/tests/ship/commands.sh"

# exercise_cmake GENERATOR PREFIX
exercise_cmake() {
	local tree='my project/my events'
	write_tree "$tree" 0x11
	cp "$TOP/tests/ship/user.c" 'my project'
	cat >'my project/CMakeLists.txt' <<-'EOF'
		cmake_minimum_required(VERSION 3.15)
		project(user C)
		find_package(pmutab 0.1 REQUIRED)
		pmutab_add_tables(board TREE "my events" ARCH x86 MODELS board ${MORE})
		add_executable(user user.c)
		target_link_libraries(user board pmutab::pmutab)
		add_executable(ready user.c)
		target_link_libraries(ready pmutab::tables pmutab::static)
	EOF
	cmake -S 'my project' -B out -G "$1" -DCMAKE_PREFIX_PATH="$2"
	cmake --build out
	expect_equal "$(out/ready | tail -n 1)" 'type 1 config 3'
	expect_equal "$(out/user Board-1-1 tick)" event=0x11

	write_tree "$tree" 0x22
	cmake --build out
	expect_equal "$(out/user Board-1-1 tick)" event=0x22
	echo '[{"EventName": "TOCK", "EventCode": "0x33"}]' >"$tree/x86/board/more.json"
	cmake --build out
	expect_equal "$(out/user Board-1-1 tock)" event=0x33
	cmake --build out >log
	expect_not_in log board.c
	rm "$tree/x86/board/more.json"
	cmake --build out
	expect_status 1 out/user Board-1-1 tock
	cmake --build out >log
	expect_not_in log board.c

	for how in empty cut hole; do
		tear $how out/board.c
		cmake --build out
		expect_equal "$(out/user Board-1-1 tick)" event=0x22
		pmutab-gen --verify x86 board "$tree" out/board.c
	done

	cmake out -DMORE="PACK;BASE;$2/share/pmutab/arch"
	cmake --build out
	out/user Board-1-1 context-switches
	sed -i 's/pmutab 0.1/pmutab 99/' 'my project/CMakeLists.txt'
	expect_status 1 cmake out
}

test_cmake_with_make() {
	need_program cmake
	make_built install prefix="$PWD/usr"
	exercise_cmake 'Unix Makefiles' "$PWD/usr"
}

test_cmake_with_ninja_and_an_installation_that_was_moved() {
	need_program cmake
	need_program ninja
	make_built install DESTDIR="$PWD/stage" prefix=/nonexistent
	exercise_cmake Ninja "$PWD/stage/nonexistent"
}

zsh_offers() {
	timeout 120 zsh -f "$TOP/tests/ship/complete.zsh" "$TOP/tools/completion" "$@"
}

test_zsh_offers_every_option_and_no_other() {
	local lines line matches
	need_program zsh
	mapfile -t lines < <(all_commands | sed 's/$/ -/')
	zsh_offers "${lines[@]}" >offers
	expect_equal "$(wc -l <offers)" ${#lines[@]}
	while IFS='|' read -r line matches; do
		# shellcheck disable=SC2086 # program and command
		expect_equal "$(option_names <<<"$matches")" "$(options_in_help ${line% -})"
	done <offers
}

test_zsh_knows_where_on_the_line_it_is() {
	local lines
	need_program zsh
	mkdir tree
	cat >want <<-'EOF'
		pmutab al|alloc
		pmutab alloc 4 --policy s|spread
		pmutab alloc --policy=b|balanced
		pmutab run -n 2 --wait --enforce p|partition
		pmutab run -e cycles,context-s|context-switches
		pmutab run -n 1 -- pmutab top|topo
		pmutab topo --sysroot t|tree
		pmutab sweep run --enforce n|none
		pmutab-sweep st|status
		pmutab-sweep run v1..H|HEAD
		pmutab check -Wno-unknown-k|unknown-key
		pmutab check -Werror=json-s|json-syntax
		pmutab gen -j 2 x86 all t|tree
		pmutab-gen ch|check
	EOF
	mapfile -t lines < <(cut -d'|' -f1 want)
	zsh_offers "${lines[@]}" | diff want -
}

test_man_pages_are_well_formed() {
	need_program mandoc
	mandoc -T lint -W warning "$TOP"/tools/Documentation/man/*
}

# validate SCHEMA FILE...: prints a line for each fault.
validate() {
	local schema=$TOP/tools/schemas/$1.schema.json
	shift
	(($#)) || fail 'no files'
	/usr/bin/jsonschema -F $'{error.message}\n' "${@/#/--instance=}" "$schema" 2>&1
}

test_our_own_files_and_what_we_write_fit_the_schemas() {
	local files
	need_program /usr/bin/jsonschema
	need_data SHARED
	need_data LINUX
	mapfile -t files < <(find "$TOP/arch" -name '*.json' ! -name '*metricgroups.json' \
		! -name topology.json ! -name 'pmus-*' ! -path '*/machines/*')
	validate events "${files[@]}"
	validate metricgroups "$TOP"/arch/*/*/metricgroups.json
	validate topology "$TOP"/arch/*/topology.json
	validate pmus "$TOP"/arch/pmus-*.json
	for archive in "$SHARED"/machines/*.tar.xz; do
		mkdir root
		tar -C root -xf "$archive"
		pmutab topo --sysroot "$(dirname "$(find root -maxdepth 2 -name sys)")" --json >"${archive##*/}.json"
		rm -rf root
	done
	validate machine ./*.json "$TOP"/arch/machines/*.json
	pmutab-gen check --write-baseline baseline "$LINUX/tools/perf/pmu-events/arch"
	validate baseline baseline
}

# Each distinct member is validated once, which saves most of the time.
test_in_linux_the_schema_finds_only_the_misspelt_keys() {
	local arch=$LINUX/tools/perf/pmu-events/arch
	need_program /usr/bin/jsonschema
	need_data LINUX
	find "$arch" -name '*.json' ! -name '*metricgroups.json' -exec cat {} + |
		jq -n '[inputs[] | to_entries[] | select(.key | test("Description$|Name$") | not)] | unique |
			map([.] | from_entries)' >members.json
	validate events members.json >faults || :
	expect_equal "$(sed "s/^Additional.*('\(.*\)' was.*/\1/" faults | sort -u | xargs)" \
		'BriefDescript6ion PublicDescrition'
}

run_tests
