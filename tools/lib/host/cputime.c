// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Reading /proc/stat, and subtracting two readings. */
#include "tools/lib/host/cputime.h"
#include "tools/lib/process/scoped.h"
#include "tools/lib/topology/online.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* After "cpu". Old kernels have fewer columns, which count as zero. */
static bool parse_line(const char *at, struct pmutab__cpu_ticks *cpu)
{
	char *end;
	unsigned long id = strtoul(at, &end, 10);
	int column;

	*cpu = (struct pmutab__cpu_ticks){ .cpu = id };
	for (column = 0; column < NR_TICKS; column++) {
		at = end + strspn(end, " ");
		if (!isdigit((unsigned char)*at))
			break;
		cpu->ticks[column] = strtoull(at, &end, 10);
	}
	return id < PMUTAB_CPU_LIMIT && column > TICKS_IDLE;
}

int pmutab__cputimes_parse(struct pmutab__cputimes *times, const char *text)
{
	size_t capacity = 0;

	times->count = 0;
	for (; *text; text += strcspn(text, "\n"), text += !!*text) {
		struct pmutab__cpu_ticks *cpu;

		if (strncmp(text, "cpu", 3) || !isdigit((unsigned char)text[3]))
			continue;
		if (times->count == capacity) {
			capacity = 2 * capacity + 16;
			cpu = reallocarray(times->cpus, capacity, sizeof(*cpu));
			if (!cpu)
				return -ENOMEM;
			times->cpus = cpu;
		}
		cpu = &times->cpus[times->count];
		if (!parse_line(text + 3, cpu) || (times->count && cpu->cpu <= cpu[-1].cpu))
			return -EINVAL;
		times->count++;
	}
	return times->count ? 0 : -EINVAL;
}

/* Gives the lines the kernel's numbers, in case they are lxcfs's. */
static int renumber(struct pmutab__cputimes *times, struct pmutab__sysfs *root)
{
	SCOPED_CPUSET(cpus);
	size_t line = 0;
	int cpu, err;

	if (times->cpus[times->count - 1].cpu != times->count - 1)
		return 0;
	err = pmutab__online_behind(root, "proc/stat", times->count, &cpus);
	if (err || pmutab_cpuset_count(&cpus) > times->count)
		return err ?: -ENODATA;
	pmutab_cpuset_for_each(cpu, &cpus)
		times->cpus[line++].cpu = cpu;
	return 0;
}

/* Where lxcfs makes the times from a cgroup's, it has only user, system and idle time. */
static bool is_from_a_cgroup(const struct pmutab__cputimes *times, struct pmutab__sysfs *root)
{
	for (size_t i = 0; i < times->count; i++)
		for (int column = TICKS_IOWAIT; column < NR_TICKS; column++)
			if (times->cpus[i].ticks[column])
				return false;
	return !pmutab__sysfs_is_native(root, "proc/stat");
}

int pmutab__cputimes_read(struct pmutab__cputimes *times, struct pmutab__sysfs *root)
{
	int err = pmutab__sysfs_read(root, "proc/stat");

	err = err ?: pmutab__cputimes_parse(times, root->text);
	err = err ?: renumber(times, root);
	if (err)
		times->count = 0;
	times->lacks_others = is_from_a_cgroup(times, root);
	return err;
}

static int compare_cpu(const void *cpu, const void *entry)
{
	return *(const int *)cpu - (int)((const struct pmutab__cpu_ticks *)entry)->cpu;
}

static const struct pmutab__cpu_ticks *find(const struct pmutab__cputimes *times, int cpu)
{
	return times->count
		       ? bsearch(&cpu, times->cpus, times->count, sizeof(*times->cpus), compare_cpu)
		       : NULL;
}

bool pmutab__cputimes_between(const struct pmutab__cputimes *before,
			      const struct pmutab__cputimes *after, unsigned int cpu,
			      struct pmutab__cpu_spent *spent)
{
	const struct pmutab__cpu_ticks *first = find(before, cpu), *second = find(after, cpu);

	*spent = (struct pmutab__cpu_spent){ 0 };
	if (!first || !second)
		return false;
	for (int column = 0; column < NR_TICKS; column++) {
		uint64_t from = first->ticks[column], to = second->ticks[column];
		/* Column by column: iowait runs backwards, and must not eat into the others. */
		uint64_t ticks = to > from ? to - from : 0;

		if (column == TICKS_IDLE || column == TICKS_IOWAIT)
			spent->idle += ticks;
		else if (column == TICKS_STEAL)
			spent->stolen += ticks;
		else
			spent->busy += ticks;
	}
	return true;
}
