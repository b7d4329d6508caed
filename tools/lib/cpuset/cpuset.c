// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* CPU sets as bitmaps. Words past a set's end count as zero, so sets of any sizes combine. */
#include "tools/lib/cpuset/cpuset.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define WORD_BITS (8 * (unsigned int)sizeof(long))

static unsigned long word_at(const struct pmutab_cpuset *set, unsigned int index)
{
	return index < set->nr_words ? set->words[index] : 0;
}

int pmutab__cpuset_reserve(struct pmutab_cpuset *set, unsigned int cpu)
{
	unsigned int nr_words = cpu / WORD_BITS + 1;
	unsigned long *words;

	if (cpu >= PMUTAB_CPU_LIMIT)
		return -ERANGE;
	if (nr_words <= set->nr_words)
		return 0;
	if (set->borrowed)
		return -ERANGE;
	if (nr_words < 2 * set->nr_words)
		nr_words = 2 * set->nr_words;
	words = realloc(set->words, nr_words * sizeof(*words));
	if (!words)
		return -ENOMEM;
	memset(words + set->nr_words, 0, (nr_words - set->nr_words) * sizeof(*words));
	set->words = words;
	set->nr_words = nr_words;
	return 0;
}

void pmutab_cpuset_release(struct pmutab_cpuset *set)
{
	if (set->borrowed) {
		pmutab_cpuset_clear(set);
		return;
	}
	free(set->words);
	set->words = NULL;
	set->nr_words = 0;
}

void pmutab_cpuset_clear(struct pmutab_cpuset *set)
{
	if (set->nr_words)
		memset(set->words, 0, set->nr_words * sizeof(*set->words));
}

int pmutab_cpuset_add(struct pmutab_cpuset *set, unsigned int cpu)
{
	int err = pmutab__cpuset_reserve(set, cpu);

	if (!err)
		set->words[cpu / WORD_BITS] |= 1UL << (cpu % WORD_BITS);
	return err;
}

int pmutab_cpuset_add_range(struct pmutab_cpuset *set, unsigned int first, unsigned int last)
{
	int err = first > last ? -EINVAL : pmutab__cpuset_reserve(set, last);

	if (err)
		return err;
	for (unsigned int i = first / WORD_BITS; i <= last / WORD_BITS; i++) {
		unsigned long bits = ~0UL;

		if (i == first / WORD_BITS)
			bits &= ~0UL << (first % WORD_BITS);
		if (i == last / WORD_BITS)
			bits &= ~0UL >> (WORD_BITS - 1 - last % WORD_BITS);
		set->words[i] |= bits;
	}
	return 0;
}

void pmutab_cpuset_remove(struct pmutab_cpuset *set, unsigned int cpu)
{
	if (cpu / WORD_BITS < set->nr_words)
		set->words[cpu / WORD_BITS] &= ~(1UL << (cpu % WORD_BITS));
}

static int make_room_for(struct pmutab_cpuset *set, const struct pmutab_cpuset *other)
{
	int last = pmutab_cpuset_last(other);

	return last < 0 ? 0 : pmutab__cpuset_reserve(set, last);
}

int pmutab_cpuset_copy(struct pmutab_cpuset *set, const struct pmutab_cpuset *other)
{
	int err = make_room_for(set, other);

	for (unsigned int i = 0; !err && i < set->nr_words; i++)
		set->words[i] = word_at(other, i);
	return err;
}

int pmutab_cpuset_or(struct pmutab_cpuset *set, const struct pmutab_cpuset *other)
{
	int err = make_room_for(set, other);

	for (unsigned int i = 0; !err && i < set->nr_words; i++)
		set->words[i] |= word_at(other, i);
	return err;
}

void pmutab_cpuset_and(struct pmutab_cpuset *set, const struct pmutab_cpuset *other)
{
	for (unsigned int i = 0; i < set->nr_words; i++)
		set->words[i] &= word_at(other, i);
}

void pmutab_cpuset_subtract(struct pmutab_cpuset *set, const struct pmutab_cpuset *other)
{
	for (unsigned int i = 0; i < set->nr_words; i++)
		set->words[i] &= ~word_at(other, i);
}

bool pmutab_cpuset_has(const struct pmutab_cpuset *set, unsigned int cpu)
{
	return word_at(set, cpu / WORD_BITS) >> (cpu % WORD_BITS) & 1;
}

bool pmutab_cpuset_is_empty(const struct pmutab_cpuset *set)
{
	return pmutab_cpuset_next(set, -1) < 0;
}

bool pmutab_cpuset_equal(const struct pmutab_cpuset *a, const struct pmutab_cpuset *b)
{
	return pmutab_cpuset_is_subset(a, b) && pmutab_cpuset_is_subset(b, a);
}

bool pmutab_cpuset_intersects(const struct pmutab_cpuset *a, const struct pmutab_cpuset *b)
{
	for (unsigned int i = 0; i < a->nr_words; i++)
		if (a->words[i] & word_at(b, i))
			return true;
	return false;
}

bool pmutab_cpuset_is_subset(const struct pmutab_cpuset *part, const struct pmutab_cpuset *whole)
{
	for (unsigned int i = 0; i < part->nr_words; i++)
		if (part->words[i] & ~word_at(whole, i))
			return false;
	return true;
}

unsigned int pmutab_cpuset_count(const struct pmutab_cpuset *set)
{
	unsigned int count = 0;

	for (unsigned int i = 0; i < set->nr_words; i++)
		count += __builtin_popcountl(set->words[i]);
	return count;
}

int pmutab_cpuset_next(const struct pmutab_cpuset *set, int after)
{
	unsigned int start = after < 0 ? 0 : after + 1U;
	unsigned long wanted = ~0UL << (start % WORD_BITS);

	for (unsigned int i = start / WORD_BITS; i < set->nr_words; i++, wanted = ~0UL)
		if (set->words[i] & wanted)
			return i * WORD_BITS + __builtin_ctzl(set->words[i] & wanted);
	return -1;
}

int pmutab_cpuset_last(const struct pmutab_cpuset *set)
{
	for (unsigned int i = set->nr_words; i--;)
		if (set->words[i])
			return i * WORD_BITS + WORD_BITS - 1 - __builtin_clzl(set->words[i]);
	return -1;
}
