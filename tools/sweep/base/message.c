// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Errors and warnings on standard error. */
#include "tools/sweep/base/message.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "tools/sweep/base/text.h"

static const char *usage_command;

printf_like(2, 0) static void report(const char *severity, const char *format, va_list arguments)
{
	char text[4096];

	vsnprintf(text, sizeof(text), format, arguments);
	fprintf(stderr, PROGRAM ": %s: ", severity);
	put_text(stderr, text);
	fputc('\n', stderr);
}

void complain(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	report("error", format, arguments);
	va_end(arguments);
}

void caution(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	report("warning", format, arguments);
	va_end(arguments);
}

void die(int status, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	report("error", format, arguments);
	va_end(arguments);
	/* Stored state is whole at every instant, so there is nothing to unwind. */
	fflush(NULL);
	_Exit(status);
}

void die_of_usage(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	report("error", format, arguments);
	va_end(arguments);
	fprintf(stderr, "Try '" PROGRAM " %s%s--help'.\n", usage_command ?: "",
		usage_command ? " " : "");
	fflush(NULL);
	_Exit(EXIT_TROUBLE);
}

/* A reader that has seen enough, such as head(1), is no failure. */
int flush_output(int status)
{
	if ((fflush(stdout) || ferror(stdout)) && errno != EPIPE)
		die(EXIT_TROUBLE, "cannot write the output: %s", strerror(errno));
	return status;
}

void set_usage_command(const char *name)
{
	usage_command = name;
}
