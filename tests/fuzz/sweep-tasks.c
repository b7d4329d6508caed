// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Any bytes as .pmutab-sweep give either an error with a place, or tasks in a sound order. */
#include "tools/sweep/task/taskfile.h"

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct taskfile *file = taskfile_parse((const char *)data, size);
	uint32_t placed = 0;

	if (file->error && (file->specs.count || !file->line || !file->column))
		abort();
	array_for_each(spec, &file->specs) {
		array_for_each(need, &(*spec)->needs)
			if (!(*need)->task)
				abort();
		(*spec)->task = ++placed;
		spec_digest(*spec);
	}
	taskfile_free(file);
	return 0;
}
