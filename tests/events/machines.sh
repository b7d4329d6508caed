# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Simulated machines with PMUs, in ./root, and programs built on tables of a test's own.

DEVICES=root/sys/bus/event_source/devices

# put FILE TEXT
put() {
	[[ -d ${1%/*} ]] || mkdir -p "${1%/*}"
	printf '%s\n' "$2" >"$1"
}

# pmu NAME TYPE FILE=TEXT...
pmu() {
	local folder=$DEVICES/$1 item
	put "$folder/type" "$2"
	shift 2
	for item; do
		put "$folder/${item%%=*}" "${item#*=}"
	done
}

# online COUNT: that many CPUs in one package, in cores of two threads.
online() {
	local cpus=root/sys/devices/system/cpu cpu
	put $cpus/online "0-$(($1 - 1))"
	put $cpus/present "0-$(($1 - 1))"
	put $cpus/possible "0-$(($1 - 1))"
	put $cpus/smt/active 1
	for ((cpu = 0; cpu < $1; cpu++)); do
		put $cpus/cpu$cpu/topology/thread_siblings_list "$((cpu & ~1))-$((cpu | 1))"
		put $cpus/cpu$cpu/topology/core_siblings_list "0-$(($1 - 1))"
	done
	pmu software 1
}

X86_FORMAT=(format/edge=config:18 format/inv=config:23 format/cmask=config:24-31)
INTEL_FORMAT=("${X86_FORMAT[@]}" format/event=config:0-7 'format/umask=config:8-15,40-47'
	format/any=config:21 format/offcore_rsp=config1:0-63 format/ldlat=config1:0-15
	format/frontend=config1:0-23)
TOPDOWN=('events/slots=event=0x00,umask=0x4' 'events/topdown-retiring=event=0x00,umask=0x80'
	'events/topdown-bad-spec=event=0x00,umask=0x81' 'events/topdown-fe-bound=event=0x00,umask=0x82'
	'events/topdown-be-bound=event=0x00,umask=0x83')

intel_machine() {
	local box
	online 4
	pmu cpu 4 "${INTEL_FORMAT[@]}" "${TOPDOWN[@]}"
	pmu msr 110 format/event=config:0-63 events/tsc=event=0x00
	pmu power 111 cpumask=0 format/event=config:0-7 events/energy-pkg=event=0x02 \
		events/energy-pkg.scale=2.5e-1 events/energy-pkg.unit=Joules
	for box in 0 1; do
		pmu uncore_imc_$box $((120 + box)) cpumask=0 "${X86_FORMAT[@]}" format/event=config:0-7 \
			format/umask=config:8-15
	done
}

hybrid_machine() {
	online 4
	pmu cpu_core 4 cpus=0-1 "${INTEL_FORMAT[@]}" "${TOPDOWN[@]}"
	pmu cpu_atom 108 cpus=2-3 "${INTEL_FORMAT[@]}"
}

amd_machine() {
	online 4
	pmu cpu 4 "${X86_FORMAT[@]}" format/event=config:0-7,32-35 format/umask=config:8-15
}

# Two Cortex-A53 and two Cortex-A78.
arm_machine() {
	local cpu midrs=(410fd034 410fd034 411fd411 411fd411)
	online 4
	for cpu in "${!midrs[@]}"; do
		put "root/sys/devices/system/cpu/cpu$cpu/regs/identification/midr_el1" \
			"0x00000000${midrs[cpu]}"
	done
	pmu armv8_cortex_a53 106 cpus=0-1 format/event=config:0-15 format/long=config1:0
	pmu armv8_cortex_a78 107 cpus=2-3 format/event=config:0-15 format/long=config1:0 \
		caps/slots=0x00000006
}

# link_with TABLES PROGRAM OBJECT...
link_with() {
	$CC -o "$2" "${@:3}" "$1" "$BUILD/libpmutab.a" -lm -pthread
}

# build_probe ARGUMENT...: makes ./probe with the tables that pmutab-gen writes for these.
build_probe() {
	pmutab-gen --target native "$@" tables.c
	$CC -c tables.c
	link_with tables.o probe "$BUILD"/obj/tests/events/{probe,kernel}.o
}

# The probe that the test has built, else the one with our own tables.
probe() {
	if [[ -x probe ]]; then ./probe "$@"; else "$BUILD/tests/events-probe" "$@"; fi
}

# The same, with tests/events/tree on top of our own tables.
use_test_tree() {
	ln -sf "$BUILD/tests/events-probe-tree" probe
}

# expect_lines COMMAND...: its output is standard input.
expect_lines() {
	"$@" </dev/null >got || true
	diff -u - got || fail "from: $*"
}
