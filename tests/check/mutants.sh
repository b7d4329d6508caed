# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# mutants.sh COUNT: damages a copy of a small tree COUNT times, from fixed seeds. Whatever check
# then passes must generate and compile; with JEVENTS naming that of Linux 7.3, there too.
set -euo pipefail
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=trees.sh
. "$TOP/tests/check/trees.sh"
# shellcheck source=../perf/dumper.sh
. "$TOP/tests/perf/dumper.sh"

small_tree arch
entries arch/x86/demo/more.json \
	"$(event OFF.CORE '0xB7, 0xBB' "'MSRIndex': '0x1a6', 'MSRValue': '0x10', 'PEBS': '1'")" \
	"$(event UNC.READ 0x4 "'Unit': 'iMC', 'PerPkg': '1', 'ScaleUnit': '64Bytes', 'Filter': 'a=1'")" \
	"$(metric hits 'd_ratio(L2.HIT, L2.HIT + L2.MISS)' "'MetricGroup': 'Cache', 'MetricThreshold': 'hits > 0.5'")" \
	"$(metric load 'hits * 2 / source_count(UNC.READ) if #smt_on else 1 / 4' "'MetricConstraint': 'NO_NMI_WATCHDOG'")"
echo '{"Cache": "The caches"}' >arch/x86/demo/metricgroups.json
entries arch/arm64/acme/wren/sys/mesh.json "$(event hops 1 "'Unit': 'mesh', 'Compat': '7a.*'")"
pmutab-gen fmt arch/*/*.json arch/x86/*/*.json
[[ -z ${JEVENTS-} ]] || cp -r "${JEVENTS%/*}"/arch/{common,test} arch
files=(arch/x86/demo/{more,more,more,more,cache,metricgroups}.json arch/*/mapfile.csv
	arch/arm64/{standard,acme/wren/core,acme/wren/sys/mesh}.json)
pieces=("\\\\" '\"' '\n' '*/' '??/' '%s' '\u0001' é ' ' - / ',' '0' 1e400 '(' ')' '@' '#' ';' . x '"' '{' '&' '<' 99999999999999999999)
targets=(perf-7.3 perf-7.3 native perf-6.12 perf-6.1)
[[ -z ${JEVENTS-} ]] || targets=(perf-7.3)

state=1
below() {
	state=$(((state * 1103515245 + 12345) % 2147483648))
	drawn=$(((state >> 8) % $1))
}

# Changes one line: drops it, doubles it, or cuts or adds something near its end, in its value.
mutate() {
	local lines line at
	mapfile -t lines <"$1"
	below ${#lines[@]} && line=$drawn
	below $((${#lines[line]} / 2 + 1)) && at=$((${#lines[line]} - drawn))
	below 8
	case $drawn in
	0) unset 'lines[line]' ;;
	1) lines[line]+=$'\n'${lines[line]} ;;
	2 | 3) lines[line]=${lines[line]:0:at}${lines[line]:at+1} ;;
	*) below ${#pieces[@]} && lines[line]=${lines[line]:0:at}${pieces[drawn]}${lines[line]:at} ;;
	esac
	printf '%s\n' "${lines[@]}" >"$1"
}

# shellcheck disable=SC2086 # CC may hold flags
compiles() {
	$CC -std=gnu11 -fsyntax-only "${STAND_INS[@]}" -I"$TOP/tools/include" "$@"
}

generates() {
	pmutab-gen --target "$1" all all arch out.c && compiles -Wall -Werror out.c || return
	[[ -z ${JEVENTS-} ]] || { python3 -B -X utf8 "$JEVENTS" all all arch out.c && compiles -include "$TOP/templates/perf/traits.h" out.c; }
}

passed=0
for ((mutant = 0; mutant < $1; mutant++)); do
	below ${#files[@]} && file=${files[drawn]}
	below ${#targets[@]} && target=${targets[drawn]}
	original=$(<"$file")
	mutate "$file"
	status=0
	pmutab-gen check -j1 -Wno-error=unknown-key --target "$target" arch &>report || status=$?
	((status <= 1)) || fail "mutant $mutant: status $status: $(cat report)"
	# A misspelt name is reported only as an unknown key, and also stops generation.
	if ((status == 0)) && ! grep -qE "did you mean '(EventName|MetricName|ArchStdEvent)'" report; then
		generates "$target" || fail "mutant $mutant passes check for $target: $(diff - "$file" <<<"$original")"
		passed=$((passed + 1))
	fi
	echo "$original" >"$file"
done
echo "# $passed of $1 mutants passed check, and all of those generated and compiled"
((passed > $1 / 10 && passed < $1 * 9 / 10)) || fail 'the mutants are too alike to show anything'
