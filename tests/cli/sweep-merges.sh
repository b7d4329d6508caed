# shellcheck shell=bash disable=SC2016,SC2119
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# A merge is blamed for what it did, and not for what its sides bring.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../sweep/fixtures.sh
. "$TOP/tests/sweep/fixtures.sh"

# A side forks at 2, and adds the file "side". Main goes on to 6, and merges it.
fork_and_merge() {
	new_repository
	count_up 1 2
	git checkout -q -b side
	touch side
	commit side
	git checkout -q main
	count_up 3 4
	if [[ ${1-} == back ]]; then
		git checkout -q side
		git merge -q -m back main
		git checkout -q main
	fi
	count_up 5 6
	git merge -q -m merge side
}

test_a_bug_from_before_the_base_is_blamed_on_no_merge() {
	local command
	fork_and_merge back
	for command in 'test $(cat n) -lt 3 -o $(cat n) -ge 5' 'test $(cat n) -lt 3' 'test $(cat n) -ge 3'; do
		sweep -x "$command" "$(id_of 6)..HEAD"
		expect_equal "$(culprits)" ''
	done
	sweep -x 'test ! -e side -o $(cat n) -lt 5' "$(id_of 6)..HEAD"
	expect_equal "$(culprits)" 'broke merge'
}

test_a_merge_is_not_blamed_for_the_sum_of_its_sides() {
	local value base expected
	fork_and_merge
	while IFS='|' read -r value base expected; do
		sweep -x "n=\$(cat n) s=\$(ls | grep -c side); echo pmutab-figure t \$(($value)) ms" \
			"$(id_of "$base")..HEAD"
		expect_equal "$(status_of '[.tasks[0].culprits[] | "\(.subject) \(.old) \(.new)"] | sort | join(", ")')" \
			"$expected"
	done <<-'EOF'
		(n >= 3 ? 200 : 100) + 30 * s|4|side 100 130
		(n >= 3 ? 100 : 200) + 30 * s|4|side 200 230
		(n >= 3 ? 200 : 100) * (1 + s)|1|3 100 200, side 100 200
		(n >= 3 ? 200 + 500 * s : 100) + 30 * s|4|merge 200 730, side 100 130
	EOF
}

run_tests
