/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Huge pages. A small page can take microseconds to fault in and to free, and thousands of them
 * would be a quarter of a run. Both calls are hints, and do nothing where the system has none.
 */
#ifndef PMUTAB_GEN_OS_PAGES_H
#define PMUTAB_GEN_OS_PAGES_H

#include <stddef.h>

/* For what malloc() hands out next. Call it after forking: a shared huge page would be split. */
void pages_enlarge_heap(void);

/*
 * For so much of a shared mapping, from an aligned start. The kernel waits here for every CPU, and
 * a real-time task can hold one for ever, so only a process that can be left behind may call it.
 */
void pages_enlarge_shared(char *start, size_t size);

#endif
