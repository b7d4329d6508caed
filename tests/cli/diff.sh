# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# diff, on small trees.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../check/trees.sh
. "$TOP/tests/check/trees.sh"

two_trees() {
	small_tree old
	entries old/x86/demo/metrics.json "$(metric hits 'L2.HIT / cycles')" "$(metric misses L2.MISS)" \
		"$(metric top 'hits + 1' "'MetricGroup': 'A;B', 'ScaleUnit': '100%', 'MetricThreshold': 'top>0.50'")"
	cp -r old new
}

# changes_are TEXT ARGUMENT...: the changes as "change name through", with | between them.
changes_are() {
	local want=$1
	shift
	(($#)) || set -- old new
	expect_status 1 pmutab-gen diff --format json "$@"
	expect_equal "$(jq -r '[(.mapfile[] | .change), (.models[].changes[] |
		[.change, .old_name, .name, .through] | map(values) | join(" "))] | join("|")' stdout)" "$want"
}

test_spelling_order_and_standard_events_are_no_change() {
	two_trees
	entries new/x86/demo/cache.json "$(event l2.miss 65 "'UMask': '2', 'PerPkg': '0'" | sed 's/Counts l2.miss/Counts L2.MISS./')" \
		"$(event L2.HIT 0x041 "'UMask': '0x01', 'Counter': '0'")"
	sed -i 's/A;B/B;A/; s/100%/1e2%/; s/top>0.50/(top > .5)/; s/hits + 1/(hits)+1.0/' new/x86/demo/metrics.json
	entries new/arm64/acme/wren/core.json "$(event STD_TICK 17)"
	rows old/x86 Demo-6-2A,v1,demo,core Demo-6-2B,v1,demo,core
	rows new/x86 Demo-6-2B,v2,demo,core Demo-6-2A,v1,demo,core
	expect_status 0 pmutab-gen diff old new
	expect_equal "$(cat stdout stderr)" ''
}

test_a_new_encoding_alters_the_metrics_above_it() {
	two_trees
	sed -i 's/"0x1"/"0x4"/' new/x86/demo/cache.json
	changes_are 're-encoded l2.hit|altered hits L2.HIT|altered top hits'
	expect_status 1 pmutab-gen diff old new
	expect_in stdout 'event: event=0x41,umask=1 -> event=0x41,umask=4' '1 event re-encoded; 2 metrics altered'
}

test_a_rename_breaks_the_metrics_that_keep_the_old_name() {
	two_trees
	sed -i 's/"L2.HIT"/"L2.FOUND"/' new/x86/demo/cache.json
	changes_are 'broken hits L2.HIT|broken top hits|renamed l2.hit l2.found'
}

test_metrics_come_go_and_change() {
	two_trees
	sed -i 's/cycles/instructions/; s/"misses"/"lost"/' new/x86/demo/metrics.json
	entries new/x86/demo/more.json "$(metric fresh 3)"
	changes_are 'renamed misses lost|formula hits|altered top hits|added fresh'
	changes_are 'removed fresh|renamed lost misses|formula hits|altered top hits' new old
}

test_a_standard_event_alters_models_that_only_use_it() {
	two_trees
	entries old/arm64/acme/wren/metrics.json "$(metric fills STD_FILL)"
	cp old/arm64/acme/wren/metrics.json new/arm64/acme/wren/
	sed -i s/0x23/0x24/ new/arm64/standard.json
	changes_are 'altered fills STD_FILL'
}

test_text_and_moves_are_counted_and_folded() {
	two_trees
	sed -i 's/A ratio/Better/' new/x86/demo/metrics.json
	mv new/x86/demo/{cache,memory}.json
	expect_status 1 pmutab-gen diff old new
	expect_equal "$(cat stdout)" 'x86/demo: 2 events moved to another file; 3 metrics changed in text only'
	expect_status 1 pmutab-gen diff --all old new
	expect_in stdout 'desc: A ratio -> Better' 'topic: cache -> memory'
}

test_mapfile_rows() {
	two_trees
	cp -r old/x86/demo old/x86/next
	cp -r old/x86/demo new/x86/next
	rows old/x86 Demo-6-2A,v1,demo,core 'Demo-6-2[AB],v1,next,core'
	rows new/x86 'Demo-6-2[AB],v1,next,core' Demo-6-2A,v1,demo,core
	changes_are reordered
	expect_in stdout Demo-6-2A-0
	rows new/x86 Demo-6-2A,v1,next,core 'Demo-6-2[BC],v1,next,core' Demo-7-1,v1,demo,core
	changes_are 'retargeted|repatterned|added'
}

test_two_models_in_or_outside_a_tree() {
	two_trees
	cp -r old/x86/demo old/x86/next
	entries old/x86/next/more.json "$(event NEW 1)"
	cp -r old/x86/next loose
	changes_are 'added new' old/x86/demo old/x86/next
	changes_are 'added new' old/x86/demo/ loose
	expect_status 0 pmutab-gen diff old/arm64/acme/wren new
}

