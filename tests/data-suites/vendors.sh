# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# diff, import and check on Linux's trees, against the vendors' lists and the verdicts in SHARED.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../perf/drop-in.sh
. "$TOP/tests/perf/drop-in.sh"
export LC_ALL=C

# ./intel-perfmon, ./arm-data, and ./arch with its release's files beside it.
unpack() {
	need_data SHARED
	need_data LINUX
	tar -xf "$SHARED/vendors/intel-perfmon.tar.xz"
	tar -xf "$SHARED/vendors/arm-data.tar.xz"
	cp -r "$LINUX"/tools/perf/pmu-events/{arch,pmu-events.h,jevents.py,metric.py} .
}

# changes VENDOR KIND...: "model name" for each such difference from ./arch.
changes() {
	pmutab-gen diff --format json arch "$1" >changes.json || (($? == 1))
	jq -r '.models[] | (.model | sub("^[^/]*/"; "")) as $model | .changes[] |
		select(.change | IN($ARGS.positional[])) | $model + " " + .name' changes.json --args "${@:2}" | sort
}

# expected VENDOR PATTERN: the same for the verdicts that match.
expected() {
	awk -F'\t' -v pattern="$2" '$6 ~ pattern { sub(/ .*/, "", $2); print $1, tolower($2) }' \
		"$1/expected-7.3.tsv" | sort | grep .
}

# errors PATH: by rule and name, since lines move.
errors() {
	{ pmutab-gen check --format json "$1" 2>/dev/null || (($? == 1)); } |
		jq -r '.findings[] | select(.severity == "error") | [.model, .rule, .name] | join(" ")' | sort
}

test_diff_finds_the_wrong_encodings_and_no_others() {
	unpack
	changes intel-perfmon re-encoded formula >found
	expected intel-perfmon ^real | diff - found
	expect_equal "$(changes intel-perfmon added)" ''
	expect_equal "$(changes arm-data re-encoded formula)" ''
	expect_equal "$(jq -r '.mapfile[].new.model' changes.json | grep -c cortex-a520)" 1
}

test_import_leaves_only_what_the_driver_cannot_take() {
	local vendor
	unpack
	errors arch >before
	for vendor in intel-perfmon arm-data; do
		pmutab-gen import $vendor arch >/dev/null
		rm -rf once && cp -a arch once
		pmutab-gen import $vendor arch >/dev/null
		diff -r once arch
	done
	changes intel-perfmon re-encoded | diff - <(expected intel-perfmon 'does not fit')
	expect_equal "$(errors arch | comm -13 before -)" ''
	"$PYTHON3" jevents.py all all arch theirs.c
}

test_a_deleted_model_comes_back_and_passes_check() {
	local model count=0
	unpack
	for model in $(cut -d, -f1 intel-perfmon/mapfile.csv | sed '1d; s/\[\(.\).*/\1/' |
		xargs -n1 pmutab-gen show --arch x86 arch | grep -o 'selects [^ ]*' | cut -d' ' -f2 | sort -u); do
		rm -r "arch/$model"
		sed -i "/,${model#*/},/d" arch/x86/mapfile.csv
		pmutab-gen import --model "${model#*/}" intel-perfmon arch >>left-out
		expect_equal "$(errors "arch/$model")" ''
		count=$((count + 1))
	done
	expect_equal $count 26
	expect_equal "$(changes intel-perfmon re-encoded removed changed text)" ''
	expect_equal "$(changes intel-perfmon added | wc -l)" "$(grep -c '^  ' left-out)"
	rm -r arch/arm64/arm
	sed -i '/,arm\//d' arch/arm64/mapfile.csv
	pmutab-gen import --model arm arm-data arch >/dev/null
	expect_equal "$(errors arch/arm64 | grep '^arm64/arm/' || :)" ''
	expect_equal "$(changes arm-data re-encoded removed formula)" ''
	"$PYTHON3" jevents.py all all arch theirs.c
}

test_check_finds_what_the_drivers_rule_out() {
	unpack
	need_data LINUX_6_12
	errors arch/x86 | grep -E ' (unknown-pmu|unknown-term|term-range|no-fixed-counter) ' >found
	awk -F'\t' 'NR > 1 { sub(/no-pmu/, "unknown-pmu", $4); print "x86/" $1, $4, $2 }' \
		"$SHARED/vendors/format-faults.tsv" | sort >listed
	expect_equal "$(comm -13 found listed)" ''
	# The list has no metrics.
	expect_equal "$(comm -23 found listed | cut -d' ' -f1,2)" 'x86/meteorlake unknown-term'
	expect_status 1 pmutab-gen check "$LINUX_6_12/tools/perf/pmu-events/arch/x86"
	expect_equal "$(grep -c 'warning: .* umask 8 bits on uncore_iio' stdout)" 523
}

test_our_facts_have_each_listed_pmu() {
	need_data SHARED
	jq -r '.Machines[] | .Name as $model | .Pmus | to_entries[] | $model + "\t" + (.key | splits(" ")) + "\t" + .value' \
		"$TOP/arch/pmus-x86.json" | grep $'\tuncore_' | sort >ours
	tail -n +2 "$SHARED/vendors/pmu-formats.tsv" | sort | diff - ours
}

test_the_review_of_a_release_opens_with_its_regression() {
	unpack
	use_linux 7.2
	expect_status 1 pmutab-gen diff "$LINUX/tools/perf/pmu-events/arch" arch
	head -n 10 stdout | grep -q 'x86/arrowlake/.* BR_INST_RETIRED.COND_TAKEN_FWD has no UMask'
}

run_tests
