/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The values of options. Each call returns 0, or reports why not and returns the exit status. */
#ifndef PMUTAB_CLI_OPTIONS_H
#define PMUTAB_CLI_OPTIONS_H

#include <stdint.h>

/* A whole number from 1 to @most. */
int take_count(const char *name, const char *text, unsigned int most, unsigned int *count);
/* A time from @least_ms to @most_days, in milliseconds that are rounded up. */
int take_time(const char *name, const char *text, uint32_t least_ms, unsigned int most_days,
	      uint32_t *ms);
/* The value of --sysroot, which may be NULL, must be a folder. */
int check_sysroot(const char *sysroot);

#endif
