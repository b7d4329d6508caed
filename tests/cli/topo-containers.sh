# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Containers in which lxcfs stands in for cpu/online, proc/stat and proc/cpuinfo.
# shellcheck source=tests/lease/helpers.sh
source "$(dirname "$0")/../lease/helpers.sh"
# shellcheck source=tests/sysroot.sh
source "$TOP/tests/sysroot.sh"

# container ONLINE CPUSET: on the small server, of which CPU 7 is offline.
container() {
	fresh_ledger
	small_server
	put $CPU/present 0-7
	put $CPU/offline 7
	put $CPU/online "$1"
	affinity "$2"
	affinity "$2" 1
}

# expect_use LIST JSON: with these lines in proc/stat, host shows the use of those CPUs.
expect_use() {
	members "$1" | sed 's/.*/cpu& 1 0 1 9 0 0 0 0/' >root/proc/stat
	pmutab host --sysroot root --json >host.json 2>/dev/null
	expect_equal "$(jq -c '[.cpus[].cpu, (.errors[].source | select(. == "usage"))]' host.json)" "$2"
}

test_a_count_in_place_of_the_online_cpus_hides_nothing() {
	container 0-1 1,4-5
	expect_topo '[.online, .allowed_cpus, .packages]' '["0-6","1,4-5",["0-3","4-6"]]'
	expect_note 'cpu/online is only a count'
	expect_equal "$(pmutab alloc 2 --sysroot root)" 4-5
	rm $CPU/{present,offline}
	on_cpus 7 online 0
	expect_topo '[.online, .allowed_cpus]' '["0-6","1,4-5"]'
}

test_a_cpuset_alone_gives_a_count_away() {
	container 0 6
	rm root/proc/*/status
	quota 'max 100000'
	put root/cg/cpuset.cpus.effective 6
	expect_equal "$(pmutab alloc 1 --sysroot root)" 6
}

test_an_affinity_that_names_offline_cpus_brings_none_back() {
	container 0-3 0-7
	put $CPU/offline 4-7
	expect_topo '[.online, .allowed_cpus, .notes]' '["0-3","0-3",[]]'
}

test_a_core_that_the_container_shares_is_not_whole() {
	container 1,4-5 1,4-5
	expect_topo '[.cores, .allowed_cpus, .fingerprint.reservable_cores]' '[["0-1","4-5"],"1,4-5",1]'
	expect_note "cpu/online lists only the container's CPUs"
	expect_status 1 pmutab alloc 3 --whole-cores --sysroot root
}

test_each_line_of_proc_stat_goes_to_its_own_cpu() {
	container 2,5 2,5
	expect_use 0-1 '[2,5]'
	expect_use 2,5 '[2,5]'
	expect_use 0-6 '[0,1,2,3,4,5,6]'
	put $CPU/online 0-1
	expect_use 0-1 '[2,5]'
	put $CPU/online 0-6
	expect_use 0-1 '[2,5]'
}

test_a_pinned_caller_does_not_shift_the_lines() {
	container 0-1 1,5
	affinity 1
	expect_use 0-1 '[1,5]'
}

test_times_that_a_quota_has_merged_are_not_shown() {
	container 0-1 2-5
	expect_use 0-1 '["usage"]'
	affinity 4-5
	expect_use 0-1 '["usage"]'
}

test_others_cpus_are_reserved_and_not_offline() {
	local online
	for online in 0-1 2,5; do
		container $online 2,5
		expect_status 0 pmutab host --sysroot root --json
		expect_json stdout '.queues[0] | [.available, .reserved, .offline] == ["2,5", "0-1,3-4,6", "7"]'
	done
}

test_each_entry_of_cpuinfo_goes_to_its_own_cpu() {
	local kinds='[.kinds[] | [.cpus, .core_name]]'
	put $CPU/online 2-5
	arm 0xd05 0xd05 0xd0b 0xd0b
	expect_topo "$kinds" '[["2-3","Cortex-A55"],["4-5","Cortex-A76"]]'
	on_cpus 3 regs/identification/midr_el1 0x00000000410fd0b0
	expect_topo "$kinds" '[["2","Cortex-A55"],["3-5","Cortex-A76"]]'
}

# masked ONLINE COMMAND...: with that text over this machine's cpu/online, and ./stat over /proc/stat.
masked() {
	echo "$1" >online
	unshare -rm sh -c 'mount --bind online /sys/devices/system/cpu/online &&
		mount --bind stat /proc/stat && exec "$@"' - "${@:2}"
}

test_a_job_runs_where_cpu_online_is_a_count() {
	local last
	fresh_ledger
	need_program taskset
	need_real_machine 'the emulator has its own /proc'
	last=$(awk -F'[\t,-]' '/^Cpus_allowed_list/ { print $NF }' /proc/self/status)
	((last)) || skip 'it takes a CPU other than 0'
	echo 'cpu0 1 0 1 9 0 0 0 0' >stat
	masked 0 true || skip 'cannot make a mount namespace'
	expect_equal "$(masked 0 taskset -c "$last" pmutab alloc 1)" "$last"
	expect_status 0 masked 0 taskset -c "$last" pmutab run --enforce affinity -- \
		grep Cpus_allowed_list /proc/self/status
	expect_in stdout $'\t'"$last"
	expect_not_in stderr offline
}

test_foreign_work_is_unknown_where_only_the_container_s_time_is_counted() {
	local online
	fresh_ledger
	need_real_machine 'the emulator has its own /proc'
	online=$(</sys/devices/system/cpu/online)
	members "$online" | sed 's/.*/cpu& 1 0 1 9 3 0 2 0/' >stat
	masked "$online" true || skip 'cannot make a mount namespace'
	masked "$online" pmutab run --enforce affinity -- true 2>report
	grep 'foreign work *0 ms' report
	sed -i 's/3 0 2 0$/0 0 0 0/' stat
	masked "$online" pmutab run --enforce affinity -- true 2>report
	grep 'foreign work *unknown' report
}

run_tests
