#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# make install, uninstall, dist and version, and the make rules for other projects.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../ship/sources.sh
. "$TOP/tests/ship/sources.sh"

release=$(sed -n 's/^RELEASE := //p' "$TOP/Makefile")

test_a_staged_install_has_everything_and_uninstall_leaves_only_what_is_foreign() {
	local stage="$PWD/it's a stage" settings
	settings=(DESTDIR="$stage" prefix=/usr libdir=/usr/lib64)
	(umask 077 && make_built install "${settings[@]}" && make_built install "${settings[@]}")
	(cd "$stage/usr" && ls -L bin/pmutab{,-gen,-sweep} include/pmutab/pmutab.h \
		lib64/libpmutab{.a,.so,.so.0,-tables.a} lib64/cmake/pmutab/pmutab-config.cmake \
		share/pmutab/{pmutab.mk,tables.mk,schemas/events.schema.json} share/doc/pmutab/installing.md \
		share/man/man1/pmutab{,-gen,-sweep}.1 share/zsh/site-functions/_pmutab \
		share/bash-completion/completions/pmutab{,-gen,-sweep})
	diff -r -x build.mk "$TOP/arch" "$stage/usr/share/pmutab/arch"
	expect_equal "$(find "$stage" ! -type l ! -perm 644 ! -perm 755)" ''
	expect_status 1 grep -rIE '@[A-Za-z_]*(dir|prefix|RELEASE|LIB_[A-Z]*)@' "$stage"
	expect_status 1 grep -rIF -e "$stage" -e "$TOP/tools" -e "$BUILD/" "$stage"
	expect_equal "$(PKG_CONFIG_PATH=$stage/usr/lib64/pkgconfig pkg-config --variable=libdir pmutab)" /usr/lib64

	touch "$stage/usr/share/pmutab/mine"
	make_built uninstall "${settings[@]}"
	expect_equal "$(cd "$stage" && find . ! -type d -o -name '*pmutab*')" $'./usr/share/pmutab\n./usr/share/pmutab/mine'
}

test_a_users_files_in_the_event_tree_stay_and_those_of_another_release_go() {
	local tree=usr/share/pmutab/arch
	make_built install-gen prefix="$PWD/usr"
	mkdir $tree/x86/{retired,empty}
	touch $tree/machines/board.json $tree/x86/retired/core.json
	echo x86/retired/core.json >>$tree.installed
	make_built install-gen prefix="$PWD/usr"
	[[ -e $tree/machines/board.json && ! -e $tree/x86/retired ]]
	make_built uninstall prefix="$PWD/usr"
	expect_equal "$(cd usr/share/pmutab && find . | LC_ALL=C sort | xargs)" \
		'. ./arch ./arch/machines ./arch/machines/board.json ./arch/x86 ./arch/x86/empty'
}

test_the_generator_installs_alone() {
	make_built install-gen prefix="$PWD/usr"
	expect_equal "$(echo usr/* usr/bin/*)" 'usr/bin usr/share usr/bin/pmutab-gen'
}

test_a_folder_that_cannot_be_spelt_is_refused_before_anything_is_written() {
	for prefix in relative '/two words' '/a|b' '/a"b'; do
		expect_status 2 make_built install DESTDIR="$PWD/stage/" prefix="$prefix"
		expect_in stderr "install: error: '$prefix'"
	done
	[[ ! -e stage ]]
}

test_a_checkout_where_the_data_would_go_is_left_alone() {
	mkdir -p share/pmutab/arch
	touch share/pmutab/{Makefile,arch/mine.json}
	for goal in install uninstall; do
		expect_status 2 make_built $goal prefix="$PWD"
		expect_in stderr 'holds sources'
	done
	[[ -e share/pmutab/arch/mine.json && ! -e bin ]]
}

test_pkg_config_is_all_that_a_program_needs() {
	install_built "$PWD/usr"
	expect_equal "$(pkg-config --modversion pmutab)" "$release"
	build_user user
	expect_equal "$(./user)" "cpu $(pmutab alloc 1)"$'\ntype 1 config 3'
	rm usr/lib/libpmutab.so*
	# shellcheck disable=SC2046 # a list of words
	build_user static $(pkg-config --static --libs pmutab)
	expect_equal "$(./static | tail -n 1)" 'type 1 config 3'
}

test_each_header_stands_alone() {
	for header in "$TOP"/tools/include/pmutab/*.h; do
		echo "#include <pmutab/${header##*/}>" |
			$CC -std=c99 -pedantic -Wall -Wextra -Werror -I"$TOP/tools/include" -fsyntax-only -x c -
	done
}

