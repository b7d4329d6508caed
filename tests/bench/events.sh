# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Initialisation and one encoded event, against libpfm4: medians over fresh processes, in turns.
set -euo pipefail
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/events/machines.sh
. "$TOP/tests/events/machines.sh"
export LC_ALL=C
readonly RUNS=101
missed=0

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
if ! $CC -O2 -I"$TOP/tools/include" -c "$TOP/tests/bench/events.c" 2>/dev/null; then
	echo 'events: skipped, since libpfm4 (libpfm4-dev) is not installed'
	exit 0
fi

median() {
	sort -n "$1" | awk -v middle=$((RUNS / 2 + 1)) 'NR == middle { print $1 }'
}

# race LABEL OUR_EVENT THEIR_EVENT [SYSROOT]
race() {
	local run
	rm -f ours theirs
	for ((run = 0; run < RUNS; run++)); do
		./timed pmutab "$2" "${@:4}" >>ours
		env ${4:+LIBPFM_ENCODE_INACTIVE=1} ./timed libpfm4 "$3" >>theirs
	done
	(($(cut -d' ' -f2 ours theirs | sort -u | wc -l) == 1)) || fail "the two encode $2 differently"
	awk -v label="$1" -v ours="$(median ours)" -v theirs="$(median theirs)" -v target="$target" 'BEGIN {
		met = theirs / ours >= target
		printf "%-46s %6.1f us, libpfm4 %7.1f us, %5.1f times faster, target %s: %s\n",
			label, ours, theirs, theirs / ours, target, met ? "met" : "MISSED"
		exit !met
	}' || missed=1
}

# race_with LABEL TABLES TARGET
race_with() {
	local target=$3
	link_with "$2" timed events.o -Wl,--no-as-needed -lpfm
	race "$1, generic event" page-faults perf::page-faults
	[[ $(uname -m) == x86_64 ]] || return 0
	race "$1, Skylake event" mem_load_retired.l3_miss skl::MEM_LOAD_RETIRED:L3_MISS "$PWD/root"
}

intel_machine
put root/proc/cpuinfo $'processor: 0\nvendor_id: GenuineIntel\ncpu family: 6\nmodel: 94\nstepping: 3'
race_with 'our tables' "$BUILD/libpmutab-tables.a" 2
if [[ -d ${LINUX-} ]]; then
	for pack in '' --pack; do
		pmutab-gen --target native $pack --base "$TOP/arch" all all \
			"$LINUX/tools/perf/pmu-events/arch" tables.c
		race_with "all of Linux's${pack:+, packed}" tables.c 1.2
	done
fi
exit $missed
