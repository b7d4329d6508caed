// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Making a number out of whole cores. Where cores differ in width, as on a hybrid machine or with
 * a sibling offline, that is a subset sum, though over very few distinct sizes.
 */
#include "tools/lib/alloc/work.h"

#include <string.h>

/* Counts by width the cores of @kind whose tier is from @first to @last. Returns the widest. */
static uint32_t count_widths(struct work *work, uint32_t kind, uint32_t first, uint32_t last)
{
	const struct pmutab__leaf *core =
		pmutab__array(work->topology, struct pmutab__leaf, leaves);
	const struct pmutab__leaf *end = core + work->topology->nr_groups[PMUTAB_CORE];
	uint32_t widest = 0;

	for (; core < end; core++) {
		uint32_t tier = work->tiers[thread_of(work, core, 0)];

		if (tier < first || tier > last ||
		    (kind != PMUTAB_NONE && kind != core->group[PMUTAB_KIND]))
			continue;
		while (widest < core->width)
			work->widths[++widest] = 0;
		work->widths[core->width]++;
	}
	return widest;
}

/*
 * For each sum up to @most, sets @via to the width of the last core in a way to make it, or to 0
 * if there is none. Wide cores are tried first, so that narrow ones only make up the difference.
 */
static void find_sums(struct work *work, uint32_t widest, uint32_t most, uint32_t *via)
{
	memset(via, 0, (most + 1) * sizeof(*via));
	via[0] = UINT32_MAX;
	for (uint32_t width = widest; width; width--) {
		for (uint32_t sum = width; work->widths[width] && sum <= most; sum++) {
			uint32_t rest = sum - width;
			uint32_t uses = via[rest] == width ? work->uses[rest] : 0;

			if (!via[sum] && via[rest] && uses < work->widths[width]) {
				via[sum] = width;
				work->uses[sum] = uses + 1;
			}
		}
	}
}

bool pmutab__cores_add_up(struct work *work, uint32_t kind, uint32_t need)
{
	find_sums(work, count_widths(work, kind, 0, TIER_NOT_FREE - 1), need, work->via);
	return work->via[need];
}

uint32_t pmutab__whole_share(struct work *work, uint32_t need)
{
	uint32_t *now = work->via, *later = work->spare, share = need;

	find_sums(work, count_widths(work, PMUTAB_NONE, work->tier, work->tier), need, now);
	if (now[need])
		return need;
	find_sums(work, count_widths(work, PMUTAB_NONE, work->tier + 1, TIER_NOT_FREE - 1), need,
		  later);
	while (share && !(now[share] && later[need - share]))
		share--;
	return share;
}

void pmutab__take_by_width(struct work *work, pmutab__policy_fn *policy, uint32_t need)
{
	find_sums(work, count_widths(work, PMUTAB_NONE, work->tier, work->tier), need, work->via);
	while (need) {
		uint32_t width = work->via[need], share = width * work->uses[need];
		struct offers all = pmutab__gather(work), alike = { all.at, 0 };

		for (uint32_t i = 0; i < all.count; i++)
			if (all.at[i].count == width)
				alike.at[alike.count++] = all.at[i];
		policy(work, alike, share);
		need -= share;
	}
}
