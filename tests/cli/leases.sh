# shellcheck shell=bash disable=SC2154,SC2016 # hold sets holder, job, cpus and id
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The ledger: holding, waiting, nesting, crashes and damage. Cgroups are tested in tests/vm.
# shellcheck source=tests/lease/helpers.sh
source "$(dirname "$0")/../lease/helpers.sh"
RUN=(pmutab run --enforce affinity)

# Makes the default queue one CPU, or two, whatever the machine has.
small_machine() {
	fresh_ledger
	pool=$(pmutab alloc "$1") || skip "it takes $1 CPUs"
	configure '[queue default]' "cpus = $pool"
}

test_an_empty_ledger_is_not_even_made() {
	fresh_ledger
	expect_status 0 pmutab leases
	expect_in stdout 'no leases'
	expect_status 0 pmutab reclaim
	[[ ! -e state ]]
}

test_a_held_cpu_is_given_to_nobody_else() {
	small_machine 1
	hold a "${RUN[@]}"
	expect_status 125 "${RUN[@]}" true
	expect_in stderr "leased: $cpus" --wait
	expect_status 125 "${RUN[@]}" --wait=0.05 true
	expect_in stderr 'timed out waiting'
	expect_status 125 "${RUN[@]}" -n 2 --wait true
	expect_in stderr "queue default offers this request $pool"
	expect_equal "$(leases 'map("\(.state) \(.pid) \(.cpus)") | join(",")')" "running $holder $pool"
	let_go a
	expect_status 0 "${RUN[@]}" true
}

test_a_finished_lease_is_listed_until_collected_and_logged_once() {
	fresh_ledger
	expect_status 4 "${RUN[@]}" sh -c 'exit 4'
	expect_status 0 pmutab reclaim --keep
	expect_status 0 pmutab leases
	grep -qE "finished .* affinity +4 .* MiB  sh$" stdout
	expect_status 0 pmutab reclaim
	expect_equal "$(<stdout)" 'collected 1 finished lease'
	expect_equal "$(leases length) $(grep -c ' finished .* status=4 ' state/*.log)" '0 1'
}

