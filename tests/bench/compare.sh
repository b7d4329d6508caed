# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# A command against itself, beside a neighbour whose load drifts: how often is it called different?
set -euo pipefail
for program in hyperfine jq; do
	command -v $program >/dev/null || { echo "compare: skipped, as $program is not installed"; exit 0; }
done
work=$(mktemp -d)
export PATH=$BUILD:$BUILD/tests:$PATH PMUTAB_STATE_DIR=$work/state PMUTAB_CONFIG=/dev/null LC_ALL=C
trap 'rm -rf "$work"; wait' EXIT
cd "$work"
readonly TRIALS=40 RUNS=20 COMMAND='workload compute 15'
cpu=$(pmutab alloc 1)

# It works for a few milliseconds at a time. Its pauses go from none to 12 ms and back, in a few seconds.
# shellcheck disable=SC2016 # for the inner shell
taskset -c "$cpu" bash -c 'for ((step = 0; ; step++)); do
	[[ -e $0 ]] || exit 0
	workload compute 2
	printf -v pause 0.%04d $((step % 480 < 240 ? step % 240 / 2 : 120 - step % 240 / 2))
	sleep $pause
done' "$work" &

for ((trial = 0; trial < TRIALS; trial++)); do
	pmutab compare --from "$cpu" --enforce affinity --json -r $RUNS "$COMMAND" "$COMMAND" >>ours
	taskset -c "$cpu" hyperfine -N --style none -r $RUNS --export-json times "$COMMAND" "$COMMAND" 2>/dev/null
	cat times >>theirs
done

# hyperfine always names a winner, as "R +- S times faster". That counts as a verdict where R - S is above 1.
ours=$(jq -s 'map(select(.comparisons[0].verdict | . == "slower" or . == "faster")) | length' ours)
theirs=$(jq -s 'map(.results | sort_by(.mean) | (.[1].mean / .[0].mean) as $ratio
	| select($ratio * (1 - (map(pow(.stddev / .mean; 2)) | add | sqrt)) > 1)) | length' theirs)
worst() {
	jq -s "map($1 | log | fabs) | max | exp * 100 - 100 | round" "$2"
}
# A risk of 5% gives more than 5 in 40 about once in seventy times.
verdict=met
((ours <= 5)) || verdict=MISSED
echo "a command against itself, $TRIALS times: $ours false verdicts, hyperfine $theirs; target 5: $verdict"
echo "  the worst ratio is off by $(worst '.comparisons[0].ratio' ours)%, hyperfine's by" \
	"$(worst '.results[1].mean / .results[0].mean' theirs)%"
[[ $verdict == met ]]
