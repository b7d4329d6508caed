// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A pmu-events.h: it names a target, or has errors, and never both. */
#include "gen/emit/header.h"
#include "gen/targets.h"
#include "tests/fuzz/gen.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct source source = { 0 };
	struct diags diags = { 0 };
	const char *name = NULL;

	start_afresh();
	if (source_set(&source, file_holding(data, size), data, size, &diags))
		name = header_target(&source, &diags);
	require(name ? target_named(name) && !diags.count : diags.count > 0);
	require_clear_errors(&diags);
	source_free(&source);
	return 0;
}