test_a_holder_killed_after_logging_is_not_logged_again() {
	fresh_ledger
	expect_status 0 "${RUN[@]}" true
	chmod 644 state/*.done
	mv state/*.done "state/$(cut -d ' ' -f 2 state/*.log).lease"
	expect_equal "$(leases '.[0].state') $(wc -l <state/*.log)" 'finished 1'
	ls state/*.done
}

test_old_finished_leases_make_way() {
	fresh_ledger
	expect_status 0 "${RUN[@]}" true
	for i in {100..240}; do : >"state/0000000000$i.$UID.done"; done
	expect_status 0 "${RUN[@]}" true
	expect_equal "$(leases 'length, .[0].id' | xargs)" '101 0000000000142'
}

test_a_lease_outlives_its_holder_and_ends_with_its_job() {
	small_machine 1
	hold a "${RUN[@]}"
	crash a
	expect_status 0 pmutab reclaim
	lease_is "$id" orphaned
	expect_status 125 "${RUN[@]}" true
	rm a.ready
	expect_status 0 "${RUN[@]}" --wait=60 true
	expect_in state/*.log "$id lost"
}

# The job is known by its pid, by its environment, or by its CPUs.
test_a_lease_outlives_its_holder_though_the_job_has_closed_its_lock() {
	local start
	need_real_machine 'qemu-user shows other start times in /proc'
	small_machine 1
	for start in 'exec env -i "$@"' 'setsid -f "$@"' 'env -i setsid -f "$@"'; do
		[[ $start != env* || $(nproc) -gt 1 ]] || continue
		"${RUN[@]}" --grace 1h bash -c "exec 48<&-; $start" - "$BUILD/tests/workload" hold a &
		echo $! >a.holder
		recall a
		crash a
		expect_equal "$(leases '.[-1].state')" orphaned
		expect_status 125 "${RUN[@]}" true
		rm a.ready
		expect_status 0 "${RUN[@]}" --wait=60 true
	done
}

test_alloc_leaves_out_what_is_leased_or_reserved() {
	small_machine 2
	local first=${pool%%[-,]*} last=${pool##*[-,]}
	hold a "${RUN[@]}" --from "$first"
	expect_status 0 pmutab alloc --from "$pool" --explain 1
	expect_equal "$(<stdout)" "$last"
	expect_in stderr "left out: $first, leased"
	expect_status 1 pmutab alloc --from "$pool" 2
	expect_in stderr "Leased: $first"
	# A job's own lease is not held against it.
	expect_status 0 "${RUN[@]}" pmutab alloc 1
	expect_equal "$(<stdout)" "$last"
	let_go a
	configure "reserved = $first"
	expect_status 0 pmutab alloc --from "$pool" --json 1
	expect_json stdout ".cpus == \"$last\" and any(.reasons[]; . == \"left out: $first, reserved\")"
}

test_no_argument_reaches_the_ledger() {
	fresh_ledger
	hold a "${RUN[@]}" env -u hunter2
	expect_status 1 grep -r hunter2 state
	let_go a
	expect_status 127 "${RUN[@]}" 'curl https://me:x@example.org/hunter2'
	expect_status 127 "${RUN[@]}" TOKEN=hunter2 true
	expect_status 0 "${RUN[@]}" --label nightly /bin/true hunter2
	expect_status 1 grep -r hunter2 state
	expect_equal "$(leases '.[].label' | xargs)" 'env curl TOKEN nightly'
	expect_equal "$(stat -c %a state/*.done state/*.log | uniq | xargs)" '444 600'
}

# In the fixtures, '@' stands for the NULs that fill a slot to 2,048 bytes.
restore_record() {
	local slot size=0
	while IFS= read -rd @ slot; do
		printf %s "$slot" >>"$2"
		truncate -s $((size += 2048)) "$2"
	done <"$TOP/tests/lease/version-1/$1"
}

test_the_first_releases_ledger_opens_whole_and_becomes_private() {
	local finished dead
	fresh_ledger
	umask 022
	mkdir state
	finished=$(awk '$1 == "id" { print $2; exit }' "$TOP/tests/lease/version-1/finished")
	dead=$(awk '$1 == "id" { print $2; exit }' "$TOP/tests/lease/version-1/dead")
	restore_record finished "state/$finished.$UID.done"
	restore_record dead "state/$dead.lease"
	tee "state/$UID.log" >"state/$UID.log.1" <"$TOP/tests/lease/version-1/log"
	configure 'version = 1' 'reserved = 4000-4001        # never leased' 'cgroup = /bench' \
		'[queue quiet]' 'cpus = 0-3999'
	expect_status 0 "${RUN[@]}" --queue quiet true
	expect_equal "$(find state -type f -perm /077 -exec grep -lE 'hunter2|sesame' {} +)" ''
	expect_in "state/$UID.log" --password=hunter2 --token=sesame
	expect_status 0 pmutab leases --json
	expect_json stdout '.leases | map(.state) == ["finished", "lost", "finished"] and (.[0]
		| .label == "true --password=hunter2" and .usage.peak_bytes == 1560576 and .memory_bound)'
}

test_waiters_are_served_in_order() {
	small_machine 1
	hold a "${RUN[@]}"
	for i in 1 2 3 4 5; do
		"${RUN[@]}" --wait sh -c "echo $i >>order" 2>/dev/null &
		echo $! >$i.holder
		eventually waiting $i
	done
	crash 2
	let_go a
	wait
	expect_equal "$(xargs <order)" '1 3 4 5'
	expect_equal "$(leases length) $(find state -name '*.turn' -o -name '*.lease')" '5 '
}

test_a_small_request_does_not_pass_a_large_one() {
	small_machine 2
	hold a "${RUN[@]}"
	start large "${RUN[@]}" -n 2 --wait
	eventually waiting 1
	expect_status 125 "${RUN[@]}" true
	expect_in stderr 'waiting ahead: 1'
	let_go a
	recall large
	expect_equal "$cpus" "$pool"
}

test_a_waiter_for_other_cpus_or_a_stopped_one_holds_nobody_up() {
	small_machine 2
	hold a "${RUN[@]}"
	start b "${RUN[@]}" --from "$cpus" --wait
	eventually waiting 1
	expect_status 0 "${RUN[@]}" true
	# Stopped while it has the ledger locked, it would hold up everybody.
	flock state sh -c 'kill -STOP $0; until grep -q "^State:.T" /proc/$0/status; do :; done' \
		"$(<b.holder)"
	let_go a
	expect_status 0 "${RUN[@]}" -n 2 --wait=60 true
	kill -CONT "$(<b.holder)"
	recall b
}

test_a_nested_run_allocates_within_its_parent() {
	small_machine 1
	expect_status 0 "${RUN[@]}" "${RUN[@]}" "${RUN[@]}" true
	expect_equal "$(leases '[.[1].parent == .[0].id, .[2].parent == .[1].id] | all')" true
	# By the inherited lock alone; and the inner lease is not there for a second.
	expect_status 0 "${RUN[@]}" env -u PMUTAB_LEASE "${RUN[@]}" true
	expect_status 125 "${RUN[@]}" "${RUN[@]}" -n 2 true
	expect_in stderr 'the enclosing lease'
	expect_status 125 "${RUN[@]}" sh -c '"$@" workload hold b &
		until [ -f b.ready ]; do sleep 0.02; done; "$@" true' - "${RUN[@]}"
	expect_in stderr "leased: $pool"
}

test_a_moved_ledger_is_found_from_any_folder() {
	small_machine 1
	PMUTAB_STATE_DIR=state expect_status 0 "${RUN[@]}" env -C / "${RUN[@]}" true
	expect_equal "$(leases length)" 2
}

test_a_caller_gets_no_cpu_outside_its_affinity() {
	small_machine 2
	local last=${pool##*[-,]}
	expect_status 0 taskset -c "$last" "${RUN[@]}" --from "$pool" printenv PMUTAB_CPUS
	expect_equal "$(<stdout)" "$last"
	expect_status 125 taskset -c "$last" "${RUN[@]}" --from "$pool" -n 2 true
}

test_a_queue_offers_its_pool_less_what_is_reserved() {
	small_machine 2
	configure "reserved = ${pool%%[-,]*}" '[queue bench]' "cpus = $pool,4000"
	expect_status 0 "${RUN[@]}" --queue bench printenv PMUTAB_CPUS
	expect_equal "$(<stdout)" "${pool##*[-,]}"
	expect_status 125 "${RUN[@]}" --queue bench -n 2 true
	expect_in stderr "reserved: ${pool%%[-,]*}"
	configure '' 'reserved = 3-1'
	expect_status 125 "${RUN[@]}" true
	grep -q "^$PWD/config:2:12: error: " stderr
}

test_a_damaged_record_keeps_its_cpus_while_its_job_lives() {
	small_machine 1
	hold a "${RUN[@]}"
	crash a
	echo "pid $$" >"state/$id.lease"
	expect_equal "$(leases '.[0] | "\(.state) \(.cpus)"')" "damaged $cpus"
	expect_status 125 "${RUN[@]}" true
	expect_status 1 pmutab reclaim
	! is_gone "$job" || fail "the job was killed"
	rm a.ready
	expect_status 0 "${RUN[@]}" --wait=60 true
	expect_status 0 pmutab reclaim
	expect_equal "$(leases length)" 0
}

test_junk_in_the_ledger_leads_nowhere() {
	fresh_ledger
	mkdir -p state/0000000000001.lease
	echo precious >victim
	mkfifo state/0000000000002.lease
	ln -s ../victim state/0000000000003.lease
	ln -s ../victim "state/$UID.log"
	truncate -s 100M state/0000000000004.lease
	expect_status 0 "${RUN[@]}" true
	expect_status 1 pmutab reclaim
	rm "state/$UID.log"
	ln victim "state/$UID.log"
	expect_status 0 "${RUN[@]}" true
	expect_equal "$(<victim)" precious
}

test_the_ledger_is_read_while_it_is_locked() {
	fresh_ledger
	expect_status 0 "${RUN[@]}" true
	expect_status 0 flock state pmutab leases
	expect_in stdout finished
	expect_status 0 flock state pmutab reclaim
}

test_competing_runs_never_overlap() {
	small_machine 1
	expect_fair_competition 100 4 1 affinity
}

run_tests
