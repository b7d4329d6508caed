# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Linking tables for perf with the dumper. It needs TOP, BUILD and CC, which harness.sh sets.

# perf_version_of TARGET: perf-7.3 gives 703.
perf_version_of() {
	local release=${1#perf-}
	printf '%d%02d' "${release%.*}" "${release#*.}"
}

# target_of_tree DIR: the target that the generator picks for a Linux tree's arch folder.
target_of_tree() {
	"$BUILD/pmutab-gen" --stats none none "$1" 2>&1 >/dev/null | sed -n 's/^target: //p'
}

# names_in_tree DIR: what the dumper should try as architectures, sys tables and metric groups.
names_in_tree() {
	(
		cd "$1" || exit
		printf '%s\n' * testarch
		find -L . -type d -name sys | cut -d/ -f3- | tr /- __ |
			sed 's/.*/pmu_events__&\npmu_metrics__&\npme_&/'
		find -L . -name '*metricgroups.json' -exec jq -r 'objects | keys[]' {} +
	) | LC_ALL=C sort -u
}

# dump_tables TARGET DIR FILE.c...: dumps the tables that were generated from DIR.
# If Linux's own pmu-events.h lies beside DIR, or HEADER names one, the tables are built against it.
dump_tables() {
	local version scratch names header=${HEADER:-$2/../pmu-events.h} status=0
	version=$(perf_version_of "$1")
	mapfile -t names < <(names_in_tree "$2" 2>/dev/null)
	shift 2
	scratch=$(mktemp -d)
	mkdir "$scratch/pmu-events"
	local dumper=("$BUILD/obj/tests/perf/dumper-$version.a")
	if [[ -f $header ]]; then
		cp "$header" "$scratch/pmu-events/pmu-events.h"
		dumper=("$TOP"/tests/perf/{dump,mock,print,probe}.c)
	fi
	# shellcheck disable=SC2086 # CC may hold flags
	$CC -std=gnu11 -DPERF_VERSION="$version" -I"$scratch" -I"$TOP/tests/perf/include" \
		-o "$scratch/dump" "$@" "${dumper[@]}" && "$scratch/dump" "${names[@]}" || status=$?
	rm -r "$scratch"
	return $status
}
