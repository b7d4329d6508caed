# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# A Slurm cluster of two nodes with two CPUs each, "gnu" and "llvm", for one test.
#
# It lives in new network, host name, mount and process namespaces, which have only a loopback
# device. The test is their first process, so the kernel ends every daemon and job when it ends.

need_cluster() {
	local program
	((EUID == 0)) || skip "a private Slurm needs root"
	for program in slurmctld slurmd sbatch munged ip unshare; do
		need_program $program
	done
}

# in_cluster FUNCTION: calls a function of this test script with the cluster up.
in_cluster() {
	need_cluster
	(cd "$TOP" && INSIDE_CLUSTER=$1 CLUSTER_WORK=$OLDPWD exec timeout -s KILL 200 \
		unshare --net --uts --mount --pid --mount-proc --kill-child bash "$SCRIPT")
}

write_cluster_configuration() {
	local port=17100 node
	printf '%s\n' ClusterName=tests 'SlurmctldHost=head(127.0.0.1)' \
		"AuthInfo=socket=$CLUSTER/munge" "StateSaveLocation=$CLUSTER/head" \
		"SlurmctldPidFile=$CLUSTER/head.pid" "SlurmctldLogFile=$CLUSTER/head.log" \
		"SlurmdSpoolDir=$CLUSTER/%n" "SlurmdPidFile=$CLUSTER/%n.pid" "SlurmdLogFile=$CLUSTER/%n.log" \
		ProctrackType=proctrack/linuxproc SelectType=select/cons_tres SelectTypeParameters=CR_CPU \
		SlurmdParameters=config_overrides SchedulerParameters=batch_sched_delay=0 \
		SlurmdTimeout=10 MessageTimeout=4 KillWait=2 MinJobAge=5 ReturnToService=2
	for node in gnu:gcc llvm:clang; do
		echo "NodeName=${node%:*} NodeHostname=head NodeAddr=127.0.0.1 Port=$((port += 1))" \
			"CPUs=2 Features=os_linux,cc_${node#*:}"
	done
	echo 'PartitionName=all Nodes=ALL Default=YES'
}

cluster_is_idle() {
	[[ $(sinfo --noheader --format '%D %T' 2>/dev/null) == '2 idle' ]]
}

start_cluster() {
	hostname head
	ip link set lo up
	# The resolver finds no IPv4 address unless the machine has one besides 127.0.0.1.
	ip address add 127.0.0.2/8 dev lo
	# Slurm must not see the machine's real cgroups. munged wants a path that all can enter.
	mount -t tmpfs tests /sys/fs/cgroup
	mount -t tmpfs -o mode=755 tests /run
	export CLUSTER=/run/cluster SLURM_CONF=/run/cluster/slurm.conf
	mkdir -p $CLUSTER/{head,gnu,llvm}
	write_cluster_configuration >$SLURM_CONF
	echo CgroupPlugin=cgroup/v1 >$CLUSTER/cgroup.conf

	mungekey --create --keyfile $CLUSTER/munge.key
	munged --origin 127.0.0.1 --socket $CLUSTER/munge --key-file $CLUSTER/munge.key \
		--pid-file $CLUSTER/munge.pid --log-file $CLUSTER/munge.log --seed-file $CLUSTER/munge.seed
	slurmctld
	slurmd -N gnu
	slurmd -N llvm
	eventually cluster_is_idle
}

# family PID...: those processes and all their descendants.
family() {
	local pid children
	for pid; do
		echo "$pid"
		mapfile -t children < <(pgrep -P "$pid" || true)
		family "${children[@]}"
	done
}

# kill_node NODE: as if its power were cut. A job's slurmstepd is no child of slurmd.
kill_node() {
	local roots=("$(<"$CLUSTER/$1.pid")") job pids
	for job in $(squeue --noheader --nodelist "$1" --format %i); do
		mapfile -t -O ${#roots[@]} roots < <(pgrep -f "^slurmstepd: \[$job\.")
	done
	mapfile -t pids < <(family "${roots[@]}")
	kill -KILL "${pids[@]}" 2>/dev/null || true
}

# run_cluster_tests: what a script calls in place of run_tests.
run_cluster_tests() {
	SCRIPT=$(realpath "$0")
	if [[ -z ${INSIDE_CLUSTER-} ]]; then
		run_tests
		return
	fi
	set -eEuo pipefail
	trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
	cd "$CLUSTER_WORK"
	start_cluster
	"$INSIDE_CLUSTER"
}
