# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# pmutab topo on made-up machines, each with one quirk.
. "$(dirname "$0")/../harness.sh"
. "$TOP/tests/sysroot.sh"

test_this_machine_allows_what_our_affinity_does() {
	local first
	need_program taskset
	first=$(awk -F'[\t,-]' '/^Cpus_allowed_list/ { print $2 }' /proc/self/status)
	taskset -c "$first" pmutab topo --json >topo.json
	[[ -n ${EMULATED-} ]] || expect_equal "$(jq -r .fingerprint.architecture topo.json)" "$(uname -m)"
	expect_equal "$(jq -r '.online' topo.json)" "$(cat /sys/devices/system/cpu/online)"
	expect_equal "$(jq -r 'if .isolated == "" then .allowed_cpus else $first end' --arg first "$first" topo.json)" "$first"
}

test_a_complete_machine_needs_no_notes() {
	small_server
	expect_topo '[.version, .packages, .numa_nodes, .distances, .llc_level, .llcs, .cores, .notes]' \
		'[1,["0-3","4-7"],{"0":"0-3","1":"4-7"},{"0":[10,21],"1":[21,10]},3,["0-3","4-7"],["0-1","2-3","4-5","6-7"],[]]'
	expect_topo '.fingerprint | [.architecture, .model, .cores, .cpus, .reservable_cores, .total_mhz]' \
		'["x86_64","Small Server",4,8,4,24000]'
}

test_a_bare_list_of_cpus_is_a_machine_with_reasons() {
	put $CPU/online 2-3,70000
	expect_topo '[.cores, .packages, .numa_nodes, .llcs, .llc_level, .fingerprint.total_mhz]' \
		'[["2","3","70000"],["2-3,70000"],{"0":"2-3,70000"},[],null,null]'
	expect_note "CPUs 2-3,70000: no thread siblings"
	expect_in topo.txt "no package" "no caches" "no NUMA nodes" "no fixed frequency" "no proc/cpuinfo"
}

test_without_sysfs_cpuinfo_lists_the_cpus() {
	put root/proc/cpuinfo 'processor : 0\n\nprocessor : 2'
	expect_topo .online '"0,2"'
}

test_a_root_without_cpus_is_refused() {
	mkdir root
	expect_status 1 pmutab topo --sysroot root
	expect_in stderr "pmutab: error: no CPUs in root"
	expect_status 1 pmutab topo --sysroot nowhere
	expect_in stderr "cannot open nowhere"
}

test_an_old_kernel_has_only_masks_and_online_files() {
	on_cpus 0,33 topology/thread_siblings 00000002,00000001
	on_cpus 1 topology/thread_siblings 00000000,00000006
	on_cpus 2 online 0
	put $NODE/node0/cpumap 00000002,00000007
	put root/proc/cmdline "ro isolcpus=1 quiet"
	expect_topo '[.online, .cores, .numa_nodes, .isolated]' '["0-1,33",["0,33","1"],{"0":"0-1,33"},"1"]'
}

test_newer_names_ids_and_links_stand_in_for_missing_lists() {
	put $CPU/online 0-3
	groups_of topology/core_cpus_list 0-1 2-3
	on_cpus 0-1 topology/physical_package_id 36
	on_cpus 2-3 topology/physical_package_id 7
	mkdir -p $NODE/node0/cpu{0,1} $NODE/node5/cpu{2,3}
	expect_topo '[.cores, .packages, .numa_nodes]' '[["0-1","2-3"],["0-1","2-3"],{"0":"0-1","5":"2-3"}]'
}

test_garbage_in_any_one_file_loses_no_cpu() {
	local file
	small_server
	put $CPU/isolated ""
	for file in $CPU/{online,isolated} $(find $CPU/cpu0 $NODE root/proc -type f); do
		mv "$file" saved
		put "$file" '9-1 \xff\x00 -'
		pmutab topo --sysroot root --json
		rm "$file"
		mkfifo "$file"
		pmutab topo --sysroot root --json
		mv saved "$file"
	done >all.json
	expect_equal "$(jq -r .online all.json | sort -u)" 0-7
}

test_masks_that_contradict_count_no_cpu_twice() {
	small_server
	on_cpus 2 topology/thread_siblings_list 1-3
	node 1 2-7 "21 10 30"
	node 0 0-3 "10 21 40"
	node 2 0-1 "40 30 10"
	expect_topo '[.cores, .numa_nodes, .distances]' \
		'[["0-1","2-3","4-5","6-7"],{"0":"0-3","1":"4-7"},{"0":[10,21],"1":[21,10]}]'
	expect_note "CPU 2: sibling or cache masks contradict"
	expect_note "nodes 1-2: CPUs that a lower node also claims"
}

