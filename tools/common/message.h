/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a program says on standard error, and the exit status that goes with it. */
#ifndef PMUTAB_COMMON_MESSAGE_H
#define PMUTAB_COMMON_MESSAGE_H

#include <stdbool.h>
#include <stdio.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

enum status {
	STATUS_OK,
	STATUS_REFUSED, /* the input is wrong, or the request cannot be met */
	STATUS_TROUBLE, /* wrong usage, or a failure of the system */
};

/* main() sets the first two, and the command that runs may set the others. */
extern struct program {
	const char *name, *version;
	const char *command; /* whose --help a usage error points to; NULL for the program's */
	int usage_status;
	bool silent; /* in a worker: die() says nothing, since the parent does the task again */
} this_program;

/* One line each, in which users' text cannot steer the terminal. */
PRINTF_LIKE(1, 2) void report_error(const char *format, ...);
PRINTF_LIKE(1, 2) void report_warning(const char *format, ...);

/* These report an error and end the program. */
PRINTF_LIKE(2, 3) _Noreturn void die(int status, const char *format, ...);
PRINTF_LIKE(1, 2) _Noreturn void usage_error(const char *format, ...);
#define fatal(...) die(STATUS_TROUBLE, __VA_ARGS__)

/* Flushes standard output. Returns the status, or STATUS_TROUBLE if that cannot be done. */
int flush_output(int status);

#endif
