// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Looks at the job's processes while it runs, for what wait() does not tell: their memory taken
 * together, and the CPU time of children whose parent has told the kernel to throw it away.
 */
#include "tools/lib/job/job.h"
#include "tools/lib/process/clock.h"

#include <linux/kcmp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SHORTEST_PERIOD_NS (10 * NS_PER_MS)
#define LONGEST_PERIOD_NS (100 * NS_PER_MS)
/* A census of a large job is dear, so the pause after it is at least this many times as long. */
#define PAUSE_FACTOR 100
#define DEPTH_LIMIT 1000

struct tally {
	struct pmutab__pids residents; /* parents before their children */
	uint64_t bytes; /* with shared pages counted for each sharer */
	uint64_t switches;
};

static struct pmutab__unwaited *find_unwaited(struct pmutab__census *census, pid_t pid)
{
	for (size_t i = 0; i < census->count; i++)
		if (census->unwaited[i].pid == pid)
			return &census->unwaited[i];
	return NULL;
}

void pmutab__census_forget(struct pmutab__census *census, pid_t pid)
{
	struct pmutab__unwaited *child = find_unwaited(census, pid);

	if (child)
		*child = census->unwaited[--census->count];
}

static void note_unwaited(struct pmutab_job *job, pid_t pid)
{
	struct pmutab__census *census = &job->census;
	struct pmutab__unwaited *child = find_unwaited(census, pid);

	if (!child) {
		child = reallocarray(census->unwaited, census->count + 1, sizeof(*child));
		if (!child)
			return;
		census->unwaited = child;
		child += census->count++;
		*child = (struct pmutab__unwaited){ .pid = pid };
	}
	pmutab__process_times(&job->root, pid, &child->user_ns, &child->system_ns);
}

/* Moves the last that was seen of each child that is gone into the sums. */
static void bury(struct pmutab__census *census, bool all)
{
	for (size_t i = census->count; i--;) {
		struct pmutab__unwaited *child = &census->unwaited[i];

		if (!all && (!kill(child->pid, 0) || errno != ESRCH))
			continue;
		census->lost_user_ns += child->user_ns;
		census->lost_system_ns += child->system_ns;
		*child = census->unwaited[--census->count];
	}
}

/* A child of vfork(), or a sanitizer's helper, shows its parent's memory as its own. */
static bool borrows_memory(pid_t pid, const struct pmutab__task *task,
			   const struct pmutab__task *parent)
{
	if (task->resident_pages == parent->resident_pages && parent->state == 'D')
		return true;
	return parent->state && !syscall(SYS_kcmp, pid, task->parent, KCMP_VM, 0UL, 0UL);
}

static void visit(struct pmutab_job *job, pid_t pid, const struct pmutab__task *parent,
		  unsigned int depth, struct tally *tally)
{
	struct pmutab__pids children = { 0 };
	struct pmutab__task task = { 0 };
	uint64_t bytes;

	if (depth > DEPTH_LIMIT || pmutab__task_read(&job->root, pid, &task))
		return;
	job->census.may_lose_time |= task.ignores_children;
	if (pmutab__clock_is_spare(job))
		tally->switches += pmutab__process_switches(&job->root, pid);
	bytes = task.resident_pages * sysconf(_SC_PAGESIZE);
	if (parent->ignores_children) {
		note_unwaited(job, pid);
		job->usage.peak_bytes = MAX(job->usage.peak_bytes, bytes);
	} else {
		pmutab__census_forget(&job->census, pid);
	}
	if (!borrows_memory(pid, &task, parent)) {
		pmutab__pids_add(&tally->residents, pid);
		tally->bytes += bytes;
	}
	pmutab__list_children(&job->root, pid, &children);
	for (size_t i = 0; i < children.count; i++)
		visit(job, children.ids[i], &task, depth + 1, tally);
	free(children.ids);
}

/* A page that N processes share counts 1/N for each. That is hidden for a setuid program. */
static uint64_t share_of_memory(struct pmutab_job *job, pid_t pid)
{
	struct pmutab__task task = { 0 };
	const char *line = NULL;

	if (!pmutab__sysfs_read(&job->root, "proc/%d/smaps_rollup", pid))
		line = strstr(job->root.text, "\nPss:");
	if (line)
		return 1024 * strtoull(line + strlen("\nPss:"), NULL, 10);
	pmutab__task_read(&job->root, pid, &task);
	return task.resident_pages * sysconf(_SC_PAGESIZE);
}

static void take_census(struct pmutab_job *job)
{
	uint64_t *peak = &job->usage.job_peak_bytes, bytes = 0;
	struct pmutab__pids roots = { 0 };
	struct tally tally = { 0 };

	bury(&job->census, false);
	pmutab__list_job_roots(job, &roots);
	for (size_t i = 0; i < roots.count; i++)
		visit(job, roots.ids[i], &(struct pmutab__task){ 0 }, 0, &tally);
	pmutab__drop_clock_if_dear(job, tally.switches);
	/* Shares take a walk through the page tables, so they are read only if they can matter. */
	if (tally.residents.count > 1 && tally.bytes > *peak)
		for (size_t i = 0; i < tally.residents.count; i++)
			bytes += share_of_memory(job, tally.residents.ids[i]);
	*peak = MAX(*peak, bytes);
	free(tally.residents.ids);
	free(roots.ids);
}

/* The kernel tells the last pid that it gave out. If that is the command's, it has no children. */
static bool is_alone(const struct pmutab_job *job)
{
	char text[128] = "";
	const char *last =
		pread(job->loadavg, text, sizeof(text) - 1, 0) > 0 ? strrchr(text, ' ') : NULL;

	return last && job->pid && strtol(last, NULL, 10) == job->pid;
}

void pmutab__census_start(struct pmutab__census *census)
{
	*census = (struct pmutab__census){ .started_ns = now_ns() };
	census->due_ns = census->started_ns + SHORTEST_PERIOD_NS;
}

uint64_t pmutab__census_if_due(struct pmutab_job *job)
{
	struct pmutab__census *census = &job->census;
	uint64_t now = now_ns(), cost, period;

	if (now < census->due_ns)
		return census->due_ns - now;
	cost = clock_ns(CLOCK_THREAD_CPUTIME_ID);
	if (pmutab__clock_is_spare(job) || !is_alone(job))
		take_census(job);
	cost = clock_ns(CLOCK_THREAD_CPUTIME_ID) - cost;
	period = MIN(MAX((now - census->started_ns) / 10, SHORTEST_PERIOD_NS), LONGEST_PERIOD_NS);
	period = MAX(period, PAUSE_FACTOR * cost);
	census->due_ns = now + period;
	return period;
}

void pmutab__census_stop(struct pmutab__census *census)
{
	bury(census, true);
	free(census->unwaited);
	census->unwaited = NULL;
}
