// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Any text: what the generator packs, the runtime must unpack the same. */
#include "gen/pack/compress.h"
#include "tests/fuzz/fuzz.h"
#include "tools/common/memory.h"
#include "tools/lib/tables/unpack.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct compressor compressor;
	struct buffer packed = { 0 };
	unsigned char *exact;
	char *text = NULL;

	if (!size)
		return 0;
	compress_block(&compressor, (const char *)data, size, &packed);
	exact = xcalloc(packed.size + PMUTAB_UNPACK_SLACK, 1);
	memcpy(exact, packed.data, packed.size);
	require(!memcmp(pmutab_unpack_once(&text, exact, size), data, size));
	free(text);
	free(exact);
	buffer_free(&packed);
	return 0;
}
