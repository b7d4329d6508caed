// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/os/pages.h"

#include <malloc.h>
#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "gen/base/asan.h"
#include "gen/base/store.h"
#include "tools/common/clock.h"

#define HEAP (4 * HUGE_PAGE)
#define COLLAPSE 25 /* MADV_COLLAPSE, of Linux 6.1 */
#define LONGEST_WAIT_SECONDS 0.005

void pages_enlarge_heap(size_t expected, bool has_time)
{
#if defined(M_MMAP_THRESHOLD) && !UNDER_ASAN
	/* What lies before the first huge page stays allocated, and untouched. */
	static char *gap;
	size_t size;

	if (expected < HUGE_PAGE || gap || !mallopt(M_MMAP_THRESHOLD, 2 * HEAP) ||
	    !mallopt(M_TRIM_THRESHOLD, 4 * HEAP))
		return;
	gap = malloc(HEAP + HUGE_PAGE);
	if (!gap)
		return;
	size = HUGE_PAGE - (uintptr_t)gap % HUGE_PAGE;
	madvise(gap + size, HEAP, MADV_HUGEPAGE);
	for (size_t at = 0; has_time && at < HEAP / 2; at += HUGE_PAGE)
		*(volatile char *)(gap + size + at + HUGE_PAGE / 2) = 0;
	gap = realloc(gap, size);
#else
	(void)expected;
	(void)has_time;
#endif
}

/* Shared memory seldom gets huge pages by itself, and only one that is in use can be enlarged. */
static void enlarge_shared(char *start, size_t size)
{
	for (size_t at = 0; at < size; at += HUGE_PAGE)
		(void)*(volatile char *)(start + at);
	madvise(start, size, COLLAPSE);
}

/* First what the others need at once, and then, while they start on that, what they need later. */
void pages_enlarge_store(size_t expected, bool *ready)
{
	size_t soon = HUGE_PAGE * 3 / 2, all = expected + HUGE_PAGE / 2;
	char *start;

	if (expected < HUGE_PAGE)
		return;
	start = store_pages(&soon);
	store_pages(&all);
	enlarge_shared(start, soon);
	__atomic_store_n(ready, true, __ATOMIC_RELAXED);
	if (all > soon)
		enlarge_shared(start + soon, all - soon);
}

void pages_await_store(size_t expected, const bool *ready)
{
	double deadline = steady_clock() + LONGEST_WAIT_SECONDS;

	while (expected >= HUGE_PAGE && !__atomic_load_n(ready, __ATOMIC_RELAXED) &&
	       steady_clock() < deadline)
		sched_yield();
}
