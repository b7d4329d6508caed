# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Events and metrics against their oracles: Linux's trees, perf's expression code, perf, libpfm4.
# PERF names a perf other than the one on PATH.
# shellcheck source=tests/harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=tests/events/machines.sh
. "$TOP/tests/events/machines.sh"
# shellcheck source=tests/perf/linux.sh
. "$TOP/tests/perf/linux.sh"
export LC_ALL=C
PERF=${PERF:-perf}
TREE=tools/perf/pmu-events/arch

build_perfs_parser() {
	local util=$LINUX/tools/perf/util header
	mkdir -p util perf
	cp "$util"/expr.[chly] "$util"/hashmap.[ch] util
	for header in util/{metricgroup,debug,evlist,smt,tool_pmu,header,pmu}.h perf/cpumap.h; do
		: >"$header"
	done
	bison -d -p expr_ -o util/expr-bison.c util/expr.y 2>/dev/null
	flex -o util/expr-flex.c --header-file=util/expr-flex.h util/expr.l
	local compile=("${CC%% *}" -c -O1 -w -D_GNU_SOURCE -I. -Iutil -I"$LINUX/tools/include")
	"${compile[@]}" -include linux/compiler.h -include "$TOP/tests/events/expr-shim.h" util/*.c "$LINUX/tools/lib/zalloc.c"
	"${compile[@]}" -DORACLE_GLUE -x c -o glue.o "$TOP/tests/events/expr-shim.h"
}

test_every_metric_of_linux_evaluates_as_in_perf() {
	need_data LINUX
	need_program bison
	need_program flex
	build_perfs_parser
	# With the metrics that perf's build adds by script.
	make_in_pmu_events "$LINUX" "$PWD/built/" JEVENTS_ARCH=all \
		"$PWD/built/pmu-events/test-empty-pmu-events.c"
	mv built/pmu-events/arch arch
	[[ -s arch/x86/skylake/extra-metrics.json ]]
	pmutab-gen --target native all all arch /dev/null
	# Its metrics must compile, but refer to themselves on purpose.
	rm -r arch/test
	pmutab-gen --target native --stats all all arch tables.c 2>stats
	link_with tables.c oracle ./*.o "$BUILD/obj/tests/events/expr-oracle.o"
	ASAN_OPTIONS=detect_leaks=0 expect_status 0 ./oracle
	sed "s/^/# /" stdout >&3
	expect_equal "$(grep '^metrics:' stdout)" "$(grep '^metrics:' stats)"
}

# Prints "TYPE CONFIG CONFIG1 CONFIG2 ukh" for each counter that perf stat tries to open. Without a
# PMU, perf concludes that the kernel cannot take a generic event's kind of core, and leaves it out.
# Its probes, which have no size or read_format, can be printed in the middle of a counter.
perf_opens() {
	SYSFS_PATH=$PWD/root/sys PERF_CPUID=$1 "$PERF" stat -vv -e "$2" true >perf.log 2>&1 || true
	awk '
		function forget() { last_type = config = one = two = counts = 0; u = "u"; k = "k"; h = "h" }
		/^perf_event_attr:/ { forget() }
		$1 == "type" { last_type = $2 }
		$1 == "size" { type = last_type }
		$1 == "config" { config = $2 }
		/config1 }/ { one = $NF }
		/config2 }/ { two = $NF }
		$1 == "exclude_user" { u = "-" }
		$1 == "exclude_kernel" { k = "-" }
		$1 == "exclude_hv" { h = "-" }
		$1 == "read_format" { counts = 1 }
		/^sys_perf_event_open: / { if (counts) print type, config, one, two, u k h; forget() }
		/event syntax error|\\___/ { print }' perf.log | without_kind
}

without_kind() {
	sed -E '/^[03] 0x[0-9a-f]{9,} /s/0x[0-9a-f]*([0-9a-f]{8}) /0x\1 /; s/0x0*([0-9a-f])/0x\1/g; s/0x0\b/0/g' |
		sort -u
}

# agree_with_perf CPUID EVENT...
agree_with_perf() {
	local cpuid=$1 IFS=,
	shift
	printf '%s\n' "$@" | probe encode root "$cpuid" | cut -f3 | without_kind >ours
	perf_opens "$cpuid" "$*" >theirs
	[[ -s ours ]] || fail "no encoding for $1"
	diff ours theirs || fail "we (<) and perf (>) differ on $cpuid, among $1 to ${*: -1}"
	compared=$((compared + $#))
}

# The tree of perf's own release, so that a name means the same to both.
tree_of_perf() {
	case $("$PERF" --version) in
	*' 6.1.'*) echo "${LINUX_6_1-}" ;;
	*' 6.12.'*) echo "${LINUX_6_12-}" ;;
	*) echo "${LINUX-}" ;;
	esac
}

# agree_on_model CPUID PMU_PATTERN: every event of the tree for those PMUs.
agree_on_model() {
	local batch
	probe terms "$1" | awk -v pmus="$2" '$3 ~ pmus && $4 !~ /^legacy/ { print $2 }' | sort -u >names
	(($(wc -l <names) > 100)) || fail "too few events for $1"
	while mapfile -tn 100 batch && ((${#batch[@]})); do
		agree_with_perf "$1" "${batch[@]}"
	done <names
}

test_encodings_are_those_that_perf_stat_opens() {
	local tree event compared=0
	need_program "$PERF"
	tree=$(tree_of_perf)
	need_data tree
	mkdir base
	cp -R "$TOP/arch/common" base
	build_probe --base base x86 all "$tree/$TREE"

	intel_machine
	agree_on_model GenuineIntel-6-5E-3 '^default_core$'
	agree_on_model GenuineIntel-6-6A-6 '^(default_core|uncore_imc)$'
	for event in cycles instructions:u branch-misses:k ref-cycles:uk L1-dcache-load-misses LLC-loads \
		dTLB-store-misses:u task-clock faults:u r01c2 r5301c2:k cpu/r1a8/ cpu/config=0x1234,config1=5/ \
		cpu/event=0xd1,umask=0x20/u cpu/event=0x3c,cmask=2,inv,edge/ cpu/UOPS_ISSUED.ANY,cmask=3/k \
		cpu/uops_executed.cycles_ge_2,cmask=1/ uops_issued.any/cmask=1,inv=1/ msr/tsc/ \
		power/energy-pkg/ imc/event=4,umask=3/ uncore_imc_1/event=1/; do
		agree_with_perf GenuineIntel-6-6A-6 "$event"
	done
	mapfile -t generic < <(jq -r '.[].EventName' "$TOP"/arch/common/common/{hardware,cache}.json)
	for event in "${generic[@]}"; do
		agree_with_perf GenuineIntel-6-6A-6 "$event"
	done

	rm -r root
	hybrid_machine
	agree_on_model GenuineIntel-6-97-2 '^cpu_(core|atom)$'
	for event in cycles:u cpu_atom/event=0x71/ cpu_core/br_misp_retired.all_branches/k; do
		agree_with_perf GenuineIntel-6-97-2 "$event"
	done

	rm -r root
	amd_machine
	agree_on_model AuthenticAMD-25-1-1 '^default_core$'
	echo "# $compared events agree with $("$PERF" --version)" >&3
}

test_every_recorded_machine_compiles_to_what_was_discovered() {
	local archive name
	need_data SHARED
	mkdir -p arch/machines arch/common
	for archive in "$SHARED"/machines/*.tar.xz; do
		mkdir root
		tar -xf "$archive" -C root
		pmutab topo --sysroot root --json >"arch/machines/$(basename "$archive" .tar.xz).json"
		chmod -R u+w root
		rm -r root
	done
	pmutab-gen --target native all all arch tables.c
	link_with tables.c compiled "$BUILD/obj/tests/events/cli.a"
	for name in arch/machines/*.json; do
		./compiled topo --machine "$(basename "$name" .json)" --json | diff "$name" -
	done
}

all_cpuids() {
	local family model
	for family in GenuineIntel-{6,18,19} AuthenticAMD-{23,25,26}; do
		for ((model = 0; model < 256; model++)); do
			printf '%s-%X-7\n' "$family" $model
		done
	done
	cut -d, -f1 "$TOP/arch/arm64/mapfile.csv" | grep ^0x
	echo 0x489-0x8000000000000007-0x1 0x5b7-0x0-0x0 | tr ' ' '\n'
}

# Where Linux has one of our names for the same CPU, the terms are the same; and each of our events
# is confirmed so for some CPU.
test_our_encodings_are_the_kernels() {
	local cpuids
	need_data LINUX
	mapfile -t cpuids < <(all_cpuids)
	probe terms "${cpuids[@]}" | sed 's/,period=[^,]*//' >ours
	build_probe all all "$LINUX/$TREE"
	probe terms "${cpuids[@]}" | sed 's/,period=[^,]*//' >theirs
	awk -F '\t' -f "$TOP/tests/events/compare-terms.awk" theirs ours >report || fail "$(<report)"
	sed "s/^/# /" report >&3
}

