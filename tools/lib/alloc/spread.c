// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The spread policy: rounds of one thread from each core. The last, partial, round is packed. */
#include "tools/lib/alloc/work.h"

/* A core's turn comes by the threads that we have of it, then by those that others have. */
static uint64_t turn_of(const struct work *work, const struct offer *offer)
{
	return (uint64_t)taken_at(work, offer->core, PMUTAB_CORE) << 32 | offer->busy;
}

/* Leaves one thread on offer from each core whose turn it is. */
static struct offers next_round(const struct work *work, struct offers offers)
{
	struct offers round = { offers.at, 0 };
	uint64_t turn = UINT64_MAX;

	for (uint32_t i = 0; i < offers.count; i++)
		if (turn_of(work, &offers.at[i]) < turn)
			turn = turn_of(work, &offers.at[i]);
	for (uint32_t i = 0; i < offers.count; i++) {
		if (turn_of(work, &offers.at[i]) == turn) {
			round.at[round.count] = offers.at[i];
			round.at[round.count++].count = 1;
		}
	}
	return round;
}

bool pmutab__spread(struct work *work, struct offers offers, uint32_t need)
{
	if (work->whole_cores)
		return pmutab__pack(work, offers, need);

	work->splits_are_free = true;
	for (;; offers = pmutab__gather(work)) {
		struct offers round = next_round(work, offers);

		if (round.count >= need)
			return pmutab__pack(work, round, need);
		for (uint32_t i = 0; i < round.count; i++)
			pmutab__take(work, &round.at[i], 1);
		need -= round.count;
	}
}
