/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Huge pages. A small page can take microseconds to fault in and to free, and thousands of them
 * would be a quarter of a run. These calls are hints. They do nothing where the system has no huge
 * pages, or if the bytes that are expected in the store would not fill one.
 */
#ifndef PMUTAB_GEN_OS_PAGES_H
#define PMUTAB_GEN_OS_PAGES_H

#include <stdbool.h>
#include <stddef.h>

/*
 * For what malloc() hands out next. Call it after forking: a shared huge page would be split. A
 * caller who @has_time has the first pages cleared now.
 */
void pages_enlarge_heap(size_t expected, bool has_time);

/*
 * Sets *ready once the store can be filled. The kernel waits here for every CPU, and
 * a real-time task can hold one for ever, so only a process that can be left behind may call it.
 */
void pages_enlarge_store(size_t expected, bool *ready);

/* Waits a moment for that, since pages that are being filled cannot be enlarged. */
void pages_await_store(size_t expected, const bool *ready);

#endif
