/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Filling a caller's struct that starts with its size, whichever release it was compiled for. */
#ifndef PMUTAB_TABLES_SIZED_H
#define PMUTAB_TABLES_SIZED_H

#include "tools/lib/base/error.h"

#include <string.h>

/* Keeps their size field, and zeroes what is newer than @ours. */
static inline int pmutab__copy_out(void *theirs, const void *ours, size_t our_size,
				   struct pmutab_error *error)
{
	const size_t skip = sizeof(size_t);
	size_t their_size;

	memcpy(&their_size, theirs, skip);
	if (their_size < skip)
		return pmutab__fail(error, -EINVAL, "the result's size field is not set");
	memset((char *)theirs + skip, 0, their_size - skip);
	memcpy((char *)theirs + skip, (const char *)ours + skip,
	       (their_size < our_size ? their_size : our_size) - skip);
	return 0;
}

#endif
