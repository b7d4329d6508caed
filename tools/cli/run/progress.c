// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The bar is drawn between runs only, so that it disturbs none. */
#include "tools/cli/run/progress.h"
#include "tools/common/clock.h"
#include "tools/common/message.h"
#include "tools/common/terminal.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#define BAR_WIDTH 30
#define REDRAW_SECONDS 0.1

void progress_start(struct progress *progress, bool is_wanted)
{
	*progress = (struct progress){ .started = steady_clock() };
	progress->is_shown = is_wanted && terminal_can_redraw(stderr);
}

PRINTF_LIKE(3, 4) static void draw(struct progress *progress, double share, const char *format, ...)
{
	char bar[BAR_WIDTH + 1] = "", line[128];
	va_list arguments;
	int length;

	if (!progress->is_shown ||
	    (progress->drawn && steady_clock() - progress->drawn < REDRAW_SECONDS))
		return;
	progress->drawn = steady_clock();
	memset(bar, '.', BAR_WIDTH);
	memset(bar, '#', BAR_WIDTH * fmin(share, 1));
	length = snprintf(line, sizeof(line), "[%s] ", bar);
	va_start(arguments, format);
	vsnprintf(line + length, sizeof(line) - length, format, arguments);
	va_end(arguments);
	/* The cursor goes back, so that the command's own output overwrites the bar. */
	fprintf(stderr, "\r%.*s\033[K\r", (int)terminal_width(stderr) - 1, line);
}

void progress_count(struct progress *progress, const char *what, unsigned int done,
		    unsigned int total)
{
	double spent = steady_clock() - progress->started;

	if (done)
		draw(progress, (double)done / total, "%s %u of %u, %.0f s left", what, done + 1,
		     total, spent / done * (total - done));
	else
		draw(progress, 0, "%s 1 of %u", what, total);
}

void progress_time(struct progress *progress, const char *what, unsigned int done, double seconds)
{
	double spent = steady_clock() - progress->started;

	draw(progress, spent / seconds, "%s %u, at most %.0f s left", what, done + 1,
	     fmax(seconds - spent, 0));
}

void progress_end(const struct progress *progress)
{
	if (progress->is_shown)
		fputs("\033[K", stderr);
}
