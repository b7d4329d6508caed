/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What every command says on standard error, and the exit status that goes with it. */
#ifndef PMUTAB_CLI_REPORT_H
#define PMUTAB_CLI_REPORT_H

#include <pmutab/cpuset.h>

#define STATUS_REFUSED 1 /* the input is wrong, or the request cannot be met */
#define STATUS_TROUBLE 2 /* wrong usage, or a system failure */

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

/* Names the running command for report_usage(), and prints the library's warnings from now on. */
void report_start(const char *command);

PRINTF_LIKE(1, 2) void report_error(const char *format, ...);
PRINTF_LIKE(1, 2) void report_warning(const char *format, ...);

/* An error, and where help is. Returns STATUS_TROUBLE. */
PRINTF_LIKE(1, 2) int report_usage(const char *format, ...);

/*
 * For the '?' or ':' of a getopt_long() whose short options start with ':' (or "+:"). It is wrong
 * usage, unless it asks for the version.
 */
int report_odd_option(int option, char **argv);
_Noreturn void report_version(void);

/* Flushes standard output. Returns @status, or a failure in place of 0 if that cannot be done. */
int report_output(int status);

/* Prints the library's message, and returns the status that its code calls for. */
int report_failure(const struct pmutab_error *error);

#endif
