// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Prints the nanoseconds of pmutab_counters_read() for a group of four, and of one read() of its
 * like. */
#include <linux/perf_event.h>
#include <pmutab/pmutab.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define READS 2000
#define ROUNDS 200

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1e9 + time.tv_nsec;
}

static int open_raw(void)
{
	static const int events[] = { PERF_COUNT_SW_TASK_CLOCK, PERF_COUNT_SW_PAGE_FAULTS,
				      PERF_COUNT_SW_PAGE_FAULTS_MIN,
				      PERF_COUNT_SW_PAGE_FAULTS_MAJ };
	int leader = -1;

	for (int i = 0; i < 4; i++) {
		struct perf_event_attr attr = { PERF_TYPE_SOFTWARE, sizeof(attr), events[i],
						.exclude_kernel = 1,
						.read_format = PERF_FORMAT_GROUP |
							       PERF_FORMAT_TOTAL_TIME_ENABLED |
							       PERF_FORMAT_TOTAL_TIME_RUNNING };
		int fd = syscall(SYS_perf_event_open, &attr, 0, -1, leader, 0);

		if (fd < 0)
			return -1;
		leader = i ? leader : fd;
	}
	return leader;
}

int main(void)
{
	const struct pmutab_counters_options options = {
		sizeof(options), "{task-clock,page-faults,minor-faults,major-faults}:u",
		.start_at_once = true
	};
	struct pmutab_catalog *catalog = pmutab_catalog_new(pmutab_builtin_tables(), NULL, NULL);
	struct pmutab_counters *counters =
		catalog ? pmutab_counters_new(catalog, &options, NULL) : NULL;
	double ours = 1e9, theirs = 1e9;
	int raw = open_raw();
	uint64_t block[7];

	if (!counters || raw < 0 || pmutab_counters_attach(counters, 0, NULL))
		return 1;
	/* In turns, and the best of each. */
	for (int round = 0; round < ROUNDS; round++) {
		double start = now(), middle, end;

		for (int i = 0; i < READS; i++)
			pmutab_counters_read(counters, NULL, NULL);
		middle = now();
		for (int i = 0; i < READS; i++) {
			if (read(raw, block, sizeof(block)) != sizeof(block))
				return 1;
		}
		end = now();
		ours = middle - start < ours ? middle - start : ours;
		theirs = end - middle < theirs ? end - middle : theirs;
	}
	printf("%.0f %.0f\n", ours / READS, theirs / READS);
	return !pmutab_counters_find(counters, "task-clock")->count;
}
