// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include <pthread.h>

#include "gen/pack/compress.h"
#include "tests/unit/unit.h"
#include "tools/common/memory.h"
#include "tools/lib/tables/unpack.h"

/* Fresh bytes, runs and repeats, of lengths around every boundary of the format. */
static void make_text(struct buffer *text, uint64_t seed)
{
	size_t size = 1 + random_below(&seed, seed % 50 ? 3000 : 150000);

	for (text->size = 0; text->size < size;) {
		size_t length = random_below(&seed, random_below(&seed, 4) ? 40 : 600);
		size_t back = random_below(&seed, 2) ? random_below(&seed, 20)
						     : random_below(&seed, text->size + 1);

		while (length--)
			buffer_add_char(text, back && back <= text->size
						      ? text->data[text->size - back]
						      : (char)random_next(&seed));
	}
}

/* In memory of the exact size that the format promises, so that ASan sees any overrun. */
static unsigned char *pack(const struct buffer *text, size_t *size)
{
	struct compressor compressor = { 0 };
	struct buffer packed = { 0 };
	unsigned char *copy;

	compress_block(&compressor, text->data, text->size, &packed);
	copy = xcalloc(packed.size + PMUTAB_UNPACK_SLACK, 1);
	memcpy(copy, packed.data, packed.size);
	*size = packed.size;
	buffer_free(&packed);
	compressor_free(&compressor);
	return copy;
}

static void what_is_packed_unpacks_the_same(void **state)
{
	size_t total = 0, total_packed = 0;
	struct buffer text = { 0 };

	for (uint64_t seed = 0; seed < 1500; seed++) {
		unsigned char *packed;
		char *cache = NULL;
		size_t size;

		make_text(&text, seed);
		packed = pack(&text, &size);
		assert_memory_equal(pmutab_unpack_once(&cache, packed, text.size), text.data,
				    text.size);
		total += text.size;
		total_packed += size;
		free(cache);
		free(packed);
	}
	assert_true(total_packed < total / 2);
	buffer_free(&text);
}

static struct {
	pthread_barrier_t start;
	unsigned char *packed;
	size_t size;
	char *cache;
} race;

static void *unpack_in_race(void *unused)
{
	pthread_barrier_wait(&race.start);
	return (void *)pmutab_unpack_once(&race.cache, race.packed, race.size);
}

static void racing_threads_get_one_copy(void **state)
{
	struct buffer text = { 0 };
	pthread_t threads[8];
	size_t size;

	make_text(&text, 50);
	race.packed = pack(&text, &size);
	race.size = text.size;
	pthread_barrier_init(&race.start, NULL, ARRAY_SIZE(threads));
	for (int round = 0; round < 100; round++) {
		for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
			assert_int_equal(pthread_create(&threads[i], NULL, unpack_in_race, NULL),
					 0);
		for (size_t i = 0; i < ARRAY_SIZE(threads); i++) {
			void *got;

			pthread_join(threads[i], &got);
			assert_ptr_equal(got, __atomic_load_n(&race.cache, __ATOMIC_ACQUIRE));
		}
		assert_memory_equal(race.cache, text.data, text.size);
		free(race.cache);
		race.cache = NULL;
	}
	free(race.packed);
	buffer_free(&text);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(what_is_packed_unpacks_the_same),
		cmocka_unit_test(racing_threads_get_one_copy),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
