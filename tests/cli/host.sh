# shellcheck shell=bash disable=SC2154 # hold sets cpus
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# pmutab host, on this machine and on a made-up one.
# shellcheck source=tests/lease/helpers.sh
source "$(dirname "$0")/../lease/helpers.sh"
# shellcheck source=tests/sysroot.sh
source "$TOP/tests/sysroot.sh"

# Four CPUs, of which 2 is isolated and 3 offline.
make_machine() {
	local cpus=root/sys/devices/system/cpu
	fresh_ledger
	mkdir -p root/proc $cpus/cpu{0,1,2}/topology
	echo 0-2 >$cpus/online
	echo 0-3 >$cpus/present
	echo 2 >$cpus/isolated
	echo '0.50 1.25 10.00 1/99 7' >root/proc/loadavg
	printf 'MemTotal: 8388608 kB\nMemFree: 1 kB\nMemAvailable: 2097152 kB\n' >root/proc/meminfo
	printf 'cpu%s 1 0 1 9 0 0 0 0\n' ' ' 0 1 2 >root/proc/stat
}

test_this_machine_is_described() {
	fresh_ledger
	hold a pmutab run --enforce affinity
	expect_status 0 pmutab host --json
	expect_json stdout ".errors == [] and .load[\"1m\"] >= 0 and .queues[0].leased == \"$cpus\"
		and .memory.total_bytes == 1024 * $(awk '/^MemTotal/ { print $2 }' /proc/meminfo)
		and (.cpus | length) == .machine.cpus and all(.cpus[]; .percent >= 0 and .percent <= 100)
		and (.counters.state | IN(\"usable\", \"held\", \"forbidden\", \"absent\"))"
}

test_each_format_has_the_same_figures() {
	make_machine
	configure 'reserved = 0' '[queue quiet]' 'cpus = 1-3'
	expect_status 0 pmutab host --sysroot root --json
	expect_json stdout '.load["15m"] == 10 and .memory.available_bytes == 2147483648
		and [.queues[] | [.name, .pool, .available, .reserved, .offline]] ==
		[["default", "0-1,3", "1", "0", "3"], ["quiet", "1-3", "1-2", "", "3"]]'
	expect_status 0 pmutab host --sysroot root
	expect_in stdout '0.50 1.25 10.00' '2.0 of 8.0 GiB available' '3 CPUs' \
		'default (0-1,3): available 1; reserved 0; offline 3'
	expect_not_in stdout $'\e'
	expect_status 0 pmutab host --sysroot root --prometheus
	expect_in stdout 'pmutab_load{period="5m"} 1.25' 'pmutab_memory_total_bytes 8589934592' \
		'pmutab_queue_cpus{queue="quiet",set="available"} 2' 'pmutab_source_up{source="load"} 1'
	expect_equal "$(grep -vE '^(# (HELP|TYPE) .*|pmutab_[a-z_]+(\{.*"\})? [0-9.]+)$' stdout)" ""
}

test_each_format_has_the_quota() {
	make_machine
	expect_status 0 pmutab host --sysroot root --json
	expect_json stdout '.machine | has("cpu_quota") and .cpu_quota == null'
	quota '50000 100000'
	expect_status 0 pmutab host --sysroot root --json
	expect_json stdout '.machine.cpu_quota == 0.5'
	expect_status 0 pmutab host --sysroot root
	expect_in stdout "quota    0.5 CPUs' worth of time"
	expect_status 0 pmutab host --sysroot root --prometheus
	expect_in stdout 'pmutab_cpu_quota 0.5'
}

test_a_source_that_hangs_is_timed_out_and_logged_once() {
	make_machine
	rm config root/proc/loadavg
	mkfifo config
	expect_status 0 pmutab host --sysroot root --json --watch 0.01 --count 3
	expect_equal "$(grep -c 'queues: no answer within 2000 ms' stderr) $(grep -c load: stderr)" '1 1'
	expect_equal "$(jq -c '[.load, .queues, .memory.total_bytes, [.errors[].source]]' stdout | uniq -c | xargs)" \
		'3 [null,[],8589934592,[load,queues]]'
}

test_the_live_view_redraws_a_terminal() {
	make_machine
	TERM=xterm expect_status 0 workload terminal pmutab host --sysroot root --watch 0.01 --count 2
	expect_equal "$(grep -c $'\e\\[H' stdout)" 2
}

test_wrong_usage_is_2() {
	local words
	for words in '--watch 0' '--watch x' '--count 2' '--json --prometheus' --sysroot= extra; do
		# shellcheck disable=SC2086 # several words
		expect_status 2 pmutab host $words
	done
}

test_a_missing_sysroot_is_1_as_for_topo() {
	local command
	for command in host topo; do
		expect_status 1 pmutab $command --sysroot nosuch
		expect_in stderr 'pmutab: error: cannot open nosuch: '
	done
}

run_tests
