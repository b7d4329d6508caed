# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# What a test script needs. It sources this file, defines test_* functions and calls run_tests.
# Each function runs under "set -e" in an empty folder of its own, with the built programs on PATH.
# CASE=WORD runs only the functions whose name holds the word.

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${BUILD:-$TOP/build}
CC=${CC:-cc}
PATH=$BUILD:$PATH
readonly SKIP_STATUS=77

fail() {
	echo "$*" >&2
	exit 1
}

skip() {
	echo "$*"
	exit $SKIP_STATUS
}

# need_data VARIABLE: skips unless SHARED or LINUX names a folder.
need_data() {
	[[ -d ${!1-} ]] || skip "$1 names no folder"
}

need_program() {
	command -v "$1" >/dev/null || skip "$1 is not installed"
}

# need_real_machine REASON: skips under the qemu-user of "make test-cross".
need_real_machine() {
	[[ -z ${EMULATED-} ]] || skip "$1"
}

# expect_status N COMMAND...: runs the command, leaving its output in ./stdout and ./stderr.
expect_status() {
	local want=$1 got=0
	shift
	"$@" >stdout 2>stderr || got=$?
	((got == want)) || fail "status $got, not $want, from: $*"$'\n'"$(head -c 4000 stdout stderr)"
}

# expect_equal GOT WANT
expect_equal() {
	[[ $1 == "$2" ]] || fail "got:  $1"$'\n'"want: $2"
}

# expect_in FILE TEXT...
expect_in() {
	local file=$1 text
	shift
	for text; do
		grep -aqF -- "$text" "$file" || fail "no '$text' in $file:"$'\n'"$(head -c 4000 "$file")"
	done
}

# expect_not_in FILE TEXT
expect_not_in() {
	[[ -f $1 ]] || fail "no file $1"
	! grep -aF -- "$2" "$1" || fail "'$2' is in $1"
}

# eventually COMMAND...: waits for the command to succeed, for up to a minute.
eventually() {
	local deadline=$((SECONDS + 60))
	until "$@"; do
		((SECONDS < deadline)) || fail "never came true: $*"
		sleep 0.02
	done
}

# tear empty|cut|hole FILE: as a power cut may leave it, with its date.
tear() {
	touch -r "$2" date-before
	case $1 in
	empty) : >"$2" ;;
	cut) truncate -s -100 "$2" ;;
	hole) dd if=/dev/zero of="$2" bs=1 count=100 seek=$(($(wc -c <"$2") / 2)) conv=notrunc 2>/dev/null ;;
	esac
	touch -r date-before "$2"
}

run_tests() {
	local name scratch status number=0 result=0
	for name in $(compgen -A function test_); do
		[[ $name == *"${CASE-}"* ]] || continue
		number=$((number + 1))
		scratch=$(mktemp -d)
		mkdir "$scratch/work"
		(
			set -eEuo pipefail
			trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
			cd "$scratch/work"
			"$name"
		) >"$scratch/log" 2>&1
		status=$?
		case $status in
		0) echo "ok $number - ${name#test_}" ;;
		"$SKIP_STATUS") echo "ok $number - ${name#test_} # SKIP $(tail -n 1 "$scratch/log")" ;;
		*)
			echo "not ok $number - ${name#test_}"
			sed 's/^/# /' "$scratch/log"
			result=1
			;;
		esac
		chmod -R u+rwX "$scratch"
		rm -rf "$scratch"
	done
	return $result
}
