// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Strings, which may be packed. Room for all of the text is set aside when tables are first opened,
 * so that reading a string cannot fail; a page of it costs memory only once a block is unpacked
 * there. The room is never given back, since callers keep the strings.
 */
#include "tools/lib/tables/image.h"
#include "tools/lib/tables/unpack.h"

#include <pthread.h>
#include <sys/mman.h>

#define ROOM_PER_BLOCK ((size_t)PMUTAB_BLOCK_SIZE + PMUTAB_UNPACK_SLACK)

struct pmutab__unpacked {
	struct pmutab__unpacked *next;
	const struct pmutab_tables *tables;
	uint32_t checksum; /* a plug-in may be unloaded, and another take its address */
	char *text;
	bool is_ready[]; /* for each block */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct pmutab__unpacked *all_unpacked;

static struct pmutab__unpacked *reserve(const struct pmutab_tables *tables, uint32_t blocks)
{
	struct pmutab__unpacked *unpacked = all_unpacked;

	while (unpacked && (unpacked->tables != tables || unpacked->checksum != tables->checksum))
		unpacked = unpacked->next;
	if (unpacked)
		return unpacked;

	unpacked = calloc(1, sizeof(*unpacked) + blocks * sizeof(bool));
	if (!unpacked)
		return NULL;
	unpacked->text = mmap(NULL, blocks * ROOM_PER_BLOCK, PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (unpacked->text == MAP_FAILED) {
		free(unpacked);
		return NULL;
	}
	unpacked->tables = tables;
	unpacked->checksum = tables->checksum;
	unpacked->next = all_unpacked;
	all_unpacked = unpacked;
	return unpacked;
}

int pmutab__image_open(struct pmutab__image *image, const struct pmutab_tables *tables,
		       struct pmutab_error *error)
{
	int err = pmutab_tables_check(tables, error);

	*image = (struct pmutab__image){ .tables = tables };
	if (err || !tables->blocks)
		return err;
	pthread_mutex_lock(&lock);
	image->unpacked = reserve(tables, pmutab__list(image, tables->blocks).count);
	pthread_mutex_unlock(&lock);
	return image->unpacked ? 0 : pmutab__no_memory(error);
}

static void unpack(const struct pmutab__image *image, uint32_t number)
{
	const struct pmutab_tables *tables = image->tables;
	struct pmutab__unpacked *unpacked = image->unpacked;
	struct pmutab__list blocks = pmutab__list(image, tables->blocks);
	struct pmutab__record block =
		pmutab__record(image, pmutab__list_get(&blocks, number), BLOCK_FIELDS);

	pthread_mutex_lock(&lock);
	if (!unpacked->is_ready[number]) {
		pmutab_unpack((const unsigned char *)tables + tables->text +
				      block.field[BLOCK_START],
			      unpacked->text + number * ROOM_PER_BLOCK, block.field[BLOCK_SIZE]);
		__atomic_store_n(&unpacked->is_ready[number], true, __ATOMIC_RELEASE);
	}
	pthread_mutex_unlock(&lock);
}

const char *pmutab__string(const struct pmutab__image *image, uint32_t reference)
{
	uint32_t offset = reference >> 1, block = offset / PMUTAB_BLOCK_SIZE;

	if (!(reference & 1))
		return (const char *)pmutab__numbers(image, offset);
	if (!image->unpacked)
		return (const char *)image->tables + image->tables->text + offset;
	if (!__atomic_load_n(&image->unpacked->is_ready[block], __ATOMIC_ACQUIRE))
		unpack(image, block);
	return image->unpacked->text + block * ROOM_PER_BLOCK + offset % PMUTAB_BLOCK_SIZE;
}
