// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/os/pool.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "gen/base/bytes.h"
#include "gen/base/fatal.h"
#include "gen/base/store.h"
#include "gen/os/cleanup.h"
#include "gen/os/cpus.h"
#include "gen/os/jobserver.h"

#define NAP_NS 20000
/* How long the parent waits for the last tasks before it does them itself. */
#define PATIENCE_NS 2000000
/* A worker in uninterruptible sleep dies later, and init reaps it. */
#define REAPING_NS 2000000000

/* What the processes of one run share. */
struct board {
	size_t next_task;
	unsigned int busy; /* workers that have not run out of tasks */
};

static unsigned int cpu_count = 1;
static enum jobserver jobserver;
static pid_t children[POOL_MOST_WORKERS];
static unsigned int child_count;
static int64_t elapsed_ns;

unsigned int pool_parse_jobs(const char *argument)
{
	char *end;
	unsigned long jobs = strtoul(argument, &end, 10);

	if (!is_digit(*argument) || *end || !jobs)
		fatal("-j takes a number from 1 up, not '%s'", argument);
	return jobs < POOL_MOST_WORKERS ? jobs : POOL_MOST_WORKERS;
}

void pool_prepare(unsigned int jobs)
{
	jobserver = jobserver_connect(getenv("MAKEFLAGS"));
	if (!jobs)
		jobs = jobserver == JOBSERVER_CLOSED ? 1 : cpus_usable();
	cpu_count = jobs < POOL_MOST_WORKERS ? jobs : POOL_MOST_WORKERS;
	store_open(cpu_count > 1);
}

static int64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void nap(void)
{
	nanosleep(&(struct timespec){ .tv_nsec = NAP_NS }, NULL);
}

/* Safe in a signal handler. */
static void dismiss_workers(void)
{
	int64_t deadline = now_ns() + REAPING_NS;

	for (unsigned int i = 0; i < child_count; i++)
		kill(children[i], SIGKILL);
	for (; child_count; child_count--) {
		while (!waitpid(children[child_count - 1], NULL, WNOHANG) && now_ns() < deadline)
			nap();
	}
	jobserver_give_back();
}

/* The first result stays: others may already be reading it. */
static void run_task(struct pool_job *job, size_t task, bool may_decline)
{
	void *result = job->run(job, task, may_decline), *none = NULL;

	__atomic_compare_exchange_n(&job->results[task], &none, result, false, __ATOMIC_RELEASE,
				    __ATOMIC_RELAXED);
}

static void take_tasks(struct pool_job *job, struct board *board)
{
	size_t task;

	while ((task = __atomic_fetch_add(&board->next_task, 1, __ATOMIC_RELAXED)) < job->count)
		run_task(job, task, true);
}

__attribute__((noreturn)) static void be_worker(struct pool_job *job, struct board *board,
						pid_t parent, const sigset_t *signals)
{
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() != parent)
		_exit(0);
	cleanup_forget();
	cleanup_resume(signals);
	fatal_be_silent();
	store_leave_chunk();

	__atomic_fetch_add(&board->busy, 1, __ATOMIC_RELAXED);
	take_tasks(job, board);
	__atomic_fetch_sub(&board->busy, 1, __ATOMIC_RELEASE);
	_exit(0);
}

static void hire_workers(struct pool_job *job, struct board *board, unsigned int wanted)
{
	pid_t parent = getpid();
	sigset_t signals;

	/* If SIGCHLD were ignored, a dead worker's pid could be another process's by now. */
	signal(SIGCHLD, SIG_DFL);
	cleanup_add(dismiss_workers);
	cleanup_defer(&signals);
	if (jobserver == JOBSERVER_READY)
		wanted = jobserver_take(wanted);
	while (child_count < wanted) {
		pid_t child = fork();

		if (child < 0)
			break;
		if (!child)
			be_worker(job, board, parent, &signals);
		children[child_count++] = child;
	}
	cleanup_resume(&signals);
}

void pool_run(struct pool_job *job)
{
	size_t wanted = job->independent < cpu_count ? job->independent : cpu_count;
	struct board *board = store_alloc(sizeof(*board));
	int64_t started = now_ns(), deadline;
	sigset_t signals;

	job->results = store_alloc(job->count * sizeof(*job->results));
	if (wanted > 1 && store_is_shared())
		hire_workers(job, board, wanted - 1);
	job->workers = child_count + 1;

	if (child_count) {
		take_tasks(job, board);
		deadline = now_ns() + PATIENCE_NS;
		while (__atomic_load_n(&board->busy, __ATOMIC_ACQUIRE) && now_ns() < deadline)
			nap();
	}
	cleanup_defer(&signals);
	dismiss_workers();
	cleanup_resume(&signals);

	for (size_t task = 0; task < job->count; task++) {
		if (!pool_result(job, task))
			run_task(job, task, false);
	}
	elapsed_ns += now_ns() - started;
}

double pool_elapsed_ms(void)
{
	return (double)elapsed_ns / 1e6;
}
