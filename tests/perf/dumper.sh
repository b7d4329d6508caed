# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Linking tables for perf with the dumper. It needs TOP, BUILD and CC, which harness.sh sets.

STAND_IN_HEADER=$TOP/tests/perf/include/pmu-events/pmu-events.h
# For compiling tables without a Linux tree.
STAND_INS=(-I"$TOP/tests/perf/include" -I"$TOP/tools/perf/dump")

# traits_of TARGET: the start of its tables, which defines the traits.
traits_of() {
	"$BUILD/pmutab-gen" --target "$1" none none "$TOP/arch" | grep '^#define PMUTAB_HAS_'
}

# dump_tables TARGET DIR FILE.c...: dumps the tables that were generated from DIR.
dump_tables() {
	local dumper=$BUILD/obj/tests/perf/$1 tree=$2 program status=0
	if [[ ! -f $dumper/dumper.a ]]; then
		HOSTCC=$CC "$TOP/tools/perf/dump-tables" "$STAND_IN_HEADER" "$tree" <(traits_of "$1") "${@:3}"
		return
	fi
	program=$(mktemp)
	# shellcheck disable=SC2086 # CC may hold flags
	$CC -std=gnu11 -include "$dumper/settings.h" "${STAND_INS[@]}" -o "$program" "${@:3}" "$dumper/dumper.a" &&
		"$program" < <("$TOP/tools/perf/dump/names" "$tree" 2>/dev/null) || status=$?
	rm -f "$program"
	return $status
}
