// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The driver's loop. It keeps no state that matters: the database has it all. */
#include <math.h>
#include <signal.h>
#include <string.h>

#include "tools/common/clock.h"
#include "tools/sweep/drive/watch.h"
#include "tools/sweep/view/view.h"

#define NAP_SECONDS 0.2 /* between looks at runs that are not this process's children */
#define DEAD_WORKER_SECONDS 60 /* how long to wait for the only suitable worker to come back */
#define UNREACHABLE_SECONDS 900
#define STOP_SECONDS 15 /* how long cancelled runs get to end */
#define UNMET_LISTED 256

struct loop {
	struct driver driver;
	struct watcher watcher;
	struct workers workers;
	struct queue queue;
	sigset_t signals;
	double stalled_since; /* on the steady clock, or 0 */
	bool over;
	int status;
};

static unsigned int count_own_runs(const struct driver *driver)
{
	unsigned int count = 0;

	array_for_each(attempt, &driver->active)
		count += driver_owns(driver, attempt);
	return count;
}

static bool is_holding(const struct driver *driver)
{
	if (steady_clock() < driver->hold_until)
		array_for_each(attempt, &driver->active)
			if (driver_owns(driver, attempt) && attempt->queued == driver->hold_round)
				return true;
	return false;
}

static void list_workers(struct loop *loop)
{
	const struct driver *driver = &loop->driver;

	pool_list_workers(driver->pool, &driver->active, driver->session->sweep.id, &loop->workers);
}

static void make_plan(struct loop *loop, unsigned int starts, unsigned int waiting)
{
	struct session *session = loop->driver.session;
	struct plan_options options = { .bisect = loop->driver.options->bisect,
					.starts = starts,
					.waiting = waiting,
					.decay = loop->driver.options->decay,
					.now = wall_clock() };

	plan_queue(&loop->queue, &session->survey.board, session->verdicts, &loop->workers,
		   &options);
}

/* With --bisect, a split whose range has been cleared meanwhile only holds a worker up. */
static void cancel_needless_runs(struct driver *driver)
{
	const struct session *session = driver->session;

	array_for_each(attempt, &driver->active) {
		uint32_t commit = history_find(&session->survey.history, attempt->commit);

		if (driver_owns(driver, attempt) && attempt->id >= session->first_run &&
		    !strcmp(attempt->reason, reason_name(REASON_SPLIT)) &&
		    !verdicts_suspect(session->verdicts, &session->survey.board, commit))
			driver_cancel(driver, attempt);
	}
}

/* True if anything was planned. */
static bool start_runs(struct loop *loop)
{
	struct driver *driver = &loop->driver;
	unsigned int own = count_own_runs(driver), jobs = driver->pool->jobs;

	list_workers(loop);
	make_plan(loop, own < jobs ? jobs - own : 0, 0);
	/* On a cluster that is never idle, a sweep gets nowhere unless one run waits in line. */
	if (!loop->queue.count && !own && driver->pool->remote && !driver->pool->unreachable) {
		array_for_each(worker, &loop->workers)
			if (worker->state == WORKER_BUSY)
				worker->state = WORKER_FREE;
		make_plan(loop, 1, 0);
	}
	driver_launch(driver, &loop->queue);
	return loop->queue.count;
}

static bool awaits_results(const struct driver *driver)
{
	const struct session *session = driver->session;
	const struct board *board = &session->survey.board;

	if (count_own_runs(driver))
		return true;
	if (driver->options->bisect && verdicts_settled(session->verdicts, board))
		return false;
	array_for_each(task, &board->tasks)
		if (session_verdict(session, task)->active)
			return true;
	return false;
}

static bool has_suitable_worker(const struct loop *loop, const struct entry *entry,
				enum worker_state state)
{
	const struct spec *spec =
		board_spec(&loop->driver.session->survey.board, entry->task, entry->commit);

	array_for_each(worker, &loop->workers)
		if (worker->state == state && worker_suits(worker, spec, NULL))
			return true;
	return false;
}

static void report_unmet(const struct loop *loop)
{
	struct string_list told = { 0 };

	array_for_each(entry, &loop->queue) {
		const struct spec *spec =
			board_spec(&loop->driver.session->survey.board, entry->task, entry->commit);
		char *dimensions;

		if (strings_find(&told, spec->name) >= 0)
			continue;
		strings_add(&told, spec->name);
		dimensions = strings_join(&spec->dimensions, " ");
		if (has_suitable_worker(loop, entry, WORKER_DEAD) ||
		    has_suitable_worker(loop, entry, WORKER_QUARANTINED))
			report_error("every worker that suits task '%s' is down or in quarantine",
				     spec->name);
		else
			report_error(
				"no worker suits task '%s', which needs %u CPU%s%s%s; 'plan' lists the workers",
				spec->name, spec->cpus ?: 1, plural(spec->cpus ?: 1),
				*dimensions ? " and " : "", dimensions);
		free(dimensions);
	}
	strings_free(&told);
}

