// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/common/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

bool terminal_can_redraw(FILE *out)
{
	return strcmp(getenv("TERM") ?: "", "dumb") && isatty(fileno(out));
}

bool terminal_has_colour(FILE *out)
{
	static int known[] = { -1, -1, -1 };
	int fd = fileno(out);

	if (fd < 0 || fd > STDERR_FILENO)
		return false;
	if (known[fd] < 0)
		known[fd] = !*(getenv("NO_COLOR") ?: "") && terminal_can_redraw(out);
	return known[fd];
}

const char *styled(FILE *out, enum style style)
{
	static const char *const sequences[] = {
		[STYLE_PLAIN] = "\033[0m",  [STYLE_BOLD] = "\033[1m",
		[STYLE_DIM] = "\033[2m",    [STYLE_RED] = "\033[31m",
		[STYLE_GREEN] = "\033[32m", [STYLE_YELLOW] = "\033[33m",
		[STYLE_BLUE] = "\033[34m",  [STYLE_MAGENTA] = "\033[35m",
		[STYLE_CYAN] = "\033[36m",
	};

	return terminal_has_colour(out) ? sequences[style] : "";
}

unsigned int terminal_width(FILE *out)
{
	long columns = strtol(getenv("COLUMNS") ?: "", NULL, 10);
	struct winsize size;

	if (columns > 0 && columns < 10000)
		return columns;
	if (!ioctl(fileno(out), TIOCGWINSZ, &size) && size.ws_col)
		return size.ws_col;
	return 100;
}
