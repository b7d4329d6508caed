# shellcheck shell=bash disable=SC2016,SC2119
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# pmutab-sweep beside "git bisect run", and its planning beside the git commands that it needs.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../sweep/fixtures.sh
. "$TOP/tests/sweep/fixtures.sh"
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
status=0

# judge LINE VALUE TARGET
judge() {
	if awk -v value="$2" -v target="$3" 'BEGIN { exit !(value <= target) }'; then
		echo "$1, target $3: met"
	else
		echo "$1, target $3: MISSED"
		status=1
	fi
}

seconds() {
	local TIMEFORMAT=%R
	{ time "$@" >/dev/null 2>&1; } 2>&1
}

least_seconds() {
	for _ in 1 2 3; do
		seconds "$@"
	done | sort -n | head -n 1
}

bench_breakages() {
	local breaks=(613 127 901 388 742) task ours theirs runs
	for k in 1 2 3 4 5; do
		task="echo >>'$work/runs'; s=0; for b in ${breaks[*]:0:k}; do
			[ \$(cat n) -lt \$b ] || { echo \"error: bug \$b\"; s=1; }; done; exit \$s"
		: >"$work/runs"
		git bisect start main main~1000 >/dev/null 2>&1
		theirs="$(seconds git bisect run sh -c "$task") s"
		git bisect reset >/dev/null 2>&1
		theirs="git bisect run: 1 found in $(wc -l <"$work/runs") runs, ends untested, $theirs"
		ours=$(seconds sweep --bisect --confirm 0 -x "$task" main~1000..main)
		expect_equal "$(status_of '[.tasks[0].culprits[].subject] | join(" ")')" \
			"$(printf '%s\n' "${breaks[@]:0:k}" | sort -n | xargs)"
		runs=$(status_of '.tasks[0].runs')
		judge "$k in 1,000 commits: $k found in $ours s ($theirs), $runs runs" "$runs" $((2 + 10 * k))
	done
}

# The runs of one round are queued at the same instant.
bench_rounds() {
	local rounds
	sweep -j "$1" --bisect --confirm 0 -x ": $1; sleep 2; test \$(cat n) -lt 613" main~1000..main >/dev/null 2>&1
	expect_equal "$(culprits)" 'broke 613'
	rounds=$(pmutab-sweep log --json | jq '[.runs[].queued] | unique | length')
	judge "1 in 1,000 commits on $1 workers (git bisect run: 10 rounds): $rounds rounds" "$rounds" "$2"
}

# 100,000 commits, a tenth of them merges. Each changes one of 20 folders; half the tasks read one.
make_long_history() {
	awk 'BEGIN {
		for (n = 1; n <= 100000; n++) {
			printf "commit refs/heads/main\nmark :%d\n", n
			printf "committer tests <tests@example.invalid> %d +0000\n", 1600000000 + n
			printf "data <<END\nChange number %d of a long history\nEND\n", n
			if (n % 10 == 6)
				printf "from :%d\n", n - 4
			if (n % 10 == 0)
				printf "merge :%d\n", n - 5
			printf "M 644 inline d%d/f\ndata <<END\n%d\nEND\n", n % 20, n
			if (n > 1)
				continue
			for (t = 0; t < 20; t++)
				printf "M 644 inline d%d/f\ndata <<END\n0\nEND\n", t
			print "M 644 inline .pmutab-sweep\ndata <<END"
			for (t = 0; t < 20; t++) {
				printf "[task \"t%d\"]\ncommand = test $(cat d1/f) -lt 60000\n", t
				if (t % 2)
					printf "input = d%d\ninput = d1\n", t
				if (t % 4 == 2)
					printf "needs = t%d\n", t - 1
			}
			print "END"
		}
	}' | git fast-import --quiet
}

# The least that git must do: list the commits, and read each top folder once.
# shellcheck disable=SC2317 # called through least_seconds
needed_git_commands() {
	git rev-list --topo-order --boundary --format='%T %ct %P %an %s' main |
		awk '$1 != "commit" { print $1 }' >"$work/trees"
	git cat-file --batch --buffer <"$work/trees"
}

# bench_planning WHEN
bench_planning() {
	local ours theirs ratio megabytes
	expect_equal "$(pmutab-sweep plan --json --limit 100 main | jq '.queue | length')" 101
	theirs=$(least_seconds needed_git_commands)
	ours=$(least_seconds pmutab-sweep plan --limit 100 main)
	ratio=$(awk -v a="$ours" -v b="$theirs" 'BEGIN { printf "%.2f", a / b }')
	judge "planning 100,000 commits and 20 tasks, $1: $ours s, git $theirs s, ratio $ratio" "$ratio" 3
	megabytes=$(($(env time -f %M pmutab-sweep plan --limit 100 main 2>&1 >/dev/null | tail -n 1) * 1024 / 1000000))
	judge "planning 100,000 commits and 20 tasks, $1: the largest process has $megabytes MB" "$megabytes" 256
}

cd "$work"
new_repository short
count_up 0 1000
bench_breakages
bench_rounds 4 6
bench_rounds 16 4

cd "$work"
new_repository long
make_long_history
bench_planning 'nothing run'
sweep --confirm 0 main~1..main >/dev/null
sweep --confirm 0 main~60001..main~60000 >/dev/null
bench_planning 'ends that disagree'
exit $status