test_distances_of_a_node_that_has_gone_are_skipped() {
	small_server
	rm -r $NODE/node0
	node 1 0-3 "20 10 31"
	node 2 4-7 "20 32 10"
	expect_topo .distances '{"1":[10,31],"2":[32,10]}'
	node 2 4-7 "far"
	expect_note "node 2: no usable distances"
}

test_the_last_cache_is_the_highest_that_holds_data() {
	put $CPU/online 0-3
	cache 0 2 Data 0-1 2-3
	cache 1 1 Data 0 1 2 3
	cache 2 3 Instruction 0-3
	expect_topo '[.llc_level, .llcs]' '[2,["0-1","2-3"]]'
	cache 3 3 Unified 2 3
	cache 4 4 Unified 2-3
	expect_topo '[.llc_level, .llcs]' '[4,["2-3"]]'
	expect_note "CPUs 0-1: no cache of the last level"
}

test_dies_with_unequal_caches_are_noted() {
	small_server
	on_cpus 0-7 cache/index3/size 32768K
	expect_topo .notes '[]'
	on_cpus 4-7 cache/index3/size 98304K
	expect_note 'CPUs 4-7: an L3 cache of 98304 KiB, while others have only 32768 KiB'
}

test_a_node_without_memory_is_noted_and_is_not_the_default() {
	local nodes='[.memoryless_nodes, .allowed_nodes]'
	small_server
	put $NODE/node0/meminfo 'Node 0 MemTotal:        0 kB'
	put $NODE/node1/meminfo 'Node 1 MemTotal:  8000000 kB'
	expect_topo "$nodes" '["0","1"]'
	expect_note 'node 0: no memory'
	expect_equal "$(pmutab alloc 2 --sysroot root)" 4-5
	put $NODE/has_memory 0
	expect_topo "$nodes" '["1","0"]'
	put $NODE/has_memory ''
	expect_topo "$nodes" '[null,"0-1"]'
}

test_a_cpuset_is_found_under_either_cgroup_version() {
	small_server
	put root/proc/self/cgroup '0::/pod/job/step'
	put root/proc/self/mountinfo '30 2 0:26 /pod /my\\040cgroup rw shared:4 - cgroup2 none rw'
	put "root/my cgroup/job/cpuset.cpus.effective" 2-5,9
	put "root/my cgroup/job/cpuset.mems.effective" 1
	expect_topo '[.allowed_cpus, .allowed_nodes, .fingerprint.reservable_mhz]' '["2-5","1",12000]'

	rm root/proc/self/mountinfo
	put root/proc/self/cgroup '4:cpu,cpuset:/batch\n0::/pod'
	put root/proc/mounts 'none /v2 cgroup2 rw 0 0\nnone /v1 cgroup rw,cpu,cpuset 0 0'
	put root/v1/batch/cpuset.cpus 0-7
	put root/v1/batch/cpuset.effective_cpus 6-7
	expect_topo '[.allowed_cpus, .allowed_nodes]' '["6-7","0-1"]'
}

test_the_tightest_quota_above_the_caller_counts() {
	small_server
	quota 'max 100000'
	expect_topo 'has("cpu_quota")' false
	put root/proc/self/cgroup 0::/pod/job/step
	put root/cg/other/cpu.max '1000 100000'
	put root/cg/pod/job/cpu.max '200000 100000'
	expect_topo .cpu_quota 2
	put root/cg/pod/cpu.max '300000 200000'
	put root/cg/cpu.max '400000 100000'
	expect_topo .cpu_quota 1.5
	put root/cg/pod/job/step/cpu.max '5000 0'
	expect_topo .cpu_quota 1.5
	put root/proc/self/cgroup 0::/../elsewhere
	expect_topo .cpu_quota null
}

test_a_quota_of_cgroup_v1_is_found_in_a_container_s_mount() {
	small_server
	quota '1000 100000'
	put root/proc/self/cgroup '5:cpuset:/\n4:cpu,cpuacct:/docker/a/job\n0::/'
	echo '31 2 0:27 /docker/a /v1 rw - cgroup none rw,cpu,cpuacct' >>root/proc/self/mountinfo
	put root/v1/job/cpu.cfs_quota_us -1
	put root/v1/job/cpu.cfs_period_us 100000
	expect_topo .cpu_quota null
	put root/v1/cpu.cfs_quota_us 20000
	put root/v1/cpu.cfs_period_us 30000
	expect_topo .cpu_quota 0.667
}

