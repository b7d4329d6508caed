// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A dead runner's processes are known by the run's folder in their environment. */
#include <glob.h>
#include <signal.h>

#include "tools/sweep/base/file.h"
#include "tools/sweep/runner/job.h"

static bool has_setting(const char *path, const char *setting)
{
	struct buffer environment = { 0 };
	bool found = false;

	file_read(path, &environment);
	for (size_t at = 0; at < environment.size; at += strlen(environment.data + at) + 1)
		found |= !strcmp(environment.data + at, setting);
	free(environment.data);
	return found;
}

void runner_kill_orphans(const char *folder)
{
	char *setting = xasprintf(RUN_VARIABLE "=%s", folder);
	glob_t all;

	/* The second pass is for what they forked during the first. */
	for (int pass = 0; pass < 2 && !glob("/proc/[1-9]*/environ", GLOB_NOSORT, NULL, &all);
	     pass++) {
		for (char **path = all.gl_pathv; *path; path++) {
			if (has_setting(*path, setting))
				kill(strtol(*path + strlen("/proc/"), NULL, 10), SIGKILL);
		}
		globfree(&all);
	}
	free(setting);
}
