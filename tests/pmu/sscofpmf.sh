# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# RISC-V with the extension that filters by mode. QEMU counts every mode even so, so nothing is exact.
# shellcheck source=tests/pmu/common.sh
. "$(dirname "$0")/common.sh"

test_a_known_loop_counts_to_within_a_percent() {
	count -e instructions,cycles long-loop
	expect_near "$(value instructions)" $LONG_LOOP 1
	expect_near "$(value cycles)" $LONG_LOOP 1
	figure "of $LONG_LOOP: $(value instructions)"
}

# An event that is open twice reads 0 the second time.
test_a_metric_beside_its_own_events_has_a_value() {
	count -e instructions,cycles -M ipc loop
	expect_near "$(value ipc)" 1 1
}

test_a_region_is_read_by_system_call() {
	self region '' ipc 1000000 >report
	expect_near "$(value ipc)" 1 1
}

test_an_ordinary_user_may_count() {
	as_alice 2 'pmutab run -o report -e instructions long-loop'
	expect_near "$(value instructions)" $LONG_LOOP 1
	expect_equal "$(host_says)" usable
}

run_tests 3>&1
