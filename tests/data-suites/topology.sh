# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Recorded machines give the topology that hwloc reads from them.
. "$(dirname "$0")/../harness.sh"

# for_each_machine FUNCTION: calls it with each recording's root and expected reading.
for_each_machine() {
	local archive count=0
	need_data SHARED
	for archive in "$SHARED"/{,faults/}machines/*.tar.xz; do
		rm -rf root
		mkdir root
		tar -xf "$archive" -C root
		echo "${archive##*/}"
		"$1" root "${archive%.tar.xz}.json"
		count=$((count + 1))
	done
	((count >= 28)) || fail "only $count machines"
}

# The expected reading leaves out a figure that differs within a kind; any that it has must match.
same_reading() {
	pmutab topo --sysroot "$1" --json >got.json
	local keys='{online, allowed_cpus, allowed_nodes, isolated, packages, numa_nodes, llc_level, llcs, cores}'
	diff <(jq -S "$keys" "$2") <(jq -S "$keys" got.json)
	diff <(jq -S .kinds "$2") <(jq -S --slurpfile want "$2" '.kinds | to_entries | map(.key as $i |
		.value | {cpus, cores, max_mhz, base_mhz} + if $want[0].kinds[$i].capacity then {capacity} else {} end |
		with_entries(select(.value)))' got.json)
}

test_every_recorded_machine_gives_its_topology() {
	for_each_machine same_reading
}

draws() {
	local cpus
	cpus=$(pmutab topo --sysroot "$1" --json | jq .fingerprint.cpus)
	pmutab topo --sysroot "$1" --svg >picture.svg
	xmllint --noout picture.svg
	expect_equal "$(grep -c 'text-anchor="middle"' picture.svg)" "$cpus"
	COLUMNS=80 pmutab topo --sysroot "$1" | awk -v RS= 'NR == 2' >map
	(($(wc -L <map) <= 80)) || fail "$(cat map)"
	expect_equal "$(sed 's/.*  //' map | tr -d ' \n' | wc -c)" "$cpus"
}

test_every_recorded_machine_is_drawn_with_each_cpu_once() {
	need_program xmllint
	for_each_machine draws
}

gives_all_and_no_more() {
	local free policy
	free=$(pmutab topo --sysroot "$1" --json | jq .fingerprint.reservable_cpus)
	for policy in packed spread balanced contiguous; do
		pmutab alloc "$free" --sysroot "$1" --policy "$policy"
		expect_status 1 pmutab alloc $((free + 1)) --sysroot "$1" --policy "$policy"
	done | sort -u >answers
	expect_equal "$(wc -l <answers)" 1
}

test_every_recorded_machine_gives_all_its_reservable_cpus_and_no_more() {
	for_each_machine gives_all_and_no_more
}

run_tests
