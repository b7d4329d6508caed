// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * The packed policy. The last EXACT_LIMIT CPUs of a request are placed by exact search. Those
 * before them are placed greedily, in the order of the same ranking, on the fewest nodes.
 */
#include "tools/lib/alloc/work.h"

#include <string.h>

/* The choice of nodes so far. Those not yet chosen are sorted, roomiest first. */
struct cover {
	struct work *work;
	struct offers offers;
	struct tally *nodes;
	uint32_t nr_nodes;
	uint32_t nr_chosen;
	int64_t need; /* what the chosen nodes leave */
	int64_t whole_need; /* the same, had they only their whole cores */
};

/* The smallest that is enough comes first; failing that, the largest. */
static uint32_t misfit(uint32_t room, int64_t need)
{
	return room >= need ? room : UINT32_MAX - room;
}

static const struct pmutab__leaf *first_core(const struct cover *cover, const struct tally *node)
{
	return cover->offers.at[node->first].core;
}

/* While nodes are chosen, a package's slot says that one of its nodes was. */
static uint32_t *package_slot(const struct cover *cover, const struct tally *node)
{
	return &cover->work->slots[first_core(cover, node)->group[PMUTAB_PACKAGE]];
}

static void choose_node(struct cover *cover, uint32_t index)
{
	struct tally *next = &cover->nodes[cover->nr_chosen];
	struct tally node = cover->nodes[index];

	memmove(next + 1, next, (index - cover->nr_chosen) * sizeof(*next));
	*next = node;
	cover->nr_chosen++;
	cover->need -= node.room;
	cover->whole_need -= node.whole;
	*package_slot(cover, &node) = 1;
}

static bool ranks_before(const int64_t *a, const int64_t *b, size_t terms)
{
	while (--terms && *a == *b)
		a++, b++;
	return *a < *b;
}

/*
 * The roomiest nodes show how few can do. Any other will serve too, if the need is still met with
 * it in the place of the last of them. Returns the best of all those.
 */
static uint32_t best_next_node(const struct cover *cover)
{
	int64_t spare = -cover->need, spare_whole = -cover->whole_need,
		best_rank[4] = { INT64_MAX };
	uint32_t end = cover->nr_chosen, best = end;
	const struct tally *last;

	for (; spare < 0; end++) {
		spare += cover->nodes[end].room;
		spare_whole += cover->nodes[end].whole;
	}
	last = &cover->nodes[end - 1];
	for (uint32_t i = cover->nr_chosen; i < cover->nr_nodes; i++) {
		const struct tally *node = &cover->nodes[i];
		int64_t whole = spare_whole + (i < end ? 0 : (int64_t)node->whole - last->whole);
		int64_t rank[4] = {
			whole < 0 ? -whole : 0,
			!*package_slot(cover, node) &&
				!taken_at(cover->work, first_core(cover, node), PMUTAB_PACKAGE),
			misfit(node->package_room, cover->need),
			misfit(node->room, cover->need),
		};

		if (i >= end && spare + node->room < last->room)
			break;
		if (ranks_before(rank, best_rank, 4)) {
			memcpy(best_rank, rank, sizeof(rank));
			best = i;
		}
	}
	return best;
}

/* Marks as eligible the offers that are so now, and that lie in one of @count groups. */
static void keep_groups(struct work *work, struct offers offers, enum pmutab_level level,
			const struct tally *groups, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
		work->slots[groups[i].id] = 1;
	for (uint32_t i = 0; i < offers.count; i++)
		offers.at[i].eligible &= work->slots[offers.at[i].core->group[level]];
	for (uint32_t i = 0; i < count; i++)
		work->slots[groups[i].id] = 0;
}

static void sort_by_room(struct tally *tallies, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
		tallies[i].key = UINT32_MAX - tallies[i].room;
	pmutab__sort_tallies(tallies, count);
}

/* Drops all offers but those of the fewest nodes that can meet the need. */
static struct offers keep_fewest_nodes(struct work *work, struct offers offers, uint32_t need)
{
	struct cover cover = { work, offers, work->tallies, .need = need, .whole_need = need };
	struct offers kept = { offers.at, 0 };

