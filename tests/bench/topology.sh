# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Discovery beside hwloc: on this machine, and on the recordings with the most CPUs and most files.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
top=$(dirname "$0")/../..

# shellcheck disable=SC2086 # CC may hold flags
$CC -O2 -D_GNU_SOURCE -I"$top" -I"$top/tools/include" -o "$work/bench" "$top/tests/bench/topology.c" \
	"$BUILD/libpmutab-tables.a" "$BUILD/libpmutab.a" -lhwloc -lm

status=0
"$work/bench" "this machine" || status=1
if [[ ! -d ${SHARED-}/machines ]]; then
	echo "discovery, recorded machines: skipped, as SHARED names no folder"
	exit $status
fi
for name in arm-2s-server intel-2s-isolcpus; do
	mkdir "$work/$name"
	tar -xf "$SHARED/machines/$name.tar.xz" -C "$work/$name"
	"$work/bench" $name "$work/$name" || status=1
done
exit $status
