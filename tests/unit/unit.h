/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* cmocka with the headers that it needs, and a seeded generator for property tests. */
#ifndef PMUTAB_TESTS_UNIT_H
#define PMUTAB_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* The same sequence on every machine, so that a seed names a failure. */
static inline uint64_t random_next(uint64_t *seed)
{
	uint64_t bits = *seed += 0x9e3779b97f4a7c15ULL;

	bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL;
	bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL;
	return bits ^ (bits >> 31);
}

static inline unsigned int random_below(uint64_t *seed, unsigned int bound)
{
	return random_next(seed) % bound;
}

#endif
