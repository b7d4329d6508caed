/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Which lines of a task's output tell of an error, and which parts of them vary by chance. */
#ifndef PMUTAB_SWEEP_RUNNER_ERRORS_H
#define PMUTAB_SWEEP_RUNNER_ERRORS_H

#include <stdbool.h>

bool is_error_line(const char *line);
/* A new copy with '#' for times, absolute paths, addresses, line numbers and the like. */
char *error_essence(const char *line);

#endif
