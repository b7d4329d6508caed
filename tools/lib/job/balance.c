// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * The kernel balances no load across isolated CPUs, so a job's threads all stay where the first one
 * began. This moves them. A thread is pinned to its new CPU only for as long as the move takes:
 * nothing moves it back, and it and its children still see all of the lease in their affinity.
 */
#include "tools/lib/job/job.h"
#include "tools/lib/process/scoped.h"
#include "tools/lib/process/task.h"

#include <stdlib.h>

/* In order. A list that memory cut short only makes for a poorer balance. */
static void list_job_threads(struct pmutab_job *job, struct pmutab__pids *threads)
{
	struct pmutab__pids family = { 0 };

	pmutab__list_job_roots(job, &family);
	for (size_t i = 0; i < family.count; i++) {
		pmutab__list_children(&job->root, family.ids[i], &family);
		pmutab__list_threads(&job->root, family.ids[i], threads);
	}
	free(family.ids);
	pmutab__pids_sort(threads);
}

static bool has_affinity(pid_t tid, const struct pmutab_cpuset *cpus)
{
	SCOPED_CPUSET(affinity);

	return !pmutab__get_affinity(tid, &affinity) && pmutab_cpuset_equal(&affinity, cpus);
}

/* A thread that has chosen its own CPUs is left alone. */
static bool move_thread(struct pmutab_job *job, pid_t tid, int cpu,
			const struct pmutab__pids *known)
{
	const struct pmutab_cpuset *all = &job->lease->record.info.cpus;
	struct pmutab__pids threads = { 0 };
	SCOPED_CPUSET(target);

	if (!has_affinity(tid, all) || pmutab_cpuset_add(&target, cpu) ||
	    pmutab__set_affinity(tid, &target))
		return false;
	if (has_affinity(tid, &target))
		pmutab__set_affinity(tid, all);
	/* Whatever it started in that moment has inherited the pin. */
	list_job_threads(job, &threads);
	for (size_t i = 0; i < threads.count; i++)
		if (!pmutab__sorted_pids_have(known, threads.ids[i]) &&
		    has_affinity(threads.ids[i], &target))
			pmutab__set_affinity(threads.ids[i], all);
	free(threads.ids);
	return true;
}

static int idlest(const struct pmutab_cpuset *cpus, const unsigned int *load)
{
	int cpu, best = pmutab_cpuset_next(cpus, -1);

	pmutab_cpuset_for_each(cpu, cpus)
		if (load[cpu] < load[best])
			best = cpu;
	return best;
}

void pmutab__balance_threads(struct pmutab_job *job)
{
	const struct pmutab_cpuset *cpus = &job->lease->record.info.cpus;
	unsigned int *load = calloc(pmutab_cpuset_last(cpus) + 1, sizeof(*load));
	struct pmutab__pids threads = { 0 };
	int *where; /* each thread's CPU, or -1 if it sleeps, and so would not move */

	list_job_threads(job, &threads);
	where = calloc(threads.count + 1, sizeof(*where));
	if (!load || !where)
		goto out;
	for (size_t i = 0; i < threads.count; i++) {
		struct pmutab__task task = { 0 };
		bool runs = !pmutab__task_read(&job->root, threads.ids[i], &task) &&
			    task.state == 'R' && pmutab_cpuset_has(cpus, task.cpu);

		where[i] = runs ? task.cpu : -1;
		if (runs)
			load[task.cpu]++;
	}
	for (size_t i = threads.count; i--;) {
		int from = where[i], to = from < 0 ? -1 : idlest(cpus, load);

		if (from >= 0 && load[from] > load[to] + 1 &&
		    move_thread(job, threads.ids[i], to, &threads)) {
			load[from]--;
			load[to]++;
		}
	}
out:
	free(where);
	free(load);
	free(threads.ids);
}
