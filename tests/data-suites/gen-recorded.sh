#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Releases that Debian has no source of, held to digests of what their own jevents.py gave.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"

# matches_record VERSION DIGEST
matches_record() {
	need_data SHARED
	tar -xJf "$SHARED/linux/events-$1.tar.xz"
	for pack in '' --pack; do
		pmutab-gen --target "perf-$1" $pack all all arch tables.c
		expect_equal "$("$TOP/tests/conformance/digest" "perf-$1" arch tables.c)" "$2"
	done
}

test_linux_6_6() {
	matches_record 6.6 de05312ac6c2e29b4c42abca730599a6f15064abadb5ef7636adfd723ae2af1c
}

test_linux_6_8() {
	matches_record 6.8 d74e53a2431c1ba7c906486d8a0d4b4a37758bdc28baee37726d3f8725e2e3c4
}

test_linux_6_14() {
	matches_record 6.14 0e7d3f46bd4670d96d7de5002495298418ad8f434bda0ae904d42871d9653b6f
}

run_tests