test_revisions_are_read_from_git_links_included() {
	git_repository
	small_tree arch
	mkdir arch/x86/next
	ln -s ../demo/cache.json arch/x86/next/
	commit_all
	git branch topic/one
	expect_status 0 pmutab-gen diff HEAD:arch arch
	sed -i 's/"0x1"/"0x4"/' arch/x86/demo/cache.json
	changes_are 're-encoded l2.hit|re-encoded l2.hit' topic/one:arch arch
	cd arch/x86 || return
	changes_are 're-encoded l2.hit' topic/one:./next next
	expect_status 2 pmutab-gen diff nothing:arch ..
	expect_in stderr "no revision 'nothing'"
	expect_status 2 pmutab-gen diff HEAD:demo demo
	expect_in stderr REV:./PATH
}

test_bare_revisions_stand_for_the_checkouts_tree() {
	local arch=tools/perf/pmu-events/arch
	git_repository
	small_tree $arch
	commit_all
	sed -i 's/"0x1"/"0x4"/' $arch/x86/demo/cache.json
	commit_all
	changes_are 're-encoded l2.hit' HEAD^ HEAD
	changes_are 're-encoded l2.hit' HEAD^ $arch/x86
	cd $arch/arm64 || return
	expect_status 0 pmutab-gen diff HEAD^ HEAD
}

test_a_copy_under_any_name_is_equal() {
	two_trees
	entries old/x86/demo/topdown.json "$(metric retiring 'topdown\\-retiring / slots')"
	entries old/x86/demo/uncore.json "$(event ASTRAY 1 "'Unit': 'M9'")"
	rows old/x86 GenuineIntel-6-8F,v1,demo,core
	cp -r old/x86/demo copy
	cp -r old/x86 intel
	cp -r old/arm64/acme/wren other
	expect_status 0 pmutab-gen diff old/x86/demo copy
	expect_equal "$(cat stdout stderr)" ''
	expect_status 0 pmutab-gen diff old intel
	expect_status 0 pmutab-gen diff other old/arm64/acme/wren
}

test_findings_that_a_change_brings_or_removes_come_first() {
	two_trees
	entries old/x86/demo/more.json "$(event L3.A 1 "'UMask': '1'")" "$(event L3.B 1 "'UMask': '2'")" \
		"$(event L3.C 1 "'UMask': '4'")" "$(event ODD 2 "'Colour': 'red'")" "{'EventName': 'BARE'}"
	sed 's/, "UMask": "4"//; s/, "Colour": "red"//' old/x86/demo/more.json >new/x86/demo/more.json
	expect_status 1 pmutab-gen diff old new
	[[ $(sed -n 2p stdout) == '  warning: x86/demo/more.json:4: L3.C has no UMask'* ]] || fail "$(cat stdout)"
	expect_status 1 pmutab-gen diff --format json old new
	expect_equal "$(jq -c '.findings | map_values(map(.rule))' stdout)" \
		'{"brought":["missing-umask"],"removed":["unknown-key"]}'
}

test_the_changed_part_of_a_long_formula_is_marked() {
	two_trees
	entries old/x86/demo/more.json "$(metric long "$(seq -s ' + ' -f E%g 100)")"
	sed 's/ E50 / L2.HIT /' old/x86/demo/more.json >new/x86/demo/more.json
	expect_status 1 pmutab-gen diff old new
	expect_in stdout 'E49 + [-E50-]{+L2.HIT+} + E51'
	expect_not_in stdout ' E25 '
	expect_status 1 pmutab-gen diff --all old new
	expect_in stdout ' E25 '
}

test_a_renames_echoes_are_folded() {
	two_trees
	sed -i 's/"L2.HIT/"L2.FOUND/' new/x86/demo/*.json
	expect_status 1 pmutab-gen diff old new
	expect_in stdout 'l2.hit -> l2.found' 'only follow a rename'
	expect_not_in stdout metric_expr
}

test_a_change_that_models_share_is_listed_once_and_one_model_can_be_chosen() {
	local side
	two_trees
	sed -i s/L2.MISS/2/ new/x86/demo/metrics.json
	for side in old new; do
		cp -r $side/x86/{demo,b} && cp -r $side/x86/{demo,c}
		rows $side/x86 Demo-6-2A,v1,demo,core Demo-6-2B,v1,b,core Demo-6-2C,v1,c,core
	done
	expect_status 1 pmutab-gen diff old new
	expect_in stdout 'In each of 3 models (x86/b, x86/c, x86/demo)'
	expect_equal "$(grep -c 'metric misses' stdout)" 1
	changes_are 'formula misses' --model c old new
	expect_status 2 pmutab-gen diff --model dmeo old new
}

test_a_broken_file_is_no_removal() {
	two_trees
	echo '[{' >new/x86/demo/cache.json
	expect_status 2 pmutab-gen diff old new
	expect_equal "$(cat stdout)" ''
	expect_in stderr new/x86/demo/cache.json:
}

test_markdown_keeps_text_as_text() {
	two_trees
	# shellcheck disable=SC2016 # backquotes are the point
	entries new/x86/demo/more.json "$(event 'a`\n<b>' 1)"
	expect_status 1 pmutab-gen diff --format markdown old new
	# shellcheck disable=SC2016
	expect_in stdout '- **added** event `` a`\x0a<b> ``: `event=1`'
}

run_tests
