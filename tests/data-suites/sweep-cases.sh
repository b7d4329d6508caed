# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The planner against scheduler-cases.json.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"

test_every_scheduler_case_passes() {
	local file=$SHARED/sweep/scheduler-cases.json group count total=0
	need_data SHARED
	while read -r group count; do
		expect_equal "$("$BUILD/tests/unit/sweep/cases" "$file" "$group")" "$count"
		total=$((total + count))
	done < <(jq -r 'to_entries[] | select(.value.cases?) | "\(.key) \(.value.cases | length)"' "$file")
	((total > 0)) || fail "no cases in $file"
}

run_tests
