// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* On small random machines, no subset of the free CPUs ranks better than the packed answer. */
#include "tests/unit/alloc/machines.h"
#include "tests/unit/alloc/rank.h"
#include "tests/unit/unit.h"

#include <errno.h>
#include <stdlib.h>

/* Ids stay below 32 on machines of 16 CPUs, so a set is one word. */
#define SET_OF(word) (&(struct pmutab_cpuset){ &(word), 1, 1 })

struct trial {
	uint64_t seed;
	const struct pmutab_topology *topology;
	unsigned long free;
	struct pmutab_request request;
};

static bool find_best(struct trial *trial, struct rank *best)
{
	bool found = false;

	for (unsigned long subset = trial->free; subset; subset = (subset - 1) & trial->free) {
		struct rank rank;
		enum term term;

		if (__builtin_popcountl(subset) != (int)trial->request.count)
			continue;
		rank = rank_answer(trial->topology, SET_OF(trial->free), SET_OF(subset));
		if (trial->request.flags && rank.of[SPLIT_CORES])
			continue;
		term = found ? rank_difference(&rank, best) : TERMS;
		if (!found || (term < TERMS && rank.of[term] < best->of[term]))
			*best = rank;
		found = true;
	}
	return found;
}

/* Returns the answer, having checked it in all terms before @terms. */
static unsigned long check_request(struct trial *trial, enum term terms)
{
	unsigned long answer = 0;
	struct rank best, got;
	enum term term;
	int err;

	trial->request.pool = SET_OF(trial->free);
	err = pmutab_alloc(trial->topology, &trial->request, SET_OF(answer), NULL);
	trial->request.pool = NULL;
	if (!find_best(trial, &best)) {
		assert_int_equal(err, -ENOSPC);
		return 0;
	}
	assert_int_equal(err, 0);
	assert_int_equal(__builtin_popcountl(answer), trial->request.count);
	assert_int_equal(answer & ~trial->free, 0);
	got = rank_answer(trial->topology, SET_OF(trial->free), SET_OF(answer));
	term = rank_difference(&got, &best);
	if (term < terms)
		fail_msg("seed %llu: %u of %#lx gave %#lx, which loses on %s",
			 (unsigned long long)trial->seed, trial->request.count, trial->free, answer,
			 term_names[term]);
	return answer;
}

/* CPUs on no node come last whatever the ranking says, so they are left out. */
static unsigned long random_pool(const struct pmutab_topology *topology, uint64_t *seed)
{
	unsigned int busy_eighths = random_below(seed, 4);
	const struct pmutab_cpu *cpu;
	unsigned long pool = 0;

	for (unsigned int i = 0; (cpu = pmutab_topology_cpu(topology, i)); i++)
		if (random_below(seed, 8) >= busy_eighths && cpu->group[PMUTAB_NODE] != PMUTAB_NONE)
			pool |= 1UL << cpu->id;
	return pool;
}

/* MACHINES in the environment asks for a longer run. */
static void check_machines(unsigned int features, unsigned long flags, enum term terms)
{
	unsigned long machines = strtoul(getenv("MACHINES") ?: "1000", NULL, 10);

	for (uint64_t number = 0; number < machines; number++) {
		uint64_t seed = number;
		struct pmutab_topology *topology = random_machine(&seed, 16, features);
		struct trial trial = {
			number,
			topology,
			random_pool(topology, &seed),
			{ .size = sizeof(trial.request), .flags = flags, .kind = "any" },
		};

		for (int step = 0; step < 4; step++) {
			trial.request.count =
				1 + random_below(&seed, __builtin_popcountl(trial.free) + 1);
			trial.free &= ~check_request(&trial, terms);
		}
		pmutab_topology_free(topology);
	}
}

static void nothing_ranks_better_in_any_term(void **state)
{
	check_machines(0, 0, TERMS);
}

static void nothing_ranks_better_among_mixed_kinds(void **state)
{
	check_machines(RANDOM_KINDS, 0, TERMS);
}

/* With whole cores, holes are measured in whole cores, which the plain ranking does not know. */
static void whole_cores_are_refused_only_if_none_add_up(void **state)
{
	check_machines(0, PMUTAB_ALLOC_WHOLE_CORES, NODE_HOLES);
}

static void nodes_and_splits_are_fewest_even_where_groups_do_not_nest(void **state)
{
	check_machines(RANDOM_TANGLED, 0, PACKAGES);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(nothing_ranks_better_in_any_term),
		cmocka_unit_test(nothing_ranks_better_among_mixed_kinds),
		cmocka_unit_test(whole_cores_are_refused_only_if_none_add_up),
		cmocka_unit_test(nodes_and_splits_are_fewest_even_where_groups_do_not_nest),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
