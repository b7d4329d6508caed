// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Whenever a partition comes or goes, the kernel resets the affinity of the tasks outside it to
 * all that their cpuset has. That undoes isolcpus and, before Linux 6.2, all pinning. So the
 * affinities are noted before the change, and whatever it wrongly added is taken away after it.
 */
#include "tools/lib/cgroup/partition.h"
#include "tools/lib/process/clock.h"
#include "tools/lib/process/scoped.h"
#include "tools/lib/process/task.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define PARTITION_FILE "cpuset.cpus.partition"
#define TURN_TIMEOUT_MS 20000

struct change {
	bool dissolving;
	int lock;
	struct pmutab__sysfs root;
	struct pmutab_cpuset cpus, isolated;
	struct pmutab_cpuset outside; /* what the kernel has reset the others to */
	struct pmutab__pids threads; /* in order */
	struct pmutab_cpuset *before; /* for each of them */
};

static int list_all_threads(struct pmutab__sysfs *root, struct pmutab__pids *threads)
{
	struct pmutab__pids processes = { 0 };
	int err = pmutab__list_processes(root, &processes);

	for (size_t i = 0; !err && i < processes.count; i++)
		err = pmutab__list_threads(root, processes.ids[i], threads);
	free(processes.ids);
	pmutab__pids_sort(threads);
	return err ?: threads->count ? 0 : -ENOENT;
}

static int note_affinities(struct change *change)
{
	int err = list_all_threads(&change->root, &change->threads);

	if (err)
		return err;
	change->before = calloc(change->threads.count + 1, sizeof(*change->before));
	if (!change->before)
		return -ENOMEM;
	for (size_t i = 0; i < change->threads.count; i++)
		if (pmutab__get_affinity(change->threads.ids[i], &change->before[i]) == -ENOMEM)
			return -ENOMEM;
	return 0;
}

/* Changes take turns, whichever ledger they come from: each must see the last one's result. */
static int begin(struct change *change, struct pmutab__cgroup *parent,
		 struct pmutab__cgroup *cgroup)
{
	struct backoff backoff = backoff_for(TURN_TIMEOUT_MS, 20);
	int err;

	change->root.dir = -1;
	change->lock = openat(parent->fs.dir, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (change->lock < 0)
		return -errno;
	while (flock(change->lock, LOCK_EX | LOCK_NB))
		if (errno != EWOULDBLOCK || nap(&backoff) == -ETIMEDOUT)
			return -EBUSY;
	err = pmutab__sysfs_open(&change->root, NULL, NULL);
	err = err
		      ?: pmutab__sysfs_list(&change->root, &change->isolated,
					    "sys/devices/system/cpu/isolated");
	err = err ?: pmutab__cgroup_wanted(cgroup, "cpus", &change->cpus);
	return err ?: note_affinities(change);
}

static void end(struct change *change)
{
	for (size_t i = 0; change->before && i < change->threads.count; i++)
		pmutab_cpuset_release(&change->before[i]);
	free(change->before);
	free(change->threads.ids);
	pmutab_cpuset_release(&change->cpus);
	pmutab_cpuset_release(&change->isolated);
	pmutab_cpuset_release(&change->outside);
	pmutab__sysfs_close(&change->root);
	if (change->lock >= 0) {
		flock(change->lock, LOCK_UN);
		close(change->lock);
	}
}

/* @before is NULL if it is not known, as for a thread that was born during the change. */
static void repair(const struct change *change, pid_t tid, const struct pmutab_cpuset *before)
{
	SCOPED_CPUSET(now);
	SCOPED_CPUSET(ordinary); /* what a thread that nobody pinned should have */
	SCOPED_CPUSET(rightful);

	if (pmutab__get_affinity(tid, &now) || pmutab_cpuset_copy(&ordinary, &now) ||
	    pmutab_cpuset_or(&ordinary, &change->cpus))
		return;
	pmutab_cpuset_subtract(&ordinary, &change->isolated);

	if (before) {
		if (pmutab_cpuset_copy(&rightful, before) ||
		    (change->dissolving && pmutab_cpuset_or(&rightful, &change->cpus)) ||
		    pmutab_cpuset_is_subset(&now, &rightful))
			return;
		pmutab_cpuset_subtract(&rightful, &change->isolated);
		if (pmutab_cpuset_equal(&rightful, &ordinary) &&
		    !pmutab_cpuset_intersects(before, &change->isolated))
			before = &ordinary;
		/* This fails if the partition has taken all that the thread was pinned to. */
		if (!pmutab__set_affinity(tid, before))
			return;
	}
	if (pmutab_cpuset_intersects(&now, &change->isolated) &&
	    pmutab_cpuset_equal(&now, &change->outside))
		pmutab__set_affinity(tid, &ordinary);
}

static void repair_affinities(struct change *change, struct pmutab__cgroup *parent)
{
	const struct pmutab__pids *known = &change->threads;
	struct pmutab__pids threads = { 0 };

	pmutab__cgroup_effective(parent, "cpus", &change->outside);
	for (size_t i = 0; i < known->count; i++)
		repair(change, known->ids[i], &change->before[i]);
	list_all_threads(&change->root, &threads);
	for (size_t i = 0; i < threads.count; i++)
		if (!pmutab__sorted_pids_have(known, threads.ids[i]))
			repair(change, threads.ids[i], NULL);
	free(threads.ids);
}

/* A kernel that is left with isolated CPUs alone outside its partitions crashes. */
static int check_remainder(const struct change *change, struct pmutab__cgroup *parent,
			   struct pmutab_error *error)
{
	SCOPED_CPUSET(left);
	int err = pmutab__cgroup_effective(parent, "cpus", &left);

