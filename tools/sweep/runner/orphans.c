// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A dead runner's processes are known by the run's folder in their environment. */
#include <glob.h>
#include <signal.h>
#include <unistd.h>

#include "tools/sweep/base/file.h"
#include "tools/sweep/runner/job.h"

#define PAUSE_US 10000
#define MOST_PASSES 200

static bool has_setting(const struct buffer *environment, const char *setting)
{
	for (size_t at = 0; at < environment->size; at += strlen(environment->data + at) + 1) {
		if (!strcmp(environment->data + at, setting))
			return true;
	}
	return false;
}

/* In the middle of an exec, a process has a program, but no arguments and no environment yet. */
static bool is_starting(const char *process)
{
	char *program = xasprintf("%s/exe", process), *words = xasprintf("%s/cmdline", process);
	struct buffer text = { 0 };
	bool starting = !access(program, F_OK) && file_read(words, &text) && !text.size;

	free(text.data);
	free(words);
	free(program);
	return starting;
}

/* Returns whether it was one of them, or may turn out to be. */
static bool kill_if_orphan(const char *process, const char *setting)
{
	char *path = xasprintf("%s/environ", process);
	struct buffer environment = { 0 };
	bool found;

	file_read(path, &environment);
	found = has_setting(&environment, setting);
	if (found)
		kill(strtol(process + strlen("/proc/"), NULL, 10), SIGKILL);
	found |= !environment.size && is_starting(process);
	free(environment.data);
	free(path);
	return found;
}

void runner_kill_orphans(const char *folder)
{
	char *setting = xasprintf(RUN_VARIABLE "=%s", folder);
	int quiet_passes = 0;
	glob_t all;

	/* A process that forks or starts a program during one pass shows in a later one. */
	for (int pass = 0; quiet_passes < 3 && pass < MOST_PASSES &&
			   !glob("/proc/[1-9]*", GLOB_NOSORT, NULL, &all);
	     pass++) {
		quiet_passes++;
		for (char **process = all.gl_pathv; *process; process++) {
			if (kill_if_orphan(*process, setting))
				quiet_passes = 0;
		}
		globfree(&all);
		usleep(PAUSE_US);
	}
	free(setting);
}
