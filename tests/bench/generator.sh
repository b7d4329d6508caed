# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The generator beside jevents.py, on "x86 all" of the Linux 7.3 tree in LINUX. The first run builds
# perf, which takes minutes; PARTS="generation size ..." runs only some of the parts below.
# shellcheck disable=SC2317 # the parts are called by name
set -euo pipefail
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../perf/linux.sh
. "$TOP/tests/perf/linux.sh"
export LC_ALL=C

events=${LINUX-}/tools/perf/pmu-events
[[ -f $events/intel_metrics.py ]] || fail 'generator: LINUX must name a Linux 7.3 source tree'
for program in hyperfine valgrind /usr/bin/time; do
	command -v $program >/dev/null || fail "generator: $program is not installed"
done
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
ln -s "$events/arch" arch
jevents="'$PYTHON3' '$events/jevents.py' x86 all arch theirs.c theirs-strings.c"
ours='pmutab-gen x86 all arch ours.c ours-strings.c'
packed='pmutab-gen --pack x86 all arch packed.c ours-strings.c'
missed=0

# race NAME=RUNS=COMMAND...: ROUNDS rounds, or five, of each in turn, so that a slow spell falls on all alike.
race() {
	local round entry name runs
	for round in $(seq "${ROUNDS-5}"); do
		for entry; do
			IFS='=' read -r name runs _ <<<"$entry"
			hyperfine -N --runs "$runs" --export-json "$name.$round.json" "${entry#*=*=}" &>log ||
				fail "$(cat log)"
		done
	done
}

median() {
	jq -s 'sort | .[length / 2 | floor]'
}

# What a round took, in milliseconds.
WALL='.results[0].median * 1000'
CPU='.results[0] | (.user + .system) * 1000'

# peak COMMAND: the largest process, in MiB.
peak() {
	eval "/usr/bin/time -f %M -o peak $1"
	jq '. / 1024' peak
}

# row MEASURE UNIT OURS PEER [faster|share [TARGET [OURS/PEER]]]
row() {
	awk -v measure="$1" -v unit="$2" -v ours="$3" -v peer="$4" -v kind="${5-}" -v target="${6-}" -v share="${7-}" '
	function figure(value) { return sprintf((value < 100 ? "%.1f %s" : "%.0f %s"), value, unit) }
	BEGIN {
		if (kind != "" && share == "")
			share = ours / peer
		if (kind == "faster") {
			ratio = sprintf("%.1f times less", 1 / share)
			met = 1 / share >= target + 0
		} else if (kind == "share") {
			ratio = sprintf("%.3f", share)
			met = share <= target + 0
		}
		printf "| %-52s | %10s | %10s | %16s | %-12s |\n", measure, figure(ours),
			(peer == "" ? "" : figure(peer)), ratio,
			(target == "" ? "" : target ": " (met ? "met" : "MISSED"))
		exit target != "" && !met
	}' || missed=1
}

# rounds_row MEASURE OURS PEER faster|share [TARGET]: OURS and PEER are files with a line for each
# round. The machine's speed drifts by more than a target's margin, so the ratio is taken within
# each round, and the row has the median of those.
rounds_row() {
	row "$1" ms "$(median <"$2")" "$(median <"$3")" "$4" "${5-}" \
		"$(paste "$2" "$3" | awk '{ print $1 / $2 }' | median)"
}

# race_row MEASURE FIGURE OURS PEER faster|share [TARGET]
race_row() {
	jq "$2" "$3".*.json >our-rounds
	jq "$2" "$4".*.json >peer-rounds
	rounds_row "$1" our-rounds peer-rounds "${@:5}"
}

