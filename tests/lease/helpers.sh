# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# What the tests of leases share. They source this in place of the harness.
# shellcheck source=tests/harness.sh
source "$(dirname "${BASH_SOURCE[0]}")/../harness.sh"
PATH=$BUILD/tests:$PATH
unset PMUTAB_LEASE PMUTAB_CPUS

# Every test starts so: with a ledger and a configuration of its own, and nothing left at its end.
fresh_ledger() {
	export PMUTAB_STATE_DIR=$PWD/state PMUTAB_CONFIG=$PWD/config
	: >config
	trap 'end_jobs' EXIT
}

end_jobs() {
	rm -f ./*.ready
	# shellcheck disable=SC2046 # one word for each process
	kill -KILL $(jobs -p) 2>/dev/null || :
	wait
	for _ in {1..100}; do
		[[ $(pmutab leases --json 2>&1) == *'"holds_cpus": true'* ]] || break
		sleep 0.05
	done
}

# configure LINE...
configure() {
	printf '%s\n' "$@" >config
}

# start NAME COMMAND...: runs "COMMAND... -- workload hold NAME" in the background.
start() {
	local name=$1
	shift
	"$@" -- workload hold "$name" >"$name.log" 2>&1 &
	echo $! >"$name.holder"
}

is_ready() {
	[[ -f $1.ready ]] && return
	is_gone "$(<"$1.holder")" && fail "$1 never started: $(<"$1.log")"
	return 1
}

# hold NAME COMMAND...: the same, and waits for the job. Sets holder, job, cpus and id.
hold() {
	start "$@"
	recall "$1"
}

# shellcheck disable=SC2034 # for the caller
recall() {
	eventually is_ready "$1"
	holder=$(<"$1.holder")
	read -r job cpus id <"$1.ready"
}

# let_go NAME: ends the job, and returns its holder's status.
let_go() {
	rm "$1.ready"
	wait "$(<"$1.holder")"
}

# crash NAME: kills the holder, and not its job.
crash() {
	kill -KILL "$(<"$1.holder")"
	wait "$(<"$1.holder")" 2>/dev/null || :
}

# A zombie has let go of everything, and not every machine's first process reaps it.
is_gone() {
	[[ ! -e /proc/$1 ]] || grep -qs '^State:.Z' "/proc/$1/status"
}

# leases FILTER: the ledger's array, through jq.
leases() {
	pmutab leases --json | jq -r ".leases | $1"
}

# lease_is ID STATE. This and the next are polled, so they spare an emulator the start of jq.
lease_is() {
	[[ $(pmutab leases) == *"$1  $2 "* ]]
}

# waiting N
waiting() {
	[[ $(pmutab leases | grep -c '^[0-9a-f]*  waiting ') == "$1" ]]
}

# expect_json FILE CONDITION
expect_json() {
	jq -e "$2" "$1" >/dev/null || fail "not so: $2"$'\n'"$(head -c 4000 "$1")"
}

# affinity_of PID
affinity_of() {
	awk '$1 == "Cpus_allowed_list:" { print $2 }' "/proc/$1/status"
}

# expect_fair_competition RUNS AT_ONCE MOST_CPUS LEVEL...: see compete.c.
expect_fair_competition() {
	local runs=$1 killed logged
	expect_status 0 compete "$@"
	read -r _ _ _ killed _ <stdout
	((killed * 12 >= runs)) || fail "too few were killed: $(<stdout)"
	expect_equal "$(<claims)" ""
	cp stdout competition

	expect_status 0 pmutab reclaim
	expect_equal "$(find state -mindepth 1 ! -name '*.log' ! -name '*.log.1')" ""
	expect_equal "$(cat state/*.log* | cut -d ' ' -f 2 | sort | uniq -d)" ""
	logged=$(cat state/*.log* | grep -c ' finished .* status=0 ')
	((logged >= runs - killed)) || fail "only $logged were logged: $(<competition)"
}
