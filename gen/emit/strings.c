// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/emit/strings.h"

#include "gen/os/pool.h"
#include "gen/pack/compress.h"
#include "tools/common/memory.h"
#include "tools/lib/tables/layout.h"

#define LARGEST_TEXT ((uint32_t)1 << 31)

void strings_init(struct strings *strings, bool packed)
{
	*strings = (struct strings){ .packed = packed, .size = 1 };
}

void strings_release(struct strings *strings)
{
	free(strings->placed.at);
	free(strings->block_starts.at);
	free(strings->block_sizes.at);
	buffer_free(&strings->blocks);
}

void strings_part(struct strings *strings)
{
	if (strings->packed)
		strings->size += -strings->size % PMUTAB_BLOCK_SIZE;
}

uint32_t strings_place_new(struct strings *strings, intern_id text)
{
	uint32_t size = text_size(text) + 1;

	if (size == 1)
		return 0;
	if (strings->size % PMUTAB_BLOCK_SIZE + size > PMUTAB_BLOCK_SIZE)
		strings_part(strings);
	if (strings->size > LARGEST_TEXT)
		fatal("the tables would hold more than 2 GiB of text");
	*array_push(&strings->placed) = text;
	interned(text)->position = strings->size;
	strings->size += size;
	if (size > PMUTAB_BLOCK_SIZE)
		strings_part(strings);
	return interned(text)->position;
}

struct packed_block {
	size_t size, packed_size;
	char bytes[];
};

struct packing {
	const struct strings *strings;
	ARRAY(size_t) firsts; /* each block's first string, and the end of the last */
	struct buffer text, packed;
	struct compressor compressor;
};

static void *pack_block(struct pool_job *job, size_t block, bool may_decline)
{
	struct packing *packing = job->context;
	struct packed_block *result;

	(void)may_decline;
	packing->text.size = packing->packed.size = 0;
	buffer_add(&packing->text, "", !block);
	for (size_t i = packing->firsts.at[block]; i < packing->firsts.at[block + 1]; i++) {
		intern_id text = packing->strings->placed.at[i];

		buffer_add(&packing->text, text_of(text), text_size(text) + 1);
	}
	compress_block(&packing->compressor, packing->text.data, packing->text.size,
		       &packing->packed);

	result = store_alloc(sizeof(*result) + packing->packed.size);
	result->size = packing->text.size;
	result->packed_size = packing->packed.size;
	memcpy(result->bytes, buffer_string(&packing->packed), packing->packed.size);
	return result;
}

void strings_pack(struct strings *strings)
{
	struct packing packing = { .strings = strings };
	struct pool_job job = { .run = pack_block, .context = &packing };

	job.count = job.independent = (strings->size - 1) / PMUTAB_BLOCK_SIZE + 1;
	for (size_t block = 0, i = 0; block <= job.count; block++) {
		while (i < strings->placed.count &&
		       interned(strings->placed.at[i])->position / PMUTAB_BLOCK_SIZE < block)
			i++;
		*array_push(&packing.firsts) = i;
	}
	pool_run(&job);

	for (size_t block = 0; block < job.count; block++) {
		const struct packed_block *result = job.results[block];

		*array_push(&strings->block_starts) = strings->blocks.size;
		*array_push(&strings->block_sizes) = result->size;
		buffer_add(&strings->blocks, result->bytes, result->packed_size);
	}
	memset(buffer_room(&strings->blocks, PMUTAB_UNPACK_SLACK), 0, PMUTAB_UNPACK_SLACK);
	strings->blocks.size += PMUTAB_UNPACK_SLACK;

	free(packing.firsts.at);
	buffer_free(&packing.text);
	buffer_free(&packing.packed);
	compressor_free(&packing.compressor);
}

void strings_write(struct strings *strings, struct literal *literal)
{
	if (strings->packed) {
		literal_add_bytes(literal, buffer_string(&strings->blocks), strings->blocks.size);
		return;
	}
	if (!strings->begun)
		literal_add_string(literal, "", 0);
	strings->begun = true;
	for (size_t i = 0; i < strings->placed.count; i++) {
		intern_id text = strings->placed.at[i];

		literal_add_string(literal, text_of(text), text_size(text));
	}
	strings->placed.count = 0;
}
