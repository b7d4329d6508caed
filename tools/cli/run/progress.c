// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The bar is drawn between runs only, so that it disturbs none. */
#include "tools/cli/run/progress.h"
#include "tools/common/clock.h"
#include "tools/common/terminal.h"

#include <string.h>
#include <unistd.h>

#define BAR_WIDTH 30
#define REDRAW_SECONDS 0.1

void progress_start(struct progress *progress, unsigned int total)
{
	*progress = (struct progress){ .total = total, .started = steady_clock() };
	progress->is_shown = total > 1 && terminal_can_redraw(stderr);
}

void progress_show(struct progress *progress, unsigned int done)
{
	char bar[BAR_WIDTH + 1] = "", line[128];
	double now = steady_clock();
	int length;

	if (!progress->is_shown || (done && now - progress->drawn < REDRAW_SECONDS))
		return;
	progress->drawn = now;
	memset(bar, '.', BAR_WIDTH);
	memset(bar, '#', (unsigned long long)BAR_WIDTH * done / progress->total);
	length = snprintf(line, sizeof(line), "[%s] run %u of %u", bar, done + 1, progress->total);
	if (done)
		snprintf(line + length, sizeof(line) - length, ", %.0f s left",
			 (now - progress->started) / done * (progress->total - done));
	/* The cursor goes back, so that the command's own output overwrites the bar. */
	fprintf(stderr, "\r%.*s\033[K\r", (int)terminal_width(stderr) - 1, line);
}

void progress_end(const struct progress *progress)
{
	if (progress->is_shown)
		fputs("\033[K", stderr);
}
