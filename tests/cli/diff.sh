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
	export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
	git init -q repo
	small_tree repo/arch
	mkdir repo/arch/x86/next
	ln -s ../demo/cache.json repo/arch/x86/next/
	cd repo || return
	git add .
	git -c user.name=test -c user.email=test@example.org commit -qm one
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
