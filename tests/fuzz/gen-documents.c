// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A file read as facts about cores, as a machine, as a baseline, and as facts about PMUs. */
#include "gen/analysis/pmus.h"
#include "gen/check/baseline.h"
#include "gen/native/topology.h"
#include "tests/fuzz/gen.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct topology_files files = { 0 };
	struct baseline baseline = { 0 };
	struct pmu_facts facts = { 0 };
	struct source source = { 0 };
	struct diags diags = { 0 };

	start_afresh();
	if (source_set(&source, file_holding(data, size), data, size, &diags)) {
		const struct pmutab_topology *machine;
		size_t errors;

		core_facts_read(&files, &source, "x86", &diags);
		errors = diags.count;
		machine = machine_read(&source, &diags);
		require(!machine == (diags.count > errors));
		baseline_read(&baseline, &source, &diags);
		pmu_facts_read(&facts, &source, &diags);
	}
	require_clear_errors(&diags);
	topology_files_free(&files);
	free(baseline.entries.at);
	free(facts.machines.at);
	source_free(&source);
	return 0;
}