	if (err)
		return pmutab__fail_errno(error, err, "cannot read the parent's CPUs");
	pmutab_cpuset_subtract(&left, &change->isolated);
	pmutab_cpuset_subtract(&left, &change->cpus);
	if (pmutab_cpuset_is_empty(&left))
		return pmutab__fail(
			error, -EOPNOTSUPP,
			"taking %s would leave no housekeeping CPU for the rest of the system",
			BRIEF(&change->cpus));
	return 0;
}

int pmutab__partition_make(struct pmutab__cgroup *parent, struct pmutab__cgroup *cgroup,
			   struct pmutab_error *error)
{
	struct change change = { .dissolving = false };
	int err = begin(&change, parent, cgroup);

	if (err)
		pmutab__fail_errno(error, err, "cannot note the state of the machine");
	err = err ?: check_remainder(&change, parent, error);
	if (err)
		goto out;

	/* An impossible partition is written without an error, and reads back as invalid. */
	err = pmutab__cgroup_write(cgroup, PARTITION_FILE, "root");
	repair_affinities(&change, parent);
	err = err ?: pmutab__sysfs_read(&cgroup->fs, PARTITION_FILE);
	if (err)
		pmutab__fail_errno(error, err, "cannot set " PARTITION_FILE);
	else if (strcmp(cgroup->fs.text, "root"))
		err = pmutab__fail(error, -EOPNOTSUPP, "the kernel answers '%s'", cgroup->fs.text);
out:
	end(&change);
	return err;
}

int pmutab__partition_dissolve(struct pmutab__cgroup *parent, struct pmutab__cgroup *cgroup)
{
	struct change change = { .dissolving = true };
	int err;

	if (cgroup->version != 2 || pmutab__sysfs_read(&cgroup->fs, PARTITION_FILE) ||
	    !strcmp(cgroup->fs.text, "member"))
		return 0;
	/* Removing the cgroup would do it too, but later, when nobody is there to repair. */
	err = begin(&change, parent, cgroup);
	err = err ?: pmutab__cgroup_write(cgroup, PARTITION_FILE, "member");
	if (!err)
		repair_affinities(&change, parent);
	end(&change);
	return err;
}

void pmutab__partition_mend(struct pmutab__cgroup *parent, struct pmutab__cgroup *cgroup)
{
	struct change change = { 0 };

	if (!begin(&change, parent, cgroup) &&
	    !pmutab__cgroup_effective(parent, "cpus", &change.outside))
		for (size_t i = 0; i < change.threads.count; i++)
			repair(&change, change.threads.ids[i], NULL);
	end(&change);
}
