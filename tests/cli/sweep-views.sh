# shellcheck shell=bash disable=SC2016,SC2119
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The views of pmutab-sweep, in which users' text stays text.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../sweep/fixtures.sh
. "$TOP/tests/sweep/fixtures.sh"

test_status_puts_culprits_above_a_folded_grid() {
	new_repository
	count_up 0 15
	sweep --bisect --confirm 0 --name small -n 1 -x 'test $(cat n) -lt 8' HEAD~15..HEAD
	pmutab-sweep status | sed -E 's/[0-9a-f]{12}/ID/' >stdout
	diff - stdout <<-'END'
		HEAD~15..HEAD: 15 commits, running test $(cat n) -lt 8

		small broke at ID 8 (tests)
		    exit 1

		small: failed at the newest commit; 6 runs (6 new, 0 remembered), on 1 CPU

		small
		X   ID 15
		.   ... 3 commits
		X   ID 11
		.   ID 10
		X   ID 9
		X > ID 8
		+   ID 7
		.   ... 6 commits
		+   ID 0 (base)

		. untested  + passed  X failed  > culprit
	END
	expect_equal "$(pmutab-sweep status --all | grep -c '^[.+X] [ >] ')" 16
}

test_plan_gives_reasons_and_changes_nothing() {
	new_repository
	count_up 0 9
	expect_status 0 pmutab-sweep plan -x 'test $(cat n) -lt 3' --limit 2 HEAD~9..HEAD
	expect_in stdout "now    $(id_of 9 | cut -c1-12)  task  newest" "later  $(id_of 0 | cut -c1-12)  task  base" \
		'backfill  gain 1.661' os:linux
	test ! -e .git/pmutab-sweep

	sweep -x 'test $(cat n) -lt 3' --confirm 0 HEAD~1..HEAD
	sweep -x 'test $(cat n) -lt 3' --confirm 0 "$(id_of 0)"
	pmutab-sweep plan --json --bisect -j 5 --enforce none HEAD~9..HEAD >stdout
	expect_equal "$(jq -r '.queue[] | "\(.commit) \(.detail)"' stdout)" \
		"$(echo "$(id_of 9) the newest commit that can be tested"
			echo "$(id_of 0) the base to compare with"
			for n in 2 4 6; do echo "$(id_of $n) splits 8 suspects (broke)"; done)"
}

test_findings_go_by_size_with_one_for_each_commit() {
	new_repository
	count_up 0 8
	sweep --bisect -n 1 HEAD~8..HEAD -x 'n=$(cat n)
		echo pmutab-figure wait 0.00$((n < 2 ? 100 : n < 6 ? 110 : 121)) s
		echo pmutab-figure text $((n < 4 ? 1000000 : n < 6 ? 900000 : 1800000)) bytes' |
		sed -E 's/[0-9a-f]{12}/ID/; s/; [0-9]+ runs.*//' >stdout
	diff - stdout <<-'END'
		task grew at ID 6 (tests)
		    text: 900,000 -> 1,800,000 bytes (+100.0%, noise 0.0%)
		    and task got slower: wait: 1.1 -> 1.21 ms (+10.0%, noise 0.0%)
		task shrank at ID 4 (tests)
		    text: 1,000,000 -> 900,000 bytes (-10.0%, noise 0.0%)
		task got slower at ID 2 (tests)
		    wait: 1 -> 1.1 ms (+10.0%, noise 0.0%)

		task: passed at the newest commit
		    wait: 1 -> 1.21 ms from base to tip; noise 0.0%; least shift that could be seen 2.0%
		    text: 1,000,000 -> 1,800,000 bytes from base to tip; noise 0.0%; least shift that could be seen 2.0%
	END
}

test_progress_and_colour_appear_only_on_a_terminal() {
	need_program script
	new_repository
	count_up 0 3
	TERM=xterm NO_COLOR='' script -qec 'pmutab-sweep run --enforce affinity -x true HEAD' /dev/null >stdout
	expect_in stdout '0 found, 0 suspects' ' running, ' $'\033[32mpassed'
	expect_status 0 sweep -x : HEAD
	expect_not_in stdout $'\033'
	expect_equal "$(<stderr)" ''
}

test_log_shows_runs_output_and_blamelists() {
	new_repository
	count_up 0 5
	sweep --bisect -x 'echo "out $(cat n)"; echo err >&2' HEAD~5..HEAD
	expect_equal "$(pmutab-sweep log | wc -l)" 2
	expect_status 0 pmutab-sweep log HEAD task
	expect_in stdout 'out 5' err 'answers for 5 commits'
	expect_equal "$(pmutab-sweep log --json HEAD | jq -r '.runs[0].blamelist[]')" "$(git rev-list HEAD~5..HEAD)"
	expect_status 0 pmutab-sweep log --run 2
	expect_in stdout 'out 0'
	expect_status 1 pmutab-sweep log HEAD~1
	expect_status 1 pmutab-sweep log --run 3
}

test_an_option_of_forget_is_not_taken_for_another() {
	new_repository
	expect_status 2 "$BUILD/pmutab-sweep" status --task build
	expect_in stderr "only 'forget' has --task"
}

test_subjects_paths_and_names_stay_text() {
	local nasty="'\"\$(touch \$HERE/ran)\`touch ran\`<script>&%s%n'); DROP TABLE runs;--" view
	local path=${nasty//\//}
	new_repository "repository $path"
	git config -f .pmutab-sweep "task.$nasty.command" 'cat -- ./*script*; echo "pmutab-figure <i>\" 1 <u>"; ! grep -q error ./*script*'
	git config -f .pmutab-sweep "task.$nasty.input" "$path"
	git config -f .pmutab-sweep "task.$nasty.output" "$path"
	git config -f .pmutab-sweep task.after.needs "$nasty"
	git config -f .pmutab-sweep task.after.command 'echo "$PMUTAB_SWEEP_TASK"'
	echo fine >"$path" && commit first
	printf 'error: %s \033]0;title\007 \377\n' "$nasty" >"$path" && commit "$nasty"$'\033[2J'
	sweep --confirm 1 -v HEAD >stdout

	expect_equal "$(status_of '.tasks[0] | .name, .culprits[0].subject')" "$nasty"$'\n'"$nasty"$'\033[2J'
	expect_equal "$(status_of '.tasks[1].results[0].state')" passed
	for view in status plan log; do
		pmutab-sweep $view >>stdout
	done
	expect_in stdout "$nasty broke at" "error: $nasty"
	expect_not_in stdout $'\033'
	pmutab-sweep status --html >stdout
	expect_in stdout '&#60;script&#62;&#38;%s%n&#39;' '&#60;i&#62;&#34;'
	expect_not_in stdout '<script'
	expect_not_in stdout $'\377'
	expect_equal "$(find "$HERE" -name ran)" ''
}

run_tests
