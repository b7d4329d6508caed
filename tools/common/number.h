/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Numbers as users write them: decimal, without a sign or an exponent, in any locale. */
#ifndef PMUTAB_COMMON_NUMBER_H
#define PMUTAB_COMMON_NUMBER_H

#include <stdbool.h>

/* For "... must be " in a message. */
#define A_COUNT "a whole number from %u to %u"
#define A_TIME "a time such as 90, 500ms, 90s, 10m, 1.5h or 7d"

/* Reads "2", "0.5" or ".5", and returns what follows it and any spaces; or NULL. */
const char *parse_decimal(const char *text, double *number);

/* These read all of @text, and leave their result alone if they fail. */
bool parse_count(const char *text, unsigned int least, unsigned int most, unsigned int *count);
/* A number without a unit is seconds. A time is under a billion seconds. */
bool parse_time(const char *text, double *seconds);

#endif
