#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# What fmt, --fix, import and --write-baseline keep of the files that they rewrite, and which they refuse.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../check/vendors.sh
. "$TOP/tests/check/vendors.sh"

GEN=("$BUILD/tests/gen/faulty-gen")
EVENTS=arch/x86/demo/more.json

# for_each_writer FUNCTION: calls it in a new folder, where "${GEN[@]}" "${WRITER[@]}" would change
# $FILE. ./before is a copy of that file.
for_each_writer() {
	local name
	for name in fmt fix mapfile baseline import; do
		echo "with $name"
		mkdir $name
		cd $name
		small_tree arch
		FILE=$EVENTS
		WRITER=(check -j1 --fix arch)
		case $name in
		fmt) WRITER=(fmt "$FILE") ;;
		mapfile)
			FILE=arch/x86/mapfile.csv
			rows arch/x86 'Demo-6-2A, v1, demo, core'
			;;
		import)
			intel_file $CORE_LIST "$(event E 2)"
			intel_rows GenuineIntel-6-FE,V1,/${CORE_LIST#*/},core,,,
			rows arch/x86 GenuineIntel-6-FE,v1,demo,core
			WRITER=(import -j1 intel arch)
			;;
		baseline)
			FILE=arch/known
			WRITER=(check -j1 --write-baseline "$FILE" arch)
			pmutab-gen "${WRITER[@]}"
			;;
		esac
		[[ $name == mapfile ]] || entries $EVENTS "$(event E 1 "'Umask': '1'")"
		cp "$FILE" before
		"$1"
		expect_equal "$(find . -name '*.pmutab-*')" ''
		cd ..
	done
}

rewrite() {
	expect_status 0 "${GEN[@]}" "${WRITER[@]}"
	! cmp -s before "$FILE" || fail "$FILE has not changed"
}

# expect_refusal STATUS REASON
expect_refusal() {
	expect_status "$1" "${GEN[@]}" "${WRITER[@]}"
	expect_in stderr "$FILE: error: not written: $2"
	cmp before "$FILE"
}

syncs() {
	FAULT_STEPS=steps rewrite
	expect_equal "$(xargs <steps)" 'sync-file rename sync-folder'
}

test_the_text_is_synced_before_it_replaces_and_the_folder_after() {
	for_each_writer syncs
}

keeps_links() {
	ln "$FILE" other
	FAULT_STEPS=steps rewrite
	[[ $FILE -ef other ]]
	# A copy of the old text is safe before the file is touched.
	expect_equal "$(xargs <steps)" 'sync-file sync-folder sync-file'
}

test_hard_links_stay() {
	for_each_writer keeps_links
}

test_a_linked_file_can_shrink_and_be_named_twice() {
	printf '[%200s]' '' >a.json
	ln a.json b.json
	pmutab-gen fmt a.json b.json ./a.json
	pmutab-gen fmt --check b.json
	[[ a.json -ef b.json ]]
}

keeps_owner() {
	chown 1234:1235 "$FILE"
	chmod 460 "$FILE"
	rewrite
	expect_equal "$(stat -c '%u:%g %a' "$FILE")" '1234:1235 460'
}

keeps_anothers_ownership() {
	chmod -R a+rwX .
	cp "${GEN[0]}" generator
	local GEN=(setpriv --reuid 1234 --regid 1234 --clear-groups ./generator)
	rewrite
	expect_equal "$(stat -c '%u:%g %a' "$FILE")" '0:0 666'
}

need_other_users() {
	touch probe
	chown 1234:1235 probe 2>/dev/null || skip 'cannot give a file to another user'
}

test_owner_group_and_mode_stay() {
	need_other_users
	for_each_writer keeps_owner
}

test_a_user_does_not_take_over_anothers_file() {
	need_other_users
	need_program setpriv
	chmod a+rx .. .
	for_each_writer keeps_anothers_ownership
}

refuses_read_only() {
	chmod a-w "$FILE"
	expect_refusal 1 'it is read-only'
}

test_a_read_only_file_is_refused() {
	for_each_writer refuses_read_only
}

refuses_link_out() {
	mv "$FILE" arch-outside
	ln -s "$PWD/arch-outside" "$FILE"
	expect_refusal 1 'a link leads out of the named folder'
}

test_a_link_out_of_the_named_folder_is_refused() {
	for_each_writer refuses_link_out
}

test_fix_follows_a_linked_folder_only_within_the_named_one() {
	small_tree arch
	entries $EVENTS "$(event E 1 "'Umask': '1'")"
	mv arch/x86/demo arch/.demo
	ln -s ../.demo arch/x86/demo
	expect_status 1 pmutab-gen check --fix arch/x86
	expect_in $EVENTS Umask
	ln -s arch link
	pmutab-gen check --fix link
	expect_in $EVENTS UMask
}

keeps_an_edit() {
	local reads
	cp "$FILE" original
	# The first reading is the command's, and the second comes just before a spare is written.
	for reads in 1 2; do
		cp original "$FILE"
		{ echo && cat original; } >before
		FAULT_READ=$FILE FAULT_READS=$reads FAULT_THEN="cat before >$FILE" \
			expect_refusal 1 'it has changed since it was read'
	done
}

test_a_file_that_is_saved_meanwhile_is_refused() {
	for_each_writer keeps_an_edit
}

test_a_baseline_that_appears_meanwhile_is_refused() {
	small_tree arch
	FAULT_READ=cache.json FAULT_THEN='echo mine >known' \
		expect_status 1 "${GEN[@]}" check -j1 --write-baseline known arch
	expect_equal "$(cat known)" mine
}

survives_failures() {
	FAULT_SYNC=1 expect_refusal 2 'Input/output error'
	FAULT_SYNC=2 expect_refusal 2 'Input/output error'
	ln "$FILE" other
	FAULT_SYNC=3 expect_refusal 2 'Input/output error'
}

test_a_failure_of_the_disk_leaves_the_old_text() {
	for_each_writer survives_failures
}

test_a_failure_at_the_last_file_puts_the_others_back() {
	mkdir files
	for name in a b c; do
		echo '[{"A": "1"}]' >files/$name.json
	done
	ln files/b.json other
	cp -r files before
	FAULT_SYNC=7 expect_status 2 "${GEN[@]}" fmt files/*.json
	expect_in stderr 'files/c.json: error: not written'
	diff -r before files
}

run_tests
