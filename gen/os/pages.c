// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/os/pages.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "gen/base/asan.h"
#include "gen/base/store.h"

#define HEAP (4 * HUGE_PAGE)
#define COLLAPSE 25 /* MADV_COLLAPSE, of Linux 6.1 */

void pages_enlarge_heap(void)
{
#if defined(M_MMAP_THRESHOLD) && !UNDER_ASAN
	/* What lies before the first huge page stays allocated, and untouched. */
	static char *gap;
	size_t size;

	if (gap || !mallopt(M_MMAP_THRESHOLD, 2 * HEAP) || !mallopt(M_TRIM_THRESHOLD, 4 * HEAP))
		return;
	gap = malloc(HEAP + HUGE_PAGE);
	if (!gap)
		return;
	size = HUGE_PAGE - (uintptr_t)gap % HUGE_PAGE;
	madvise(gap + size, HEAP, MADV_HUGEPAGE);
	gap = realloc(gap, size);
#endif
}

/* Shared memory seldom gets huge pages by itself, and only one that is in use can be enlarged. */
void pages_enlarge_shared(char *start, size_t size)
{
	for (size_t at = 0; at < size; at += HUGE_PAGE)
		(void)*(volatile char *)(start + at);
	madvise(start, size, COLLAPSE);
}
