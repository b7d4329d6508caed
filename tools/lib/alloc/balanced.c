// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * The balanced policy: equal shares from the fewest nodes, each share packed. It keeps to one
 * package if it can. Otherwise it takes from the roomiest nodes, which keeps the machine level too.
 */
#include "tools/lib/alloc/work.h"

/* Room for twice the number of nodes. */
#define TERM_BITS 16

/* Amounts are in units: threads, or whole cores if those were asked for. */
struct balance {
	const struct work *work;
	struct offers offers;
	struct tally *nodes;
	uint32_t nr_nodes;
	uint32_t unit; /* in threads */
	uint32_t need;
};

/* What earlier tiers took from the node counts towards its share. */
static uint32_t had(const struct balance *balance, uint32_t node)
{
	return balance->work->taken[PMUTAB_NODE][balance->nodes[node].id] / balance->unit;
}

static uint32_t room(const struct balance *balance, uint32_t node)
{
	return balance->nodes[node].room / balance->unit;
}

/* What the first @count nodes will have given in the end. */
static uint32_t total_of(const struct balance *balance, uint32_t count)
{
	uint32_t total = balance->need;

	for (uint32_t i = 0; i < count; i++)
		total += had(balance, i);
	return total;
}

/* Whether the first @count nodes can give shares that differ by at most one unit. */
static bool can_be_equal(const struct balance *balance, uint32_t count)
{
	uint32_t total = total_of(balance, count), roomier = 0;

	if (!count)
		return false;
	for (uint32_t i = 0; i < count; i++) {
		if (had(balance, i) + room(balance, i) < total / count)
			return false;
		roomier += had(balance, i) + room(balance, i) > total / count;
	}
	return roomier >= total % count;
}

/* How many nodes to take from. If shares cannot be equal, the fewest that hold enough. */
static uint32_t count_nodes(const struct balance *balance)
{
	const struct work *work = balance->work;
	uint32_t fewest = 0;

	if (work->request->nodes && (work->tier & ~TIER_FRESH) == TIER_PREFERRED)
		return balance->nr_nodes;
	for (uint32_t held = 0; fewest < balance->nr_nodes; fewest++) {
		if (fewest && held >= balance->need && !had(balance, fewest))
			break;
		held += room(balance, fewest);
	}
	for (uint32_t count = fewest; count <= balance->nr_nodes; count++)
		if (can_be_equal(balance, count))
			return count;
	return fewest;
}

/* Raises all shares together, as water would rise, until they make up the need. */
static bool share_out(struct balance *balance, uint32_t count)
{
	uint32_t left = balance->need;
	bool has_room = true;

	for (uint32_t level = 1; left && has_room; level++) {
		has_room = false;
		for (uint32_t i = 0; left && i < count; i++) {
			uint32_t *share = &balance->nodes[i].share;

			if (*share == room(balance, i))
				continue;
			has_room = true;
			if (had(balance, i) + *share < level) {
				++*share;
				left--;
			}
		}
	}
	return !left;
}

static void sort_nodes(struct balance *balance)
{
	uint32_t roomiest = 0;

	for (uint32_t i = 0; i < balance->nr_nodes; i++)
		if (room(balance, i) > roomiest)
			roomiest = room(balance, i);
	for (uint32_t i = 0; i < balance->nr_nodes; i++) {
		struct tally *node = &balance->nodes[i];

		node->key = (uint64_t)!had(balance, i) << 63 | (uint64_t)(INT32_MAX - node->room)
								       << 32;
		/* If it takes several nodes, let equal ones be of one package. */
		if (balance->need > roomiest)
			node->key |= UINT32_MAX - node->package_room;
	}
	pmutab__sort_tallies(balance->nodes, balance->nr_nodes);
}

/* A node that has several packages counts as part of its first. */
static uint32_t package_of(const struct balance *balance, uint32_t node)
{
	return balance->offers.at[balance->nodes[node].first].core->group[PMUTAB_PACKAGE];
}

/* Tallies by package the nodes that can give @share: as @room, and as @whole if they have more. */
static void tally_packages(const struct balance *balance, uint32_t share, struct tally *packages)
{
	for (uint32_t i = 0; i < balance->nr_nodes; i++)
		packages[package_of(balance, i)] = (struct tally){ .first = UINT32_MAX };
	for (uint32_t i = 0; i < balance->nr_nodes; i++) {
		struct tally *package = &packages[package_of(balance, i)];

		package->first = least(package->first, i);
		package->room += had(balance, i) + room(balance, i) >= share;
		package->whole += had(balance, i) + room(balance, i) > share;
	}
}

/* Appends a term to a key that sorts by its first term first. */
static uint64_t then_by(uint64_t key, uint32_t term)
{
	return key << TERM_BITS | term;
}

/*
 * The first @count nodes can give equal shares. Puts in their place others that can too, and lie in
 * fewer packages: the package that is used already, and then the one with the most such nodes.
 */
static void gather_in_packages(struct balance *balance, uint32_t count)
{
	struct tally *packages = balance->work->tallies;
	uint32_t total = total_of(balance, count), share = total / count;

	tally_packages(balance, share, packages);
	for (uint32_t i = 0; i < balance->nr_nodes; i++) {
		const struct tally *package = &packages[package_of(balance, i)];
		bool is_too_small = room(balance, i) < share;
		bool is_new_package = !balance->work->taken[PMUTAB_PACKAGE][package_of(balance, i)];
		uint64_t key = had(balance, i) ? 0 : 4 + 2 * is_too_small + is_new_package;

		key = then_by(key, 2 * (count - least(package->room, count)) +
					   (package->whole < total % count));
		key = then_by(key, package->first);
		balance->nodes[i].key = then_by(key, i);
	}
	pmutab__sort_tallies(balance->nodes, balance->nr_nodes);
	if (!can_be_equal(balance, count))
		sort_nodes(balance);
}

/* The offers of a node follow one another. */
static struct offers offers_of(struct offers all, const struct tally *node)
{
	struct offers own = { all.at + node->first, 0 };

	while (node->first + own.count < all.count &&
	       own.at[own.count].core->group[PMUTAB_NODE] == node->id)
		own.count++;
	return own;
}

static uint32_t widest(struct offers offers)
{
	uint32_t width = 1;

	for (uint32_t i = 0; i < offers.count; i++)
		if (offers.at[i].count > width)
			width = offers.at[i].count;
	return width;
}

bool pmutab__balance(struct work *work, struct offers offers, uint32_t need)
{
	struct balance balance = { work, offers, work->shares, .unit = 1 };
	uint32_t count;

	if (work->whole_cores)
		balance.unit = widest(offers);
	if (need % balance.unit)
		return false;
	balance.need = need / balance.unit;
	balance.nr_nodes = pmutab__tally_nodes(work, offers, balance.nodes);
	sort_nodes(&balance);
	count = count_nodes(&balance);
	if (count < balance.nr_nodes && can_be_equal(&balance, count))
		gather_in_packages(&balance, count);
	if (!count || !share_out(&balance, count))
		return false;
	if (!can_be_equal(&balance, count))
		pmutab__explain(work, "balanced: too little is free for equal shares; "
				      "they are as near as they can be");

	for (uint32_t i = 0; i < count; i++) {
		const struct tally *node = &balance.nodes[i];

		if (!pmutab__pack(work, offers_of(offers, node), node->share * balance.unit))
			return false;
	}
	return true;
}
