// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/repeats.h"

#include <sys/random.h>

#include "gen/base/bytes.h"

/* Shorter and longer objects are rare, and are simply read again. */
#define SHORTEST 32
#define LONGEST 4096

/* Real trees have one distinct object for every 900 bytes. */
#define INPUT_PER_SLOT 640
#define MOST_PROBES 8

#ifdef __SIZEOF_INT128__

static uint64_t key[2 + LONGEST / sizeof(uint64_t)];

static bool draw_key(void)
{
	return getrandom(key, sizeof(key), GRND_NONBLOCK) == sizeof(key);
}

static inline unsigned __int128 term(const char *bytes, const uint64_t *word)
{
	return (unsigned __int128)(load64(bytes) + word[0]) * (load64(bytes + 8) + word[1]);
}

/* The size and the context are the first pair of words. The last words may overlap earlier ones. */
static void digest(const char *bytes, size_t size, uint64_t context, uint64_t result[2])
{
	unsigned __int128 sum = (unsigned __int128)(size + key[0]) * (context + key[1]);
	const char *last = bytes + size - 32;
	const uint64_t *word = key + 2;

	for (; bytes < last; bytes += 32, word += 4) {
		sum += term(bytes, word);
		sum += term(bytes + 16, word + 2);
	}
	sum += term(last, word) + term(last + 16, word + 2);
	result[0] = (uint64_t)sum;
	result[1] = (uint64_t)(sum >> 64);
}

#else /* Without a wide multiplication, the digest would take longer than parsing. */

static bool draw_key(void)
{
	return false;
}

static void digest(const char *bytes, size_t size, uint64_t context, uint64_t result[2])
{
	abort();
}

#endif

void repeats_prepare(struct repeats *repeats, uint64_t input_bytes)
{
	if (!draw_key())
		return;
	repeats->slots = input_bytes / INPUT_PER_SLOT;
	repeats->outcomes = store_alloc((repeats->slots + MOST_PROBES) * sizeof(struct outcome));
}

static struct outcome *first_slot(const struct repeats *repeats, const struct span *span)
{
	return &repeats->outcomes[(span->digest[0] >> 32) * repeats->slots >> 32];
}

void repeats_start(struct repeats *repeats, const struct source *source, uint64_t context)
{
	repeats->source = source;
	repeats->context = context;
	repeats->next = repeats->count = 0;
	repeats->searched = repeats->outcomes ? 0 : source->size;
}

/* A few at a time: their outcomes are fetched together, and their text is still in the cache. */
static void survey(struct repeats *repeats)
{
	const char *text = repeats->source->text, *end = text + repeats->source->size;
	const char *open, *close = text + repeats->searched;
	struct span *span = repeats->ahead;

	while (span < repeats->ahead + ARRAY_SIZE(repeats->ahead)) {
		/* The usual gap is a comma, a new line and an indent of four. */
		open = close + (memcmp(close, ",\n    ", 6) ? 0 : 6);
		while (open < end && *open != '{')
			open++;
		close = memchr(open, '}', end - open);
		if (!close) {
			close = end;
			break;
		}
		close++;
		if (close - open < SHORTEST || close - open > LONGEST)
			continue;
		span->start = open - text;
		span->end = close - text;
		digest(open, close - open, repeats->context, span->digest);
		__builtin_prefetch(first_slot(repeats, span));
		__builtin_prefetch(first_slot(repeats, span++) + 2);
	}
	repeats->searched = close - text;
	repeats->count = span - repeats->ahead;
	repeats->next = 0;
}

const struct span *repeats_find(struct repeats *repeats, size_t offset)
{
	for (;;) {
		for (; repeats->next < repeats->count; repeats->next++) {
			const struct span *span = &repeats->ahead[repeats->next];

			if (span->start >= offset)
				return span->start == offset ? span : NULL;
		}
		if (repeats->searched == repeats->source->size)
			return NULL;
		survey(repeats);
	}
}

const struct outcome *repeats_recall(const struct repeats *repeats, const struct span *span)
{
	const struct outcome *slot = first_slot(repeats, span), *end = slot + MOST_PROBES;

	for (; slot < end && __atomic_load_n(&slot->record, __ATOMIC_ACQUIRE); slot++) {
		if (slot->digest[0] == span->digest[0] && slot->digest[1] == span->digest[1])
			return slot;
	}
	return NULL;
}

/* A worker that stops after its claim only hides a few outcomes. */
void repeats_remember(struct repeats *repeats, const struct span *span, const struct entry *entry,
		      const void *notes)
{
	struct outcome *slot = first_slot(repeats, span), *end = slot + MOST_PROBES;

	while (__atomic_load_n(&slot->claimed, __ATOMIC_RELAXED) ||
	       __atomic_exchange_n(&slot->claimed, true, __ATOMIC_RELAXED)) {
		if (++slot == end)
			return;
	}
	memcpy(slot->digest, span->digest, sizeof(slot->digest));
	slot->name_offset = entry->name_offset - entry->offset;
	slot->notes = notes;
	__atomic_store_n(&slot->record, entry->record, __ATOMIC_RELEASE);
}
