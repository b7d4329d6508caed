# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Each rule of check: what it finds, as one finding, and what it leaves alone.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../check/trees.sh
. "$TOP/tests/check/trees.sh"

# finds RULE WORD...: the tree in ./arch has exactly that finding, or for "nothing" none.
finds() {
	local rule=$1 lines
	shift
	pmutab-gen check --format json arch >report 2>stderr || (($? == 1)) || fail "$(cat stderr)"
	mapfile -t lines < <(grep '^  {' report)
	if [[ $rule == nothing ]]; then
		((${#lines[@]} == 0)) || fail "$(cat report)"
	else
		[[ ${#lines[@]} == 1 && ${lines[0]} == *"\"rule\": \"$rule\""* ]] ||
			fail "not one $rule ($*): $(cat report)"
		expect_in report "$@"
	fi
}

# with OBJECT...: puts them into the x86 model, or into the folder IN.
with() {
	[[ -d arch ]] || small_tree arch
	entries "arch/${IN-x86/demo}/more.json" "$@"
}

# each RULE MAKER: every line of the input is "arguments of MAKER, with | between|word to find".
each() {
	local rule=$1 maker=$2 parts
	while IFS='|' read -ra parts; do
		with "$("$maker" "${parts[@]:0:${#parts[@]}-1}")"
		finds "$rule" "${parts[-1]}"
	done
}

keyed() { event E 0x10 "$1"; }
formula() { metric m "$@"; }

test_keys_and_types() {
	each unknown-key keyed <<-'END'
		'Umask': '1'|did you mean 'UMask'
		'Colour': 'red'|Colour
	END
	with "{'EventName': 'E', 'BreifDescription': 'd'}" && finds unknown-key BriefDescription
	with "{'MetricName': 'm', 'MetricExp': '1', 'BriefDescription': 'd'}" && finds unknown-key MetricExpr
	with "{'Eventname': 'E', 'EventCode': '1', 'BriefDescription': 'd'}" "$(metric m E)"
	finds unknown-key EventName
	with "$(keyed "'UMask': '1', 'UMask': '2'")" && finds duplicate-key UMask more.json:2
	each value-type keyed <<-'END'
		'UMask': 1|UMask 1
		'Invert': true|Invert
		'Counter': [0]|Counter
		'Filter': null|Filter
		'Unit': 3|Unit
	END
	with "$(keyed "'RetirementLatencyMean': 4.5, 'PEBScounters': '0', 'Counter': '0,1'")" \
		"{'Unit': 'core', 'CountersNumFixed': 3}"
	finds nothing
}

test_numbers_and_flags() {
	each bad-number keyed <<-'END'
		'UMask': '0x2O'|0x2O
		'CounterMask': '-1'|CounterMask
		'UMask': '0X2'|lower case
		'MSRIndex': '0x1a6, 0x1g7', 'MSRValue': '1'|0x1g7
		'MSRIndex': '0x1a6', 'MSRValue': '0x11111111111111111'|64 bits
		'RetirementLatencyMin': '1,5'|1,5
		'ExtSel': '0x1'|decimal
		'Filter': 'a=1;b=2'|'a=1;b=2' is none
		'Filter': 'a=1,b=0x2g'|'b=0x2g' is none
		'Filter': 'a=0X1'|Filter
		'Filter': 'a=1,'|'' is none
		'Filter': 'a='|Filter
		'Filter': '0x10'|Filter
		'Filter': 'Box[28:20]'|Filter
	END
	with "$(event E '')" && finds bad-number empty
	with "$(event E 010)" && finds bad-number 'leading 0'
	with "$(event E '0xb7, 0x1000')" && finds field-range '12 bits'
	with "$(keyed "'UMask': '0x10000'")" && finds field-range '16 bits'
	each bad-enum keyed <<-'END'
		'PerPkg': 'yes'|yes
		'PerPkg': 'false'|false
		'EdgeDetect': '2'|EdgeDetect
		'PEBS': '3'|PEBS
		'MSRIndex': '0x123', 'MSRValue': '1'|0x123
		'AggregationMode': 'PerDie'|PerChip
	END
	each msr-pair keyed <<-'END'
		'MSRIndex': '0x3F6'|MSRValue
		'MSRValue': '0x4'|MSRIndex
	END
	with "$(event E '0xB7, 0xBB' "'UMask': '0x00ff', 'MSRIndex': '0', 'MSRValue': '0'")" \
		"$(event U 0x10000 "'UMask': '0xc816fe01', 'Unit': 'CHA', 'Filter': 'config1=0xaB, nc,core=?,name=x'")"
	finds nothing
}

test_missing_fields() {
	with "{'MetricName': 'm', 'BriefDescription': 'd'}" && finds missing-field MetricExpr
	with "{'MetricExpr': 'L2.HIT'}" && finds missing-field MetricName
	with "{'EventCode': '0x1'}" && finds missing-field EventName
	with "{'UMask': '0x1', 'BriefDescription': 'd'}" && finds missing-field 'without a name'
	with "{'ArchStdEvent': ''}" && finds missing-field 'without a name'
	with "{'EventName': 'E'}" && finds missing-description E
	with "{'EventName': 'E', 'PublicDescription': 'd'}" && finds nothing
	IN=arm64/acme/wren with "{'EventName': 'E', 'BriefDescription': 'd'}"
	finds missing-field EventCode
}

test_text_and_names() {
	each string-escape keyed <<-'END'
		'PublicDescription': 'a \\ b'|backslash
		'PublicDescription': 'a */ b'|comment
		'Errata': 'a\nb'|line break
	END
	with "$(event 'A B' 1)" && finds bad-name "' '"
	with "$(keyed "'Unit': 'my-unit'")" && finds bad-name "'-'"
	with "$(keyed "'Unit': 'cpu_tiny'")" && finds unit-pmu uncore_cpu_tiny
	with "$(keyed "'Unit': 'cpu'")" && finds unit-pmu uncore_cpu
	with "$(keyed "'Unit': 'core'")" && finds unit-pmu uncore_core
	with "$(metric m 1 "'ScaleUnit': '%'")" && finds scale-unit ScaleUnit
	with "$(keyed "'PublicDescription': 'a \\\"b\\\"\\n', 'Unit': 'QPI LL', 'ScaleUnit': '.5e-3KB'")"
	finds nothing
	printf '\xef\xbb\xbf[]' >arch/x86/demo/more.json && finds file-encoding 'byte order mark'
}

test_standard_events_and_sys() {
	local IN=arm64/acme/wren
	with "{'ArchStdEvent': 'STD_FIL'}" && finds unknown-arch-std-event "'STD_FILL'"
	with "{'ArchStdEvent': 'STD_FILL', 'EventCode': '0x24'}"
	finds arch-std-override-ignored 0x24 event=0x23 standard.json:3
	with "{'ArchStdEvent': 'STD_FILL', 'UMask': '1'}" && finds arch-std-override-ignored UMask
	with "{'ArchStdEvent': 'std_fill', 'EventCode': '35', 'BriefDescription': 'own'}" && finds nothing
	IN+=/sys
	with "$(keyed "'Unit': 'mesh'")" && finds sys-needs-compat Compat
	with "$(keyed "'Unit': 'mesh', 'Compat': '(7a'")" && finds sys-needs-compat '(7a'
	with "$(keyed "'Unit': 'mesh', 'Compat': '(7a|7b).*'")" && finds nothing
}

test_formulas() {
	each expr-syntax formula <<-'END'
		cpu@L2.HIT + 1|closing '@'
		L2.HIT +|an operand
		L2.HIT == 1|==
		L2.HIT < 2 < L2.MISS|brackets
		L2.HIT > 1 & L2.MISS > 1|brackets
		L2.HIT>1|space
		min(L2.HIT,L2.MISS)|comma
		-L2.HIT|subtract
		5 % L2.HIT|number on the left
		L2.HIT +\n1|line break
		source_count(2)|needs a name
		L2.HIT / 1E3|1.5e3
		L2.HIT * 010|leading 0
		L2.HIT:zz|'L2.HIT:zz' has a modifier
		1 + cpu@L2.HIT@q|ukh
		cpu@L2.HIT@:k|one run
		L2.HIT:k:u|one run
		L2.HIT:kuk|repeats
		L2.HIT:pppp|repeats
		1 + L2.HIT / 0|'L2.HIT / 0' divides by zero
		L2.HIT / (2 - 4 / 2)|divides by zero
		L2.HIT % 0.5|fraction
	END
	each unknown-literal formula <<-'END'
		#num_core|#num_cores
		#slots|#slots
	END
	each repeated-operand formula <<-'END'
		1 - L2.HIT / l2.hit|divided
		(L2.HIT + 1) - (L2.HIT + 1)|subtracted
	END
	with "$(formula "L2.HIT * 100 / L2.MISS" "'ScaleUnit': '100%'")" && finds percent-twice 100%
	with "$(formula '((L2.HIT > 1) & (L2.MISS > 1)) * #SMT_on / 100 + 0 * slots' "'ScaleUnit': '100%'")"
	finds nothing
	with "$(formula 'L2.HIT:uppp / 0.5 + cpu@L2.HIT@kR + (L2.HIT:z if has_event(L2.HIT:z) else 0)')"
	finds nothing
	expect_status 1 pmutab-gen check --target perf-6.1 arch
	expect_in stdout "'cpu@L2.HIT@kR' has a modifier"
}

test_thresholds() {
	limited() { metric share L2.HIT "'ScaleUnit': '100%', 'MetricThreshold': '$1'"; }
	with "$(limited 'share >\n0.5')" && finds string-escape 'line break'
	each threshold-syntax limited <<-'END'
		share > 0.1 && L2.HIT > 1|&&
		share >= 0.1|>=
		share > L2.HIT:z|modifier
		share > 1 / 0|divides by zero
		share > cpu@event=1@|backslash
	END
	with "$(limited 'L2.HIT > 1')" && finds threshold-self share
	with "$(limited 'shar > 0.1')" && finds threshold-self "'share'"
	with "$(limited '20 < share')" && finds threshold-scale 0.2
	with "$(limited 'share > 0.1 & gone > 1')" && finds unknown-reference MetricThreshold gone
	with "$(limited 'share > 1.5 & L2.HIT > 20')" && finds nothing
}

test_siblings() {
	local name
	entries_with() { small_tree arch && sed -i "2i${1//\'/\"}," arch/x86/demo/cache.json; }
	entries_with "$(event L2.FILL 0x41)" && finds missing-umask L2.FILL
	entries_with "$(event L2.FILL 65 "'UMask': '2'")" && finds duplicate-encoding L2.FILL L2.MISS
	for name in L2.ALL L2.ANY_KIND L2.FILL_P; do
		entries_with "$(event $name 0x41)" && finds nothing
	done
	for name in "'Deprecated': '1'" "'PEBS': '1'" "'PublicDescription': 'An alias'"; do
		entries_with "$(event L2.FILL 0x41 "'UMask': '2', $name")" && finds nothing
	done
}

test_uncore_events_and_arm_codes_that_share_an_encoding() {
	uncore() { event "$1" 0x35 "'Unit': 'CHA', 'UMask': '${2-0}'"; }
	with "$(uncore TOR.READ)" "$(uncore TOR.WRITE)" && finds duplicate-encoding TOR.READ TOR.WRITE
	with "$(uncore TOR.READ 1)" "$(uncore TOR.RD 1)" && finds nothing
	IN=arm64/acme/wren with "$(event OWN 17)" && finds duplicate-encoding OWN STD_TICK core.json:2
}

test_keys_that_never_reach_perf() {
	each lost-value keyed <<-'END'
		'UMask': '1', 'UMaskExt': '0xc8'|from bit 8 up
		'UMask2': '1'|UMask2
		'Equal': '1'|eq=1
		'ConfigCode': '1', 'ExtSel': '1'|config=1
	END
	with "$(keyed "'UMask': '0xc801', 'UMaskExt': '0xc8', 'Equal': '0', 'ExtSel': '1'")" \
		"$(event I 1 "'Unit': 'IIO', 'PortMask': '1', 'UMaskExt': '0x10'")" \
		"$(event Q 2 "'Equal': '1', 'Filter': 'eq=1'")"
	finds nothing
}

test_a_lost_value_is_folded_in_where_it_fits() {
	with "$(event A 1 "'UMask': '0x1', 'UMaskExt': '0xc8'")" "$(event B 2 "'UMaskExt': '1'")" \
		"$(event C 3 "'Equal': '1'")" "$(event D 4 "'UMaskExt': '0x100'")"
	expect_status 1 pmutab-gen check --fix arch
	expect_equal "$(jq -c 'map(del(.EventName, .EventCode, .BriefDescription))' arch/x86/demo/more.json)" \
		'[{"UMask":"0xc801"},{"UMask":"0x100"},{"Filter":"eq=1"},{"UMaskExt":"0x100"}]'
}

# The ids are those of Sapphire Rapids and Sandy Bridge.
test_pmus_and_their_terms() {
	small_tree arch
	rows arch/x86 GenuineIntel-6-8F,v1,demo,core
	each unknown-pmu keyed <<-'END'
		'Unit': 'CHAS'|did you mean 'cha'
		'Unit': 'cpu_atom'|cpu_atom
	END
	each unknown-term keyed <<-'END'
		'Unit': 'CHA', 'PortMask': '1'|no term ch_mask on uncore_cha
		'Filter': 'nothing=1'|no term nothing on cpu
	END
	each term-range keyed <<-'END'
		'Unit': 'IIO', 'UMask': '0x7001004'|umask 8 bits
		'MSRIndex': '0x3F6', 'MSRValue': '0x10000'|ldlat 16 bits
	END
	with "$(formula 'cpu@L2.HIT\\,thresh\\=1@')" && finds unknown-term thresh
	with "$(formula 'cpu@event\\=0x100@')" && finds term-range 'event 8 bits'
	with "$(formula 'uncore_none@event\\=1@')" && finds unknown-pmu uncore_none
	with "$(keyed "'Unit': 'cha_0', 'UMask': '0xc816fe01', 'Filter': 'config1=1'")" "$(formula 'msr@tsc@')"
	finds nothing
	rows arch/x86 GenuineIntel-6-2A,v1,demo,core
	with "$(event E 0xff "'Unit': 'ARB'")" && finds no-fixed-counter '"severity": "error"'
	expect_status 0 pmutab-gen check --target perf-6.12 arch
	expect_in stdout 'warning: E: Linux 7.3 has no fixed counter'
	rows arch/x86 GenuineIntel-6-FE,v1,demo,core && finds nothing
}

test_a_vendors_list() {
	mkdir arch
	echo '{"cpuid": "0x77a01", "cpu": "Wren"}' >arch/wren.json && finds vendor-list 'no events'
}

test_names_and_references() {
	with "$(event l2.hit 0x7)" && finds duplicate-event l2.hit cache.json:2
	with "$(metric m 1)" "$(metric m 2)" && finds duplicate-metric more.json:2
	each unknown-reference formula <<-'END'
		L2.MIS|did you mean 'L2.MISS'
		cpu@L2.GONE\\,cmask\\=1@|L2.GONE
		L2.GONE@thresh\\=1@|L2.GONE
		(1 if has_event(L2.HIT) else L2.GONE:k)|L2.GONE
		duration_tme|duration_time
	END
	with "$(metric Ipc 1)" "$(metric m ipc)" && finds unknown-reference "'Ipc'"
	with "$(formula 'l2.hit:k + cpu@event\\=1@ + msr@tsc@ + L1\\-dcache\\-loads + topdown\\-retiring')" \
		"$(metric n '(X if has_event(X) else NaN) + cycles')"
	finds nothing
	with "$(metric m m)" && finds metric-cycle 'm -> m'
	with "$(metric top b)" "$(metric a b)" "$(metric b 'a + a')" && finds metric-cycle 'a -> b -> a'
	with "$(event P 1 "'Unit': 'cpu_core'")" "$(metric m P "'Unit': 'cpu_atom'")" && finds wrong-pmu cpu_atom
	with "$(event P 1 "'Unit': 'cpu_core'")" "$(metric m cpu_atom@P@)" && finds wrong-pmu cpu_core
	with "$(metric p 1 "'Unit': 'cpu_core'")" "$(metric m p "'Unit': 'cpu_atom'")" && finds wrong-pmu "'p'"
}

test_a_name_is_found_among_thousands_of_pmus() {
	local IN=arm64/acme/wren
	with "$(event P 1 "'Unit': 'cpu_core'")" "$(event P 2 "'Unit': 'cpu_big'")" \
		"$(metric own 'P + Q' "'Unit': 'cpu_core'")" "$(metric other P "'Unit': 'cpu_atom'")"
	mkdir arch/$IN/sys
	seq 5000 | sed "s/.*/$(event Q 1 "'Unit': 'u&', 'Compat': 'a'"),/; 1s/^/[/; \$s/,\$/]/; s/'/\"/g" \
		>arch/$IN/sys/many.json
	expect_status 1 pmutab-gen check -Wno-unit-pmu arch
	expect_in stdout "other: MetricExpr names 'P', which exists on cpu_core but not on cpu_atom"
	expect_equal "$(cat stderr)" '1 error'
	sed -i '4000s/u4000/u7/' arch/$IN/sys/many.json
	expect_status 1 pmutab-gen check -Wno-unit-pmu -Wno-wrong-pmu arch
	expect_in stdout 'many.json:4000:2: error: event Q is defined twice for PMU uncore_u7' many.json:7:2
	expect_equal "$(cat stderr)" '1 error'
}

test_a_repeated_object_is_checked_in_its_own_model_and_place() {
	with "$(metric m L2.MISS)"
	rows arch/x86 Demo-6-2A,v1,demo,core Demo-6-2B,v1,next,core
	entries arch/x86/next/more.json "$(event OTHER 1)" "$(metric m L2.MISS)"
	finds unknown-reference 'next/more.json", "line": 3, "column": 36'
}

test_groups() {
	with "$(metric m 1 "'MetricGroup': 'Default;Cahce'")" "$(metric n 2 "'MetricGroup': 'Cahce'")"
	finds nothing
	echo '{"Cache": "Caches"}' >arch/x86/demo/metricgroups.json
	finds metric-group-undescribed "'Cache'"
	echo '{"Cahce": "a", "Cahce": "b"}' >arch/x86/demo/metricgroups.json && finds duplicate-key Cahce
	echo '{"Cahce": ' >arch/x86/demo/metricgroups.json && finds json-syntax metricgroups
}

test_mapfile_rows() {
	local rule row word
	small_tree arch
	while read -r rule word row; do
		rows arch/x86 'Demo-6-2A,v1,demo,core' 'Demo-6-3[[:xdigit:]],v1,demo,core' "$row"
		finds "$rule" "$word"
	done <<-'END'
		mapfile-columns 3 Demo-6-1,v1,demo
		mapfile-columns semicolons Demo-6-1;v1;demo;core
		mapfile-columns space Demo-6-1,v1, demo,core
		mapfile-columns end Demo-6-1,v1,demo/,core
		mapfile-columns order core,demo,v1,Demo-6-1
		nothing - Family-model,Version,Filename,EventType
		mapfile-missing-dir 'demo' Demo-6-1,v1,dmeo,core
		mapfile-bad-regex POSIX Demo-6-(1,v1,demo,core
		mapfile-never-matches hex Demo-6-2b,v1,demo,core
		mapfile-never-matches brackets Demo-6-55-[0-4],v1,demo,core
		mapfile-never-matches brackets Demo-6-2[A-C],v1,demo,core
		mapfile-shadowed-row csv:2 Demo-6-2A-[012],v1,demo,core
		mapfile-shadowed-row others Demo-6-(2A|3F),v1,demo,core
		nothing - Demo-6-(2A|4F),v1,demo,core
		nothing - (Other|Demo)-(6|200)-2A,v1,demo,core
	END
	rows arch/x86 '  # Demo' Demo-6-2A,v1,demo,core && finds mapfile-columns 'indented comment'
	rows arch/x86 Demo-6-2A,v1,demo,core ' ' && finds mapfile-columns 'line of spaces'
	pmutab-gen check --fix arch
	finds nothing
	iconv -f UTF-8 -t UTF-16LE arch/x86/mapfile.csv >wide
	printf '\xff\xfe' | cat - wide >arch/x86/mapfile.csv && finds file-encoding UTF-16
	echo Demo-6-2A,v1,demo,core >arch/x86/mapfile.csv && finds mapfile-first-row header
	rm arch/x86/mapfile.csv && finds unreadable mapfile.csv
}

test_mapfiles_of_other_architectures() {
	small_tree arch
	rows arch/arm64 0x770fa010,v1,acme/wren,core 0x771fa010,v1,acme/wren,core && finds mapfile-shadowed-row 0x771fa010
	rows arch/arm64 '0x770fa01.,v1,acme/wren,core' && finds mapfile-bad-regex MIDR
	rows arch/arm64 0x0000000770fa010,v1,acme/wren,core && finds mapfile-bad-regex 'a digit is missing'
	rows arch/arm64 0x000000000770fa01,v1,acme/wren,core && finds mapfile-bad-regex 'a digit is missing'
	rows arch/arm64 0x770fa010,v1,wren,core && finds mapfile-missing-dir "'acme/wren'"
	rows arch/arm64 0x771fa010,v1,acme/wren,core 0x770fa010,v1,acme/wren,core
	entries arch/riscv/u/core.json "$(event E 1)"
	rows arch/riscv '0x1-0x[[:xdigit:]]+,v1,u,core' '0x1-0x[12]{2},v1,u,core' && finds mapfile-shadowed-row '[12]'
	rows arch/riscv '0x1-0x[12]{2},v1,u,core' '0x1-0x[[:xdigit:]]+,v1,u,core' && finds nothing
}

test_folders() {
	small_tree arch
	entries arch/x86/spare/a.json && finds unreferenced-dir spare
	mv arch/x86/spare arch/x86/demo/ && finds dir-layout demo/spare
	mv arch/x86/demo/spare arch/x86/v1.2
	rows arch/x86 Demo-6-2A,v1,demo,core Demo-6-2B,v1,v1.2,core && finds dir-layout v1.2
	rm -r arch && small_tree arch
	echo '{"Version": "1"}' >arch/x86/topology.json && finds topology-file Version
}

test_every_rule_is_explained_documented_and_tested() {
	local rule
	for rule in $(pmutab-gen check --list-rules | cut -d' ' -f1); do
		[[ $(pmutab-gen check --explain "$rule") == *wrong:*right:* ]] || fail "$rule has no example"
		expect_in "$TOP/tools/Documentation/check-rules.md" "| \`$rule\` |"
		grep -qE "(finds|each|^\s+) ?$rule " "$TOP/tests/cli/check-rules.sh" || fail "$rule has no test"
	done
}

run_tests