test_both_drawings_show_a_quota() {
	small_server
	pmutab topo --sysroot root >text
	pmutab topo --sysroot root --svg >picture
	expect_not_in text quota
	expect_not_in picture quota
	quota '250000 100000'
	pmutab topo --sysroot root >text
	pmutab topo --sysroot root --svg >picture
	expect_in text "CPU quota      2.5 CPUs' worth of time"
	expect_in picture "CPU quota: 2.5 CPUs"
}

test_the_default_affinity_does_not_hide_isolated_cpus() {
	small_server
	put $CPU/isolated 5-9
	put root/proc/self/status 'Name:\tsh\nCpus_allowed_list:\t0-4'
	expect_topo '[.allowed_cpus, .isolated, .fingerprint.reservable_cores]' '["0-7","5-7",2]'
	put root/proc/self/status 'Name:\tsh\nCpus_allowed_list:\t0-1'
	expect_topo .allowed_cpus '"0-1"'
}

test_the_drawing_shows_siblings_kinds_and_states() {
	small_hybrid
	put $CPU/isolated 1
	put root/proc/self/status 'Name:\tsh\nCpus_allowed_list:\t0-6'
	expect_status 0 pmutab topo --sysroot root
	expect_in stdout "1 package, 1 node, 1 L3 cache, 6 cores, 8 CPUs" \
		"package 0  node 0  L3 #0  0-7  Pi PP E E E ." "i isolated     1" ". not allowed  7" \
		"reservable     4 of 6 cores, 6 of 8 CPUs, 26700 of 35600 MHz"
	expect_not_in stdout $'\033'
}

# Only the first CPU of a group is asked, so only that one needs the files.
test_512_cpus_fit_a_screen() {
	local core list
	put $CPU/online 0-511
	mkdir -p $CPU/cpu{0..255}/topology
	for core in {0..255}; do
		put "$CPU/cpu$core/topology/thread_siblings_list" "$core,$((core + 256))"
		((core % 16)) && continue
		list=$core-$((core + 15)),$((core + 256))-$((core + 271))
		put "$CPU/cpu$core/cache/index3/level" 3
		put "$CPU/cpu$core/cache/index3/shared_cpu_list" "$list"
	done
	COLUMNS=100 pmutab topo --sysroot root | grep -v ^note >drawing
	expect_in drawing "16 L3 caches, 256 cores, 512 CPUs" "L3 #15  240-255,496-511"
	(($(wc -l <drawing) <= 24 && $(wc -L <drawing) <= 100)) || fail "$(cat drawing)"
}

test_a_model_name_stays_text() {
	put $CPU/online 0
	x86 85 '<b>"A&B"\x1b[2J \xff\\ é'
	expect_topo .fingerprint.model '"<b>\"A&B\" [2J �\\ é"'
	expect_status 0 pmutab topo --sysroot root --svg
	expect_in stdout '&#60;b&#62;&#34;A&#38;B&#34; [2J &#xfffd;\ é'
	expect_status 0 pmutab topo --sysroot root
	expect_not_in stdout $'\033'
}

test_no_control_character_of_a_recording_reaches_the_terminal() {
	put $CPU/online 0
	put root/proc/cpuinfo 'processor : 0\nmodel name : a\xc2\x9b2J b\x9b2J'
	put root/proc/sys/kernel/arch 'c\xc2\x9d'
	put $'root/sys/bus/event_source/devices/d\e[2J/cpus' 0
	expect_status 0 pmutab topo --sysroot root
	expect_in stdout 'a?2J b?2J (c?)' 'PMU d?[2J'
}

test_wrong_usage_is_status_2() {
	expect_status 2 pmutab topo --json --svg
	expect_status 2 pmutab topo extra
	expect_status 2 pmutab topo --sysroot ""
	expect_status 2 pmutab topo --sysroot / --machine any
	expect_status 2 pmutab topo --sysroot
	expect_in stderr "pmutab: error: --sysroot needs a value" "Try 'pmutab topo --help'."
	expect_status 1 pmutab topo --machine no-such-board
	expect_in stderr "no-such-board"
}

run_tests
