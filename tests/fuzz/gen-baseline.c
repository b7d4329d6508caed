// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A baseline file. */
#include "gen/check/baseline.h"
#include "tests/fuzz/gen.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct baseline baseline = { 0 };
	struct source source = { 0 };
	struct diags diags = { 0 };

	start_afresh();
	if (source_read(&source, file_holding(data, size), &diags))
		require(baseline_read(&baseline, &source, &diags) == !diags.count);
	require_clear_errors(&diags);
	source_free(&source);
	free(baseline.entries.at);
	return 0;
}
