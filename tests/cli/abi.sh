#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The libraries keep to their names, and to every interface recorded in tests/abi.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
export LC_ALL=C

# broken INCLUDE LIBRARY: prints the released facts that no longer hold.
broken() {
	CC=$CC "$TOP/tests/abi/describe" "$1" "$2" >now || fail 'cannot describe the interface'
	sort -u "$TOP"/tests/abi/*.txt | comm -23 - now
}

test_every_released_interface_still_holds() {
	broken "$TOP/tools/include" "$BUILD/libpmutab.so" >lost
	[[ ! -s lost ]] || fail "released programs depend on these (before the release, make abi-record):"$'\n'"$(cat lost)"
}

test_the_shared_library_exports_what_the_headers_declare_and_no_more() {
	CC=$CC "$TOP/tests/abi/describe" "$TOP/tools/include" "$BUILD/libpmutab.so" >now
	sed -n 's/^symbol \([^@]*\).*/\1/p' now | sort >exported
	sed -n 's/^function [^(]*\(pmutab_[a-z0-9_]*\)(.*/\1/p' now | grep -vx pmutab_builtin_tables | sort >declared
	expect_in exported pmutab_alloc
	diff declared exported
}

test_the_static_libraries_define_only_our_names() {
	readelf -Ws "$BUILD"/libpmutab{,-tables}.a | awk '$5 ~ /GLOBAL|WEAK/ && !/ UND / { print $NF }' >names
	expect_in names pmutab_alloc pmutab_builtin_tables
	# The compiler's own have a dot, which no C name can.
	expect_equal "$(grep -v '^pmutab_\|\.\|^__odr_asan' names)" ''
}

# Each row is an edit of a header, and a fact that it breaks, or "-" if it is allowed.
test_changes_are_caught_and_additions_are_not() {
	local header edit fact
	while IFS='|' read -r header edit fact; do
		rm -rf include
		cp -R "$TOP/tools/include" .
		sed -i "$edit" "include/pmutab/$header"
		! cmp -s {"$TOP"/tools/,}"include/pmutab/$header" || fail "no effect: $edit"
		broken include "$BUILD/libpmutab.so" >lost
		if [[ $fact == - ]]; then expect_equal "$(cat lost)" ''; else expect_in lost "$fact"; fi
	done <<-'EOF'
		alloc.h|s/unsigned int count;/unsigned long count;/|pmutab_request member 2: unsigned int count
		alloc.h|s/unsigned int count;/int first; &/|pmutab_request member 3
		alloc.h|s/^\tPMUTAB_SPREAD,/PMUTAB_NEW, &/|PMUTAB_SPREAD = 1
		alloc.h|s/(1U << 1)/(1U << 2)/|macro PMUTAB_ALLOC_ISOLATED
		alloc.h|s/^int pmutab_alloc(/long pmutab_alloc(/|function int pmutab_alloc(
		alloc.h|s/(enum pmutab_policy policy)/(enum pmutab_policy policy, int more)/|pmutab_policy_name
		alloc.h|/^size_t pmutab_alloc_scratch_size/d|pmutab_alloc_scratch_size
		error.h|s/char message\[508\];/& int more;/|pmutab_error ends
		error.h|s/message\[508\]/message[1020]/|char message[508]
		cpuset.h|s/unsigned int borrowed;/& int more;/|pmutab_cpuset ends
		alloc.h|s/size_t scratch_size;/& int more;/|-
		alloc.h|s/^\tPMUTAB_CONTIGUOUS,/& PMUTAB_NEW,/|-
		alloc.h|s/^int pmutab_alloc(/int pmutab_new(void); &/|-
		alloc.h|s/(enum pmutab_policy policy)/(enum pmutab_policy which)/|-
	EOF
}

test_a_lost_symbol_version_or_soname_is_caught() {
	echo 'int pmutab_alloc(void) { return 0; } int pmutab_version(void) { return 0; }' >small.c
	echo 'PMUTAB_0.1 { global: pmutab_alloc; local: *; }; PMUTAB_9 { global: pmutab_version; };' >small.map
	$CC -shared -fPIC -Wl,--version-script,small.map -o small.so small.c
	broken "$TOP/tools/include" small.so >lost
	expect_in lost 'soname libpmutab.so.0' 'symbol pmutab_version@PMUTAB_0.1' 'symbol pmutab_cpuid@'
	expect_not_in lost 'symbol pmutab_alloc@'
}

run_tests
