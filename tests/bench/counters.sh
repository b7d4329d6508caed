# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# What reading a group of four events costs, against one raw read() of such a group.
set -euo pipefail
program=$(mktemp)
trap 'rm -f "$program"' EXIT
$CC -O2 -D_GNU_SOURCE -Itools/include -o "$program" "$(dirname "$0")/read-group.c" \
	"$BUILD"/libpmutab{-tables,}.a -lm -pthread
"$program" | awk '{
	met = $1 <= 1.5 * $2
	printf "a group of four: %d ns, read() %d ns, ratio %.2f, target 1.5: %s\n", $1, $2, $1 / $2, met ? "met" : "MISSED"
	exit !met
}'
