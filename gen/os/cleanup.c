// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/os/cleanup.h"

#include <assert.h>
#include <stdlib.h>

#include "tools/common/memory.h"

static const int endings[] = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGALRM, SIGTERM, SIGXCPU };
static void (*volatile hooks[4])(void);

static void run_hooks(void)
{
	sigset_t saved;

	cleanup_defer(&saved);
	for (size_t i = ARRAY_SIZE(hooks); i--;) {
		if (hooks[i])
			hooks[i]();
	}
	cleanup_resume(&saved);
}

static void end_by_signal(int number)
{
	run_hooks();
	signal(number, SIG_DFL);
	raise(number);
}

static void install(void)
{
	struct sigaction action = { .sa_handler = end_by_signal }, old;

	sigfillset(&action.sa_mask);
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++) {
		/* A signal that nohup or a shell set to be ignored stays so. */
		if (!sigaction(endings[i], NULL, &old) && old.sa_handler == SIG_DFL)
			sigaction(endings[i], &action, NULL);
	}
	atexit(run_hooks);
}

void cleanup_add(void (*hook)(void))
{
	size_t i = 0;

	if (!hooks[0])
		install();
	while (hooks[i] && hooks[i] != hook) {
		i++;
		assert(i < ARRAY_SIZE(hooks));
	}
	hooks[i] = hook;
}

void cleanup_defer(sigset_t *saved)
{
	sigset_t set;

	sigemptyset(&set);
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		sigaddset(&set, endings[i]);
	sigprocmask(SIG_BLOCK, &set, saved);
}

void cleanup_resume(const sigset_t *saved)
{
	sigprocmask(SIG_SETMASK, saved, NULL);
}

void cleanup_forget(void)
{
	hooks[0] = NULL;
}
