# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The native target: what it writes, packed or not, and the topology files that it reads.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/events/machines.sh
. "$TOP/tests/events/machines.sh"

TREE=$TOP/tests/events/tree

# Makes ./pmutab with the tables that pmutab-gen writes for these arguments.
build_pmutab() {
	pmutab-gen --target native "$@" tables.c
	link_with tables.c pmutab "$BUILD/obj/tests/events/cli.a"
}

empty_tree() {
	mkdir -p arch/x86 arch/arm64 arch/machines
	echo '# no rows' | tee arch/x86/mapfile.csv >arch/arm64/mapfile.csv
}

test_the_tables_are_plain_c_with_nothing_to_relocate_or_write() {
	local pack
	need_program readelf
	for pack in '' --pack; do
		pmutab-gen $pack all all "$TOP/arch" tables.c
		"${CC%% *}" -std=c99 -Wall -Wextra -Werror -fPIC -O2 -c tables.c
		readelf -rW tables.o >relocations
		expect_not_in relocations .rela.rodata
		expect_not_in relocations .data.rel
		expect_equal "$(size tables.o | awk 'NR == 2 { print $2 + $3 }')" 0
	done
}

test_the_output_does_not_depend_on_the_workers_or_the_folder() {
	cp -R "$TOP/arch" elsewhere
	pmutab-gen --target native --pack -j1 all all "$TOP/arch" one.c
	pmutab-gen --target native --pack -j3 all all elsewhere three.c
	cmp one.c three.c
}

test_packed_tables_give_the_same_answers_in_less_room() {
	cp -R "$TREE" arch
	# A description that is longer than a block, between many short ones.
	jq -n '[range(3000) | {EventName: "e\(.)", EventCode: "1",
		BriefDescription: (if . == 1500 then "long " * 9000 else "Event number \(.) of many" end)}]' \
		>arch/x86/demo/many.json
	build_pmutab --base "$TOP/arch" all all arch
	./pmutab list --cpuid GenuineIntel-6-6A-6 --json >plain.json
	mv tables.c plain.c
	build_pmutab --pack --base "$TOP/arch" all all arch
	./pmutab list --cpuid GenuineIntel-6-6A-6 --json | cmp - plain.json
	expect_equal "$(jq '.events[] | select(.name == "e1500") | .description | length' plain.json)" 45000
	expect_equal "$(jq -r '.events[] | select(.name == "a") | .description' plain.json)" \
		$'One "quoted" */ word??/ \\ and \xc3\xa9\nmore'
	(($(awk '/define PMUTAB_BYTES/ { print $3 * 3 / 2 }' OFMT=%d tables.c) < $(awk '/define PMUTAB_BYTES/ { print $3 }' plain.c)))
}

test_the_first_tree_wins_and_the_base_fills_in() {
	cp -R "$TREE" arch
	echo '[{"MetricName": "ipc", "MetricExpr": "A / B"}]' >arch/x86/demo/more-metrics.json
	build_pmutab --depfile rules --base "$TOP/arch" x86 all arch
	./pmutab list --cpuid GenuineIntel-6-6A-6 --json >list.json
	expect_equal "$(jq -c .models list.json)" '["x86/demo","x86/icelake"]'
	expect_equal "$(jq -c '[.metrics[] | select(.name == "ipc" or .name == "cpi") | .expression]' list.json)" \
		'["cycles / instructions","A / B"]'
	expect_in rules x86/topology.json machines/example-hybrid.json arch/x86/demo/events.json
	expect_status 2 pmutab-gen --target perf-7.3 --base "$TOP/arch" x86 all arch
}

test_a_threshold_that_does_not_parse_leaves_the_old_tables() {
	cp -R "$TREE" arch
	printf '[\n{"MetricName": "m", "MetricExpr": "A", "MetricThreshold": "m >"}]' >arch/x86/demo/z.json
	echo old >tables.c
	expect_status 1 pmutab-gen --target native x86 all arch tables.c
	expect_in stderr 'arch/x86/demo/z.json:2:2: error: the MetricThreshold of m: '
	expect_equal "$(<tables.c)" old
}

test_a_pattern_that_would_match_nothing_is_an_error() {
	mkdir -p arch/x86/one/sys
	printf '%s\n' cpuid,version,directory,type 'Demo-6-(55,v1,one,core' >arch/x86/mapfile.csv
	echo '[{"EventName": "A", "EventCode": "1"}]' >arch/x86/one/core.json
	echo '[{"EventName": "B", "EventCode": "1", "Compat": "a****"}]' >arch/x86/one/sys/bus.json
	expect_status 1 pmutab-gen --target native all all arch tables.c
	expect_in stderr "mapfile.csv:2:1: error: the pattern 'Demo-6-(55'" "bus.json:1:3: error: the pattern 'a****'"
}

test_what_topo_writes_compiles_to_the_same_machine() {
	empty_tree
	pmutab topo --json >arch/machines/here.json
	pmutab topo --machine example-hybrid --json >"arch/machines/a \"name\" é.json"
	build_pmutab all all arch
	./pmutab topo --machine here --json | diff - arch/machines/here.json
	./pmutab topo --machine 'a "name" é' --json | diff - "arch/machines/a \"name\" é.json"
	expect_equal "$(./pmutab alloc 2 --machine 'a "name" é' --kind efficiency --numa 1)" 20-21
}

