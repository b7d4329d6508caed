# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Repositories for the tests of pmutab-sweep, made without the user's git configuration.

# isolate: keeps git and the leases to the current folder, which becomes $HERE.
isolate() {
	local name
	for name in $(compgen -e GIT_) PMUTAB_LEASE PMUTAB_CPUS; do
		unset "$name"
	done
	export HERE=$PWD GIT_CONFIG_NOSYSTEM=1 HOME=$PWD XDG_CONFIG_HOME=$PWD XDG_CACHE_HOME=$PWD/cache
	export GIT_{AUTHOR,COMMITTER}_NAME=tests GIT_{AUTHOR,COMMITTER}_EMAIL=tests@example.invalid
	export PMUTAB_STATE_DIR=$PWD/leases PMUTAB_CONFIG=/dev/null
}

# new_repository [FOLDER [OPTION...]]: makes one, and enters it.
new_repository() {
	local folder=${1:-repository}
	isolate
	git init -q "${@:2}" "$folder"
	cd "$folder" || exit
	git symbolic-ref HEAD refs/heads/main
	printf '%s\n' stdout stderr >>.git/info/exclude
}

# commit SUBJECT: commits everything.
commit() {
	git add -A
	git commit -q --allow-empty -m "$1"
}

# count_up FIRST LAST: a commit for each number, with that subject, and the number in the file "n".
count_up() {
	local parent
	parent=$(git rev-parse -q --verify HEAD) || true
	awk -v first="$1" -v last="$2" -v parent="$parent" 'BEGIN {
		for (n = first; n <= last; n++) {
			printf "commit refs/heads/main\ncommitter tests <tests@example.invalid> now\n"
			printf "data <<END\n%d\nEND\n", n
			if (n == first && parent != "")
				print "from " parent
			printf "M 644 inline n\ndata <<END\n%d\nEND\n\n", n
		}
	}' | git fast-import --quiet --date-format=now
	git reset -q --hard
}

# id_of SUBJECT
id_of() {
	git log -1 --format=%H --grep="^$1\$"
}

# sweep OPTION...: a run that leaves the machine's cgroups alone.
sweep() {
	pmutab-sweep run --enforce affinity "$@"
}

# status_of FILTER [OPTION...]
status_of() {
	pmutab-sweep status --json "${@:2}" | jq -r "$1"
}

# culprits [OPTION...]: "CHANGE SUBJECT" for each, with commas between.
culprits() {
	status_of '[.tasks[].culprits[] | "\(.change) \(.subject)"] | join(", ")' "$@"
}

# count_runs STATE
count_runs() {
	pmutab-sweep log --json | jq --arg state "$1" '[.runs[] | select(.state == $state)] | length'
}

# is_gone PID: a zombie that nobody collects counts as gone.
is_gone() {
	[[ $(ps -o stat= -p "$1") != [^Z]* ]]
}
