# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Making small event trees in ./arch, and reading the tables that come of them.
# shellcheck source=../perf/dumper.sh
. "$TOP/tests/perf/dumper.sh"

TARGET=perf-7.3

# put PATH LINE...: writes a file below ./arch.
put() {
	mkdir -p "$(dirname "arch/$1")"
	printf '%s\n' "${@:2}" >"arch/$1"
}

# put_events PATH NAME...
put_events() {
	local list
	list=$(printf '{"EventName": "%s", "EventCode": "1"},' "${@:2}")
	put "$1" "[${list%,}]"
}

# put_map ARCH MODEL...: a mapfile in which each model's CPU id is "id-" and its path.
put_map() {
	local model rows=('cpuid,version,directory,type')
	for model in "${@:2}"; do
		rows+=("id-$model,v1,$model,core")
	done
	put "$1/mapfile.csv" "${rows[@]}"
}

small_tree() {
	put_map x86 one two
	put_events x86/one/cache.json B A
	put_events x86/two/cache.json C
}

# large_tree: 48 files in 8 models, and 4,800 descriptions of $WIDTH characters, or 80.
large_tree() {
	put_map x86 m{0..7}
	mkdir arch/x86/m{0..7}
	awk -v width="${WIDTH-80}" 'BEGIN {
		for (file = 0; file < 48; file++) {
			path = "arch/x86/m" file % 8 "/topic" file ".json"
			for (i = 0; i < 100; i++)
				printf "%s{\"EventName\": \"E%d.%d\", \"UMask\": \"%d\", \"BriefDescription\": \"%0" width "d\"}",
					(i ? ",\n" : "["), i, int(file / 8), i, file * 100 + i >path
			print "]" >path
			close(path)
		}
	}'
}

gen() {
	pmutab-gen --target $TARGET "$@"
}

# dump [OPTION...] ARCH MODEL: leaves the dump in ./dump, less the probes and the loops over all rows.
dump() {
	gen "$@" arch tables.c
	dump_tables $TARGET arch tables.c >whole-dump
	sed '/^all core tables/,/^all sys tables/d; /^probe/d' whole-dump >dump
}

# column FIELD: its values in ./dump, with a space after each.
column() {
	tr '\t' '\n' <dump | sed -n "s/^$1=//p" | tr '\n' ' '
}

# expect_errors ARCH MODEL LINE...: the errors are those that start so, and the old output stays.
expect_errors() {
	local line number=0
	echo old >tables.c
	expect_status 1 gen "$1" "$2" arch tables.c
	expect_equal "$(cat tables.c)" old
	for line in "${@:3}"; do
		number=$((number + 1))
		expect_equal "$(sed -n ${number}p stderr | head -c "$(printf %s "$line" | wc -c)")" "$line"
	done
	expect_equal "$(wc -l <stderr)" $number
}
