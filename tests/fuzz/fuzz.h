/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a fuzz target defines, and how it states a property. */
#ifndef PMUTAB_TESTS_FUZZ_FUZZ_H
#define PMUTAB_TESTS_FUZZ_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Unlike assert(), this outlives NDEBUG. */
#define require(condition)                                                                        \
	do {                                                                                      \
		if (!(condition)) {                                                               \
			fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition); \
			abort();                                                                  \
		}                                                                                 \
	} while (0)

#endif