/* Nothing runs and nothing can start: the sweep is done, or else short of workers. */
static void consider_ending(struct loop *loop)
{
	bool unreachable = loop->driver.pool->unreachable;
	double longest_stall = unreachable ? UNREACHABLE_SECONDS : 0;

	list_workers(loop);
	make_plan(loop, 0, UNMET_LISTED);
	array_for_each(entry, &loop->queue)
		if (has_suitable_worker(loop, entry, WORKER_DEAD))
			longest_stall = fmax(longest_stall, DEAD_WORKER_SECONDS);
	if (!loop->stalled_since)
		loop->stalled_since = steady_clock();
	if (loop->queue.count && steady_clock() < loop->stalled_since + longest_stall)
		return;
	loop->over = true;
	if (!loop->queue.count)
		return;
	progress_clear(&loop->driver.progress);
	loop->status = unreachable ? STATUS_TROUBLE : STATUS_REFUSED;
	if (unreachable)
		report_error("the workers have been out of reach for %d minutes",
			     UNREACHABLE_SECONDS / 60);
	else
		report_unmet(loop);
}

/* True if it should be called again at once. */
static bool decide(struct loop *loop)
{
	struct driver *driver = &loop->driver;
	size_t outdated;

	session_judge(driver->session);
	outdated = session_drop_outdated(driver->session);
	if (outdated) {
		progress_clear(&driver->progress);
		report_warning(
			"fresh runs contradict what was stored, so %zu result%s no longer count%s",
			outdated, plural(outdated), outdated == 1 ? "s" : "");
	}
	if (driver->options->bisect)
		cancel_needless_runs(driver);
	if (driver->session->sweep.watch)
		watcher_announce(&loop->watcher, driver);
	if (start_runs(loop)) {
		loop->stalled_since = 0;
		return true;
	}
	if (!driver->session->sweep.watch && !awaits_results(driver))
		consider_ending(loop);
	return false;
}

/* Returns a signal that asks the sweep to stop, or 0. */
static int doze(const struct loop *loop, double seconds)
{
	struct timespec time = { .tv_nsec = 1e9 * fmax(0, fmin(seconds, NAP_SECONDS)) };
	int signal = sigtimedwait(&loop->signals, NULL, &time);

	return signal > 0 && signal != SIGCHLD ? signal : 0;
}

/* A second signal leaves the runs for the next sweep to settle. */
static void stop_runs(struct loop *loop)
{
	struct driver *driver = &loop->driver;
	double deadline = steady_clock() + STOP_SECONDS;

	do {
		driver_settle(driver);
		array_for_each(attempt, &driver->active)
			if (driver_owns(driver, attempt))
				driver_cancel(driver, attempt);
	} while (count_own_runs(driver) && steady_clock() < deadline && !doze(loop, NAP_SECONDS));
}

/* Under nohup, or in a script's background, some signals are ignored and should stay so. */
static void catch_signals(sigset_t *signals)
{
	static const int wanted[] = { SIGCHLD, SIGINT, SIGTERM, SIGHUP };

	sigemptyset(signals);
	for (size_t i = 0; i < ARRAY_SIZE(wanted); i++) {
		struct sigaction action;

		if (!sigaction(wanted[i], NULL, &action) && action.sa_handler != SIG_IGN)
			sigaddset(signals, wanted[i]);
	}
	sigprocmask(SIG_BLOCK, signals, NULL);
}

static bool gather_news(struct loop *loop)
{
	struct driver *driver = &loop->driver;
	double tick = loop->watcher.next_tick;
	bool news = driver->pool->operations->poll(driver->pool);

	if (driver->session->sweep.watch) {
		news |= watcher_tick(&loop->watcher, driver);
		/* A quarantine ends with time alone. */
		array_for_each(worker, &loop->workers)
			news |= worker->state == WORKER_QUARANTINED &&
				tick != loop->watcher.next_tick;
	}
	news |= driver_settle(driver);
	return session_sync(driver->session) || news;
}

int drive(struct session *session, struct pool *pool, const struct drive_options *options)
{
	struct loop loop = { .driver = { .session = session, .pool = pool, .options = options } };
	struct driver *driver = &loop.driver;
	bool undecided = true;
	int signal = 0;

	catch_signals(&loop.signals);
	progress_init(&driver->progress);
	put_faults(stderr, session, &loop.watcher.announced);
	while (!loop.over && !signal) {
		double pause = NAP_SECONDS;

		undecided |= gather_news(&loop);
		if (undecided && is_holding(driver))
			pause = driver->hold_until - steady_clock();
		else if (undecided && (undecided = decide(&loop)))
			pause = 0;
		progress_draw(&driver->progress, session, &driver->active);
		signal = doze(&loop, loop.over ? 0 : pause);
	}
	progress_clear(&driver->progress);
	if (signal)
		stop_runs(&loop);
	else
		store_tick(&session->store, &session->sweep, NULL);
	sigprocmask(SIG_UNBLOCK, &loop.signals, NULL);

	watcher_free(&loop.watcher);
	attempts_free(&driver->active);
	free(driver->cancelled.at);
	free(loop.workers.at);
	free(loop.queue.at);
	return signal ? 128 + signal : loop.status;
}
