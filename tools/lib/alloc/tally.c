// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Summing offers by group, and sorting the sums. */
#include "tools/lib/alloc/work.h"

uint32_t pmutab__tally(struct work *work, struct offers offers, enum pmutab_level level,
		       bool only_eligible, struct tally *tallies)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < offers.count; i++) {
		const struct offer *offer = &offers.at[i];
		uint32_t id = offer->core->group[level];
		struct tally *tally;

		if (!offer->count || (only_eligible && !offer->eligible))
			continue;
		if (!work->slots[id]) {
			tallies[count] = (struct tally){ .id = id, .first = i };
			work->slots[id] = ++count;
		}
		tally = &tallies[work->slots[id] - 1];
		tally->room += offer->count;
		tally->whole += is_whole(work, offer) ? offer->count : 0;
	}
	for (uint32_t i = 0; i < count; i++)
		work->slots[tallies[i].id] = 0;
	return count;
}

/* A node that has several packages counts as part of its first. */
static uint32_t *package_slot(struct work *work, struct offers offers, const struct tally *node)
{
	return &work->slots[offers.at[node->first].core->group[PMUTAB_PACKAGE]];
}

uint32_t pmutab__tally_nodes(struct work *work, struct offers offers, struct tally *tallies)
{
	uint32_t count = pmutab__tally(work, offers, PMUTAB_NODE, false, tallies);

	for (uint32_t i = 0; i < count; i++)
		*package_slot(work, offers, &tallies[i]) += tallies[i].room;
	for (uint32_t i = 0; i < count; i++)
		tallies[i].package_room = *package_slot(work, offers, &tallies[i]);
	for (uint32_t i = 0; i < count; i++)
		*package_slot(work, offers, &tallies[i]) = 0;
	return count;
}

static bool precedes(const struct tally *a, const struct tally *b)
{
	return a->key != b->key ? a->key < b->key : a->id < b->id;
}

static void sift_down(struct tally *heap, uint32_t count, uint32_t at, struct tally moving)
{
	for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
		child += child + 1 < count && precedes(&heap[child], &heap[child + 1]);
		if (!precedes(&moving, &heap[child]))
			break;
		heap[at] = heap[child];
	}
	heap[at] = moving;
}

/* A heap sort, because qsort() may call malloc(). An idle machine comes already in order. */
void pmutab__sort_tallies(struct tally *tallies, uint32_t count)
{
	uint32_t sorted = 1;

	while (sorted < count && precedes(&tallies[sorted - 1], &tallies[sorted]))
		sorted++;
	if (sorted >= count)
		return;
	for (uint32_t i = count / 2; i--;)
		sift_down(tallies, count, i, tallies[i]);
	while (--count) {
		struct tally moving = tallies[count];

		tallies[count] = tallies[0];
		sift_down(tallies, count, 0, moving);
	}
}
