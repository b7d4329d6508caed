/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The numbers of metric expressions: integers are exact, and all others are doubles. */
#ifndef PMUTAB_GEN_EXPR_NUMBER_H
#define PMUTAB_GEN_EXPR_NUMBER_H

#include <stdbool.h>

#include "tools/common/memory.h"

/* The value is digits times ten to the exponent. The digits neither start nor end with 0. */
struct number {
	const char *digits; /* the parsed text's own, or in the store */
	int count; /* 0 for zero */
	int exponent;
	bool negative;
	bool integer;
};

/*
 * Reads an unsigned decimal number with an optional fraction and exponent, and returns its end.
 * Returns NULL if it is too large for a double.
 */
const char *number_parse(const char *text, const char *end, struct number *number);

/* Computes one of + - * / < >. Returns NULL, or why it cannot. */
const char *number_compute(char symbol, const struct number *a, const struct number *b,
			   struct number *result);

void number_negate(struct number *number);
bool number_is(const struct number *number, int zero_or_one);
double number_value(const struct number *number);

/* As expressions are printed: "64", "1.5e3", "150e-9". */
void number_print(const struct number *number, struct buffer *out);

/* As retirement latencies are: "19.0", "5.5", "1e-05". */
void number_print_fraction(const struct number *number, struct buffer *out);

#endif
