# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# pmutab alloc: its options, its output and its exit statuses.
. "$(dirname "$0")/../harness.sh"
. "$TOP/tests/sysroot.sh"

# expect_alloc LIST ARGUMENT...
expect_alloc() {
	expect_status 0 pmutab alloc --sysroot root "${@:2}"
	expect_equal "$(cat stdout)" "$1"
}

test_the_answer_feeds_taskset() {
	local cpu
	need_program taskset
	cpu=$(pmutab alloc 1)
	# shellcheck disable=SC2016 # for awk
	expect_equal "$(taskset -c "$cpu" awk '/^Cpus_allowed_list/ { print $2 }' /proc/self/status)" "$cpu"
	expect_equal "$(taskset -c "$cpu" pmutab alloc 1)" "$cpu"
}

test_each_option_reaches_the_allocator() {
	small_server
	put $CPU/isolated 6-7
	expect_alloc 4-5 2
	expect_alloc 0-1 2 --from 0-3
	expect_alloc 0,2 2 --policy spread
	expect_alloc 0-1,4-5 4 --policy=balanced --numa 0-1
	expect_alloc 3-5 3 --policy contiguous
	expect_alloc 2-3 2 --reuse 3
	expect_alloc 6-7 2 --isolated
	POSIXLY_CORRECT=1 expect_alloc 2-3 2 --from 1-3 --whole-cores
}

test_kinds_go_by_name_core_or_pmu() {
	small_hybrid
	expect_alloc 0-1 2
	expect_alloc 4-5 2 --kind efficiency
	expect_alloc 4-5 2 --kind gracemont
	expect_alloc 4-5 2 --kind cpu_atom
	expect_status 1 pmutab alloc 2 --sysroot root --kind cove
	expect_in stderr "no kind 'cove', only: efficiency (Gracemont), performance ("
}

test_a_refusal_says_what_was_short_and_prints_no_list() {
	small_hybrid
	expect_status 1 pmutab alloc 6 --sysroot root --kind performance --json
	expect_equal "$(cat stdout stderr)" "pmutab: error: asked for 6 performance CPUs, 4 are free"
}

test_reasons_go_to_standard_error() {
	small_server
	expect_alloc 0,4-7 5 --numa 1 --explain
	expect_in stderr "pool: 8 of the 8 online CPUs are free" "take: 4 of the 4 free on the preferred nodes" \
		"take: 1 of the 4 free at distance 21" "packed: fewest nodes" "node 0: gives 1 of its 4" \
		"cores: 2 whole, 0 split already, 1 split by this" "spans: 2 nodes, 2 packages, 2 last-level caches"
}

test_json_says_where_the_cpus_lie() {
	small_hybrid
	pmutab alloc 5 --sysroot root --json >answer.json
	expect_equal "$(jq -c '[.cpus, .count, .policy, .numa_nodes, .kinds, .mhz, .reasons[1]]' answer.json)" \
		'["0-4",5,"packed","0",["efficiency","performance"],23900,"kind: none can serve alone, so they are mixed"]'
}

test_reuse_outside_the_pool_is_pointed_out() {
	small_server
	expect_alloc 0-1 2 --from 0-3 --reuse 4-5
	expect_in stderr "warning: --reuse names 4-5, which --from leaves out"
}

test_wrong_usage_is_named() {
	local arguments message
	while IFS='|' read -r arguments message; do
		# shellcheck disable=SC2086 # several words
		expect_status 2 pmutab alloc $arguments
		expect_in stderr "pmutab: error: $message"
	done <<-'END'
		|expected N, a number of CPUs
		0|N must be a whole number from 1 to 4194304, not '0'
		two|N must be a whole number from 1 to 4194304, not 'two'
		1.5|N must be a whole number
		99999999999999999999|N must be a whole number
		-1|unknown option '-1'
		1 2|unexpected argument '2'
		1 --from 3-1|--from must be a list: '3-1' runs backwards
		1 --policy best|--policy must be packed, spread, balanced or contiguous, not 'best'
		1 --frobnicate|unknown option '--frobnicate'
		1 --isolated=yes|--isolated takes no value
	END
}

run_tests
