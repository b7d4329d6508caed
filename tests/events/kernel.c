// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A stand-in for perf_event_open(), with counters that a test describes in the file ./kernel:
 *
 *   TYPE CONFIG CPU COUNT ENABLED RUNNING	what that counter reads; CPU -1 is any
 *   group N					a group holds at most N hardware events
 *   free N					others leave N counters, so a larger group never
 * runs no-filter					the PMU refuses to exclude a mode paranoid N
 * as the setting of that name no-guests					the PMU insists on
 * exclude_guest
 *
 * Any other counter is ENOENT. A group has its leader's times. Each counter that opens is logged in
 * ./opened, unless it is a trial on the calling thread.
 */
#include "tools/lib/counters/plan.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MOST_FDS 1024

struct rules {
	long group, free, paranoid;
	bool no_guests, no_filter, known;
	uint64_t reading[3];
};

/* A group is a pipe that holds what read() gives. */
static struct group {
	uint64_t config;
	long members;
	int input;
	uint64_t block[BLOCK_COUNTS + 16];
} leaders[MOST_FDS];

static void read_rule(struct rules *rules, char *line, const struct perf_event_attr *attr, int cpu)
{
	if (!strncmp(line, "group ", 6)) {
		rules->group = strtol(line + 6, NULL, 10);
	} else if (!strncmp(line, "free ", 5)) {
		rules->free = strtol(line + 5, NULL, 10);
	} else if (!strcmp(line, "no-filter\n")) {
		rules->no_filter = true;
	} else if (!strncmp(line, "paranoid ", 9)) {
		rules->paranoid = strtol(line + 9, NULL, 10);
	} else if (!strcmp(line, "no-guests\n")) {
		rules->no_guests = true;
	} else if (strtoul(line, &line, 0) == attr->type &&
		   strtoull(line, &line, 0) == attr->config && strtol(line, &line, 0) == cpu) {
		rules->known = true;
		for (int i = 0; i < 3; i++)
			rules->reading[i] = strtoull(line, &line, 0);
	}
}

static int judge(const struct rules *rules, const struct perf_event_attr *attr, pid_t pid,
		 int group_fd)
{
	bool is_hardware = attr->type != PERF_TYPE_SOFTWARE;

	if (rules->paranoid > 2 || (rules->paranoid > 1 && !attr->exclude_kernel) ||
	    (rules->paranoid > 0 && pid < 0))
		return -EACCES;
	if (rules->no_filter && is_hardware && attr->exclude_kernel)
		return -EINVAL;
	if (!rules->known)
		return -ENOENT;
	if (rules->no_guests && is_hardware && !attr->exclude_guest)
		return -EOPNOTSUPP;
	if (group_fd >= 0 &&
	    (attr->pinned || (is_hardware && leaders[group_fd].members >= rules->group)))
		return -EINVAL;
	return 0;
}

static void log_open(const struct perf_event_attr *attr, pid_t pid, int cpu, int group_fd)
{
	FILE *log = fopen("opened", "a");

	if (!log)
		abort();
	fprintf(log, "%u:%#" PRIx64, attr->type, (uint64_t)attr->config);
	if (cpu >= 0)
		fprintf(log, " cpu%d", cpu);
	if (group_fd >= 0)
		fprintf(log, " in %#" PRIx64, leaders[group_fd].config);
	fprintf(log, "%s%s%s%s\n", pid < 0 ? " all" : "", attr->inherit ? " inherit" : "",
		attr->disabled && attr->enable_on_exec ? " on-exec" : "",
		attr->exclude_kernel ? " user" : "");
	fclose(log);
}

static void add_member(int fd, const struct rules *rules)
{
	struct group *group = &leaders[fd];
	uint64_t old[BLOCK_COUNTS + 16];

	if (group->members == 16 || (read(fd, old, sizeof(old)) < 0 && errno != EAGAIN))
		abort();
	group->block[BLOCK_COUNTS + group->members++] = rules->reading[0];
	group->block[BLOCK_MEMBERS] = group->members;
	if (group->members > rules->free)
		group->block[BLOCK_RUNNING] = 0;
	if (write(group->input, group->block, (BLOCK_COUNTS + group->members) * sizeof(uint64_t)) <
	    0)
		abort();
}

int pmutab__perf_event_open(const struct perf_event_attr *attr, pid_t pid, int cpu, int group_fd)
{
	struct rules rules = { .group = MOST_FDS, .free = MOST_FDS };
	FILE *file = fopen("kernel", "r");
	char line[256];
	int ends[2], err;

	while (file && fgets(line, sizeof(line), file))
		read_rule(&rules, line, attr, pid ? cpu : -1);
	if (file)
		fclose(file);
	err = judge(&rules, attr, pid, group_fd);
	if (err)
		return err;

	if (pipe2(ends, O_NONBLOCK) || ends[0] >= MOST_FDS)
		abort();
	leaders[ends[0]] = (struct group){
		attr->config, 0, ends[1], { 0, rules.reading[1], rules.reading[2] }
	};
	add_member(group_fd < 0 ? ends[0] : group_fd, &rules);
	if (pid)
		log_open(attr, pid, cpu, group_fd);
	return ends[0];
}
