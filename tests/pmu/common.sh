# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# What the guests' tests share. Never run these on a machine that matters.
# shellcheck source=tests/harness.sh
. "$(dirname "${BASH_SOURCE[0]}")/../harness.sh"
if [[ $TOP != / ]]; then
	echo 'these tests run in the guest alone: see make test-pmu' >&2
	exit 2
fi
export PMUTAB_STATE_DIR=/tmp/state
# shellcheck disable=SC2034 # for the suites
readonly LOOP=20000004 LONG_LOOP=400000004

# count ARGUMENT...: leaves the report in ./report.
count() {
	pmutab run -o report "$@"
}

# value LABEL [N]: the Nth result of that label in ./report.
value() {
	awk -F '  +' -v label="$1" -v wanted="${2-1}" '
		{ sub(/^ +/, "") }
		index($0, label " ") == 1 && substr($0, length(label) + 1) !~ /^ \[/ && ++seen == wanted {
			split(substr($0, length(label) + 1), words, " ")
			gsub(/,/, "", words[1])
			print words[1]
		}' report
}

# expect_near GOT WANT PERCENT
expect_near() {
	if [[ ! $1 =~ ^[0-9.]+$ ]] || ! awk "BEGIN { exit !($1 >= $2 * (1 - $3 / 100) && $1 <= $2 * (1 + $3 / 100)) }"; then
		fail "'$1' is not within $3% of $2:"$'\n'"$(cat report)"
	fi
}

# figure TEXT: a measurement for the manual.
figure() {
	echo "# $*" >&3
}

# alike PMU FIRST LAST: events that count instructions, but differ in a field that Arm's driver ignores.
alike() {
	seq "$2" "$3" | sed "s|.*|$1/event=8,config2=&/u|" | xargs | tr ' ' ,
}

# machine_wide EVENTS [OPTION...]: perf counts them until the test ends.
machine_wide() {
	mkfifo release
	perf stat -a "${@:2}" -e "$1" -o /dev/null sh -c 'touch counting; cat release' &
	trap ': >release; wait' EXIT
	eventually test -e counting
}

# as_alice PARANOIA COMMAND
as_alice() {
	echo "$1" >/proc/sys/kernel/perf_event_paranoid
	chmod 777 . ..
	rm -f report
	su alice -c "cd $PWD && PMUTAB_STATE_DIR=$PWD/state $2"
}

host_says() {
	pmutab host | sed -n 's/^counters *//p'
}