part_generation() {
	cc -O2 -D_GNU_SOURCE -o read-files "$TOP/tests/bench/read-files.c"
	mkdir no-rewrite
	cp "$events"/*.py no-rewrite
	printf '\ndef RewriteMetricsInTermsOfOthers(metrics):\n  return {}\n' >>no-rewrite/metric.py
	ROUNDS=9 race ours=20="$ours" jevents=1="$jevents" serial=20="$ours -j1" packed=3="$packed" \
		read=10='./read-files arch/x86 arch/common arch/test' \
		no-rewrite=1="'$PYTHON3' no-rewrite/jevents.py x86 all arch other.c other-strings.c"
	cmp theirs.c other.c
	race_row 'generation, wall time' "$WALL" ours jevents faster 150
	race_row '  against a bare read of the files' "$WALL" ours read share 6
	race_row '  against jevents.py without its metric rewrite' "$WALL" ours no-rewrite faster
	race_row 'generation with -j1, wall time' "$WALL" serial jevents faster
	race_row 'generation with -j1, CPU time' "$CPU" serial jevents faster 150
	for _ in {1..15}; do
		$ours -j1 --stats 2>&1 | awk '/^pool-ms/ { pool = $2 } /^total-ms/ { print $2 - pool >>"outside"; print $2 }'
	done >totals
	row '  the part that more workers cannot share' ms "$(median <outside)" "$(median <totals)" share
	race_row 'generation with --pack' "$WALL" packed jevents faster 10
	row 'peak memory' MiB "$(peak "$ours")" "$(peak "$jevents")" share 0.5
}

generate_all() {
	[[ -f theirs.c ]] || eval "$jevents"
	$ours
	$packed
}

kilobytes() {
	size "$@" | awk 'NR > 1 { sum += $4 } END { print sum / 1000 }'
}

part_compilation() {
	local compile flags
	generate_all
	mapfile -t flags < <(perf_includes)
	for compiler in cc clang; do
		command -v "$compiler" >/dev/null || continue
		compile="$compiler -O2 -D_GNU_SOURCE ${flags[*]@Q} -c"
		race both=1="sh -c \"$jevents && $compile theirs.c theirs-strings.c\"" \
			our-both=3="sh -c \"$ours && $compile ours.c ours-strings.c\""
		race_row "generation plus $compiler -O2 -c" "$WALL" our-both both faster
	done
}

part_size() {
	local name pattern
	generate_all
	compile_as_perf cc -w theirs.c theirs-strings.c ours.c ours-strings.c packed.c
	row 'table size' kB "$(kilobytes ours*.o)" "$(kilobytes theirs*.o)" share 0.65
	row '  with --pack' kB "$(kilobytes packed.o)" "$(kilobytes theirs*.o)" share 0.25

	pattern=$(awk -F, '$3 == "sapphirerapids" { print $1 }' arch/x86/mapfile.csv)
	mkdir -p pmu-events
	cp "$events/pmu-events.h" pmu-events
	for name in theirs ours; do
		cc -O2 -D_GNU_SOURCE -I. -I"$TOP/tools/perf/dump" -o "look-up-$name" "$name"*.c \
			"$TOP/tests/perf/look-ups.c" "$TOP/tools/perf/dump/mock.c"
	done
	# A process lasts less than a slow spell, so each side has its best of many.
	for name in {,,,,,,,,}{theirs,ours}; do
		"./look-up-$name" "$pattern" >>"$name.times"
	done
	for name in 'table:finding a table' 'hit:finding an event' 'miss:missing an event' 'iterate:iterating, for each event'; do
		row "${name#*:}" ns "$(sed -n "s/^${name%%:*} //p" ours.times | jq -s min)" \
			"$(sed -n "s/^${name%%:*} //p" theirs.times | jq -s min)" share 1
	done
}

# instructions PERF ARGUMENT...: in millions, on a Sapphire Rapids.
instructions() {
	PERF_CPUID=GenuineIntel-6-8F-8 valgrind --tool=callgrind --callgrind-out-file=counts.%p "$@" &>log &
	wait $!
	awk '/^totals:/ { print $2 / 1e6 }' counts.$!
}

part_perf() {
	local perfs stock
	perfs=$(build_perfs)
	for command in 'stat true:1.03' 'list:1.10'; do
		# shellcheck disable=SC2086 # two words
		stock=$(instructions "$perfs/perf-stock" ${command%:*})
		for kind in plain packed; do
			# shellcheck disable=SC2086
			row "perf ${command%:*}, $kind, instructions" M \
				"$(instructions "$perfs/perf-$kind" ${command%:*})" "$stock" share "${command#*:}"
		done
	done
}

# copy_models FOLDER COPIES: the x86 models so many times, each with names and text of its own.
copy_models() {
	local copy
	mkdir -p "$1/x86"
	echo header >"$1/x86/mapfile.csv"
	for ((copy = 0; copy < $2; copy++)); do
		cp -rL arch/x86 "$1/x86/v$copy"
		awk -F, -v OFS=, -v copy="$copy" 'NR > 1 && NF > 3 { $1 = copy $1; $3 = "v" copy "/" $3; print }' \
			arch/x86/mapfile.csv >>"$1/x86/mapfile.csv"
		find "$1/x86/v$copy" -name '*.json' -exec sed -i -E \
			"s/(\"(EventName|MetricName|BriefDescription|PublicDescription)\": \")/\\1v$copy/
			s/\"MetricExpr\": \"/&v$copy + /" {} +
	done
}

part_growth() {
	local command='pmutab-gen --target perf-7.3 x86 all'
	copy_models one 1
	copy_models ten 10
	sync -f ten
	race one=5="$command one one.c" ten=2="$command ten ten.c"
	race_row 'ten times the tree, wall time' "$WALL" ten one share 12
	row 'ten times the tree, peak memory' MiB "$(peak "$command ten ten.c")" \
		"$(peak "$command one one.c")" share 12
}

# time_step NAME FOLDER [WRAPPER]: runs all of pmu-events/Build, up to its linked object, and adds its
# milliseconds to NAME.wall and NAME.cpu.
time_step() {
	local TIMEFORMAT='%3R %3U %3S' flags
	flags=$(perf_cflags -O2)
	{ time "${@:3}" make_in_pmu_events "$PWD/linux" "$PWD/$2/" -j2 CC=cc LD=ld CFLAGS="$flags" 2>&3; } 3>&2 2>took
	[[ -f $2/pmu-events/pmu-events-in.o ]]
	awk -v name="$1" '{ print $1 * 1000 >>(name ".wall"); print ($2 + $3) * 1000 >>(name ".cpu") }' took
}

edit_a_description() {
	sed -i '0,/"BriefDescription": "/s//&Again: /' linux/tools/perf/pmu-events/arch/x86/skylake/cache.json
}

# race_steps: rounds of each side in turn, first clean and then after an edit.
race_steps() {
	rm -rf linux ./*.wall ./*.cpu
	copy_event_rules
	for _ in 1 2 3; do
		rm -rf our-build stock-build
		time_step stock-clean stock-build
		time_step our-clean our-build with_drop_in
	done
	for _ in 1 2 3 4 5 6 7; do
		edit_a_description
		time_step stock-edit stock-build
		# Ours is so short that one run says little.
		for _ in {1..9}; do
			edit_a_description
			time_step round our-build with_drop_in
		done
		median <round.wall >>our-edit.wall
		rm round.wall
	done
	expect_in our-build/pmu-events/pmu-events.c 'Generated by pmutab'
}

# step_row MEASURE CASE [TARGET]
step_row() {
	rounds_row "$1" "our-$2" "stock-$2" faster "${3-}"
}

part_step() {
	# Python keeps compiled modules in a user's build too.
	local -x PYTHONDONTWRITEBYTECODE=
	local LINUX=$LINUX
	race_steps
	step_row "perf's whole pmu-events step, clean" clean.wall 10
	step_row '  its CPU time' clean.cpu 10
	step_row '  after one edit' edit.wall 20
	if ! LINUX=$("${SHARED-}/linux/get-source" 6.18); then
		echo 'skipped: the step of Linux 6.18, since SHARED gives no such tree' >&2
		return
	fi
	race_steps
	step_row 'the step of Linux 6.18, clean' clean.wall
	step_row '  after one edit' edit.wall
}

# Against our own last release, which a clone can build.
part_release() {
	local commit=8c10602
	mkdir release
	if ! git -C "$TOP" archive "$commit" | tar -x -C release; then
		echo "skipped: the comparison with commit $commit, which needs a clone" >&2
		return
	fi
	make -s -j"$(nproc)" -C release gen
	ROUNDS=300 race now=2="$ours" before=2="release/build/$ours"
	race_row "generation, against commit $commit" "$WALL" now before share 1.05
}

printf '| %-52s | %10s | %10s | %16s | %-12s |\n|---|--:|--:|--:|---|\n' measure pmutab peer ratio target
for part in ${PARTS:-step generation release compilation size perf growth}; do
	"part_$part"
done
exit $missed
