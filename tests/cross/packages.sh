# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Debian packages of other architectures and releases, unpacked into a cache. Nothing is installed,
# and apt works on a state of its own.

CROSS_CACHE=${CROSS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/pmutab-cross}

# unpack_packages RELEASE ARCHITECTURE PACKAGE...: prints the folder that holds their files.
unpack_packages() (
	set -euo pipefail
	release=$1 architecture=$2
	shift 2
	root=$CROSS_CACHE/$release-$architecture-$1
	[[ ! -d $root ]] || exec echo "$root"

	# shellcheck disable=SC2016 # apt fills it in
	mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep '/debian/$' |
		sed -n 1p) || {
		echo 'error: apt knows no Debian mirror' >&2
		exit 1
	}
	mkdir -p "$CROSS_CACHE"
	work=$(mktemp -d "$CROSS_CACHE/tmp.XXXXXX")
	trap 'rm -rf "$work"' EXIT
	cd "$work"
	mkdir -p lists/partial cache/archives/partial parts root
	echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $release main" \
		>sources.list
	apt=(apt-get -qq -o "Dir::Etc::sourcelist=$work/sources.list" -o "Dir::Etc::sourceparts=$work/parts"
		-o "Dir::State::lists=$work/lists" -o "Dir::Cache=$work/cache" -o Dir::State::status=/dev/null
		-o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
		-o Acquire::Languages=none -o "APT::Sandbox::User=$(id -un)")
	"${apt[@]}" update >&2
	"${apt[@]}" download "$@" >&2
	for package in *.deb; do
		dpkg-deb -x "$package" root
	done
	mv -T root "$root"
	echo "$root"
)

# The libraries that pmutab and its tests link with, as this release has them for ARCHITECTURE.
unpack_libraries() {
	unpack_packages "$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" "$1" \
		libjansson-dev libjansson4 libcmocka-dev libcmocka0 libsqlite3-dev libsqlite3-0
}
