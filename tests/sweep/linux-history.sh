# shellcheck shell=bash disable=SC2016
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# A real history: perf's event tree of Linux 6.12, brought up to that of 7.3 one model a commit.

need_linux_history() {
	need_data LINUX
	need_data LINUX_6_12
}

# update PATH...: makes these paths of arch/ as they are in the new tree, and commits any change.
update() {
	local path new=$LINUX/tools/perf/pmu-events/arch
	for path; do
		rm -rf "arch/$path"
		if [[ -e $new/$path ]]; then
			mkdir -p "$(dirname "arch/$path")"
			cp -R --no-preserve=mode "$new/$path" "arch/$path"
		fi
	done
	git add -A
	git diff --cached --quiet || git commit -q -m "Update $1${2:+ and others}"
}

# update_model ARCH MODEL: its folder, and its rows of the mapfile.
update_model() {
	local map=arch/$1/mapfile.csv new=$LINUX/tools/perf/pmu-events/arch/$1/mapfile.csv
	if [[ -f $map && -f $new ]]; then
		awk -F, -v model="$2" '(NR == FNR) != ($3 == model)' "$map" "$new" >../map
		cmp -s <(sort ../map) <(sort "$map") || cp ../map "$map"
	fi
	update "$1/$2"
}

# make_linux_history: in the current repository. Sets LINUX_TASK to the command to sweep.
make_linux_history() {
	local old=$LINUX_6_12/tools/perf/pmu-events/arch new=$LINUX/tools/perf/pmu-events/arch path shared
	cp -R --no-preserve=mode "$old" arch
	commit 'Linux 6.12'
	git tag v6.12
	pmutab check --write-baseline ../baseline arch >/dev/null 2>&1
	export LINUX_TASK='pmutab check --baseline "$HERE/baseline" arch'

	# The standard events come first, since the models refer to them.
	mapfile -t shared < <(find "$old" "$new" -mindepth 2 -maxdepth 2 -name '*.json' -printf '%P\n' | sort -u)
	update "${shared[@]}"
	while read -r path; do
		update_model "${path%%/*}" "${path#*/}"
	done < <(find "$old" "$new" -mindepth 3 -name '*.json' -printf '%P\n' | sed 's|/[^/]*$||' | sort -u)
	mapfile -t shared < <(find arch "$new" -mindepth 1 -maxdepth 1 -printf '%P\n' | sort -u)
	update "${shared[@]}"
	diff -r arch "$new"
}

# true_changes: "CHANGE ID" for each commit whose errors are not its parent's, by running every one.
true_changes() {
	local id now before=
	git clone -q . ../every
	for id in $(git rev-list --reverse HEAD); do
		git -C ../every checkout -q "$id"
		now=$(cd ../every && pmutab check --format json --baseline ../baseline arch 2>/dev/null |
			jq -c '[.findings[] | select(.severity == "error") | [.file, .rule, .message]] | unique') || true
		if [[ $before && $now != "$before" ]]; then
			case "$before $now" in
			'[] '*) echo "broke $id" ;;
			*' []') echo "fixed $id" ;;
			*) echo "changed $id" ;;
			esac
		fi
		before=$now
	done
}

# expect_true_culprits FILE: the latest sweep has culprits, and each is a line of the file.
expect_true_culprits() {
	status_of '.tasks[0].culprits[] | "\(.change) \(.commit)"' >../found
	[[ -s ../found ]] || fail 'no culprits'
	expect_equal "$(grep -vxFf "$1" ../found)" ''
	expect_equal "$(status_of '[.settled, (.tasks[0].ranges | length)] | @csv')" true,0
}
