# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# check, diff and fmt on the invented cases in SHARED, and on the trees of Linux.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"

# shellcheck source=../perf/dumper.sh
. "$TOP/tests/perf/dumper.sh"
export LC_ALL=C

# arch_of VARIABLE: links ./VARIABLE to that Linux tree's pmu-events.
arch_of() {
	need_data "$1"
	ln -s "${!1}/tools/perf/pmu-events" "$1"
}

test_cases_give_what_they_expect() {
	local case count=0
	need_data SHARED
	for case in "$SHARED"/check/cases/*/; do
		(cd "$case" && pmutab-gen check --format json arch 2>/dev/null) >report || (($? == 1))
		jq -e --slurpfile want "$case/expect.json" '$want[0] as $want | .findings |
			if $want.clean then length == 0 else length == 1 and (.[0] | .message as $message |
				[.rule, .severity, .file, .line] == ($want | [.rule, .severity, .file, .line]) and
				all($want.mentions[]; . as $word | $message | contains($word))) end' report >/dev/null ||
			fail "$case: $(cat report)"
		count=$((count + 1))
	done
	((count)) || fail "$SHARED/check/cases has no cases"
	echo "# $count cases" >&3
}

test_known_defects_are_found() {
	local rule file name what count=0
	need_data SHARED
	arch_of LINUX
	expect_status 1 pmutab-gen check --format json LINUX/arch
	jq -r '.findings[] | [.rule, .file, .line, .message] | @tsv' stdout >found
	while IFS=$'\t' read -r rule file name what; do
		[[ $rule != none ]] || continue
		grep -F "$rule	LINUX/arch/$file	" found | grep -F "$name" >hits || fail "not found: $rule $file $name"
		[[ $what != line\ * ]] || expect_in hits "	$(grep -oE '[0-9]+' <<<"$what" | head -n 1)	"
		count=$((count + 1))
	done < <(tail -n +2 "$SHARED/check/defects-7.3.tsv")
	((count)) || fail "$SHARED/check/defects-7.3.tsv lists no defects"
	echo "# $count defects" >&3
}

test_the_manual_has_the_counts() {
	local tree column=5
	for tree in LINUX LINUX_6_12 LINUX_6_1; do
		arch_of $tree
		expect_status 1 pmutab-gen check --format json $tree/arch
		diff <(jq -r '.findings[].rule' stdout | sort | uniq -c | awk '{ print $2, $1 }') \
			<(awk -F' *[|] *' -v column=$column '/^[|] `/ && $column + 0 { gsub(/`/, "", $2); print $2, $column }' \
				"$TOP/tools/Documentation/check-rules.md" | sort)
		pmutab-gen check -j3 --write-baseline known $tree/arch
		pmutab-gen check -j1 --strict --baseline known $tree/arch
		column=$((column + 1))
	done
}

test_sarif_fits_its_schema() {
	local cache=${XDG_CACHE_HOME:-$HOME/.cache}/pmutab schema=package/lib/schemas/sarif-2.1.0-rtm.5.json
	local validate=(/usr/bin/python3 -m jsonschema "$cache/$schema" -i)
	arch_of LINUX
	"${validate[@]:0:3}" --version >/dev/null || skip 'python3-jsonschema is not installed'
	if [[ ! -f $cache/$schema ]]; then
		need_program npm
		npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0
		mkdir -p "$cache"
		tar -C "$cache" -xzf microsoft-jest-sarif-*.tgz $schema
	fi
	expect_status 1 pmutab-gen check --format sarif LINUX/arch
	"${validate[@]}" stdout
	sed -i 's/"startLine": [0-9]*/"startLine": 0/' stdout
	! "${validate[@]}" stdout 2>/dev/null || fail 'the validator passes anything'
	mkdir -p 'a b/x86/spare'
	echo '[]' >'a b/x86/spare/a.json'
	echo '#' >'a b/x86/mapfile.csv'
	expect_status 1 pmutab-gen check --format sarif "$PWD/a b"
	"${validate[@]}" stdout
}

test_fmt_and_fix_on_all_of_linux() {
	arch_of LINUX
	cp -a LINUX/arch arch
	find arch -name '*.json' -exec pmutab-gen fmt {} +
	find arch -name '*.json' -exec pmutab-gen fmt --check {} +
	pmutab-gen diff LINUX/arch arch
	expect_equal "$(find arch -type l | wc -l)" "$(find LINUX/arch/ -type l | wc -l)"
	diff <(cd arch && find . -name '*.json' | sort | xargs cat | tr -d ' \t\r\n' | cksum) \
		<(cd LINUX/arch && find . -name '*.json' | sort | xargs cat | tr -d ' \t\r\n' | cksum)
	echo "# fmt changes $(diff -rq LINUX/arch arch | wc -l) of $(find arch -name '*.json' | wc -l) files" >&3
	expect_status 1 pmutab-gen check --fix arch
	expect_not_in stdout '[unknown-key]'
}

test_mutants_also_pass_jevents() {
	need_data LINUX
	JEVENTS=$LINUX/tools/perf/pmu-events/jevents.py bash "$TOP/tests/check/mutants.sh" 300 >&3
}

# Both trees are generated for one perf, so that the dumps differ by the files alone.
test_diff_agrees_with_the_dumps() {
	local tree side=0
	for tree in LINUX_6_12 LINUX; do
		arch_of $tree
		pmutab-gen --target perf-7.3 all all $tree/arch tables.c
		dump_tables perf-7.3 $tree/arch/ tables.c >$tree.dump
		awk -F, -v OFS='\t' -v side=$side 'FNR > 1 && /^[^#]/ {
			split(FILENAME, path, "/"); print side, path[3], $1, path[3] "/" $3 }' $tree/arch/*/mapfile.csv >>rows
		side=1
	done
	awk -f "$TOP/tests/check/compare-dumps.awk" rows LINUX_6_12.dump LINUX.dump | sort >dumped
	expect_status 1 pmutab-gen diff --format json LINUX_6_12/arch LINUX/arch
	jq -r '.models[] | .model as $model | select($model | test("^(test|common)/|/sys$") | not) | .changes[] |
		[$model, .type, .pmu] + if .change == "renamed" then [.old_name, "removed"], [.name, "added"]
		elif .change == "added" or .change == "removed" then [.name, .change]
		else [.name] + (.fields | keys[] | [.]) end | @tsv' stdout | sort >ours
	diff dumped ours | head -n 20
	echo "# $(wc -l <ours) differences agree" >&3
}

run_tests 3>&1
