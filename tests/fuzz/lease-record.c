// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A lease's record, as it is and with a right sum. Whatever is read must be written and read again.
 */
#include "tools/lib/lease/record.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int try_file(char *file, size_t size)
{
	struct pmutab__record record = { 0 }, again = { 0 };
	int err = pmutab__record_decode(&record, file, size);

	if (!err && !pmutab__record_encode(&record, file, size / 2) &&
	    pmutab__record_decode(&again, file, size))
		abort();
	pmutab__record_release(&record);
	pmutab__record_release(&again);
	return err;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	size_t slot = size + 256;
	char *file = calloc(2, slot);

	if (!file)
		return 0;
	memcpy(file, data, size);
	snprintf(file + size, slot - size, "sum %08x\n", pmutab__hash(file, size));
	try_file(file, 2 * slot);
	try_file(memcpy(file, data, size), size);
	free(file);
	return 0;
}
