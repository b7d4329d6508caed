# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The size of the native tables for all of x86 against that of jevents.py's, and the time they take.
set -euo pipefail
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/perf/linux.sh
. "$TOP/tests/perf/linux.sh"
export LC_ALL=C
if [[ ! -d ${LINUX-} ]]; then
	echo 'native tables: skipped, as LINUX names no folder'
	exit 0
fi
tree=$LINUX/tools/perf/pmu-events/arch
missed=0

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

median_ms() {
	local start
	for _ in 1 2 3 4 5; do
		start=${EPOCHREALTIME/./}
		"$@"
		echo $(((${EPOCHREALTIME/./} - start) / 1000))
	done | sort -n | sed -n 3p
}

bytes_of() {
	size "$1" | awk 'NR == 2 { print $4 }'
}

run_jevents x86 all "$tree" theirs.c
$CC -O2 -w -c -I"$TOP/tools/perf/dump" -I"$LINUX/tools/perf" theirs.c

# measure TARGET [--pack]
measure() {
	local generation compilation
	generation=$(median_ms pmutab-gen --target native "${@:2}" x86 all "$tree" ours.c)
	# shellcheck disable=SC2086 # CC may hold flags
	compilation=$(median_ms $CC -O2 -c ours.c)
	awk -v ours="$(bytes_of ours.o)" -v theirs="$(bytes_of theirs.o)" -v target="$1" \
		-v label="native ${2-}" -v times="generated in $generation ms, compiled in $compilation ms" 'BEGIN {
		met = ours / theirs <= target
		printf "%-13s %.2f MB, jevents.py %.2f MB, ratio %.3f, target %.2f: %s; %s\n", label,
			ours / 1e6, theirs / 1e6, ours / theirs, target, met ? "met" : "MISSED", times
		exit !met
	}' || missed=1
}

measure 0.65
measure 0.25 --pack
exit $missed
