// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A pmu-events.h: it fits a release, or has one clear error, and never both. */
#include "gen/release/interface.h"
#include "tests/fuzz/gen.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct source source = { 0 };
	struct diags diags = { 0 };
	struct header header;

	start_afresh();
	if (source_set(&source, file_holding(data, size), data, size, &diags)) {
		header_read(&header, &source);
		require(!interface_misfits(&header, release_for(size), &diags) == !diags.count);
		free(header.parts.at);
	}
	require(diags.count <= 1);
	require_clear_errors(&diags);
	source_free(&source);
	return 0;
}
