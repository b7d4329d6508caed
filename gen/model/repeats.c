// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/repeats.h"

#include <sys/random.h>

#include "gen/base/bytes.h"

/* Longer objects are rare, and are simply read again. */
#define LONGEST 4096
#define BATCH 64

struct digest {
	uint64_t low, high;
	uint32_t size_and_era;
	intern_id topic;
};

static bool have_key;

#ifdef __SIZEOF_INT128__

static uint64_t key[LONGEST / sizeof(uint64_t)];

void repeats_prepare(void)
{
	if (!have_key)
		have_key = getrandom(key, sizeof(key), GRND_NONBLOCK) == sizeof(key);
}

/* The size is 16 or more. The last pair of words may overlap those before it. */
static void digest_bytes(const char *bytes, size_t size, struct digest *digest)
{
	const char *last = bytes + size - 16;
	const uint64_t *word = key;
	unsigned __int128 sum = 0;

	for (; bytes < last; bytes += 16, word += 2)
		sum += (unsigned __int128)(load64(bytes) + word[0]) * (load64(bytes + 8) + word[1]);
	sum += (unsigned __int128)(load64(last) + word[0]) * (load64(last + 8) + word[1]);
	digest->low = (uint64_t)sum;
	digest->high = (uint64_t)(sum >> 64);
}

#else /* Without a wide multiplication, the digest would take longer than parsing. */

void repeats_prepare(void)
{
}

static void digest_bytes(const char *bytes, size_t size, struct digest *digest)
{
	abort();
}

#endif

static void find_stretches(struct repeats *repeats, const char *text, const char *end)
{
	for (const char *open, *close = text;;) {
		/* The gap between two objects is too short to be worth a call. */
		for (open = close; open < end && *open != '{';)
			open++;
		close = memchr(open, '}', end - open);
		if (!close)
			return;
		close++;
		if (close - open >= 16 && close - open <= LONGEST)
			*array_push(&repeats->stretches) =
				(struct stretch){ open - text, close - text, 0 };
	}
}

void repeats_survey(struct repeats *repeats, const struct source *source, intern_id topic,
		    enum era era, struct intern_queue *queue)
{
	struct digest digests[BATCH];

	repeats->stretches.count = repeats->next = 0;
	if (have_key)
		find_stretches(repeats, source->text, source->text + source->size);
	for (size_t i = 0; i < repeats->stretches.count; i++) {
		struct stretch *stretch = &repeats->stretches.at[i];
		struct digest *digest = &digests[i % BATCH];
		uint32_t size = stretch->end - stretch->start;

		digest_bytes(source->text + stretch->start, size, digest);
		digest->size_and_era = size * ERA_COUNT + era;
		digest->topic = topic;
		intern_later(queue, INTERN_OBJECT, digest, sizeof(*digest), &stretch->digest);
		if (i % BATCH == BATCH - 1 || i + 1 == repeats->stretches.count)
			intern_flush(queue);
	}
}

const struct stretch *repeats_find(struct repeats *repeats, size_t offset)
{
	for (; repeats->next < repeats->stretches.count; repeats->next++) {
		const struct stretch *stretch = &repeats->stretches.at[repeats->next];

		if (stretch->start >= offset)
			return stretch->start == offset ? stretch : NULL;
	}
	return NULL;
}

const struct outcome *stretch_outcome(const struct stretch *stretch)
{
	uint32_t note = __atomic_load_n(&interned(stretch->digest)->note, __ATOMIC_ACQUIRE);

	return note ? (const struct outcome *)(store_base + note) : NULL;
}

void stretch_remember(const struct stretch *stretch, const struct entry *entry, const void *memo)
{
	struct outcome *outcome = store_alloc(sizeof(*outcome));

	*outcome = (struct outcome){ entry->record, entry->name_offset - entry->offset, memo };
	__atomic_store_n(&interned(stretch->digest)->note, (char *)outcome - store_base,
			 __ATOMIC_RELEASE);
}
