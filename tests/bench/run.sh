# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# What "pmutab run" costs beside taskset and perf stat, and what a lease does for a measurement.
set -euo pipefail
for program in hyperfine perf jq; do
	command -v $program >/dev/null || { echo "run: skipped, as $program is not installed"; exit 0; }
done
# In memory, as the machine's own ledger is. In the C locale, taskset is at its fastest.
work=$(mktemp -d -p /dev/shm)
export PATH=$BUILD:$BUILD/tests:$PATH PMUTAB_STATE_DIR=$work/state PMUTAB_CONFIG=/dev/null LC_ALL=C
neighbour='' status=0
trap 'stop_neighbour; rm -rf "$work"' EXIT
cd "$work"
cpu=$(pmutab alloc 1)
events=task-clock,page-faults,context-switches

# compare LABEL OURS PEER TARGET: medians, from rounds in turn so that both meet the same load.
compare() {
	local line
	line=$(for _ in 1 2 3 4 5; do
		hyperfine -N --style none -w 20 -r 100 --export-json times "$2" "$3" 2>/dev/null
		cat times
	done | jq -rs --arg target "$4" '
		def median(n): map(.results[n].times[]) | sort | .[length / 2 | floor] * 1000;
		(median(0) / median(1)) as $ratio | [median(0), median(1), $ratio,
		if $target == "" then "no target" elif $ratio <= ($target | tonumber)
		then "target \($target): met" else "target \($target): MISSED" end] | @tsv')
	awk -F '\t' -v label="$1" -v peer="${3%% -*}" \
		'{ printf "%-22s %6.2f ms, %s %.2f ms, ratio %.2f, %s\n", label, $1, peer, $2, $3, $4 }' <<<"$line"
	[[ $line != *MISSED ]] || status=1
}

compare 'run, affinity' 'pmutab run -n 1 --enforce affinity -- true' "taskset -c $cpu true" 3
compare 'run, with counters' "pmutab run -n 1 --enforce affinity -e $events -- true" \
	"perf stat -e $events -- true" 0.5
if pmutab run --enforce cpuset true 2>reason; then
	compare 'run, cpuset' 'pmutab run -n 1 --enforce cpuset -- true' "taskset -c $cpu true" ''
else
	echo "run, cpuset: skipped: $(<reason)"
fi

# As many bursty processes as the machine has CPUs, like a build. They go on until ./noise does not.
cat >neighbour <<END
for _ in \$(seq $(nproc)); do
	while [[ -e noise ]]; do workload compute \$((RANDOM % 200)); sleep 0.\$((RANDOM % 3)); done &
done
wait
END

stop_neighbour() {
	rm -f "$work/noise"
	[[ -z $neighbour ]] || wait "$neighbour"
	neighbour=
}

# spread LABEL OURS NEIGHBOURS: each is what the workload, or the neighbour, is started under.
# shellcheck disable=SC2086 # several words
spread() {
	if [[ $3 != none ]]; then
		touch noise
		$3 bash neighbour &
		neighbour=$!
		sleep 0.3
	fi
	$2 hyperfine -N --style none -r 60 --export-json times 'workload compute 40' 2>/dev/null
	stop_neighbour
	jq -r '.results[0] | [.median * 1000, .stddev / .mean * 100, .max * 1000] | @tsv' times |
		awk -v label="$1" '{ printf "%-38s median %6.1f ms, spread %4.1f%%, worst %6.1f ms\n", label, $1, $2, $3 }'
}

if (($(nproc) < 2)); then
	echo "noisy neighbour: skipped, as it takes two CPUs"
	exit $status
fi
lease='pmutab run -o /dev/null'
spread 'workload alone' env none
spread 'beside a neighbour, neither pinned' env env
spread "beside a neighbour, both on CPU $cpu" "taskset -c $cpu" "taskset -c $cpu"
spread 'beside a neighbour, each with a lease' "$lease" "$lease -n $(($(nproc) / 2))"
exit $status
