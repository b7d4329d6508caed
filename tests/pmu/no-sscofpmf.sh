# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# RISC-V whose PMU counts, but refuses to leave any mode out.
# shellcheck source=tests/pmu/common.sh
. "$(dirname "$0")/common.sh"

test_root_can_count_and_host_says_so() {
	count -e instructions,cycles:u long-loop
	expect_near "$(value instructions)" $LONG_LOOP 1
	expect_in report 'cannot tell user mode from the kernel'
	expect_equal "$(host_says)" usable
}

test_missing_privilege_is_called_so() {
	as_alice 2 'pmutab run -o report -e instructions loop'
	grep -q 'instructions *forbidden .* at 1 or less, not 2' report
	as_alice 2 'pmutab host' | grep -q '^counters *forbidden'
	as_alice 1 'pmutab run -o report -e instructions long-loop'
	expect_near "$(value instructions)" $LONG_LOOP 1
}

run_tests 3>&1