test_our_encodings_are_libpfm4s() {
	local cpuid pmu name ours theirs compared=0
	$CC -o pfm "$TOP/tests/events/pfm-encode.c" -lpfm 2>/dev/null || skip 'libpfm4 is not installed'
	[[ $(uname -m) == x86_64 ]] || skip 'libpfm4 has only the tables of its own architecture'
	while read -r cpuid pmu machine; do
		rm -rf root
		"$machine"
		for name in $(probe terms "$cpuid" | awk '$3 != "tool" && $3 != "cpu_atom" { print $2 }'); do
			theirs=$(pfm_name "$name" "$pmu")
			[[ $theirs != - ]] || continue
			[[ $theirs == *::* ]] || theirs=$pmu::$theirs
			theirs=$(LIBPFM_ENCODE_INACTIVE=1 ./pfm <<<"$theirs" | cut -f2)
			ours=$(probe encode root "$cpuid" <<<"$name" | cut -f3 | cut -d' ' -f1,2)
			[[ $ours == "$theirs" ]] || echo "$pmu $name: we have $ours, libpfm4 has $theirs" >>differences
			compared=$((compared + 1))
		done
	done <<-END
		GenuineIntel-6-5E-3 skl intel_machine
		GenuineIntel-6-6A-6 icx intel_machine
		GenuineIntel-6-8F-8 spr intel_machine
		AuthenticAMD-23-31-0 amd64_fam17h_zen2 amd_machine
		AuthenticAMD-25-1-1 amd64_fam19h_zen3 amd_machine
		AuthenticAMD-25-11-1 amd64_fam19h_zen4 amd_machine
	END
	[[ ! -e differences ]] || fail "$(<differences)"
	echo "# $compared events agree with libpfm4" >&3
}

