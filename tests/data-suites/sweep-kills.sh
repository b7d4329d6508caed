# shellcheck shell=bash disable=SC2016,SC2119
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# SIGKILL at 100 random moments: of the sweep alone, or of all that it started as well.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../sweep/fixtures.sh
. "$TOP/tests/sweep/fixtures.sh"

readonly STATE=.git/pmutab-sweep

ask() {
	sqlite3 -cmd '.timeout 60000' $STATE/sweep.db "$1"
}

# The runs whose runners have got as far as a result that says something of the commit.
finished_runs() {
	grep -rlaE --include=result 'state.(passed|failed)' $STATE/runs 2>/dev/null |
		awk -F/ '{ print $(NF - 1) }' | sort || true
}

count_folders() {
	local folders=("$STATE"/runs/*)
	echo ${#folders[@]}
}

has_more_runs_than() {
	(($(count_folders) > $1))
}

# A quarter of the kills come during the start. The rest wait for a run, however slow the machine.
kill_at_random() {
	local pid runners before
	before=$(count_folders)
	pmutab-sweep run --enforce affinity "$@" >/dev/null 2>>../said &
	pid=$!
	((RANDOM % 4 == 0)) || eventually has_more_runs_than "$before"
	sleep "$(printf '0.%03d' $((RANDOM % 60)))"
	kill -STOP $pid
	mapfile -t runners < <(pgrep -P $pid)
	((RANDOM % 2)) || runners=()
	kill -KILL $pid "${runners[@]}" 2>/dev/null || true
	wait $pid 2>/dev/null && fail 'the sweep was over before the kill'
	return 0
}

test_kills_lose_no_result_and_repeat_none() {
	local options=(-j 2 --confirm 0 -x 'sleep 0.02; test $(cat n) -lt 333' HEAD)
	need_program sqlite3
	new_repository
	count_up 0 500
	RANDOM=1
	touch ../stored
	for _ in $(seq 100); do
		kill_at_random "${options[@]}"
		[[ -s $STATE/sweep.db && $(ask 'PRAGMA user_version') == 2 ]] || continue
		expect_equal "$(ask 'PRAGMA integrity_check')" ok
		ask "SELECT id FROM runs WHERE state IN ('passed', 'failed')" | sort >../now
		expect_equal "$(comm -23 ../stored ../now)" ''
		mv ../now ../stored
	done
	[[ -s ../stored ]] || fail 'every kill came before the first result'
	echo "# $(wc -l <../stored) results were stored between the kills" >&3
	expect_not_in ../said error:

	sweep
	expect_equal "$(culprits)" 'broke 333'
	expect_equal "$(finished_runs)" "$(ask "SELECT id FROM runs WHERE state IN ('passed', 'failed')" | sort)"
	# Only the ends, the culprit and its parent are run by more than one sweep.
	expect_equal "$(ask "SELECT count(*), count(DISTINCT commit_id) FROM runs WHERE state IN ('passed', 'failed')
		AND commit_id NOT IN ('$(id_of 0)', '$(id_of 332)', '$(id_of 333)', '$(id_of 500)')")" '497|497'
	expect_equal "$(ask "SELECT count(*) FROM runs WHERE state = 'running'")" 0
}

run_tests 3>&1
