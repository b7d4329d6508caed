// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Whether the hardware counters can be had, found by counting on each CPU as a job would. */
#include "tools/lib/counters/syscall.h"
#include "tools/lib/cpuset/cpuset.h"
#include "tools/lib/host/sources.h"
#include "tools/lib/process/scoped.h"
#include "tools/lib/process/task.h"

#include <sched.h>
#include <stdio.h>
#include <unistd.h>

/* RISC-V's driver takes a group of any size. */
#define LARGEST_GROUP 32

void pmutab__pmu_judge(const struct pmutab__pmu_probe *probe, struct pmutab_pmu_status *status)
{
	static const char *const names[] = { "usable", "held", "forbidden", "absent" };
	char *detail = status->detail;
	size_t size = sizeof(status->detail);

	*detail = '\0';
	status->state = PMUTAB_PMU_USABLE;
	if (probe->is_forbidden) {
		status->state = PMUTAB_PMU_FORBIDDEN;
		snprintf(detail, size,
			 "perf_event_open is refused; kernel.perf_event_paranoid is %lld",
			 probe->paranoia);
	} else if (!pmutab_cpuset_is_empty(&probe->held)) {
		status->state = PMUTAB_PMU_HELD;
		snprintf(detail, size, "others take them machine-wide, on CPUs %.100s",
			 BRIEF(&probe->held));
	} else if (pmutab_cpuset_is_empty(&probe->usable)) {
		status->state = PMUTAB_PMU_ABSENT;
		snprintf(detail, size, "the kernel offers no hardware counters");
	} else if (!pmutab_cpuset_is_empty(&probe->absent)) {
		snprintf(detail, size, "CPUs %.100s have none", BRIEF(&probe->absent));
	} else if (probe->taken) {
		snprintf(detail, size, "others take %u of the %u machine-wide", probe->taken,
			 probe->all);
	}
	status->name = names[status->state];
}

/* An event for one CPU goes to that CPU's PMU, on every kernel. */
static int open_event(uint64_t event, int cpu, int leader)
{
	struct perf_event_attr attr = { .size = sizeof(attr),
					.type = PERF_TYPE_HARDWARE,
					.config = event,
					.read_format = PERF_FORMAT_TOTAL_TIME_RUNNING,
					.exclude_kernel = 1 };
	int fd = pmutab__perf_event_open(&attr, 0, cpu, leader);

	/* Some PMUs cannot leave the kernel out. */
	attr.exclude_kernel = 0;
	return fd == -EINVAL ? pmutab__perf_event_open(&attr, 0, cpu, leader) : fd;
}

static bool is_running(int fd)
{
	uint64_t before[2], after[2];

	return read(fd, before, sizeof(before)) == sizeof(before) &&
	       read(fd, after, sizeof(after)) == sizeof(after) && after[1] > before[1];
}

/* A group grows until the driver refuses it, and stops running when the free counters are used up.
 */
static void count_counters(struct pmutab__pmu_probe *probe, int cpu)
{
	unsigned int count = 0, running = 0;
	int fds[LARGEST_GROUP];

	while (count < LARGEST_GROUP &&
	       (fds[count] = open_event(PERF_COUNT_HW_CPU_CYCLES, cpu, count ? fds[0] : -1)) >= 0) {
		running += is_running(fds[0]);
		count++;
	}
	if (count < LARGEST_GROUP && fds[count] == -EINVAL) {
		probe->all = count;
		probe->taken = count - running;
	}
	while (count--)
		close(fds[count]);
}

static int try_cpu(struct pmutab__pmu_probe *probe, int cpu)
{
	/* The last two often have a fixed counter, which says nothing of the general ones. */
	static const uint64_t events[] = { PERF_COUNT_HW_BRANCH_MISSES, PERF_COUNT_HW_INSTRUCTIONS,
					   PERF_COUNT_HW_CPU_CYCLES };
	struct pmutab_cpuset *verdict = &probe->absent;
	int fd = -ENOENT;

	for (size_t i = 0; i < sizeof(events) / sizeof(*events) && verdict == &probe->absent; i++) {
		fd = open_event(events[i], cpu, -1);
		if (fd == -EMFILE || fd == -ENFILE || fd == -ENOMEM)
			return fd;
		if (fd >= 0 || fd == -EBUSY)
			verdict = fd >= 0 && is_running(fd) ? &probe->usable : &probe->held;
		if (fd >= 0)
			close(fd);
	}
	probe->is_forbidden = fd == -EACCES || fd == -EPERM;
	if (verdict == &probe->usable && pmutab_cpuset_is_empty(verdict))
		count_counters(probe, cpu);
	return pmutab_cpuset_add(verdict, cpu);
}

/* Leased CPUs are left in peace. */
static void choose_cpus(const struct pmutab_host_options *options, struct pmutab_cpuset *cpus)
{
	struct pmutab_ledger_options where = { sizeof(where), options->state_dir };
	struct pmutab_ledger *ledger = pmutab_ledger_read(&where, NULL);
	const struct pmutab_lease_info *lease;

	pmutab__get_affinity(0, cpus);
	for (size_t i = 0; ledger && (lease = pmutab_ledger_lease(ledger, i)); i++) {
		if (!lease->holds_cpus)
			continue;
		pmutab_cpuset_subtract(cpus, &lease->cpus);
		pmutab_cpuset_subtract(cpus, &lease->idle);
	}
	pmutab_ledger_free(ledger);
	if (pmutab_cpuset_is_empty(cpus))
		pmutab_cpuset_add(cpus, sched_getcpu());
}

/* The thread is this source's alone, so it may be moved about. */
static int try_cpus(const struct pmutab_host_options *options, struct pmutab__pmu_probe *probe)
{
	SCOPED_CPUSET(cpus);
	SCOPED_CPUSET(one);
	int cpu, err = 0;

	choose_cpus(options, &cpus);
	pmutab_cpuset_for_each(cpu, &cpus) {
		pmutab_cpuset_clear(&one);
		err = pmutab_cpuset_add(&one, cpu);
		if (!err && !pmutab__set_affinity(0, &one))
			err = try_cpu(probe, cpu);
		if (err || probe->is_forbidden)
			break;
	}
	return err;
}

int pmutab__read_pmu(const struct pmutab_host_options *options, struct pmutab__sysfs *root,
		     union pmutab__reading *reading, struct pmutab_error *error)
{
	struct pmutab__pmu_probe probe = { 0 };
	int err = try_cpus(options, &probe);

	pmutab__sysfs_number(root, &probe.paranoia, "proc/sys/kernel/perf_event_paranoid");
	pmutab__pmu_judge(&probe, &reading->pmu);
	pmutab_cpuset_release(&probe.usable);
	pmutab_cpuset_release(&probe.held);
	pmutab_cpuset_release(&probe.absent);
	return err ? pmutab__fail_errno(error, err, "cannot open a counter") : 0;
}