test_the_make_rules_follow_the_tree_the_settings_and_the_generator() {
	install_built "$PWD/usr"
	write_tree events 0x11
	cat >Makefile <<-'EOF'
		include $(shell pkg-config --variable=tables_mk pmutab)
		$(call pmutab_tables,out/board.o,events)
		out/board.o: PMUTAB_FLAGS = $(if $(BASE),--base $(PMUTAB_TREE))
		user: user.o out/board.o
		user: LDLIBS = $(shell pkg-config --libs pmutab)
		user.o: CFLAGS = $(shell pkg-config --cflags pmutab)
	EOF
	cp "$TOP/tests/ship/user.c" .
	# Ages everything first, since the clock may not tick between a build and the next edit.
	build() {
		make --no-print-directory CC="$CC" "$@" >log
		find . -type f -exec touch -d '2001-01-01' {} + -o -type d -exec touch -d '2001-01-01' {} +
	}
	build
	expect_equal "$(./user Board-1-1 tick)" event=0x11
	build
	expect_not_in log board

	write_tree events 0x22
	build
	expect_equal "$(./user Board-1-1 tick)" event=0x22
	echo '[{"EventName": "TOCK", "EventCode": "0x33"}]' >events/x86/board/more.json
	build
	expect_equal "$(./user Board-1-1 tock)" event=0x33
	rm events/x86/board/more.json
	build
	expect_status 1 ./user Board-1-1 tock

	for how in empty cut hole; do
		tear $how out/board.pmutab.c
		rm out/board.o
		build
		expect_equal "$(./user Board-1-1 tick)" event=0x22
	done
	# An edit that is saved during a build may look older than the tables.
	write_tree events 0x44
	touch -d '2000-01-01' events/x86/board/core.json events/x86/mapfile.csv
	build
	expect_equal "$(./user Board-1-1 tick)" event=0x44

	expect_status 1 ./user Board-1-1 context-switches
	build BASE=1
	./user Board-1-1 context-switches
	echo >>usr/bin/pmutab-gen
	touch -d '2000-01-01' usr/bin/pmutab-gen
	build BASE=1
	expect_in log "$PWD/usr/bin/pmutab-gen"
	build PMUTAB_SYMBOL=board_tables PMUTAB_ARCH=x86 PMUTAB_MODELS=board out/board.o
	nm out/board.o | grep ' [TD] board_tables$'
}

test_the_make_rules_find_the_generator_of_a_moved_or_split_installation() {
	# shellcheck disable=SC2016 # make's variable
	generator() {
		mkdir -p pmu-events
		echo '$(PYTHON) $(JEVENTS_PY) $(JEVENTS_ARCH) ' >pmu-events/Build
		echo 'all:;@echo $(or $(PMUTAB_GEN),$(pmutab_gen))' |
			afresh make -f "$1" -f - obj=pmu-events PMUTAB_TARGET=perf-7.3 all 2>/dev/null
	}
	make_built install-gen DESTDIR="$PWD/moved" prefix=/nonexistent
	make_built install-gen prefix="$PWD/split" bindir="$PWD/programs"
	for fragment in tables.mk pmutab.mk; do
		expect_equal "$(generator moved/nonexistent/share/pmutab/$fragment)" "$PWD/moved/nonexistent/bin/pmutab-gen"
		expect_equal "$(generator split/share/pmutab/$fragment)" "$PWD/programs/pmutab-gen"
	done
}

test_every_program_has_the_version_of_the_sources() {
	for program in pmutab pmutab-gen pmutab-sweep; do
		expect_equal "$($program --version)" "$program $(cat "$BUILD/version")"
	done
	expect_in "$BUILD/version" "$release"
}

test_the_tarball_depends_on_the_commit_alone_and_keeps_its_version() {
	local version
	copy_sources one
	expect_equal "$(afresh make -s -C one version)" "$release"
	expect_status 2 afresh make -s -C one dist
	expect_in stderr 'not a clone'
	commit_all one
	version=$release+git20200204.$(git -C one rev-parse HEAD | cut -c1-7)
	expect_equal "$(afresh make -s -C one dist)" "build/pmutab-$version.tar.gz"

	(umask 077 && git clone -q -c tar.umask=0 -c core.autocrlf=input "file://$PWD/one" two)
	echo edit >>two/LICENSE
	expect_status 0 afresh TZ=UTC-9 make -s -C two dist
	expect_in stderr 'not committed'
	cmp {one,two}/build/"pmutab-$version.tar.gz"

	# Unpacked inside another repository, whose commit is not ours.
	tar -C two -xf "one/build/pmutab-$version.tar.gz"
	commit_all two
	expect_equal "$(afresh make -s -C "two/pmutab-$version" version)" "$version"
	git -C one -c tag.gpgsign=false tag "v$release"
	expect_equal "$(afresh make -s -C one version)" "$release"
}

run_tests
