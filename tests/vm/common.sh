# shellcheck shell=bash disable=SC2154,SC2016 # hold sets job and id; jobs expand their own words
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The guest's tests that hold for both cgroup versions. Never run these on a machine that matters.
# shellcheck source=tests/lease/helpers.sh
source "$(dirname "${BASH_SOURCE[0]}")/../lease/helpers.sh"
if [[ $TOP != / || ! -d /sys/fs/cgroup/tree ]]; then
	echo "these tests run in the guest alone: see make test-vm" >&2
	exit 2
fi
readonly TREE=/sys/fs/cgroup/tree FREEZER=/sys/fs/cgroup/freezer CPUS=/sys/devices/system/cpu
# shellcheck disable=SC2034 # for each version's own tests
readonly ALICE=(setpriv --reuid 1001 --regid 1001 --clear-groups) \
	BOB=(setpriv --reuid 1002 --regid 1002 --clear-groups)
readonly SHOW_LIMITS=(awk '/^(Cpus|Mems)_allowed_list/ { printf "%s;", $2 }' /proc/self/status)

# Each test starts so, and fails if it leaves a cgroup behind or has undone isolcpus.
fresh_machine() {
	fresh_ledger
	chmod 777 . ..
	trap 'leave_machine' EXIT
}

leave_machine() {
	local status=$? left
	echo 1 | tee $CPUS/cpu[1-7]/online >/dev/null
	[[ ! -d $FREEZER/ice ]] || echo THAWED >$FREEZER/ice/freezer.state
	left=$(find $TREE -name 'pmutab*')
	end_jobs
	find $TREE -mindepth 1 -depth -type d -exec rmdir {} +
	((status)) || expect_equal "$left" ""
	((status)) || expect_equal "$(affinity_of 1)" 0-5
}

# within CGROUP COMMAND...: replaces the shell, so it is for the background or for expect_within.
within() {
	echo $BASHPID >"$1/cgroup.procs"
	shift
	exec "$@"
}

# expect_within STATUS CGROUP COMMAND...
expect_within() {
	local status=$1
	shift
	expect_status "$status" run_within "$@"
}

run_within() {
	(within "$@")
}

# expect_throttled CGROUP: it is under a quota of half a CPU.
expect_throttled() {
	expect_within 0 "$1" pmutab alloc 2
	expect_in stderr "quota is 0.5 CPUs' worth"
	expect_within 0 "$1" pmutab run workload abandon 1 300
	expect_in stderr throttled "by a cgroup's CPU quota"
}

cgroup_of() {
	find $TREE -name "pmutab-*-$1"
}

# A task that cgroup v1's freezer holds does not die of SIGKILL.
freeze() {
	mkdir -p $FREEZER/ice
	echo "$1" >$FREEZER/ice/cgroup.procs
	echo FROZEN >$FREEZER/ice/freezer.state
	eventually grep -qx FROZEN $FREEZER/ice/freezer.state
}

test_affinity_binds_cpus_and_on_request_memory() {
	fresh_machine
	expect_status 0 pmutab run -n 2 --numa 1 --enforce affinity --bind-memory -- \
		sh -c 'grep Cpus_allowed_list /proc/self/status; head -n 1 /proc/self/numa_maps'
	expect_in stdout $'\t4-5' ' bind:1 '
	expect_in stderr 'on CPUs 4-5, memory bound to node 1, held by affinity'
}

test_a_job_that_fills_its_node_goes_on_with_the_other() {
	fresh_machine
	for level in affinity cpuset; do
		expect_status 0 pmutab run --numa 1 --enforce $level head -n 1 /proc/self/numa_maps
		expect_in stdout ' prefer:1 '
	done
	expect_status 0 pmutab run --numa 1 workload touch $((560 * 256))
}

# Each row: the mode and nodes of set_mempolicy(2), an option, and what the job then has.
test_a_callers_memory_policy_is_kept() {
	local mode nodes option policy level
	fresh_machine
	while read -r mode nodes option policy; do
		for level in affinity cpuset; do
			expect_status 0 workload policy $((mode)) "$nodes" pmutab run --numa 1 --enforce $level \
				"$option" head -n 1 /proc/self/numa_maps
			expect_in stdout " $policy "
		done
	done <<-'EOF'
		1 1 -- prefer:0
		1|1<<15 1 -- prefer=static:0
		2 3 -- bind:0-1
		3 3 -- interleave:0-1
		4 0 -- local
		2|1<<15 3 --bind-memory bind:1
		2|1<<14 4 --bind-memory bind=relative:0
	EOF
}

