/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* From offsets to strings, which last as long as the process. */
#ifndef PMUTAB_TEMPLATES_PERF_TEXT_H
#define PMUTAB_TEMPLATES_PERF_TEXT_H

#include <stdlib.h>

#include "templates/perf/data.h"

/* The compiler's time goes by the amount of code, so only the least functions are inlined. */
#define PMUTAB_INLINE static inline __attribute__((__always_inline__, __unused__))
#define PMUTAB_ONCE static __attribute__((__noinline__))

#if PMUTAB_PACKED
#include <stdio.h>

#include "tools/lib/tables/unpack.h"

static const struct {
	uint32_t start, size;
} pmutab_blocks[] = {
	/* slot blocks */
	{ 0, 1 },
	/* end of slot */
};

static char *pmutab_unpacked[PMUTAB_COUNT(pmutab_blocks)];

/* perf's interface has no way to say that a string is missing, and a wrong one would be worse. */
PMUTAB_ONCE const char *pmutab_unpack_block(uint32_t block)
{
	const char *packed = pmutab_text + pmutab_blocks[block].start;
	const char *text = pmutab_unpack_once(
		&pmutab_unpacked[block], (const unsigned char *)packed, pmutab_blocks[block].size);

	if (!text) {
		fputs("out of memory while unpacking the PMU event tables\n", stderr);
		abort();
	}
	return text;
}

PMUTAB_INLINE const char *pmutab_string(uint32_t offset)
{
	const char *text =
		__atomic_load_n(&pmutab_unpacked[offset / PMUTAB_BLOCK_SIZE], __ATOMIC_ACQUIRE);

	if (!text)
		text = pmutab_unpack_block(offset / PMUTAB_BLOCK_SIZE);
	return text + offset % PMUTAB_BLOCK_SIZE;
}
#else
PMUTAB_INLINE const char *pmutab_string(uint32_t offset)
{
	return pmutab_text + offset;
}
#endif

PMUTAB_INLINE const char *pmutab_string_or_null(uint32_t offset)
{
	return offset ? pmutab_string(offset) : NULL;
}

#endif
