// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A jevents.py: its tables hold only plain text, and comments before it change nothing. */
#include "gen/release/script.h"
#include "tests/fuzz/gen.h"

static bool read_after(struct script *script, const char *first, const uint8_t *data, size_t size)
{
	struct source source = { 0 };
	struct diags diags = { 0 };
	struct buffer text = { 0 };
	bool readable;

	buffer_add_string(&text, first);
	buffer_add(&text, data, size);
	readable = source_set(&source, "text", text.data, text.size, &diags);
	if (readable)
		script_read(script, &source);
	source_free(&source);
	buffer_free(&text);
	return readable;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct script plain, commented;

	start_afresh();
	if (!read_after(&plain, "pass\n", data, size) ||
	    !read_after(&commented, "# it's (\n\npass # \"\n", data, size))
		return 0;
	require(plain.digest && plain.digest == commented.digest);
	for (enum lookup_kind kind = 0; kind < LOOKUP_COUNT; kind++) {
		const struct lookup *lookup = &plain.lookups[kind];

		require(lookup->count == commented.lookups[kind].count);
		require(lookup->count <= (plain.has[kind] ? SCRIPT_MOST_ROWS : 0));
		for (size_t i = 0; i < lookup->count; i++)
			require(*lookup->rows[i].to && !strpbrk(lookup->rows[i].to, "\\\"\n"));
	}
	return 0;
}
