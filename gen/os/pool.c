// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/os/pool.h"

#include <sched.h>
#include <stdint.h>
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
#include "tools/common/memory.h"

#define NAP_NS 20000
/* How long the parent waits for the last tasks before it does them itself. */
#define PATIENCE_NS 2000000
/* How long it waits for the first worker to get huge pages. */
#define ENLARGING_NS 5000000
/* A worker in uninterruptible sleep dies later, and init reaps it. */
#define REAPING_NS 2000000000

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
static int64_t elapsed_ns;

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

static void kill_workers(void)
{
	for (unsigned int i = 0; i < child_count; i++)
		kill(children[i], SIGKILL);
	jobserver_give_back();
}

/* Safe in a signal handler. */
static void dismiss_workers(void)
{
	int64_t deadline = now_ns() + REAPING_NS;

	kill_workers();
	for (; child_count; child_count--) {
		while (!waitpid(children[child_count - 1], NULL, WNOHANG) && now_ns() < deadline)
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

/* From that task on, as far as there are results. Returns the first that has none. */
static size_t collect(struct pool_job *job, size_t task)
{
	for (; job->collect && task < job->count && pool_result(job, task); task++) {
		elapsed_ns += now_ns();
		job->collect(job, task);
		elapsed_ns -= now_ns();
	}
	return task;
}

static bool is_large(const struct pool_job *job)
{
	return job->expected_bytes >= HUGE_PAGE;
}

/* First what the others need at once, and then, while they start on that, what they need later. */
static void enlarge_store(const struct pool_job *job, struct board *board)
{
	size_t soon = HUGE_PAGE * 3 / 2, all = job->expected_bytes + HUGE_PAGE / 2;
	char *start = store_pages(&soon);

	store_pages(&all);
	pages_enlarge_shared(start, soon);
	__atomic_store_n(&board->enlarged, true, __ATOMIC_RELAXED);
	if (all > soon)
		pages_enlarge_shared(start + soon, all - soon);
}

/* Pages that are being filled cannot be enlarged. */
static void await_huge_pages(const struct board *board)
{
	int64_t deadline = now_ns() + ENLARGING_NS;

	while (!__atomic_load_n(&board->enlarged, __ATOMIC_RELAXED) && now_ns() < deadline)
		sched_yield();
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
	if (is_large(job) && !child_count)
		enlarge_store(job, board);
	if (is_large(job))
		pages_enlarge_heap();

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
		if (is_large(job) && child_count == 1)
			await_huge_pages(board);
	}
	cleanup_resume(&signals);
}

void pool_run(struct pool_job *job)
{
	size_t wanted = job->independent < cpu_count ? job->independent : cpu_count;
	struct board *board = store_alloc(sizeof(*board));
	size_t uncollected = job->independent;
	int64_t started = now_ns(), deadline;

	without_signals(dismiss_workers);
	job->results = store_alloc(job->count * sizeof(*job->results));
	if (wanted > 1 && store_is_shared())
		hire_workers(job, board, wanted - 1);
	job->workers = child_count + 1;
	if (is_large(job))
		pages_enlarge_heap();

	while (take_task(job, board))
		uncollected = collect(job, uncollected);
	deadline = now_ns() + PATIENCE_NS;
	while (__atomic_load_n(&board->busy, __ATOMIC_ACQUIRE) && now_ns() < deadline) {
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
	elapsed_ns += now_ns() - started;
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
	return (double)elapsed_ns / 1e6;
}
