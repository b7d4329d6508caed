// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Sweeps of tasks that always say the same: the right culprits, in few runs and rounds. */
#include <string.h>

#include "tests/unit/sweep/world.h"

#define MAX_BREAKS 5

/* Each break adds an error line to all its descendants. */
struct facts {
	uint32_t breaks[MAX_BREAKS];
	unsigned int count;
	uint32_t fix; /* of the first break, or 0 */
	uint32_t first_skip, skips; /* these exit 125 */
	uint32_t first_unbuildable, unbuildables; /* here "build" fails */
};

static void fate(struct world *world, struct task *task, uint32_t commit, struct run *run)
{
	const struct graph *graph = &world->board.graph;
	const struct facts *facts = world->facts;
	struct ancestry ancestry = { 0 };
	uint64_t errors = 0;

	for (unsigned int i = 0; i < facts->count; i++)
		errors |= (uint64_t)is_ancestor(&ancestry, graph, facts->breaks[i], commit) << i;
	if (facts->fix && is_ancestor(&ancestry, graph, facts->fix, commit))
		errors &= ~1ULL;
	ancestry_free(&ancestry);
	if (!strcmp(task->name, "build"))
		errors = commit - facts->first_unbuildable < facts->unbuildables;
	if (commit - facts->first_skip < facts->skips)
		run->state = RUN_SKIPPED;
	else if (errors)
		run_fail(run, errors);
}

static void set_up(struct world *world, struct graph *graph, const struct facts *facts,
		   const char *taskfile, unsigned int workers)
{
	world_init(world, graph, taskfile, workers);
	world->fate = fate;
	world->facts = facts;
	world->confirm = 0;
}

static void sweep_line(struct world *world, const struct facts *facts, unsigned int workers)
{
	struct graph graph = { 0 };

	graph_line(&graph, 1000);
	set_up(world, &graph, facts, NULL, workers);
	world_sweep(world);
}

static void assert_change(const struct verdict *verdict, size_t index, enum change_kind kind,
			  uint32_t commit)
{
	assert_true(index < verdict->changes.count);
	assert_int_equal(verdict->changes.at[index].state, CHANGE_PINNED);
	assert_int_equal(verdict->changes.at[index].kind, kind);
	assert_int_equal(verdict->changes.at[index].commit, commit);
}

static void k_breakages_take_at_most_2_plus_10k_runs(void **state)
{
	uint64_t seed = 1;

	for (unsigned int k = 1; k <= MAX_BREAKS; k++) {
		unsigned int most = 0;

		for (int trial = 0; trial < 60; trial++) {
			struct facts facts = { .count = k };
			struct world world;

			for (unsigned int i = 0, last = 0; i < k; i++)
				last = facts.breaks[i] =
					last + 1 + random_below(&seed, (1000 - last) / (k - i));
			sweep_line(&world, &facts, 1);
			assert_int_equal(world.verdicts->changes.count, k);
			for (unsigned int i = 0; i < k; i++)
				assert_change(world.verdicts, i, i ? CHANGE_CHANGED : CHANGE_BROKE,
					      facts.breaks[i]);
			most = world.runs > most ? world.runs : most;
			world_free(&world);
		}
		print_message("# %u breakages: at most %u runs\n", k, most);
		assert_in_range(most, 1, 2 + 10 * k);
	}
}

static void one_breakage_anywhere_takes_few_rounds(void **state)
{
	static const unsigned int limits[][2] = { { 1, 12 }, { 4, 6 }, { 16, 4 } };

	for (size_t i = 0; i < ARRAY_SIZE(limits); i++) {
		unsigned int most = 0;

		for (uint32_t commit = 1; commit <= 1000; commit++) {
			struct facts facts = { .breaks = { commit }, .count = 1 };
			struct world world;

			sweep_line(&world, &facts, limits[i][0]);
			assert_change(world.verdicts, 0, CHANGE_BROKE, commit);
			most = world.rounds > most ? world.rounds : most;
			world_free(&world);
		}
		print_message("# %u workers: at most %u rounds\n", limits[i][0], most);
		assert_in_range(most, 1, limits[i][1]);
	}
}

static void the_newest_commit_comes_first_and_then_the_base(void **state)
{
	struct queue queue = { 0 };
	struct graph graph = { 0 };
	struct world world;

	graph_line(&graph, 1000);
	world_init(&world, &graph, NULL, 3);
	world.options.bisect = false;
	world_plan(&world, &queue);
	assert_int_equal(queue.count, 3);
	assert_int_equal(queue.at[0].commit, 1000);
	assert_int_equal(queue.at[0].reason, REASON_NEWEST);
	assert_int_equal(queue.at[1].commit, 0);
	assert_int_equal(queue.at[1].reason, REASON_BASE);
	assert_int_equal(queue.at[2].commit, BLAME_LIMIT);
	assert_int_equal(queue.at[2].reason, REASON_BACKFILL);
	free(queue.at);
	world_free(&world);
}

