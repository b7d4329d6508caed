# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Debian packages of other architectures and releases, unpacked into a cache. Nothing is installed,
# and apt works on a state of its own.

CROSS_CACHE=${CROSS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/pmutab-cross}

# in_private_apt RELEASE ARCHITECTURE: in a subshell, goes to a scratch folder and sets the array
# "options", with which apt's programs work on that release alone.
in_private_apt() {
	local mirror
	# shellcheck disable=SC2016 # apt fills it in
	mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep '/debian/$' |
		sed -n 1p) || {
		echo 'error: apt knows no Debian mirror' >&2
		exit 1
	}
	mkdir -p "$CROSS_CACHE"
	work=$(mktemp -d "$CROSS_CACHE/tmp.XXXXXX")
	trap 'rm -rf "$work"' EXIT
	cd "$work" || exit
	mkdir -p lists/partial cache/archives/partial parts root
	echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main" >sources.list
	options=(-o "Dir::Etc::sourcelist=$work/sources.list" -o "Dir::Etc::sourceparts=$work/parts"
		-o "Dir::State::lists=$work/lists" -o "Dir::Cache=$work/cache" -o Dir::State::status=/dev/null
		-o "APT::Architecture=$2" -o "APT::Architectures=$2" -o Debug::NoLocking=1
		-o Acquire::Languages=none -o "APT::Sandbox::User=$(id -un)")
	apt-get -qq "${options[@]}" update >&2
}

# unpack_packages RELEASE ARCHITECTURE PACKAGE...: prints the folder that holds their files.
# With CLOSURE=1 it also unpacks all that they depend on.
unpack_packages() (
	set -euo pipefail
	root=$CROSS_CACHE/$1-$2-$3
	[[ ! -d $root ]] || exec echo "$root"

	in_private_apt "$1" "$2"
	if [[ ${CLOSURE-} ]]; then
		apt-get -qq "${options[@]}" -y --download-only --no-install-recommends install "${@:3}" >&2
		mv cache/archives/*.deb .
	else
		apt-get -qq "${options[@]}" download "${@:3}" >&2
	fi
	for package in *.deb; do
		dpkg-deb -x "$package" root
	done
	mv -T root "$root"
	echo "$root"
)

# unpack_kernel RELEASE ARCHITECTURE METAPACKAGE: prints the path of the kernel that it stands for.
unpack_kernel() (
	set -euo pipefail
	kernel=$CROSS_CACHE/$1-$3
	[[ ! -s $kernel ]] || exec echo "$kernel"

	in_private_apt "$1" "$2"
	package=$(apt-cache "${options[@]}" depends "$3" | awk '$1 == "Depends:" && $2 ~ /^linux-image-/ { print $2 }')
	apt-get -qq "${options[@]}" download "$package" >&2
	dpkg-deb --fsys-tarfile ./*.deb | tar x -C root --wildcards '*/vmlinu[xz]*'
	mv "$(find root -type f -print -quit)" "$kernel"
	echo "$kernel"
)

# The libraries that pmutab and its tests link with, as this release has them for ARCHITECTURE.
unpack_libraries() {
	unpack_packages "$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" "$1" \
		libjansson-dev libjansson4 libcmocka-dev libcmocka0 libsqlite3-dev libsqlite3-0
}
