// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/keys.h"

#include <assert.h>

#include "gen/base/bytes.h"

#define SLOTS 512
#define KEY_WORDS 3
#define LONGEST_KEY (KEY_WORDS * sizeof(uint64_t) - 1)

const struct key_info keys[KEY_COUNT] = {
#define X(constant, spelling, era, how, where) \
	[KEY_##constant] = { .name = (spelling), .since = ERA_##era, .use = USE_##how, where },
	KEYS(X)
#undef X
};

static_assert(KEY_COUNT < 64, "a key_set has a bit for each key, and one for KEY_UNKNOWN");

/* A key's bytes and then zeros, so that comparing takes no loop. */
struct spelling {
	uint64_t word[KEY_WORDS];
};

static struct spelling spellings[KEY_COUNT + 1];
static unsigned char slots[SLOTS]; /* a hash table in which no two keys collide */
static uint64_t multiplier = 0x9e3779b97f4a7c15ULL;
static key_set known_in[ERA_COUNT], used_as[USE_COUNT];

static inline struct spelling spelling_of(const char *text, size_t size)
{
	static const uint64_t window[2 * KEY_WORDS] = { ~0ULL, ~0ULL, ~0ULL };
	const char *mask = (const char *)&window[KEY_WORDS] - size;

	return (struct spelling){ { load64(text) & load64(mask),
				    load64(text + 8) & load64(mask + 8),
				    load64(text + 16) & load64(mask + 16) } };
}

static inline size_t slot_of(const struct spelling *spelling)
{
	return (spelling->word[0] + spelling->word[1] + spelling->word[2]) * multiplier >> 55;
}

static bool fill_slots(void)
{
	memset(slots, KEY_UNKNOWN, sizeof(slots));
	for (enum key key = 0; key < KEY_COUNT; key++) {
		if (slots[slot_of(&spellings[key])] != KEY_UNKNOWN)
			return false;
		slots[slot_of(&spellings[key])] = key;
	}
	return true;
}

__attribute__((constructor)) static void index_keys(void)
{
	for (enum key key = 0; key < KEY_COUNT; key++) {
		assert(strlen(keys[key].name) <= LONGEST_KEY);
		memcpy(&spellings[key], keys[key].name, strlen(keys[key].name));
		used_as[keys[key].use] |= KEY_BIT(key);
		for (enum era era = keys[key].since; era < ERA_COUNT; era++)
			known_in[era] |= KEY_BIT(key);
	}
	/* About one multiplier in ten will do. */
	for (int tries = 0; !fill_slots(); tries++) {
		assert(tries < 10000);
		multiplier *= 0xc2b2ae3d27d4eb4fULL;
	}
}

key_set keys_used_as(enum key_use use)
{
	return used_as[use];
}

static inline enum key look_up(const struct member *member)
{
	struct spelling wanted;
	const uint64_t *word;
	enum key key;

	if (member->key_size > LONGEST_KEY)
		return KEY_UNKNOWN;
	wanted = spelling_of(member->key, member->key_size);
	key = slots[slot_of(&wanted)];
	word = spellings[key].word;
	return (word[0] ^ wanted.word[0]) | (word[1] ^ wanted.word[1]) | (word[2] ^ wanted.word[2])
		       ? KEY_UNKNOWN
		       : key;
}

enum key key_of(const struct member *member)
{
	return look_up(member);
}

void keyed_fill(struct keyed *keyed, const struct scanner *scanner, enum era era)
{
	const struct member *member = scanner->members.at;
	key_set present = 0;

	for (size_t left = scanner->members.count; left; left--, member++) {
		enum key key = look_up(member);

		keyed->member[key] = member;
		present |= KEY_BIT(key);
		if (__builtin_expect(member->type == VALUE_NULL, 0))
			present &= ~KEY_BIT(key);
	}
	keyed->present = present & known_in[era];
}
