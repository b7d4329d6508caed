/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Compresses one block into the format of tools/lib/tables/unpack.h. */
#ifndef PMUTAB_GEN_PACK_COMPRESS_H
#define PMUTAB_GEN_PACK_COMPRESS_H

#include <stdint.h>

#include "tools/common/memory.h"

/* Zeroed at first. It holds the memory that is reused from block to block. */
struct compressor {
	struct buffer heads, positions;
};

/* Appends to out. The bytes are the same on every host. */
void compress_block(struct compressor *compressor, const char *text, size_t size,
		    struct buffer *out);

void compressor_free(struct compressor *compressor);

#endif
