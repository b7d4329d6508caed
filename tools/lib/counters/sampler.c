// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/lib/counters/sampler.h"

#include <stdlib.h>

#define CHECKS 3

enum tier {
	OUTER,
	INNER,
	SPARE
};

static enum tier tier_of(const struct pmutab_counters *set, const struct pmutab__counter *leader)
{
	if (leader->is_spare)
		return SPARE;
	return leader->target.pmu->is_core || leader >= set->counters + set->first_clock ? INNER
											 : OUTER;
}

/* A group that is not on the PMU just now stays unchecked. One that disagrees is left to read(). */
static void check_group(struct pmutab__sampler *sampler, struct pmutab__sampled_group *group)
{
	uint64_t before[BLOCK_COUNTS + LARGEST_GROUP], after[BLOCK_COUNTS + LARGEST_GROUP];

	for (int i = 0; i < CHECKS; i++) {
		if (!pmutab__direct_read(&group->direct, before))
			return;
		pmutab__read_group(sampler->set, group->leader);
		if (!pmutab__direct_read(&group->direct, after))
			return;
		if (!pmutab__direct_agrees(before, group->block, after, group->direct.count)) {
			pmutab__direct_close(&group->direct);
			return;
		}
	}
	group->is_trusted = true;
}

__attribute__((cold)) static void check_groups(struct pmutab__sampler *sampler)
{
	sampler->has_unchecked = false;
	for (struct pmutab__sampled_group *group = sampler->inner; group < sampler->spare;
	     group++) {
		if (group->direct.count && !group->is_trusted)
			check_group(sampler, group);
		sampler->has_unchecked |= group->direct.count && !group->is_trusted;
	}
}

static void add_tier(struct pmutab__sampler *sampler, enum tier tier)
{
	struct pmutab_counters *set = sampler->set;

	for (size_t i = 0; i < set->nr_counters; i++) {
		const struct pmutab__counter *leader = &set->counters[i];
		struct pmutab__sampled_group *group = sampler->end;

		if (!is_leader(leader) || tier_of(set, leader) != tier)
			continue;
		*sampler->end++ = (struct pmutab__sampled_group){
			.leader = leader,
			.block = set->reading + leader->block,
			.words = BLOCK_COUNTS + leader->nr_members,
			.blocks = count_blocks(set, leader),
		};
		if (tier == INNER && leader->nr_members <= LARGEST_GROUP)
			pmutab__direct_open(&group->direct, set, leader);
		if (tier == INNER && leader->kind >= 0 && !sampler->witness)
			sampler->witness = group->block;
		pmutab__read_group(set, leader);
	}
}

int pmutab__sampler_open(struct pmutab__sampler *sampler, struct pmutab_counters *set)
{
	sampler->set = set;
	sampler->outer = sampler->end = calloc(set->nr_counters + 1, sizeof(*sampler->outer));
	if (!sampler->outer)
		return -ENOMEM;
	add_tier(sampler, OUTER);
	sampler->inner = sampler->end;
	add_tier(sampler, INNER);
	sampler->spare = sampler->end;
	add_tier(sampler, SPARE);
	sampler->absence = UINT64_MAX;
	check_groups(sampler);
	return 0;
}

void pmutab__sampler_close(struct pmutab__sampler *sampler, bool has_pages)
{
	for (struct pmutab__sampled_group *group = sampler->outer; group != sampler->end; group++) {
		if (!has_pages)
			group->direct.count = 0;
		pmutab__direct_close(&group->direct);
	}
	free(sampler->outer);
}

bool pmutab__sampler_is_direct(const struct pmutab__sampler *sampler)
{
	for (const struct pmutab__sampled_group *group = sampler->inner; group < sampler->spare;
	     group++) {
		if (!group->is_trusted)
			return false;
	}
	return sampler->inner < sampler->spare;
}

static inline void read_tier(struct pmutab_counters *set, const struct pmutab__sampled_group *group,
			     const struct pmutab__sampled_group *end)
{
	for (; group < end; group++) {
		if (!group->is_trusted || !pmutab__direct_read(&group->direct, group->block))
			pmutab__read_group(set, group->leader);
	}
}

static inline void read_hardware(struct pmutab__sampler *sampler)
{
	const uint64_t *witness = sampler->witness;

	read_tier(sampler->set, sampler->inner, sampler->spare);
	if (sampler->spare == sampler->end)
		return;
	if (witness && witness[BLOCK_MEMBERS]) {
		if (witness[BLOCK_ENABLED] - witness[BLOCK_RUNNING] == sampler->absence)
			return;
		sampler->absence = witness[BLOCK_ENABLED] - witness[BLOCK_RUNNING];
	}
	read_tier(sampler->set, sampler->spare, sampler->end);
}

void pmutab__sampler_start(struct pmutab__sampler *sampler, uint64_t *at_start)
{
	if (sampler->has_unchecked)
		check_groups(sampler);
	read_tier(sampler->set, sampler->outer, sampler->inner);
	read_hardware(sampler);
	memcpy(at_start, sampler->set->reading, sampler->set->reading_size * sizeof(*at_start));
}

void pmutab__sampler_stop(struct pmutab__sampler *sampler, const uint64_t *at_start,
			  uint64_t *total)
{
	const uint64_t *now = sampler->set->reading;

	read_hardware(sampler);
	read_tier(sampler->set, sampler->outer, sampler->inner);
	for (const struct pmutab__sampled_group *group = sampler->outer; group < sampler->end;
	     group++) {
		size_t at = group->block - now, words = group->words;

		for (size_t left = group->blocks; left--; at += words) {
			total[at + BLOCK_MEMBERS] &=
				now[at + BLOCK_MEMBERS] & at_start[at + BLOCK_MEMBERS];
			for (size_t i = at + BLOCK_ENABLED; i < at + words; i++)
				total[i] += now[i] - at_start[i];
		}
	}
}

void pmutab__sampler_clear(const struct pmutab__sampler *sampler, uint64_t *total)
{
	memset(total, 0, sampler->set->reading_size * sizeof(*total));
	for (const struct pmutab__sampled_group *group = sampler->outer; group < sampler->end;
	     group++) {
		for (size_t i = 0; i < group->blocks; i++)
			total[group->leader->block + i * group->words + BLOCK_MEMBERS] = 1;
	}
}
