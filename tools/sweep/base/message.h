/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Errors and warnings on standard error. */
#ifndef PMUTAB_SWEEP_BASE_MESSAGE_H
#define PMUTAB_SWEEP_BASE_MESSAGE_H

#include <stdio.h>

#define PROGRAM "pmutab-sweep"
#define printf_like(text, first) __attribute__((format(printf, text, first)))

enum {
	EXIT_REFUSED = 1, /* the input is wrong, or the request cannot be met */
	EXIT_TROUBLE = 2, /* wrong usage, or a system failure */
};

printf_like(1, 2) void complain(const char *format, ...);
printf_like(1, 2) void caution(const char *format, ...);
printf_like(2, 3) _Noreturn void die(int status, const char *format, ...);
/* Ends with EXIT_TROUBLE, and points to the help of the command that was set, if any. */
printf_like(1, 2) _Noreturn void die_of_usage(const char *format, ...);
void set_usage_command(const char *name);
/* Returns "status", or ends the program if standard output cannot be written. */
int flush_output(int status);

#endif