	cover.nr_nodes = pmutab__tally_nodes(work, offers, cover.nodes);
	sort_by_room(cover.nodes, cover.nr_nodes);
	for (uint32_t i = 0; i < cover.nr_nodes; i++)
		if (taken_at(work, first_core(&cover, &cover.nodes[i]), PMUTAB_NODE))
			choose_node(&cover, i);
	while (cover.need > 0)
		choose_node(&cover, best_next_node(&cover));
	for (uint32_t i = 0; i < cover.nr_chosen; i++)
		*package_slot(&cover, &cover.nodes[i]) = 0;

	for (uint32_t i = 0; i < offers.count; i++)
		offers.at[i].eligible = true;
	keep_groups(work, offers, PMUTAB_NODE, cover.nodes, cover.nr_chosen);
	for (uint32_t i = 0; i < offers.count; i++)
		if (offers.at[i].eligible)
			kept.at[kept.count++] = offers.at[i];
	return kept;
}

/* Takes an offer unless the search can do the rest. Returns what is still needed. */
static uint32_t take_early(struct work *work, struct offer *offer, uint32_t need)
{
	uint32_t count = least(offer->count, need);

	if (need <= EXACT_LIMIT || (count < offer->count && work->whole_cores))
		return need;
	pmutab__take(work, offer, count);
	return need - count;
}

/*
 * Takes the eligible cores of the roomiest groups, while no one group is enough. Then only the
 * group that fits best stays eligible.
 */
static uint32_t take_groups(struct work *work, struct offers offers, enum pmutab_level level,
			    uint32_t need)
{
	struct tally *groups = work->tallies;
	uint32_t count = pmutab__tally(work, offers, level, true, groups);
	uint32_t full = 0, left = need, best;

	sort_by_room(groups, count);
	for (; full < count && groups[full].room < left; full++) {
		left -= groups[full].room;
		work->slots[groups[full].id] = 1;
	}
	for (uint32_t i = 0; full && i < offers.count; i++)
		if (offers.at[i].eligible && work->slots[offers.at[i].core->group[level]])
			need = take_early(work, &offers.at[i], need);
	for (uint32_t i = 0; i < full; i++)
		work->slots[groups[i].id] = 0;

	best = full;
	for (uint32_t i = full; i < count && groups[i].room >= left; i++)
		if (groups[i].room < groups[best].room)
			best = i;
	keep_groups(work, offers, level, &groups[best], best < count);
	return need;
}

/* Wide cores first: they split the fewest, and leave the narrow ones to make the sum come out. */
static uint32_t take_cores(struct work *work, struct offers offers, bool only_eligible,
			   uint32_t need)
{
	struct tally *cores = work->tallies;
	uint32_t count;

	if (need <= EXACT_LIMIT)
		return need;
	count = pmutab__tally(work, offers, PMUTAB_CORE, only_eligible, cores);
	for (uint32_t i = 0; i < count; i++)
		cores[i].key = (uint64_t)(UINT32_MAX - cores[i].room) << 32 |
			       slowness(work, offers.at[cores[i].first].core);
	pmutab__sort_tallies(cores, count);
	for (uint32_t i = 0; i < count; i++)
		need = take_early(work, &offers.at[cores[i].first], need);
	return need;
}

bool pmutab__pack(struct work *work, struct offers offers, uint32_t need)
{
	static const enum pmutab_level levels[] = { PMUTAB_PACKAGE, PMUTAB_LLC, PMUTAB_NODE };

	if (need > EXACT_LIMIT) {
		offers = keep_fewest_nodes(work, offers, need);
		for (uint32_t i = 0; i < offers.count; i++)
			offers.at[i].eligible = is_whole(work, &offers.at[i]);
		for (int i = 0; i < PMUTAB__DEPTH && need > EXACT_LIMIT; i++)
			need = take_groups(work, offers, levels[i], need);
		need = take_cores(work, offers, true, need);
		/* If the whole cores were not enough, the dented ones follow. */
		need = take_cores(work, offers, false, need);
	}
	return need <= EXACT_LIMIT && pmutab__search(work, offers, need);
}
