// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Counting and failing allocations. */
#include "tests/unit/alloc/heap.h"

#include <stddef.h>

unsigned long heap_calls, heap_failing_call;

#define WRAP(name, parameters, arguments)                                                  \
	void *__real_##name parameters;                                                    \
	void *__wrap_##name parameters;                                                    \
	void *__wrap_##name parameters                                                     \
	{                                                                                  \
		unsigned long call = __atomic_add_fetch(&heap_calls, 1, __ATOMIC_RELAXED); \
		return call == heap_failing_call ? NULL : __real_##name arguments;         \
	}

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *old, size_t size), (old, size))
WRAP(strdup, (const char *text), (text))
