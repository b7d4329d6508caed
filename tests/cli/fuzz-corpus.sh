# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Gives each fuzz target its seeds, among them every input that once made it fail.
. "$(dirname "$0")/../harness.sh"

replay() {
	"$BUILD/tests/fuzz/$1" "$TOP/tests/fuzz/corpus/$1"/*
}

for source in "$TOP"/tests/fuzz/*.c; do
	name=$(basename "$source" .c)
	[[ $name == replay ]] || eval "test_${name//-/_}_holds_on_its_corpus() { replay $name; }"
done

run_tests
