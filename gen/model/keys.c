// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/keys.h"

#include <assert.h>

#include "gen/base/bytes.h"

#define SLOTS 512
#define KEY_WORDS 3
#define MOST_TRIES 100000

struct key_info keys[KEY_MOST] = {
#define X(constant, spelling, how, ...) \
	[KEY_##constant] = { .name = (spelling), .use = USE_##how, __VA_ARGS__ },
	KEYS(X)
#undef X
};

enum key key_count;

static_assert(KEY_LONGEST < KEY_WORDS * sizeof(uint64_t), "a spelling ends with a zero");

/* A key's bytes and then zeros, so that comparing takes no loop. */
struct spelling {
	uint64_t word[KEY_WORDS];
};

static struct spelling spellings[KEY_MOST + 1];
static unsigned char slots[SLOTS]; /* a hash table in which no two keys collide */
static uint64_t multiplier = 0x9e3779b97f4a7c15ULL;
static key_set used_as[USE_COUNT];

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
	for (enum key key = 0; key < key_count; key++) {
		if (slots[slot_of(&spellings[key])] != KEY_UNKNOWN)
			return false;
		slots[slot_of(&spellings[key])] = key;
	}
	return true;
}

/* One multiplier in ten will do, or one in fifty for the most keys. None parts equal sums. */
static bool find_multiplier(void)
{
	for (int tries = 0; tries < MOST_TRIES; tries++) {
		if (fill_slots())
			return true;
		multiplier *= 0xc2b2ae3d27d4eb4fULL;
	}
	return false;
}

__attribute__((constructor)) static void index_keys(void)
{
	for (; key_count < KEY_BUILT_IN; key_count++) {
		assert(strlen(keys[key_count].name) <= KEY_LONGEST);
		memcpy(&spellings[key_count], keys[key_count].name, strlen(keys[key_count].name));
		used_as[keys[key_count].use] |= KEY_BIT(key_count);
	}
	find_multiplier();
}

enum key key_named(const char *name)
{
	enum key key = 0;

	while (key < key_count && strcmp(keys[key].name, name))
		key++;
	if (key < key_count)
		return key;
	if (key == KEY_MOST || strlen(name) > KEY_LONGEST)
		return KEY_UNKNOWN;

	spellings[key] = (struct spelling){ 0 };
	keys[key] =
		(struct key_info){ memcpy(&spellings[key], name, strlen(name)), .use = USE_TERM };
	key_count++;
	if (find_multiplier())
		return key;
	key_count--;
	find_multiplier();
	return KEY_UNKNOWN;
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

	if (member->key_size > KEY_LONGEST)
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

void keyed_fill(struct keyed *keyed, const struct scanner *scanner, key_set wanted)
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
	keyed->present = present & wanted;
}
