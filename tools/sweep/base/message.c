// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Errors and warnings on standard error, and users' text made safe to show. */
#include "tools/sweep/base/message.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/base/text.h"
#include "tools/sweep/base/memory.h"

static const char *usage_command;

char *valid_text(const char *text)
{
	char *copy = xstrdup(text);

	for (char *at = copy; *at;) {
		size_t length = pmutab__utf8_length(at);

		if (!length)
			*at = '?';
		at += length ? length : 1;
	}
	return copy;
}

static bool is_control(const char *text)
{
	const unsigned char *byte = (const unsigned char *)text;

	return *byte < ' ' || *byte == 0x7f || (*byte == 0xc2 && byte[1] < 0xa0);
}

static int put_characters(FILE *out, const char *text, int most)
{
	int count = 0;

	for (; *text && count < most; count++) {
		size_t length = pmutab__utf8_length(text);

		if (out && length && !is_control(text))
			fwrite(text, 1, length, out);
		else if (out)
			fputc(*text == '\t' || *text == '\n' ? ' ' : '?', out);
		text += length ? length : 1;
	}
	return count;
}

int put_text(FILE *out, const char *text)
{
	return put_characters(out, text, INT_MAX);
}

int text_width(const char *text)
{
	return put_characters(NULL, text, INT_MAX);
}

void put_column(FILE *out, const char *text, int width)
{
	fprintf(out, "%*s", width - put_characters(out, text, width), "");
}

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
