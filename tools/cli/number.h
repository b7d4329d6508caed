/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Numbers on the command line. */
#ifndef PMUTAB_CLI_NUMBER_H
#define PMUTAB_CLI_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* Reads a decimal number from 0 to @most, and nothing else. */
bool parse_number(const char *text, unsigned int most, unsigned int *number);

/* Reads a decimal number of seconds, from 0 to @most, as milliseconds that are rounded up. */
bool parse_seconds(const char *text, unsigned int most, uint32_t *ms);

#endif
