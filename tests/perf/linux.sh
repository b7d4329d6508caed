# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Running the scripts and the make rules of the Linux tree in LINUX, without writing to it.

export PYTHONDONTWRITEBYTECODE=1 PYTHONUTF8=1
# The interpreter itself, so that the time of a version manager's wrapper is not counted.
PYTHON3=$(python3 -c 'import sys; print(sys.executable)' 2>/dev/null)

# run_jevents ARCH MODEL DIR OUT. Linux 6.1's takes no MODEL.
run_jevents() {
	local events=$LINUX/tools/perf/pmu-events
	grep -q 'struct pmu_metric ' "$events/pmu-events.h" || set -- "$1" "$3" "$4"
	"$PYTHON3" "$events/jevents.py" "$@"
}

# make_in_pmu_events TREE OUTPUT ARGUMENT...: enters pmu-events/Build as perf's own Makefile does.
make_in_pmu_events() {
	local tree=$1 output=$2
	shift 2
	mkdir -p "$output"
	make -s -j"$(nproc)" -C "$tree/tools/perf" -f "$tree/tools/build/Makefile.build" \
		srctree="$tree" OUTPUT="$output/" SRCARCH=x86 PYTHON="$PYTHON3" \
		dir=pmu-events obj=pmu-events "$@" >/dev/null
}
