// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * The contiguous policy. While no run of consecutive numbers is long enough, it takes the longest;
 * then the top of the highest run that is. With whole cores, the runs are of cores.
 */
#include "tools/lib/alloc/work.h"

/*
 * Lists, by rising number, what can be taken in one step: a CPU, or a whole core at its first CPU.
 * Uses the slots to find the offer of a core.
 */
static uint32_t list_steps(struct work *work, struct offers offers, uint32_t *steps)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < offers.count; i++)
		work->slots[offers.at[i].core->group[PMUTAB_CORE]] = i + 1;
	for (uint32_t cpu = 0; cpu < work->topology->nr_cpus; cpu++) {
		uint32_t slot = work->slots[work->cpus[cpu].group[PMUTAB_CORE]];

		if (!slot || !is_on_offer(work, cpu))
			continue;
		if (!work->whole_cores || cpu == thread_of(work, offers.at[slot - 1].core, 0))
			steps[count++] = cpu;
	}
	return count;
}

static struct offer *offer_of(const struct work *work, struct offers offers, uint32_t cpu)
{
	return &offers.at[work->slots[work->cpus[cpu].group[PMUTAB_CORE]] - 1];
}

static bool follows(const struct work *work, uint32_t step, uint32_t before)
{
	const struct pmutab_cpu *cpus = work->cpus;

	if (cpus[step - 1].id + 1 != cpus[step].id)
		return false;
	if (work->whole_cores)
		return cpus[step - 1].group[PMUTAB_CORE] == cpus[before].group[PMUTAB_CORE];
	return step - 1 == before;
}

/* A run's @first is its lowest step, and @share how many it has. Higher runs get lower ids. */
static uint32_t list_runs(struct work *work, struct offers offers, const uint32_t *steps,
			  uint32_t nr_steps)
{
	struct tally *run = work->tallies;
	uint32_t count = 0;

	for (uint32_t i = 0; i < nr_steps; i++) {
		if (!i || !follows(work, steps[i], steps[i - 1])) {
			run = &work->tallies[count++];
			*run = (struct tally){ .id = nr_steps - i, .first = i };
		}
		run->share++;
		run->room += work->whole_cores ? offer_of(work, offers, steps[i])->count : 1;
		run->key = UINT32_MAX - run->room;
	}
	pmutab__sort_tallies(work->tallies, count);
	return count;
}

/* Takes from the top of a run downwards. Returns what is still needed. */
static uint32_t take_run(struct work *work, struct offers offers, const uint32_t *steps,
			 const struct tally *run, uint32_t need)
{
	for (uint32_t i = run->first + run->share; need && i-- > run->first;) {
		struct offer *offer = offer_of(work, offers, steps[i]);

		if (!work->whole_cores) {
			pmutab__take_cpu(work, offer, steps[i]);
			need--;
		} else if (offer->count <= need) {
			need -= offer->count;
			pmutab__take(work, offer, offer->count);
		}
	}
	return need;
}

bool pmutab__take_runs(struct work *work, struct offers offers, uint32_t need)
{
	const struct tally *runs = work->tallies;
	uint32_t *steps = work->spare;
	uint32_t count = list_runs(work, offers, steps, list_steps(work, offers, steps));
	uint32_t next = 0, highest;

	while (next < count && runs[next].room < need)
		need = take_run(work, offers, steps, &runs[next++], need);
	highest = next;
	for (; next < count && runs[next].room >= need; next++)
		if (runs[next].id < runs[highest].id)
			highest = next;
	if (highest < count)
		need = take_run(work, offers, steps, &runs[highest], need);

	for (uint32_t i = 0; i < offers.count; i++)
		work->slots[offers.at[i].core->group[PMUTAB_CORE]] = 0;
	return !need;
}
