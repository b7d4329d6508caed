// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* fmt: what it writes is JSON that it would leave alone. */
#include "gen/fmt/layout.h"
#include "tests/fuzz/gen.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct buffer once = { 0 }, twice = { 0 };
	struct source source = { 0 };
	struct diags diags = { 0 };

	start_afresh();
	if (source_set(&source, "input", data, size, &diags) &&
	    layout_json(&source, INDENT_OWN, &once, &diags)) {
		require(source_set(&source, "output", once.data, once.size, &diags));
		require(layout_json(&source, INDENT_OWN, &twice, &diags));
		require(once.size == twice.size && !memcmp(once.data, twice.data, once.size));
	}
	source_free(&source);
	buffer_free(&once);
	buffer_free(&twice);
	return 0;
}
