// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * compete RUNS AT_ONCE MOST_CPUS LEVEL...: has so many "pmutab run" compete for CPUs, and kills a
 * tenth of them at random moments: half of those with their jobs, and half alone. The jobs note
 * any overlap in ./claims. It ends when all are gone, and fails if one that it spared failed.
 */
#include "tests/unit/unit.h"
#include "tools/lib/process/clock.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define AT_ONCE_LIMIT 1000

struct runner {
	pid_t pid;
	uint64_t started_ns;
	uint64_t doom_ns; /* 0 if it is spared, UINT64_MAX once it has been shot at */
};

static struct runner runners[AT_ONCE_LIMIT];
static unsigned int runs, at_once, most_cpus, nr_levels, started, running, killed, doomed, failed;
static uint64_t seed = 5, usual_life_ns = 5 * NS_PER_MS;
static char **levels;

/* If the last of the doomed get away, further runs are added. */
static bool needs_another(void)
{
	return started < runs || (10 * (killed + doomed) < runs && started < 10 * runs);
}

static void start(struct runner *runner)
{
	const char *level = levels[random_below(&seed, nr_levels)];
	char count[16], microseconds[16];
	/* Those that get away are made up for. */
	bool is_behind =
		10 * (killed + doomed) < started + 10 * at_once && 10 * (killed + doomed) < runs;

	snprintf(count, sizeof(count), "%u", 1 + random_below(&seed, most_cpus));
	snprintf(microseconds, sizeof(microseconds), "%u", random_below(&seed, 5000));
	*runner = (struct runner){ .pid = fork(), .started_ns = now_ns() };
	if (runner->pid < 0)
		abort();
	if (!runner->pid) {
		setpgid(0, 0);
		execlp("pmutab", "pmutab", "run", "-n", count, "--wait=600", "--enforce", level,
		       "-o", "/dev/null", "workload", "claim", "claims", microseconds,
		       (char *)NULL);
		_exit(127);
	}
	setpgid(runner->pid, runner->pid);
	if (is_behind && !random_below(&seed, 4)) {
		runner->doom_ns = runner->started_ns + random_next(&seed) % usual_life_ns;
		doomed++;
	}
	started++;
	running++;
}

static void bury(struct runner *runner, int status)
{
	if (runner->doom_ns && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
		killed++;
	} else {
		failed += status != 0;
		usual_life_ns = (7 * usual_life_ns + now_ns() - runner->started_ns) / 8;
	}
	doomed -= !!runner->doom_ns;
	runner->pid = 0;
	running--;
}

static void step(void)
{
	int status = 0;
	pid_t ended = waitpid(-1, &status, WNOHANG);
	uint64_t now = now_ns();

	for (struct runner *runner = runners; runner < runners + at_once; runner++) {
		if (ended > 0 && runner->pid == ended)
			bury(runner, status);
		if (runner->pid && runner->doom_ns && now >= runner->doom_ns) {
			kill(random_below(&seed, 2) ? runner->pid : -runner->pid, SIGKILL);
			runner->doom_ns = UINT64_MAX;
		}
		if (!runner->pid && needs_another())
			start(runner);
	}
	if (ended <= 0)
		usleep(200);
}

int main(int argc, char **argv)
{
	if (argc < 5)
		return 2;
	runs = strtoul(argv[1], NULL, 10);
	at_once = strtoul(argv[2], NULL, 10);
	most_cpus = strtoul(argv[3], NULL, 10);
	levels = argv + 4;
	nr_levels = argc - 4;
	if (!at_once || at_once > AT_ONCE_LIMIT || !most_cpus)
		return 2;

	/* The jobs of the killed become ours to wait for. */
	prctl(PR_SET_CHILD_SUBREAPER, 1UL);
	while (needs_another() || running)
		step();
	while (wait(NULL) > 0)
		;
	printf("runs %u killed %u failed %u\n", started, killed, failed);
	return failed != 0;
}
