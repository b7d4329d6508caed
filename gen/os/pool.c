// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/os/pool.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "gen/base/store.h"
#include "gen/os/cleanup.h"
#include "gen/os/cpus.h"
#include "gen/os/jobserver.h"
#include "gen/os/pages.h"
#include "tools/common/clock.h"
#include "tools/common/memory.h"

#define NAP_NS 20000
/* How long the parent waits for the last tasks before it does them itself. */
#define LAST_TASKS_SECONDS 0.002
/* A worker in uninterruptible sleep dies later, and init reaps it. */
#define REAPING_SECONDS 2

/* What the processes of one run share. */
struct board {
	size_t next_task;
	unsigned int busy; /* workers that have not run out of tasks */
	bool enlarged;
};

static unsigned int cpu_count = 1;
static enum jobserver jobserver;
static pid_t children[POOL_MOST_WORKERS];
static unsigned int child_count;
static double elapsed;

void pool_prepare(unsigned int jobs)
{
	jobserver = jobserver_connect(getenv("MAKEFLAGS"));
	if (!jobs)
		jobs = jobserver == JOBSERVER_CLOSED ? 1 : cpus_usable();
	cpu_count = jobs < POOL_MOST_WORKERS ? jobs : POOL_MOST_WORKERS;
	store_open(cpu_count > 1);
}

static void nap(void)
{
	nanosleep(&(struct timespec){ .tv_nsec = NAP_NS }, NULL);
}

static void kill_workers(void)
{
	for (unsigned int i = 0; i < child_count; i++)
		kill(children[i], SIGKILL);
	jobserver_give_back();
}

/* Safe in a signal handler. */
static void dismiss_workers(void)
{
	double deadline = steady_clock() + REAPING_SECONDS;

	kill_workers();
	for (; child_count; child_count--) {
		while (!waitpid(children[child_count - 1], NULL, WNOHANG) &&
		       steady_clock() < deadline)
			nap();
	}
}

static void without_signals(void (*step)(void))
{
	sigset_t signals;

	cleanup_defer(&signals);
	step();
	cleanup_resume(&signals);
}

/* The first result stays: others may already be reading it. */
static void run_task(struct pool_job *job, size_t task, bool may_decline)
{
	void *result = job->run(job, task, may_decline), *none = NULL;

	__atomic_compare_exchange_n(&job->results[task], &none, result, false, __ATOMIC_SEQ_CST,
				    __ATOMIC_RELAXED);
}

static void run_and_follow(struct pool_job *job, size_t task, bool may_decline)
{
	for (; task < job->count; task = job->next ? job->next(job, task) : job->count)
		run_task(job, task, may_decline);
}

/* Returns false when none is left. */
static bool take_task(struct pool_job *job, struct board *board)
{
	size_t task = __atomic_fetch_add(&board->next_task, 1, __ATOMIC_SEQ_CST);

	if (task >= (job->next ? job->independent : job->count))
		return false;
	run_and_follow(job, task, true);
	return true;
}

/* From that task on, as far as they are ready. Returns the first that is not. */
static size_t collect(struct pool_job *job, size_t task)
{
	elapsed += steady_clock();
	while (job->collect && task < job->count && job->collect(job, task))
		task++;
	elapsed -= steady_clock();
	return task;
}

__attribute__((noreturn)) static void be_worker(struct pool_job *job, struct board *board,
						pid_t parent, const sigset_t *signals)
{
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() != parent)
		_exit(0);
	cleanup_forget();
	cleanup_resume(signals);
	this_program.silent = true;
	store_leave_chunk();
	if (!child_count)
		pages_enlarge_store(job->expected_bytes, &board->enlarged);
	pages_enlarge_heap(job->expected_bytes, false);

	__atomic_fetch_add(&board->busy, 1, __ATOMIC_SEQ_CST);
	while (take_task(job, board))
		;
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
		cpus_deal(child, child_count, wanted);
		children[child_count++] = child;
		/* This fills the wait. More workers would share the pages, and split them. */
		if (wanted == 1)
			pages_enlarge_heap(job->expected_bytes, true);
		if (child_count == 1)
			pages_await_store(job->expected_bytes, &board->enlarged);
	}
	cleanup_resume(&signals);
}

void pool_run(struct pool_job *job)
{
	size_t wanted = job->independent < cpu_count ? job->independent : cpu_count;
	struct board *board = store_alloc(sizeof(*board));
	size_t uncollected = job->independent;
	double started = steady_clock(), deadline;

	without_signals(dismiss_workers);
	job->results = store_alloc(job->count * sizeof(*job->results));
	if (wanted > 1 && store_is_shared())
		hire_workers(job, board, wanted - 1);
	job->workers = child_count + 1;
	pages_enlarge_heap(job->expected_bytes, false);

	while (take_task(job, board))
		uncollected = collect(job, uncollected);
	deadline = steady_clock() + LAST_TASKS_SECONDS;
	while (__atomic_load_n(&board->busy, __ATOMIC_ACQUIRE) && steady_clock() < deadline) {
		uncollected = collect(job, uncollected);
		sched_yield();
	}
	/* Workers that are not busy touch nothing more, so their exit is not waited for yet. */
	without_signals(__atomic_load_n(&board->busy, __ATOMIC_ACQUIRE) ? dismiss_workers
									: kill_workers);

	for (size_t task = 0; task < job->count; task++) {
		if (!pool_result(job, task))
			run_task(job, task, false);
	}
	collect(job, uncollected);
	elapsed += steady_clock() - started;
}

unsigned int pool_reserve(void)
{
	unsigned int others = cpu_count - 1;
	sigset_t signals;

	cleanup_add(dismiss_workers);
	cleanup_defer(&signals);
	if (jobserver == JOBSERVER_READY)
		others = jobserver_take(others);
	cleanup_resume(&signals);
	return 1 + others;
}

double pool_elapsed_ms(void)
{
	return elapsed * 1e3;
}
