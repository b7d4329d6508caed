#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Fresh clones of the last commit, in minimal Debian roots with only git and make added. The mirror,
# the suite and the proxy are those of this machine's apt, unless MIRROR and SUITE name others.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"

roots=$(mktemp -d "${TMPDIR:-/var/tmp}/pmutab-bare.XXXXXX")
# The mounts are in namespaces of their own, and are gone by then.
trap 'rm -rf --one-file-system "$roots"' EXIT

bootstrap() {
	local mirror suite scheme proxy
	# shellcheck disable=SC2016 # apt's fields
	read -r mirror suite < <(apt-get indextargets --format '$(REPO_URI) $(CODENAME)' 'Label: Debian' |
		grep -v ' .*-') || [[ ${MIRROR-} ]] || fail 'apt knows no Debian mirror; set MIRROR and SUITE'
	for scheme in http https; do
		proxy=$(apt-config dump --format %v --no-empty "Acquire::$scheme::Proxy" | head -n 1)
		[[ $proxy != *://* ]] || export "${scheme}_proxy=$proxy"
	done
	debootstrap --variant=minbase --include=git,make "${SUITE:-$suite}" "$roots/new" \
		"${MIRROR:-$mirror}" >log 2>&1 || fail "$(tail log)"
	apt-config dump | grep -iE '^Acquire::(https?::Proxy|Check-)' >"$roots/new/etc/apt/apt.conf.d/90host" || :
	cp /etc/hosts /etc/resolv.conf "$roots/new/etc"
	git clone -q --bare --no-hardlinks "$TOP" "$roots/new/srv/pmutab.git"
	mv "$roots/new" "$roots/base"
}

# in_bare_root COMMANDS: in a new clone in a new root.
in_bare_root() {
	((EUID == 0)) || skip 'needs root'
	need_program debootstrap
	[[ -d $roots/base ]] || bootstrap
	rm -rf --one-file-system "$roots/root"
	cp -a "$roots/base" "$roots/root"
	[[ ! -e $roots/root/usr/bin/cc ]]
	# shellcheck disable=SC2016 # for the inner shell
	unshare --mount sh -euc '
		mount --bind "$1" "$1"
		for folder in /dev /proc /sys; do mount --rbind $folder "$1$folder"; done
		exec chroot "$1" env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/root \
			${http_proxy:+"http_proxy=$http_proxy"} ${https_proxy:+"https_proxy=$https_proxy"} \
			sh -euc "cd; git clone -q file:///srv/pmutab.git; cd pmutab; $2"' - "$roots/root" "$1" \
		>log 2>&1 || fail "$(tail -n 80 log)"
}

test_make_deps_demo() {
	in_bare_root 'make deps demo'
	expect_in log 'deps: installing gcc' 'pmutab alloc'
}

test_make_deps_test() {
	in_bare_root "make -j$(nproc) deps test"
	expect_in log 'deps: installing gcc' 'passed, 0 failed'
	grep -a '# SKIP\|passed, 0 failed' log | sed 's/^/# /' >&3
}

test_make_deps_deb_and_apt_installs_the_packages() {
	in_bare_root 'make deps deb; apt-get install -y ./build/*.deb; cd; rm -r pmutab; pmutab list ipc'
	expect_in log 'Setting up libpmutab-dev'
}

run_tests 3>&1
