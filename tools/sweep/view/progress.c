// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Each task's history as a strip, oldest on the left, and below them the runs under way. */
#include "tools/sweep/view/progress.h"

#include <math.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "tools/common/clock.h"
#include "tools/common/terminal.h"
#include "tools/common/text.h"
#include "tools/sweep/view/words.h"

#define REDRAW_SECONDS 0.1
#define NAME_WIDTH 14
#define NOTE_WIDTH 26
#define LEAST_COLUMNS 60

void progress_init(struct progress *progress)
{
	*progress = (struct progress){
		.enabled = terminal_can_redraw(stderr),
		.started = steady_clock(),
	};
}

static void erase(struct progress *progress)
{
	if (progress->lines)
		fprintf(stderr, "\r\033[%uA\033[J", progress->lines);
	progress->lines = 0;
}

void progress_clear(struct progress *progress)
{
	erase(progress);
	fflush(stderr);
}

/* Where one mark stands for many commits, the most telling shows. */
static enum task_state most_telling(const struct task *task, uint32_t first, uint32_t end)
{
	static const enum task_state order[] = {
		TASK_RUNNING, TASK_FAILED,    TASK_FLAKY, TASK_PASSED,	   TASK_SKIPPED, TASK_LOST,
		TASK_BLOCKED, TASK_MALFORMED, TASK_READY, TASK_UNPREPARED, TASK_WAITING,
	};

	for (size_t i = 0; i < ARRAY_SIZE(order); i++)
		if (memchr(task->state + first, order[i], end - first))
			return order[i];
	return TASK_ABSENT;
}

static void draw_task(const struct session *session, const struct task *task, unsigned int columns)
{
	uint64_t commits = graph_size(&session->survey.board.graph);
	unsigned int width = fmin(commits, columns - NAME_WIDTH - NOTE_WIDTH - 3);
	size_t pinned = 0, suspects = 0;
	char note[64];

	put_column(stderr, task->name, NAME_WIDTH);
	fputc(' ', stderr);
	for (unsigned int i = 0; i < width; i++) {
		const struct look *look = state_look(
			most_telling(task, commits * i / width, commits * (i + 1) / width));

		put_coloured(stderr, look->colour, (char[]){ look->mark, 0 });
	}
	array_for_each(change, &session_verdict(session, task)->changes) {
		if (change->state == CHANGE_PINNED || change->state == CHANGE_HIDDEN)
			pinned++;
		else
			suspects += change->suspects.count + 1;
	}
	snprintf(note, sizeof(note), "%zu found, %zu suspect%s", pinned, suspects,
		 plural(suspects));
	fprintf(stderr, " %.*s\n", NOTE_WIDTH, note);
}

static void draw_run(const struct session *session, const struct attempt *attempt,
		     unsigned int columns)
{
	const struct history *history = &session->survey.history;
	uint32_t commit = history_find(history, attempt->commit);
	char *text =
		xasprintf("%5.0f s  %-8s  %s%s%s  %.*s %s", fmax(0, wall_clock() - attempt->queued),
			  attempt->reason, attempt->task, attempt->remote ? " on " : "",
			  attempt->remote ? attempt->host : "", SHORT_ID, attempt->commit,
			  commit == NONE ? "" : history_subject(history, commit));

	put_column(stderr, text, columns - 1);
	fputc('\n', stderr);
	free(text);
}

void progress_draw(struct progress *progress, const struct session *session,
		   const struct attempts *active)
{
	struct winsize size;
	unsigned int running = 0;

	if (!progress->enabled ||
	    (progress->lines && steady_clock() < progress->drawn + REDRAW_SECONDS))
		return;
	if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) || !size.ws_col)
		size = (struct winsize){ .ws_row = 24, .ws_col = 80 };
	erase(progress);
	/* With wrapping off, wide characters cannot add lines that the next erase would miss. */
	fputs("\033[?7l", stderr);
	array_for_each(task, &session->survey.board.tasks) {
		if (progress->lines < size.ws_row / 2U) {
			draw_task(session, task, fmax(size.ws_col, LEAST_COLUMNS));
			progress->lines++;
		}
	}
	array_for_each(attempt, active) {
		if (attempt->sweep != session->sweep.id)
			continue;
		running++;
		if (progress->lines + 2 < size.ws_row) {
			draw_run(session, attempt, size.ws_col);
			progress->lines++;
		}
	}
	progress->drawn = steady_clock();
	fprintf(stderr, "%u finished, %u running, %.0f s\n\033[?7h", progress->finished, running,
		progress->drawn - progress->started);
	progress->lines++;
	fflush(stderr);
}