static void a_breakage_on_any_branch_is_pinned(void **state)
{
	unsigned int runs = 0, trials = 300;
	uint64_t seed = 2;

	for (unsigned int trial = 0; trial < trials; trial++) {
		struct facts facts = { .breaks = { 1 + random_below(&seed, 500) }, .count = 1 };
		struct graph graph = { 0 };
		struct world world;

		graph_tangle(&graph, 500, &seed);
		set_up(&world, &graph, &facts, NULL, 1);
		world_sweep(&world);
		assert_int_equal(world.verdicts->changes.count, 1);
		assert_change(world.verdicts, 0, CHANGE_BROKE, facts.breaks[0]);
		runs += world.runs;
		world_free(&world);
	}
	/* The two ends and log2(500) make 11; a merge's other parent may add one. */
	print_message("# %.1f runs on average\n", (double)runs / trials);
	assert_in_range(runs, 1, 13 * trials);
}

static void no_merge_is_blamed_for_what_it_inherits(void **state)
{
	uint64_t seed = 3;

	for (int trial = 0; trial < 100; trial++) {
		struct facts facts = { .breaks = { 1 + random_below(&seed, 40) }, .count = 1 };
		struct ancestry ancestry = { 0 };
		struct graph graph = { 0 };
		struct world world;

		graph_tangle(&graph, 80, &seed);
		do
			facts.fix = facts.breaks[0] + 1 + random_below(&seed, 80 - facts.breaks[0]);
		while (!is_ancestor(&ancestry, &graph, facts.breaks[0], facts.fix));
		ancestry_free(&ancestry);
		set_up(&world, &graph, &facts, NULL, 1 + trial % 4);
		world.options.bisect = false;
		world_sweep(&world);
		assert_int_equal(world.runs, 81);
		assert_int_equal(world.verdicts->changes.count, 2);
		assert_change(world.verdicts, 0, CHANGE_BROKE, facts.breaks[0]);
		assert_change(world.verdicts, 1, CHANGE_FIXED, facts.fix);
		world_free(&world);
	}
}

static void skipped_commits_give_an_honest_range(void **state)
{
	uint64_t seed = 4;

	for (int trial = 0; trial < 300; trial++) {
		struct facts facts = { .count = 1,
				       .first_skip = 490,
				       .skips = 1 + random_below(&seed, 20) };
		uint32_t after = facts.first_skip + facts.skips;
		const struct change *change;
		struct world world;

		facts.breaks[0] = 480 + random_below(&seed, 40);
		sweep_line(&world, &facts, 1 + trial % 3);
		assert_int_equal(world.verdicts->changes.count, 1);
		change = world.verdicts->changes.at;
		if (facts.breaks[0] < facts.first_skip || facts.breaks[0] > after) {
			assert_change(world.verdicts, 0, CHANGE_BROKE, facts.breaks[0]);
		} else {
			assert_int_equal(change->state, CHANGE_HIDDEN);
			assert_int_equal(change->commit, after);
			assert_int_equal(change->suspects.count, facts.skips);
			assert_int_equal(change->suspects.at[0].commit, facts.first_skip);
		}
		world_free(&world);
	}
}

