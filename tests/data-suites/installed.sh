#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Built and installed from the packages, from the tarball and from a clone, then used with the
# sources gone. Each installs for real, in an overlay of this machine that ends with the test.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../ship/sources.sh
. "$TOP/tests/ship/sources.sh"

# Leaves a repository in ./origin, and its version in $version.
prepare() {
	need_data LINUX
	need_program man
	((EUID == 0)) || skip 'needs root, for a chroot'
	unshare --mount true 2>/dev/null || skip 'cannot make a mount namespace'
	grep -qw overlay /proc/filesystems || skip 'the kernel has no overlay file system'
	copy_sources origin
	commit_all origin
	version=$(afresh make -s -C origin version)
	[[ $version == *+git20200204.$(git -C origin rev-parse HEAD | cut -c1-7) ]] || fail "$version"
}

# in_overlay COMMANDS: runs them in a chroot where only this folder's changes last. The project's
# tree is hidden there, except for the tests.
in_overlay() {
	mkdir layers
	# shellcheck disable=SC2016 # for the inner shell
	unshare --mount bash -euc '
		mount -t tmpfs none layers
		mkdir layers/{root,upper,work}
		mount -t overlay -o lowerdir=/,upperdir=layers/upper,workdir=layers/work none layers/root
		bind() { mkdir -p "layers/root$2" && mount "--${3-bind}" "$1" "layers/root$2"; }
		for folder in /dev /proc /sys; do bind $folder $folder rbind; done
		mkdir -p "layers/root$1" && mount -t tmpfs none "layers/root$1"
		bind "$1/tests" /project/tests
		bind "$LINUX" /linux
		bind "$PWD" /scratch
		exec chroot layers/root env -i -C /scratch LINUX=/linux version="$2" \
			PATH=/usr/local/bin:/usr/bin:/usr/sbin:/bin:/sbin bash -euc "$3"' - "$TOP" "$version" "$1"
}

# shellcheck disable=SC2016 # for the shell in the chroot
use_it='rm -rf origin source; bash /project/tests/ship/use-installed.sh "$version"'
# The packages show that it builds with optimisation; these two are quicker without.
install_it="make -s -j$(nproc) -C source install CFLAGS=-O0"

test_from_the_packages() {
	need_program dh
	need_program lintian
	prepare
	afresh DEBFULLNAME='Test Build' DEBEMAIL=test@example.org make -s -C origin deb O="$PWD/packages" \
		>log 2>&1 || fail "$(tail -n 30 log)"
	# That one is about the first upload to Debian.
	lintian --allow-root --fail-on error,warning --suppress-tags initial-upload-closes-no-bugs \
		packages/*.deb
	in_overlay "dpkg -i packages/*.deb; $use_it
		dpkg --purge pmutab pmutab-gen libpmutab0 libpmutab-dev; ! ls /usr/bin/pmutab /usr/share/pmutab"
}

test_from_the_rpm_packages() {
	need_program rpmbuild
	prepare
	afresh make -s -C origin dist O="$PWD/SOURCES" >/dev/null
	# Debian's rpm knows none of the installed packages, and its loader does not search lib64.
	afresh rpmbuild -bb --nodeps -D "_topdir $PWD" -D "source_version $version" -D 'optflags -O0' \
		-D '_libdir /usr/lib' origin/tools/packaging/pmutab.spec >log 2>&1 || fail "$(tail -n 30 log)"
	rm -r BUILD
	in_overlay "rpm --install --nodeps --force-debian RPMS/*/*.rpm; $use_it"
}

test_from_the_tarball() {
	prepare
	mkdir source
	tar -C source --strip-components=1 -xf "$(afresh make -s -C origin dist O="$PWD")"
	in_overlay "$install_it; $use_it"
}

test_from_a_clone() {
	prepare
	git clone -q --depth 1 "file://$PWD/origin" source
	in_overlay "$install_it; $use_it"
}

run_tests
