// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A stand-in for perf_event_open(), with counters that a test describes in the file ./kernel:
 *
 *   TYPE CONFIG CPU COUNT ENABLED RUNNING	what that counter reads; CPU -1 is any
 *   group N					a group holds at most N hardware events
 *   paranoid N					as the setting of that name
 *   no-guests					the PMU insists on exclude_guest
 *
 * Any other counter is ENOENT. Each that opens is logged in ./opened.
 */
#include "tools/lib/counters/plan.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MOST_FDS 1024

struct rules {
	long group, paranoid;
	bool no_guests, known;
	uint64_t reading[3];
};

static struct {
	uint64_t config;
	long members;
} leaders[MOST_FDS];

static void read_rule(struct rules *rules, char *line, const struct perf_event_attr *attr, int cpu)
{
	if (!strncmp(line, "group ", 6)) {
		rules->group = strtol(line + 6, NULL, 10);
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

int pmutab__perf_event_open(const struct perf_event_attr *attr, pid_t pid, int cpu, int group_fd)
{
	struct rules rules = { .group = MOST_FDS };
	FILE *file = fopen("kernel", "r");
	char line[256];
	int ends[2], err;

	while (file && fgets(line, sizeof(line), file))
		read_rule(&rules, line, attr, cpu);
	if (file)
		fclose(file);
	err = judge(&rules, attr, pid, group_fd);
	if (err)
		return err;

	if (pipe(ends) || ends[0] >= MOST_FDS ||
	    write(ends[1], rules.reading, sizeof(rules.reading)) < 0)
		abort();
	close(ends[1]);
	leaders[ends[0]].config = attr->config;
	leaders[ends[0]].members = 0;
	leaders[group_fd < 0 ? ends[0] : group_fd].members++;
	log_open(attr, pid, cpu, group_fd);
	return ends[0];
}
