# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Copies of our own sources, and running make as a user would.

# copy_sources DIR: the working tree, so that a test sees edits that are not committed yet.
copy_sources() {
	mkdir -p "$1"
	cp -R "$TOP"/{Makefile,CHANGELOG.md,LICENSE*,.gitignore,arch,gen,templates,tests,tools} "$1"
	[[ ! -f $TOP/README.md ]] || cp "$TOP/README.md" "$1"
}

# commit_all DIR: always on the same day.
commit_all() {
	git -C "$1" init -q
	git -C "$1" add -A
	GIT_COMMITTER_DATE='2020-02-03T23:30:00-0500' git -C "$1" -c user.name=test \
		-c user.email=test@example.org -c commit.gpgsign=false commit -q --allow-empty -m Sources
}

# afresh COMMAND...: without the variables of the make that runs the tests.
afresh() {
	env -i PATH="${PATH#"$BUILD":}" HOME="$PWD" "$@"
}

# make_built ARGUMENT...: make in the real tree, taking what is built as it is.
make_built() {
	local build=${BUILD#"$TOP"/}
	afresh make -s -C "$TOP" O="$build" HOSTCC=cc CC=cc LDCONFIG=: -o all -o "$build/pmutab-gen" "$@"
}

# install_built PREFIX: and points pkg-config and the loader there.
install_built() {
	make_built install prefix="$1" >/dev/null
	export PKG_CONFIG_PATH=$1/lib/pkgconfig LD_LIBRARY_PATH=$1/lib
}

# build_user OUTPUT ARGUMENT...: compiles user.c, with the flags of pkg-config after the arguments.
build_user() {
	local output=$1
	shift
	# shellcheck disable=SC2046,SC2086 # lists of words
	$CC -Wall -Wextra -Werror -o "$output" "$TOP/tests/ship/user.c" "$@" $(pkg-config --cflags --libs pmutab)
}

# write_tree DIR CODE: one model, for the CPU id Board-1-1, with the event "tick".
write_tree() {
	mkdir -p "$1/x86/board"
	printf 'Family-model,Version,Filename,EventType\nBoard-1-1,v1,board,core\n' >"$1/x86/mapfile.csv"
	echo "[{\"EventName\": \"TICK\", \"EventCode\": \"$2\"}]" >"$1/x86/board/core.json"
}
