# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The allocator against the cases of Kubernetes' CPU manager.
. "$(dirname "$0")/../harness.sh"

test_cpumanager_cases_get_their_set_or_one_as_good() {
	need_data SHARED
	"$BUILD/tests/cpumanager" "$SHARED/alloc/cpumanager-cases.json"
}

test_a_better_expected_set_would_be_noticed() {
	need_data SHARED
	jq '.groups[0].cases[2].expect.cpus = ""' "$SHARED/alloc/cpumanager-cases.json" >cases.json
	expect_status 1 "$BUILD/tests/cpumanager" cases.json
	expect_in stdout WORSE
}

run_tests
