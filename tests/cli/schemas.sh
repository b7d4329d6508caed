#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The JSON Schemas in tools/schemas, against the readers: the same keys, words and limits.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../ship/sources.sh
. "$TOP/tests/ship/sources.sh"

SCHEMAS=$TOP/tools/schemas

quoted() {
	grep -o '"[^"]*"' | tr -d '"' | tr ' ' '\n' | grep . | sort -u
}

# schema NAME FILTER
schema() {
	jq -r "$2" "$SCHEMAS/$1.schema.json" | sort -u
}

# shellcheck disable=SC2016 # a key
test_the_event_schema_has_the_keys_and_words_of_the_reader() {
	diff <(sed -n 's/^\tX([A-Z_]*, \("[^"]*"\).*/\1/p' "$TOP/gen/model/keys.h" | quoted) \
		<(schema events '.items.properties | to_entries[] | select(.value."$comment" | not).key')
	diff <(sed -n '/ idle_keys\[\] = /,/^}/p' "$TOP/gen/check/rules/keys.c" | quoted) \
		<(schema events '.items.properties | to_entries[] | select(.value."$comment").key')
	diff <(grep -oE '(AGGREGATION|CONSTRAINT)\("[^"]*"' "$TOP/gen/release/releases.c" | quoted) \
		<(schema events '.items.properties[].enum[]?')
}

test_the_other_schemas_have_the_keys_of_their_readers() {
	for pair in machine:native/machine topology:native/topology baseline:check/baseline pmus:analysis/pmus; do
		diff <(sed -n '/element_allow(/{:more; /;/!{N;b more;}; p;}' "$TOP/gen/${pair#*:}.c" | quoted) \
			<(schema "${pair%:*}" '.. | select(.additionalProperties? == false).properties | keys[]')
	done
}

# Rows of verdict and document: each limit at and past its value, each word, each key left out.
# shellcheck disable=SC2016 # jq's variables
readonly VARIANTS='
def variants($path):
	(.maxLength // empty | ["ok", $path, "x" * .], ["bad", $path, "x" * (. + 1)]),
	(.maximum // empty | ["ok", $path, .], ["bad", $path, . + 1]),
	(.minimum // empty | ["ok", $path, .], ["bad", $path, . - 1]),
	(.enum // empty | ["ok", $path, .[]] as $all | ($all[2:][] | ["ok", $path, .]), ["bad", $path, "x"]),
	(select(.additionalProperties == false) | ["bad", $path + ["x"], 1]),
	((.required // []) as $required | .properties // {} | keys[] as $key |
		[if $required | index([$key]) then "bad" else "ok" end, $path + [$key], null],
		(.[$key] | variants($path + [$key]))),
	(.items // empty | variants($path + [0]));
variants([]) as [$verdict, $path, $value] | $verdict + " " +
	($sample | if $value == null then delpaths([$path]) else setpath($path; $value) end | tojson)'

# agree SCHEMA FILE SAMPLE COMMAND...
agree() {
	local file=$2 verdict document
	jq -r --argjson sample "$3" "$VARIANTS" "$SCHEMAS/$1.schema.json" >variants
	(($(wc -l <variants) > 15))
	while read -r verdict document; do
		echo "$document" >"$file"
		(expect_status "$([[ $verdict == ok ]] && echo 0 || echo 1)" "${@:4}") || fail "for ${document:0:400}"
	done <variants
	rm "$file"
}

test_the_readers_take_and_refuse_what_the_schemas_say() {
	write_tree arch 1
	mkdir arch/machines
	agree topology arch/x86/topology.json '{"Version": 1, "Cores": [{"CpuId": "a", "Core": "b"}]}' \
		pmutab-gen --target native all all arch
	agree machine arch/machines/m.json '{"version": 1, "online": "0", "kinds": [{"name": "a", "cpus": "0"}]}' \
		pmutab-gen --target native all all arch
	echo '[{"EventName": "TICK", "EventCode": "1", "BriefDescription": "Ticks"}]' >arch/x86/board/core.json
	agree baseline known.json '{"pmutab_baseline": 1, "accepted": [{"model": "a", "rule": "b"}]}' \
		pmutab-gen check --baseline known.json arch
	agree pmus own.json '{"Version": 1, "Machines": [{"CpuIds": "a", "Pmus": {"b": "c=config:0"}}]}' \
		pmutab-gen check --pmus own.json arch
}

run_tests
