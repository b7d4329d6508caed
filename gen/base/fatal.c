// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/base/fatal.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool silent;

void fatal(const char *format, ...)
{
	va_list arguments;

	if (silent)
		_exit(STATUS_TROUBLE);
	fputs("pmutab-gen: error: ", stderr);
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	exit(STATUS_TROUBLE);
}

void fatal_be_silent(void)
{
	silent = true;
}

void *must_realloc(void *memory, size_t size)
{
	memory = realloc(memory, size ? size : 1);
	if (!memory)
		fatal("out of memory");
	return memory;
}

void *must_calloc(size_t count, size_t size)
{
	void *memory = calloc(count ? count : 1, size);

	if (!memory)
		fatal("out of memory");
	return memory;
}
