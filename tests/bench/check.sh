# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# check and diff on all of Linux 7.3, beside generating it. diff starts from LINUX_6_12, if set.
# diff also runs against Intel's lists in SHARED.
# Then both on a model whose names are shared by ten times as many PMUs as another's.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"

set -euo pipefail
new=${LINUX-}/tools/perf/pmu-events/arch
old=${LINUX_6_12:-${LINUX-}}/tools/perf/pmu-events/arch
[[ -d $new ]] || fail 'check: LINUX must name a Linux 7.3 source tree'
command -v hyperfine >/dev/null || fail 'check: hyperfine is not installed'
[[ -d ${SHARED-} ]] || fail 'check: SHARED must name the outside data'
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
ln -s "$old" old
ln -s "$new" new

# Both exit with 1 here, so see first that they do their work.
expect_status 1 pmutab-gen check new
expect_in stdout '[unknown-key]'
pmutab-gen diff old new >stdout || (($? == 1))
tar -xf "$SHARED/vendors/intel-perfmon.tar.xz"
expect_status 1 pmutab-gen diff new intel-perfmon
expect_in stdout 'wrong encodings'

# many_pmus COUNT: a tree of that name. Each PMU has the event E, and a metric of it and a sys event.
many_pmus() {
	local described='"BriefDescription": "d", "Unit": "u&"'
	mkdir -p "$1/x86/m/sys"
	printf '#\nV-6-1,v1,m,core\n' >"$1/x86/mapfile.csv"
	list() { seq "$1" | sed "s/.*/$2,/; 1s/^/[/; \$s/,\$/]/"; }
	list "$1" '{"EventName": "E", '"$described"'}' >"$1/x86/m/events.json"
	list "$1" '{"MetricName": "m", "MetricExpr": "E + S&", '"$described"'}' >"$1/x86/m/metrics.json"
	list "$1" '{"EventName": "S&", "Compat": "a", '"$described"'}' >"$1/x86/m/sys/events.json"
	pmutab-gen check --strict "$1"
}
many_pmus 2000
many_pmus 20000

# In turns, so that a slow spell falls on all alike.
for round in {1..15}; do
	hyperfine -N -i --runs 3 --export-json "$round.json" 'pmutab-gen all all new tables.c' \
		'pmutab-gen check new' 'pmutab-gen diff old new' 'pmutab-gen check '{2000,20000} \
		'pmutab-gen diff '{'2000 2000','20000 20000','new intel-perfmon'} &>log || fail "$(cat log)"
done
# A ratio is the median of the rounds' own ratios.
jq -rs 'def median(figure): map(.results | figure) | sort | .[length / 2 | floor];
	def row(ours; peer): median(.[ours].median * 1000), median(.[peer].median * 1000),
		median(.[ours].median / .[peer].median);
	["check of Linux / generation", row(1; 0), 3],
	["diff of Linux / generation", row(2; 0), 10],
	["diff with Intel / generation", row(7; 0), 5],
	["check of 20,000 PMUs / of 2,000", row(4; 3), 30],
	["diff of 20,000 PMUs / of 2,000", row(6; 5), 30] | @tsv' ./*.json |
	awk -F'\t' '{
		missed += $4 > $5
		printf "%-32s %6.1f ms / %6.1f ms   ratio %.2f   target %d   %s\n",
			$1, $2, $3, $4, $5, ($4 > $5 ? "MISSED" : "met")
	} END { exit missed }'
