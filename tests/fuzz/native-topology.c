// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A file read as facts about cores and as a machine. Links to the generator. */
#include "gen/native/topology.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct topology_files files = { 0 };
	struct source source = { 0 };
	struct diags diags = { 0 };

	store_open(false);
	if (source_set(&source, "fuzz.json", data, size, &diags)) {
		size_t errors;

		core_facts_read(&files, &source, "x86", &diags);
		errors = diags.count;
		if (!machine_read(&source, &diags) != (diags.count > errors))
			abort();
	}
	topology_files_free(&files);
	source_free(&source);
	return 0;
}
