# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The manual's examples for topology and allocation, and machine files compiled in.
. "$(dirname "$0")/../harness.sh"
. "$TOP/tests/sysroot.sh"

compile() {
	# shellcheck disable=SC2086 # CC may hold flags
	$CC -Wall -Werror -D_GNU_SOURCE -I"$TOP/tools/include" -o "$1" "$TOP/tools/Documentation/examples/$1.c" \
		"$BUILD/libpmutab-tables.a" "$BUILD/libpmutab.a" -lm -pthread
}

test_the_topology_example_converts_compute_to_cpus() {
	small_hybrid
	compile topology
	expect_status 0 ./topology root
	expect_in stdout "efficiency: 4 cores, 5000 MHz takes 2" "performance: 2 cores, 5000 MHz takes 1"
}

test_the_alloc_example_runs_where_the_command_says() {
	compile alloc
	expect_equal "$(./alloc)" "running on CPU $(pmutab alloc 1)"
}

test_a_compiled_machine_is_drawn_and_allocated_from() {
	local fastest
	fastest=$(pmutab topo --machine example-hybrid --json | jq -r '.kinds[-1].name')
	pmutab alloc 2 --machine example-hybrid --json >answer.json
	expect_equal "$(jq -c '[.count, .kinds]' answer.json)" "[2,[\"$fastest\"]]"
}

run_tests