test_a_quota_and_nodes_without_memory_are_compiled_in() {
	empty_tree
	echo '{"version": 1, "online": "0-3", "numa_nodes": {"0": "0-1", "1": "2-3"},
		"memoryless_nodes": "0", "cpu_quota": 0.29}' >arch/machines/m.json
	build_pmutab all all arch
	expect_equal "$(./pmutab topo --machine m --json | jq -c '[.memoryless_nodes, .cpu_quota]')" '["0",0.29]'
	expect_equal "$(./pmutab alloc 2 --machine m)" 2-3
}

# That release compiled the topology file, and then wrote the machine file with its help.
test_the_files_of_release_0_1_0_open_whole() {
	local stored=$TOP/tests/topology/0.1.0
	empty_tree
	cp "$stored/topology.json" arch/x86
	cp "$stored/machine.json" arch/machines/old.json
	build_pmutab all all arch
	./pmutab topo --machine old --json | diff - "$stored/machine.json"
	bash "$stored/make-machine"
	./pmutab topo --sysroot root --json | diff - "$stored/machine.json"
}

test_a_topology_file_may_be_saved_in_any_encoding() {
	need_program iconv
	empty_tree
	cp "$TOP/arch/x86/topology.json" arch/x86
	cp "$TOP/arch/machines/example-hybrid.json" arch/machines
	pmutab-gen --target native all all arch clean.c
	{ printf '\xef\xbb\xbf' && sed 's/$/\r/' "$TOP/arch/x86/topology.json"; } >arch/x86/topology.json
	iconv -t UTF-16 "$TOP/arch/machines/example-hybrid.json" >arch/machines/example-hybrid.json
	pmutab-gen --target native all all arch | cmp - clean.c
}

# refuses FILE: each line of standard input is the file's text, a '|', and the error.
refuses() {
	local text message
	empty_tree
	while IFS='|' read -r text message; do
		printf '%b\n' "$text" >"arch/$1"
		expect_status 1 pmutab-gen --target native all all arch
		expect_in stderr "arch/$1:$message"
		expect_equal "$(wc -l <stderr)" 1
	done
	pmutab-gen --target perf-7.3 all all arch >/dev/null
	rm "arch/$1"
}

test_a_mistake_in_the_facts_about_cores_is_located() {
	refuses x86/topology.json <<-'END'
		{"Version": 1,\n "Cores": [}|2:12: error: unexpected token
		{"Version": 1\0, "Cores": [{"Mhz": 1}]}|1:14: error: a NUL byte
		[]|1:1: error: the file must be an object
		{"Cores": []}|1:1: error: Version is missing
		{\n"Version": 2, "Novelty": 1}|2:1: error: Version is 2, and this release reads up to version 1
		{"Version": 1, "Cores": [\n  {"CpuId": "a"}]}|2:3: error: Core is missing
		{"Version": 1, "Cores": [{"CpuId": "a", "Core": "b"},\n 7]}|2:2: error: an item of Cores must be an object
		{"Version": 1, "Cores": [{"CpuId": "a", "Core": "],\\"",\n  "Mhz": 1}]}|2:3: error: Mhz is not a known key
		{"Version": 1, "Cores": [{"CpuId": "a", "Core": "b",\n"NominalMHz": "1"}]}|2:1: error: NominalMHz must be a whole number
		{"Version": 1, "Cores": [{"CpuId": "a", "Core": "b",\n"Kind": "big"}]}|2:1: error: Kind must be "performance" or
		{"Version": 1, "Cores": [{"Core": "b",\n"CpuId": "a("}]}|2:1: error: CpuId must be a POSIX extended pattern
		{"Version": 1, "Cores": [{"Core": "b",\n"CpuId": "a****"}]}|2:1: error: CpuId must be a POSIX extended pattern, as in mapfile.csv: it repeats what can match nothing, at byte 3
	END
	refuses arm64/topology.json <<<'{"Version": 1, "Cores": [{"Core": "b",\n"CpuId": "0x41.*"}]}|2:1: error: CpuId must be a MIDR'
}

test_a_mistake_in_a_machine_file_is_located() {
	refuses machines/m.json <<-'END'
		{"version": 9}|1:2: error: version is 9, and this release reads up to version 1
		{"version": 1}|1:1: error: online is missing
		{"version": 1,\n"online": ""}|2:1: error: online has no CPUs
		{"version": 1,\n"online": "3-1"}|2:1: error: online is not a list such as 0-3,8
		{"version": 1,\n"online": "0-99999"}|2:1: error: online goes past the limit of 65535
		{"version": 1, "online": "0-3", "cores": ["0-1",\n "1-2"]}|2:2: error: an item of cores has a CPU that an earlier one has too
		{"version": 1, "online": "0-3", "llcs": [\n"0-4"]}|2:1: error: an item of llcs has CPU 4, which is not in "online"
		{"version": 1, "online": "0", "numa_nodes": {\n"first": "0"}}|2:1: error: first is not the number of a node
		{"version": 1, "online": "0", "numa_nodes": {"0": "0"}, "distances": {\n"0": [10, 20]}}|2:1: error: distances.0 must be an array of 1 distances
		{"version": 1, "online": "0", "kinds": [\n{"name": "big"}]}|2:1: error: cpus is missing
		{"version": 1, "online": "0", "kinds": [{"cpus": "0",\n"name": "a\\tb"}]}|2:1: error: name has a control character in it
		{"version": 1, "online": "0",\n"cpu_quota": "2"}|2:1: error: cpu_quota must be a number from 0.001
		{"version": 1, "online": "0",\n"sockets": ["0"]}|2:1: error: sockets is not a known key
	END
}

run_tests
