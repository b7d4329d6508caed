// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Copying between a caller's release of a struct and ours. */
#include "tools/lib/base/sized.h"
#include "tools/lib/base/error.h"

#include <string.h>

int pmutab__copy_options(void *ours, size_t size, const void *theirs, struct pmutab_error *error)
{
	size_t their_size;

	memset(ours, 0, size);
	if (!theirs)
		return 0;
	memcpy(&their_size, theirs, sizeof(their_size));
	if (their_size < sizeof(their_size))
		return pmutab__fail(error, -EINVAL, "the options' size field is not set");
	for (size_t i = size; i < their_size; i++)
		if (((const char *)theirs)[i])
			return pmutab__fail(error, -EINVAL, "an option is newer than libpmutab %s",
					    PMUTAB_VERSION);
	memcpy(ours, theirs, their_size < size ? their_size : size);
	return 0;
}

int pmutab__copy_out(void *theirs, const void *ours, size_t our_size, struct pmutab_error *error)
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