static void ends_that_cannot_be_tested_are_approached(void **state)
{
	static const struct facts cases[] = {
		{ { 700 }, 1, .first_skip = 0, .skips = 1 },
		{ { 301 }, 1, .first_skip = 0, .skips = 300 },
		{ { 999 }, 1, .first_skip = 1000, .skips = 1 },
		{ { 399 }, 1, .first_skip = 400, .skips = 601 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct world world;

		sweep_line(&world, &cases[i], 1);
		assert_change(world.verdicts, 0, CHANGE_BROKE, cases[i].breaks[0]);
		/* The ends; log2(1000) to get past the untestable ones; and as many to pin the
		 * break. */
		assert_in_range(world.runs, 1, 2 + 10 + 10);
		world_free(&world);
	}
}

static const char built_then_tested[] = "[task \"test\"]\ncommand = true\nneeds = build\n"
					"[task \"build\"]\ncommand = true\n";

static void a_search_builds_only_the_commits_that_it_tests(void **state)
{
	struct facts facts = { .breaks = { 333 }, .count = 1 };
	struct graph graph = { 0 };
	struct world world;

	graph_line(&graph, 1000);
	set_up(&world, &graph, &facts, built_then_tested, 1);
	world_sweep(&world);
	assert_change(&world.verdicts[1], 0, CHANGE_BROKE, 333);
	assert_int_equal(world.verdicts[0].runs, world.verdicts[1].runs);
	assert_in_range(world.verdicts[1].runs, 1, 12);
	world_free(&world);
}

static void a_long_broken_build_is_not_tried_commit_by_commit(void **state)
{
	struct facts facts = { { 500 }, 1, .first_unbuildable = 300, .unbuildables = 400 };
	struct graph graph = { 0 };
	struct world world;

	graph_line(&graph, 1000);
	set_up(&world, &graph, &facts, built_then_tested, 1);
	world_sweep(&world);
	assert_change(&world.verdicts[0], 0, CHANGE_BROKE, 300);
	assert_change(&world.verdicts[0], 1, CHANGE_FIXED, 700);
	assert_int_equal(world.verdicts[1].changes.at->state, CHANGE_HIDDEN);
	assert_int_equal(world.verdicts[1].changes.at->suspects.count, 400);
	/*
	 * Both tasks at both ends, and the build in the middle. Then each edge of the broken builds
	 * is among 500 commits: log2(500) probes, each a build and at most one test.
	 */
	assert_in_range(world.runs, 1, 2 * 2 + 1 + 2 * 9 * 2);
	world_free(&world);
}

static void priority_orders_tasks_within_a_reason(void **state)
{
	struct queue queue = { 0 };
	struct graph graph = { 0 };
	struct world world;

	graph_line(&graph, 9);
	world_init(&world, &graph,
		   "[task \"a\"] command = a\n[task \"b\"] command = b\npriority = 2", 3);
	world_plan(&world, &queue);
	assert_string_equal(queue.at[0].task->name, "b");
	assert_string_equal(queue.at[1].task->name, "a");
	assert_int_equal(queue.at[1].reason, REASON_NEWEST);
	assert_string_equal(queue.at[2].task->name, "b");
	free(queue.at);
	world_free(&world);
}

static void only_free_workers_get_runs(void **state)
{
	struct queue queue = { 0 };
	struct graph graph = { 0 };
	struct world world;

	graph_line(&graph, 9);
	world_init(&world, &graph, NULL, 3);
	world.workers.at[0].state = WORKER_DEAD;
	world.workers.at[1].state = WORKER_QUARANTINED;
	world_plan(&world, &queue);
	assert_int_equal(queue.count, 1);
	assert_ptr_equal(queue.at[0].worker, &world.workers.at[2]);
	free(queue.at);
	world_free(&world);
}

/* The quick count of every commit's reach must be what recording a run there really takes. */
static void measured_gains_are_those_of_real_runs(void **state)
{
	struct graph graph = { 0 };
	uint64_t seed = 5;
	struct blame blame;

	graph_tangle(&graph, 1500, &seed);
	blame_init(&blame, &graph);
	for (int run = 0; run < 300; run++) {
		uint32_t commit = random_below(&seed, 1501), donor = blame.owner[commit];
		uint32_t before = donor == NONE ? 0 : blame.size[donor], owned = 0;
		double gain;

		blame_measure(&blame);
		gain = blame_gain(&blame, commit);
		assert_true(blame_record(&blame, commit));
		for (uint32_t other = 0; other <= 1500; other++)
			owned += blame.owner[other] == commit;
		assert_int_equal(owned, blame.size[commit]);
		assert_in_range(owned, 1, BLAME_LIMIT);
		assert_float_equal(gain, testedness_gain(owned, before), 1e-6);
	}
	blame_free(&blame);
	graph_free(&graph);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(k_breakages_take_at_most_2_plus_10k_runs),
		cmocka_unit_test(one_breakage_anywhere_takes_few_rounds),
		cmocka_unit_test(the_newest_commit_comes_first_and_then_the_base),
		cmocka_unit_test(a_breakage_on_any_branch_is_pinned),
		cmocka_unit_test(no_merge_is_blamed_for_what_it_inherits),
		cmocka_unit_test(skipped_commits_give_an_honest_range),
		cmocka_unit_test(ends_that_cannot_be_tested_are_approached),
		cmocka_unit_test(a_search_builds_only_the_commits_that_it_tests),
		cmocka_unit_test(a_long_broken_build_is_not_tried_commit_by_commit),
		cmocka_unit_test(priority_orders_tasks_within_a_reason),
		cmocka_unit_test(only_free_workers_get_runs),
		cmocka_unit_test(measured_gains_are_those_of_real_runs),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
