// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * The best packed answer, exactly.
 *
 * Every term of the ranking is a sum over groups, of something that depends only on how many CPUs
 * the group gives. That makes it a knapsack on a tree: a subtree has a table of the least cost of
 * giving 0, 1, 2... CPUs, and a parent merges its children's tables one by one. The time is
 * proportional to the cores times the need.
 */
#include "tools/lib/alloc/work.h"

/* The counted terms, weightiest first. None can carry into the next within EXACT_LIMIT. */
#define PER_NODE (1LL << 48)
#define PER_SPLIT_CORE (1LL << 40)
#define PER_BROKEN_CORE (1LL << 32) /* a split core that was wholly free */
#define PER_PACKAGE (1LL << 24)
#define PER_CACHE (1LL << 16)
#define IMPOSSIBLE INT64_MAX

/* Compared field by field. */
struct cost {
	int64_t counted; /* the terms above, then the slowness of each CPU */
	uint64_t outer_fit; /* of nodes, then of packages */
	uint64_t inner_fit; /* of caches, then of cores */
	uint64_t numbers;
};

struct table {
	uint32_t most;
	struct cost of[EXACT_LIMIT + 1];
};

struct search {
	struct work *work;
	struct offer *offers;
	uint32_t need;
};

static bool is_cheaper(const struct cost *a, const struct cost *b)
{
	if (a->counted != b->counted)
		return a->counted < b->counted;
	if (a->outer_fit != b->outer_fit)
		return a->outer_fit < b->outer_fit;
	if (a->inner_fit != b->inner_fit)
		return a->inner_fit < b->inner_fit;
	return a->numbers < b->numbers;
}

/*
 * Best fit keeps the sum of the squares of the holes large. This is what it loses: less in a small
 * hole than in a large one, and less by filling one hole than by denting two.
 */
static uint64_t loss(uint32_t hole, uint32_t count)
{
	return (uint64_t)count * (2 * hole - count);
}

static void price_core(const struct search *search, const struct offer *offer, struct table *table)
{
	const struct work *work = search->work;
	const struct pmutab__leaf *core = offer->core;
	uint32_t had = taken_at(work, core, PMUTAB_CORE), thread = 0;
	uint64_t numbers = 0;

	table->most = least(offer->count, search->need);
	table->of[0] = (struct cost){ 0 };
	for (uint32_t count = 1; count <= table->most; count++) {
		int64_t counted = count * slowness(work, core);
		bool split = had + count < core->width;

		while (!is_on_offer(work, thread_of(work, core, thread)))
			thread++;
		numbers += thread_of(work, core, thread++);
		if (split && work->whole_cores)
			counted = IMPOSSIBLE;
		else if (had && !split && !work->splits_are_free)
			counted -= PER_SPLIT_CORE;
		else if (!had && split && !work->splits_are_free)
			counted += PER_SPLIT_CORE + (offer->busy ? 0 : PER_BROKEN_CORE);
		table->of[count] = (struct cost){ counted, 0, loss(offer->count, count), numbers };
	}
}

/* Adds what the group itself costs to the table of its children. */
static void price_group(const struct search *search, const struct pmutab__leaf *core,
			enum pmutab_level level, uint32_t room, struct table *table)
{
	static const int64_t weights[] = {
		[PMUTAB_LLC] = PER_CACHE,
		[PMUTAB_PACKAGE] = PER_PACKAGE,
		[PMUTAB_NODE] = PER_NODE,
	};
	int64_t entry = taken_at(search->work, core, level) ? 0 : weights[level];

	for (uint32_t count = 1; count <= table->most; count++) {
		struct cost *cost = &table->of[count];

		if (cost->counted == IMPOSSIBLE)
			continue;
		cost->counted += entry;
		if (level == PMUTAB_LLC)
			cost->inner_fit += loss(room, count) << 32;
		else
			cost->outer_fit += loss(room, count) << (level == PMUTAB_NODE ? 32 : 0);
	}
}

/*
 * How much of each total the child that starts at offer @first gives. An eldest child needs no
 * such row, as it gives what the others leave; and no two others start at the same offer.
 */
static uint8_t *choices_of(const struct search *search, uint32_t first)
{
	return search->work->choices + (size_t)first * (search->need + 1);
}

static void merge(struct table *table, const struct table *child, uint32_t need, uint8_t *choices)
{
	uint32_t most = least(table->most + child->most, need);

	/* Downwards, so that the entries that are still to be read are the old ones. */
	for (uint32_t total = most + 1; total--;) {
		uint32_t count = total > table->most ? total - table->most : 0;
		struct cost best = { .counted = IMPOSSIBLE };

		for (; count <= least(total, child->most); count++) {
			const struct cost *a = &table->of[total - count], *b = &child->of[count];
			struct cost sum;

			if (a->counted == IMPOSSIBLE || b->counted == IMPOSSIBLE)
				continue;
			sum = (struct cost){ a->counted + b->counted, a->outer_fit + b->outer_fit,
					     a->inner_fit + b->inner_fit, a->numbers + b->numbers };
			if (is_cheaper(&sum, &best)) {
				best = sum;
				choices[total] = count;
			}
		}
		table->of[total] = best;
	}
	table->most = most;
}

/* Fills in the table of the subtree whose children, at @depth, hold offers @begin to @end. */
static uint32_t price(const struct search *search, uint32_t begin, uint32_t end, unsigned int depth,
		      struct table *table)
{
	uint32_t room = 0;
	struct table other;

	for (uint32_t first = begin, next; first < end; first = next) {
		struct table *child = first == begin ? table : &other;
		const struct offer *offer = &search->offers[first];
		uint32_t child_room = offer->count;

		for (next = first + 1; next < end && search->offers[next].parting > depth;)
			next++;
		if (depth == PMUTAB__DEPTH) {
			price_core(search, offer, child);
		} else {
			child_room = price(search, first, next, depth + 1, child);
			price_group(search, offer->core, offer->core->nesting[depth], child_room,
				    child);
		}
		if (first != begin)
			merge(table, child, search->need, choices_of(search, first));
		room += child_room;
	}
	return room;
}

/* Follows the recorded choices back down the same subtree. */
static void collect(const struct search *search, uint32_t begin, uint32_t end, unsigned int depth,
		    uint32_t total)
{
	while (total) {
		uint32_t first = end - 1, count;

		while (first > begin && search->offers[first].parting > depth)
			first--;
		count = first == begin ? total : choices_of(search, first)[total];
		if (depth == PMUTAB__DEPTH)
			pmutab__take(search->work, &search->offers[first], count);
		else
			collect(search, first, end, depth + 1, count);
		total -= count;
		end = first;
	}
}

bool pmutab__search(struct work *work, struct offers offers, uint32_t need)
{
	struct search search = { work, offers.at, need };
	struct table table;
	uint32_t count = 0;

	if (!need)
		return true;
	for (uint32_t i = 0; i < offers.count; i++)
		if (offers.at[i].count)
			offers.at[count++] = offers.at[i];
	for (uint32_t i = 1; i < count; i++)
		offers.at[i].parting = pmutab__parting(offers.at[i - 1].core, offers.at[i].core);

	table.most = 0;
	price(&search, 0, count, 0, &table);
	if (table.most < need || table.of[need].counted == IMPOSSIBLE)
		return false;
	collect(&search, 0, count, 0, need);
	return true;
}
