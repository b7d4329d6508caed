# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Making up machines, as folders for --sysroot. Everything is written under ./root.

CPU=root/sys/devices/system/cpu
NODE=root/sys/devices/system/node

# put FILE TEXT
put() {
	[[ -d ${1%/*} ]] || mkdir -p "${1%/*}"
	printf '%b\n' "$2" >"$1"
}

# members LIST: its numbers, as words.
members() {
	local item cpu
	for item in ${1//,/ }; do
		for ((cpu = ${item%-*}; cpu <= ${item#*-}; cpu++)); do
			echo $cpu
		done
	done
}

# on_cpus LIST FILE TEXT: the same file for each CPU.
on_cpus() {
	local cpu paths=()
	for cpu in $(members "$1"); do
		paths+=("$CPU/cpu$cpu/$2")
	done
	mkdir -p "${paths[@]%/*}"
	for cpu in "${paths[@]}"; do
		put "$cpu" "$3"
	done
}

# groups_of FILE LIST...: each CPU of a list gets that list in the file.
groups_of() {
	local list
	for list in "${@:2}"; do
		on_cpus "$list" "$1" "$list"
	done
}

cores() {
	groups_of topology/thread_siblings_list "$@"
}

packages() {
	groups_of topology/core_siblings_list "$@"
}

# cache INDEX LEVEL TYPE LIST...
cache() {
	local all
	all=$(IFS=, && echo "${*:4}")
	on_cpus "$all" "cache/index$1/level" "$2"
	on_cpus "$all" "cache/index$1/type" "$3"
	groups_of "cache/index$1/shared_cpu_list" "${@:4}"
}

# node ID LIST [DISTANCES]
node() {
	put "$NODE/node$1/cpulist" "$2"
	[[ -z ${3-} ]] || put "$NODE/node$1/distance" "$3"
}

# max_mhz LIST MHZ
max_mhz() {
	on_cpus "$1" cpufreq/cpuinfo_max_freq "${2}000"
}

# x86 MODEL NAME: a proc/cpuinfo for an Intel processor of family 6.
x86() {
	put root/proc/cpuinfo "processor\t: 0\nvendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: $1
model name\t: $2\nstepping\t: 2\ncpu MHz\t\t: 1234.567"
}

# affinity LIST [PROCESS]: of the caller, unless another is named.
affinity() {
	put "root/proc/${2:-self}/status" "Name:\tsh\nCpus_allowed_list:\t$1"
}

# quota TEXT: puts the caller in a cgroup v2 that has this cpu.max.
quota() {
	put root/proc/self/cgroup 0::/
	put root/proc/self/mountinfo '30 2 0:26 / /cg rw - cgroup2 none rw'
	put root/cg/cpu.max "$1"
}

# arm PART...: a proc/cpuinfo with one of Arm's designs for each processor from 0.
arm() {
	local part number=0 text=
	for part; do
		text+="processor\t: $((number++))\nCPU implementer\t: 0x41\nCPU architecture: 8\nCPU part\t: $part\n\n"
	done
	put root/proc/cpuinfo "$text"
}

# expect_topo FILTER JSON
expect_topo() {
	pmutab topo --sysroot root --json >topo.json
	expect_equal "$(jq -c "$1" topo.json)" "$2"
}

expect_note() {
	pmutab topo --sysroot root >topo.txt
	expect_in topo.txt "note: $1"
}

# Two packages, each a node with two cores of two threads.
small_server() {
	put $CPU/online 0-7
	cores 0-1 2-3 4-5 6-7
	packages 0-3 4-7
	cache 3 3 Unified 0-3 4-7
	node 0 0-3 "10 21"
	node 1 4-7 "21 10"
	max_mhz 0-7 3000
	x86 85 "Small Server"
}

# Two P cores of two threads, and four E cores.
small_hybrid() {
	put $CPU/online 0-7
	cores 0-1 2-3 4 5 6 7
	packages 0-7
	cache 3 3 Unified 0-7
	node 0 0-7
	max_mhz 0-3 5000
	max_mhz 4-7 3900
	x86 151 "Small Hybrid"
}