test_another_user_sees_that_a_job_without_its_lock_runs_on() {
	fresh_machine
	hold a "${ALICE[@]}" pmutab run -n 2 --grace 1h bash -c 'exec 48<&-; "$@" &'
	crash a
	expect_status 125 "${BOB[@]}" pmutab run --from "$cpus" true
	expect_status 0 "${BOB[@]}" pmutab leases
	expect_in stdout orphaned
	expect_not_in stdout workload
	rm a.ready
	expect_status 0 "${BOB[@]}" pmutab run --from "$cpus" --wait=60 true
}

test_a_cpuset_is_the_default_and_keeps_the_job_in() {
	fresh_machine
	umask 077
	expect_status 0 pmutab run -n 2 --numa 1 --json -- taskset -c 0-7 "${SHOW_LIMITS[@]}"
	expect_equal "$(<stdout)" '4-5;0-1;'
	expect_json stderr '.lease | .enforcement == "cpuset" and .state == "finished"'
	expect_status 0 pmutab run -n 2 --numa 1 --bind-memory -- "${SHOW_LIMITS[@]}"
	expect_equal "$(<stdout)" '4-5;1;'
	expect_status 0 example-lease
	expect_in stdout 'held by cpuset'
}

test_a_lease_lasts_while_its_cgroup_is_populated() {
	fresh_machine
	# The job closes the lock, so that the cgroup alone speaks for it.
	hold a pmutab run -n 6 bash -c 'exec 48<&-; exec "$@"'
	expect_equal "$(find "/proc/$job/fd" -type l -exec readlink {} \; | grep -c '\.lease$')" 0
	crash a
	expect_status 125 pmutab run true
	expect_status 0 pmutab reclaim
	lease_is "$id" orphaned
	kill -KILL "$job"
	eventually is_gone "$job"
	expect_status 0 pmutab run -n 6 true
	lease_is "$id" lost
}

test_what_was_moved_into_the_cgroup_ends_with_it() {
	fresh_machine
	hold a pmutab run
	mkdir "$(cgroup_of "$id")/empty"
	within "$(cgroup_of "$id")" workload hold b &
	eventually test -f b.ready
	let_go a
	expect_status 137 wait $!
}

test_a_stuck_cpuset_keeps_its_cpus_until_it_is_reclaimed() {
	fresh_machine
	hold a pmutab run --from 2-3 -n 2 sh -c 'sleep 1000 & echo $! >straggler; exec "$@"'
	freeze "$(<straggler)"
	rm a.ready
	# Others are served while the teardown waits.
	eventually lease_is "$id" ending
	expect_status 0 pmutab run --from 1 true
	wait "$holder"
	expect_in a.log "lease $id is stuck, with CPUs 2-3: process $(<straggler) (state D)"

	expect_status 125 pmutab run --from 2-3 true
	expect_in stderr 'stuck: 2-3'
	pmutab host --json >sample
	expect_json sample '.queues[0] | .stuck == "2-3" and .available == "0-1,4-5"'
	expect_status 1 pmutab reclaim
	expect_in stdout "stuck $id"

	echo THAWED >$FREEZER/ice/freezer.state
	expect_status 0 pmutab reclaim --keep
	expect_in stdout "reclaimed $id: CPUs 2-3 are free"
	expect_equal "$(leases '.[0] | "\(.state) \(.status)"')" 'finished 0'
	expect_status 0 pmutab run -n 2 --from 2-3 true
}

