// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/common/message.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tools/common/terminal.h"
#include "tools/common/text.h"

struct program this_program = { "pmutab", .usage_status = STATUS_TROUBLE };

/* The line is written in one piece, so that those of several processes do not mix. */
PRINTF_LIKE(3, 0)
static void report(enum style style, const char *label, const char *format, va_list arguments)
{
	char text[4096], printable[sizeof(text)];

	vsnprintf(text, sizeof(text), format, arguments);
	pmutab__copy_printable(printable, sizeof(printable), text);
	fprintf(stderr, "%s: %s%s:%s %s\n", this_program.name, styled(stderr, style), label,
		styled(stderr, STYLE_PLAIN), printable);
}

#define REPORT(style, label)                             \
	do {                                             \
		va_list arguments;                       \
		va_start(arguments, format);             \
		report(style, label, format, arguments); \
		va_end(arguments);                       \
	} while (0)

void report_error(const char *format, ...)
{
	REPORT(STYLE_RED, "error");
}

void report_warning(const char *format, ...)
{
	REPORT(STYLE_YELLOW, "warning");
}

void die(int status, const char *format, ...)
{
	if (this_program.silent)
		_exit(status);
	REPORT(STYLE_RED, "error");
	exit(status);
}

void usage_error(const char *format, ...)
{
	const char *command = this_program.command;

	REPORT(STYLE_RED, "error");
	fprintf(stderr, "Try '%s %s%s--help'.\n", this_program.name, command ?: "",
		command ? " " : "");
	exit(this_program.usage_status);
}

/* A reader that has seen enough, such as head(1), is no failure. */
int flush_output(int status)
{
	if ((!fflush(stdout) && !ferror(stdout)) || errno == EPIPE)
		return status;
	report_error("cannot write the output: %s", strerror(errno));
	return STATUS_TROUBLE;
}
