#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# "make test" from scratch, in the least kind of the surroundings that it promises to work in.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=sources.sh
. "$TOP/tests/ship/sources.sh"

test_as_an_ordinary_user_on_one_cpu_in_a_path_that_is_not_ascii() {
	local folder='prüfung 試験' as_user=() cpu
	copy_sources "$folder"
	if ((EUID == 0)); then
		as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
		chmod a+x ..
		chown -R 65534:65534 .
	fi
	# The last, because CPU 0 is what code assumes by mistake.
	cpu=$(sed -n 's/^Cpus_allowed_list:.*[^0-9]//p' /proc/self/status)
	"${as_user[@]}" env -i PATH=/usr/local/bin:/usr/bin:/bin HOME="$PWD" LANG=C.UTF-8 \
		taskset -c "$cpu" make -s -C "$folder" test >log 2>&1 || fail "$(grep -av '^ok ' log)"
	grep -a '# SKIP\|passed, 0 failed' log | sed 's/^/# /' >&3
}

run_tests 3>&1