test_hot_unplug_breaks_a_lease_and_shrinks_the_queue() {
	fresh_machine
	hold a pmutab run --from 2-3 -n 2 --json -o report
	echo 0 >$CPUS/cpu3/online
	expect_status 1 pmutab reclaim
	expect_in stdout "mismatch $id: it is broken: CPU 3 went offline"
	pmutab host --json >sample
	expect_json sample '.queues[0].offline == "3" and .machine.cpus == 7 and (.cpus | length) == 7'
	eventually grep -q '^broken' "state/$id.lease"
	# That it has come back does not mend the measurement.
	echo 1 >$CPUS/cpu3/online
	let_go a
	expect_json report '.status == 0 and (.lease.broken | test("CPU 3 went offline|in place of"))'
	expect_in state/0.log finished,broken

	echo 0 >$CPUS/cpu3/online
	expect_status 125 pmutab run --from 3 --wait true
	echo 1 >$CPUS/cpu3/online
	# Before Linux 6.2, whoever was not pinned stays without the CPU.
	taskset -pc 0-5 1 >/dev/null
	taskset -pc 0-5 $$ >/dev/null
}

test_threads_are_spread_over_isolated_cpus() {
	fresh_machine
	expect_equal "$(taskset -c 6-7 workload spread 2 1)" 1
	for level in affinity cpuset; do
		expect_status 0 pmutab run -n 2 --isolated --enforce $level workload spread 2 60
		expect_equal "$(<stdout)" 2
		expect_in stderr 'on CPUs 6-7'
	done
	expect_status 125 pmutab run -n 7 true
	expect_status 125 taskset -c 0-1 pmutab run --isolated true
}

test_a_forbidden_counter_is_named_and_the_rest_come() {
	fresh_machine
	echo 3 >/proc/sys/kernel/perf_event_paranoid
	expect_status 0 "${ALICE[@]}" pmutab run -n 2 -e page-faults workload hop 10
	grep -qE 'page-faults +forbidden .*paranoid' stderr
	grep -qE 'migrations +1[0-9]  of the main thread alone' stderr
}

test_quiet_neighbours_are_held_idle() {
	fresh_machine
	hold a pmutab run --from 2 --quiet-neighbours core
	expect_equal "$(leases '.[0].idle') $(affinity_of "$job")" '3 2'
	expect_status 125 pmutab run --from 3 true
	expect_status 0 pmutab run --quiet-neighbours cache true
	expect_in stderr 'on CPU 4 with 5-7 idle'
	let_go a
}

test_two_unprivileged_users_share_the_machines_ledger() {
	fresh_machine
	unset PMUTAB_STATE_DIR
	umask 077
	hold a "${ALICE[@]}" pmutab run -n 4
	local alices=$id
	hold b "${BOB[@]}" pmutab run -n 2
	expect_equal "$(leases 'map("\(.uid):\(.cpus):\(.enforcement)") | join(" ")')" \
		'1001:0-3:affinity 1002:4-5:affinity'
	expect_equal "$(leases '.[0].fallback')" "cannot make a cgroup in $TREE: Permission denied"
	expect_status 125 "${BOB[@]}" pmutab run --enforce cpuset true

	# Bob cannot remove what Alice leaves, and is not held up by it.
	start c "${BOB[@]}" pmutab run -n 4 --wait
	eventually waiting 1
	crash a
	rm a.ready
	recall c
	expect_equal "$cpus" 0-3
	expect_status 0 "${BOB[@]}" pmutab reclaim
	[[ -f /run/lock/pmutab/$alices.lease ]]
	let_go b
	let_go c
	expect_status 0 "${ALICE[@]}" pmutab reclaim
	expect_in /run/lock/pmutab/1001.log "$alices lost"
	rm -r /run/lock/pmutab
}

test_a_record_of_another_users_does_not_lead_root_to_a_cgroup() {
	fresh_machine
	hold a pmutab run sh -c 'sleep 1000 & echo $! >straggler; exec "$@"'
	local cgroup
	cgroup=$(cgroup_of "$id")
	freeze "$(<straggler)"
	let_go a
	echo THAWED >$FREEZER/ice/freezer.state
	within "$cgroup" workload hold b &
	eventually test -f b.ready

	# The record is whole and says to tear the cgroup down, but it is Bob's and the cgroup is not.
	chown 1002 "state/$id.lease"
	expect_status 1 pmutab reclaim
	expect_in stdout "it names $cgroup, which is not a cgroup of user 1002" \
		"$cgroup has processes, and is not in the ledger"
	expect_status 125 pmutab run --from "$cpus" true
	rm b.ready
	wait $!
	expect_status 0 pmutab reclaim
	expect_in stdout "$cgroup was empty, and not in the ledger"
}
