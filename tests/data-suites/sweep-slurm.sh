# shellcheck shell=bash disable=SC2016,SC2119
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Sweeps of a real history, on this machine and on a real Slurm.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../sweep/fixtures.sh
. "$TOP/tests/sweep/fixtures.sh"

# shellcheck source=../sweep/linux-history.sh
. "$TOP/tests/sweep/linux-history.sh"
# shellcheck source=../sweep/cluster.sh
. "$TOP/tests/sweep/cluster.sh"

test_linux_history_here_and_on_slurm_with_a_node_killed() {
	need_linux_history
	need_cluster
	new_repository
	make_linux_history
	true_changes >../truth
	sweep --bisect --confirm 0 -x "$LINUX_TASK" v6.12..HEAD
	expect_true_culprits ../truth
	status_of '"\(.tasks[0].culprits | length) culprits in \(.tasks[0].runs) runs of \(.commits + 1)"' >../figures
	echo "running every commit shows $(wc -l <../truth) changes" >>../figures
	(($(status_of '.tasks[0].runs') < $(git rev-list --count HEAD)))

	in_cluster sweep_with_a_node_killed
	expect_true_culprits ../truth
	expect_equal "$(status_of '.tasks[0].flaky')" false
	status_of '"on Slurm, \(.tasks[0].culprits | length) culprits in \(.tasks[0].runs) runs"' >>../figures
	sed 's/^/# /' ../figures >&3
}

# The node's fourth run waits to be killed, so that the kill is sure to come in the middle of one.
sweep_with_a_node_killed() {
	local trap='[ $SLURMD_NODENAME != llvm ] || { echo >>"$HERE/on-llvm"
		[ $(wc -l <"$HERE/on-llvm") -lt 4 ] || { touch "$HERE/stuck"; sleep 1000; }; }'
	pmutab sweep run --slurm --bisect --confirm 0 -x "$trap; $LINUX_TASK" v6.12..HEAD 2>stderr &
	local pid=$!
	eventually test -e ../stuck
	kill_node llvm
	wait $pid
	expect_equal "$(pmutab-sweep log --json | jq -r '[.runs[] | select(.state == "failed" and .status != 1)] | length')" 0
	expect_equal "$(pmutab-sweep log --json | jq -r '[.runs[] | select(.state == "passed" or .state == "failed").worker] | unique | join(" ")')" \
		'gnu llvm'
}

test_slurm_features_handovers_lost_nodes_and_adoption() {
	new_repository 'a $(b) "c" %j'
	cat >.pmutab-sweep <<-'END'
		[task "build"]
			command = echo $SLURMD_NODENAME >built
			output = built
			dimension = cc:gcc
		[task "test"]
			needs = build
			dimension = os:linux cc:clang
			command = echo $(cat built) $SLURMD_NODENAME >>$HERE/ran && \
				"until [ -e $HERE/go ]; do sleep 0.1; done"
	END
	commit tasks
	in_cluster lose_the_sweep_and_then_a_node
}

lose_the_sweep_and_then_a_node() {
	export SQUEUE_STATES=pending SQUEUE_NAMES=none SBATCH_PARTITION=none
	pmutab-sweep run --slurm HEAD &
	eventually test -s ../ran
	kill -KILL $!
	pmutab-sweep run --slurm HEAD 2>stderr &
	local pid=$!
	unset SQUEUE_STATES SQUEUE_NAMES SBATCH_PARTITION
	kill_node llvm
	eventually grep -q 'was lost on llvm' stderr
	expect_equal "$(<../ran)" 'gnu llvm'
	touch ../go
	slurmd -N llvm
	wait $pid
	expect_equal "$(count_runs passed) $(count_runs lost) $(xargs <../ran)" '3 1 gnu llvm gnu llvm'

	expect_status 1 pmutab-sweep run --slurm --dimension cc:tcc -x true HEAD
	expect_in stderr 'no worker suits'
}

test_slurm_reservations_time_limits_and_shares() {
	new_repository
	count_up 0 1
	in_cluster meet_the_clusters_rules
}

nodes_are() {
	[[ $(sinfo --noheader --Node --Format NodeList,StateComplete | xargs) == "$1" ]]
}

meet_the_clusters_rules() {
	local where='echo $SLURMD_NODENAME $SLURM_CPUS_PER_TASK >>$HERE/ran'
	scontrol create reservation ReservationName=ours Nodes=llvm Users=root StartTime=now Duration=60
	scontrol update PartitionName=all MaxTime=5
	pmutab-sweep run --slurm --sbatch=--reservation=ours -j 1 --timeout 1m -x "$where" HEAD^!
	# A reserved node is not ours, even while it is busy.
	sbatch --reservation=ours --output=/dev/null --wrap 'sleep 100'
	# Slurm marks a node as reserved only some seconds later, and the sweep's last job may linger.
	eventually nodes_are 'gnu idle llvm mixed+reserved'
	pmutab-sweep run --slurm -j 2 -x "$where" HEAD~
	expect_equal "$(xargs <../ran)" 'llvm 2 llvm 2 gnu 1'

	expect_status 2 pmutab-sweep run --slurm --sbatch=--reservation=none -x true HEAD
	expect_in stderr "no reservation 'none'"
	expect_status 1 pmutab-sweep run --slurm --sbatch=--time=60 -x true HEAD~
	expect_in stderr 'would never start job' PartitionTimeLimit
	expect_equal "$(squeue --noheader --states PENDING)" ''
}

run_cluster_tests 3>&1
