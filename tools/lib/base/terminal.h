/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* When the programs use escape sequences. The library itself never prints. */
#ifndef PMUTAB_BASE_TERMINAL_H
#define PMUTAB_BASE_TERMINAL_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static inline bool terminal_can_redraw(int fd)
{
	const char *name = getenv("TERM");

	return !(name && !strcmp(name, "dumb")) && isatty(fd);
}

static inline bool terminal_wants_colour(int fd)
{
	const char *refusal = getenv("NO_COLOR");

	return !(refusal && *refusal) && terminal_can_redraw(fd);
}

#endif
