# shellcheck shell=bash disable=SC2154,SC2016 # hold sets id; inner shells expand their own words
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Leases under strain, and counts beside those of perf stat.
# shellcheck source=tests/lease/helpers.sh
source "$(dirname "$0")/../lease/helpers.sh"
RUN=(pmutab run --enforce affinity)

# Cpusets take part where they can be made without enabling anything: on cgroup v1.
compete_here() {
	local levels=(affinity) most
	fresh_ledger
	most=$(($(nproc) > 4 ? 4 : $(nproc)))
	if grep -q :cpuset: /proc/self/cgroup && pmutab run --enforce cpuset true 2>/dev/null; then
		levels+=(cpuset)
	fi
	expect_fair_competition 1000 "$1" $most "${levels[@]}"
	echo "# $(<competition), ${levels[*]}" >&3
	# A cgroup's name ends in its lease's id.
	expect_equal "$(find /sys/fs/cgroup -name 'pmutab-*' 2>/dev/null |
		grep -Ff <(cut -d ' ' -f 2 state/*.log*))" ""
}

# With a short line, most kills fall in a grant, a run or a teardown.
test_1000_runs_a_few_at_a_time_never_overlap_or_leak() {
	compete_here 6
}

test_1000_runs_at_once_never_overlap_or_leak() {
	compete_here 1000
}

fill_the_disk() {
	local first second
	mount -t tmpfs -o size=256k tmpfs state
	pool=$(pmutab alloc 1)
	configure '[queue default]' "cpus = $pool"
	hold a "${RUN[@]}"
	first=$id
	start b "${RUN[@]}" --wait
	eventually waiting 1
	expect_status 1 dd if=/dev/zero of=state/ballast bs=4k

	expect_status 125 "${RUN[@]}" --wait=1 touch ran
	expect_in stderr 'cannot write to the ledger' 'No space left on device'
	[[ ! -e ran ]]
	expect_equal "$(leases 'map(.state) | join(" ")')" 'running waiting'

	# A lease still ends, and the next in line is still granted.
	let_go a
	recall b
	second=$id
	expect_status 125 "${RUN[@]}" true
	expect_in stderr "leased: $pool"
	let_go b
	expect_status 0 pmutab reclaim
	expect_equal "$(leases 'map("\(.state) \(.status)") | join(",")')" 'finished 0,finished 0'

	rm state/ballast
	expect_status 0 pmutab reclaim
	expect_equal "$(cut -d ' ' -f 2 state/*.log | xargs)" "$first $second"
}

test_a_full_disk_loses_no_lease() {
	((EUID == 0)) || skip "it takes root to mount a small disk"
	mkdir state
	unshare --mount bash "$TOP/tests/data-suites/lease.sh" fill_the_disk
}

# expect_agreement EVENT TOLERANCE CPUS COMMAND...: the medians of five runs, to within a share.
expect_agreement() {
	local event=$1 tolerance=$2 cpus=$3 ours theirs
	shift 3
	"${RUN[@]}" -n "$(taskset -c "$cpus" nproc)" --from "$cpus" -r 5 -e "$event" --json -o ours "$@"
	ours=$(jq '.events[0].value' ours)
	theirs=$(for _ in 1 2 3 4 5; do
		LC_ALL=C taskset -c "$cpus" perf stat -x , -e "$event" -- "$@" 2>&1 | cut -d , -f 1
	done | sort -g | sed -n 3p)
	echo "# $event: $ours, and by perf stat $theirs" >&3
	jq -en "($ours - $theirs | fabs) <= $tolerance * $theirs and $theirs > 0" >/dev/null ||
		fail "$event: $ours, but perf stat counts $theirs"
}

test_software_counts_agree_with_perf_stat() {
	local one
	fresh_ledger
	need_program perf
	((EUID == 0)) || skip "it takes root to count in the kernel"
	one=$(pmutab alloc 1)
	export LC_ALL=C
	expect_agreement page-faults 0.002 "$one" sh -c 'workload touch 5000; workload touch 7000'
	expect_agreement minor-faults 0.002 "$one" workload touch 10000
	expect_agreement context-switches 0.05 "$one" workload naps 200
	expect_agreement task-clock 0.25 "$one" workload compute 100
	expect_agreement cpu-migrations 0.05 "$(pmutab alloc 2)" workload hop 200
}

if (($#)); then
	set -eEuo pipefail
	fresh_ledger
	"$1"
else
	run_tests 3>&1
fi
