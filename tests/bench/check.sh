# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# check and diff on all of Linux 7.3, beside generating it. diff starts from LINUX_6_12, if set.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"

set -euo pipefail
new=${LINUX-}/tools/perf/pmu-events/arch
old=${LINUX_6_12:-${LINUX-}}/tools/perf/pmu-events/arch
[[ -d $new ]] || fail 'check: LINUX must name a Linux 7.3 source tree'
command -v hyperfine >/dev/null || fail 'check: hyperfine is not installed'
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
ln -s "$old" old
ln -s "$new" new

# Both exit with 1 here, so see first that they do their work.
expect_status 1 pmutab-gen check new
expect_in stdout '[unknown-key]'
pmutab-gen diff old new >stdout || (($? == 1))

# In turns, so that a slow spell falls on all alike.
for round in 1 2 3 4 5 6 7 8 9 10; do
	hyperfine -N -i --runs 3 --export-json $round.json 'pmutab-gen all all new tables.c' \
		'pmutab-gen check new' 'pmutab-gen diff old new' &>log || fail "$(cat log)"
done
jq -rs 'def median(i): [.[].results[i].times[]] | sort | .[length / 2 | floor] * 1000;
	["check", median(1), median(0), 3], ["diff", median(2), median(0), 4] | @tsv' ./*.json |
	awk '{
		missed += $2 / $3 > $4
		printf "%-5s %6.1f ms   generation %6.1f ms   ratio %.2f   target %d   %s\n",
			$1, $2, $3, $2 / $3, $4, ($2 / $3 > $4 ? "MISSED" : "met")
	} END { exit missed }'