# What libpfm4 calls one of our events, or "-" if it has no such event.
pfm_name() {
	local theirs
	theirs=$(awk -v name="$1" -v pmu="$2" '$1 == name && ($3 == "" || $3 == pmu) { print $2 }' \
		"$TOP/tests/events/pfm-names.txt")
	[[ $1 == *[._]* ]] && echo "${theirs:-$1}" || echo "${theirs:-perf::$1}"
}

# One cross build serves two ends: "make EVENTS= PACK=1", and a 32-bit big-endian reader.
test_make_compiles_a_kernel_tree_in_beside_ours_for_powerpc() {
	local arguments cross=powerpc-linux-gnu-
	need_data LINUX
	need_program ${cross}gcc
	need_program qemu-ppc
	make -s -j"$(nproc)" -C "$TOP" O="$PWD/out" CROSS_COMPILE=$cross CC=${cross}gcc CFLAGS=-O0 \
		HOSTCFLAGS=-O0 LDFLAGS=-static SANITIZE= EVENTS="$LINUX/$TREE" PACK=1 \
		"$PWD/out/pmutab" >/dev/null
	qemu-ppc out/pmutab list --cpuid GenuineIntel-6-8F-8 --json >list.json
	expect_equal "$(jq -c .models list.json)" '["x86/sapphirerapids"]'
	expect_equal "$(jq '[.metrics[].name] | contains(["tma_retiring", "l1_load_mpki"])' list.json)" true
	expect_equal "$(jq '.events | length > 1000' list.json)" true
	expect_equal "$(jq '[.events[] | [.name, .pmu]] | length - (unique | length)' list.json)" 0

	pmutab-gen --target native --base "$TOP/arch" all all "$LINUX/$TREE" tables.c
	link_with tables.c native "$BUILD/obj/tests/events/cli.a"
	hybrid_machine
	for arguments in 'list --cpuid GenuineIntel-6-97-2 --sysroot root --long' \
		'list --cpuid 0x5b7-0x0-0x0 --json --events' 'topo --machine example-hybrid --json' \
		'alloc 10 --machine example-hybrid'; do
		# shellcheck disable=SC2086 # a list of arguments
		diff <(qemu-ppc out/pmutab $arguments) <(./native $arguments || echo failed)
	done
}

run_tests 3>&1
