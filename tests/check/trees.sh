# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Small trees for the tests of check, diff, fmt and show.

HEADER_ROW=Family-model,Version,Filename,EventType

# entries FILE OBJECT...: one object on each line from line 2, with ' standing for ".
entries() {
	local file=$1 separator='' object
	shift
	[[ -d ${file%/*} ]] || mkdir -p "${file%/*}"
	{
		printf '['
		for object; do
			printf '%s\n%s' "$separator" "${object//\'/\"}"
			separator=,
		done
		printf '\n]\n'
	} >"$file"
}

# event NAME CODE [MEMBERS], metric NAME FORMULA [MEMBERS]
event() {
	echo "{'EventName': '$1', 'EventCode': '$2', 'BriefDescription': 'Counts $1'${3:+, $3}}"
}

metric() {
	echo "{'MetricName': '$1', 'MetricExpr': '$2', 'BriefDescription': 'A ratio'${3:+, $3}}"
}

# rows FOLDER ROW...
rows() {
	local folder=$1
	shift
	mkdir -p "$folder"
	printf '%s\n' $HEADER_ROW "$@" >"$folder/mapfile.csv"
}

# small_tree DIR: x86/demo has L2.HIT and L2.MISS, and arm64/acme/wren one standard event.
small_tree() {
	rows "$1/x86" Demo-6-2A,v1,demo,core
	entries "$1/x86/demo/cache.json" "$(event L2.HIT 0x41 "'UMask': '0x1'")" \
		"$(event L2.MISS 0x41 "'UMask': '0x2'")"
	rows "$1/arm64" 0x00000000770fa010,v1,acme/wren,core
	entries "$1/arm64/standard.json" "$(event STD_TICK 0x11)" "$(event STD_FILL 0x23)"
	entries "$1/arm64/acme/wren/core.json" "{'ArchStdEvent': 'STD_TICK'}"
}

# released_tree DIR: the faults of baseline-1.json, which pmutab 0.1.0 wrote for this tree.
released_tree() {
	small_tree "$1"
	entries "$1/x86/demo/more.json" "$(event E 1 "'Umask': '1'")" "{'EventName': 'F'}" \
		"$(event G 2 "'Unit': 'iMC '")" "$(event 'É\u009b' 3)" "$(metric m 'gone + 1')"
	entries "$1/x86/"$'caf\xe9\x9b/core.json' "$(event H 4)"
	entries "$1/arm64/acme/wren/more.json" "$(event I 5 "'Note': '1'")"
}

# Makes the current folder one.
git_repository() {
	export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
	git init -q
}

commit_all() {
	git add .
	git -c user.name=test -c user.email=test@example.org commit -qm change
}
