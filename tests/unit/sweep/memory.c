// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Second sweeps and incremental ones: what is remembered saves runs, and misleads nobody. */
#include <string.h>

#include "tests/unit/sweep/world.h"

#define COMMITS 200

struct facts {
	uint32_t culprit; /* or 0 */
	uint32_t stale_culprit; /* what an unclean run takes it to be, or 0 for the same */
	double speed, noise; /* of a figure, which the culprit raises by a fifth; 0 for none */
};

static void fate(struct world *world, struct task *task, uint32_t commit, struct run *run)
{
	const struct facts *facts = world->facts;
	uint32_t culprit =
		run->unclean && facts->stale_culprit ? facts->stale_culprit : facts->culprit;
	bool changed = culprit && commit >= culprit && strcmp(task->name, "build");

	if (facts->speed)
		run_measure(run, task,
			    facts->speed * (changed ? 1.2 : 1) *
				    (1 + facts->noise * random_normal(&world->seed)));
	else if (changed)
		run_fail(run, 1);
}

static void set_up(struct world *world, const struct facts *facts, const char *taskfile,
		   uint64_t seed)
{
	struct graph graph = { 0 };

	graph_line(&graph, COMMITS);
	world_init(world, &graph, taskfile, seed % 2 ? 1 : 4);
	world->fate = fate;
	world->facts = facts;
	world->seed = seed;
}

/* Returns the number of runs. */
static unsigned int sweep_again(struct world *world)
{
	unsigned int before = world->runs;

	world_start_again(world);
	world_sweep(world);
	return world->runs - before;
}

static void assert_culprit(const struct verdict *verdict, uint32_t culprit)
{
	assert_int_equal(verdict->changes.count, !!culprit);
	assert_false(verdict->flaky);
	if (!culprit)
		return;
	assert_int_equal(verdict->changes.at->state, CHANGE_PINNED);
	assert_int_equal(verdict->changes.at->commit, culprit);
}

static void an_unchanged_history_costs_its_ends_and_its_culprit(void **state)
{
	struct facts facts = { .culprit = 77 };
	struct world world;

	set_up(&world, &facts, NULL, 1);
	world.options.bisect = false;
	world_sweep(&world);
	for (int sweep = 0; sweep < 50; sweep++) {
		assert_int_equal(sweep_again(&world), 4);
		assert_culprit(world.verdicts, 77);
	}
	world_free(&world);
}

static void an_unchanged_benchmark_runs_no_other_commit_again(void **state)
{
	for (uint64_t seed = 1; seed <= 100; seed++) {
		struct facts facts = { .culprit = 77, .speed = 100, .noise = seed % 3 * 0.01 };
		struct world world;
		size_t first;

		set_up(&world, &facts, NULL, seed);
		world_sweep(&world);
		first = world.runs;
		sweep_again(&world);
		assert_culprit(world.verdicts, 77);
		for (size_t run = first; run < world.runs; run++) {
			uint32_t commit = world.places.at[run].key;

			assert_true(!commit || commit == 76 || commit == 77 || commit == COMMITS);
		}
		world_free(&world);
	}
}

static void a_changed_script_gets_its_own_culprit(void **state)
{
	static const uint32_t culprits[] = { 0, 1, 40, 41, COMMITS };

	for (size_t i = 0; i < 2 * ARRAY_SIZE(culprits) * ARRAY_SIZE(culprits); i++) {
		struct facts facts = { .culprit = culprits[i % ARRAY_SIZE(culprits)],
				       .speed = i >= 25 ? 100 : 0 };
		struct world world;

		set_up(&world, &facts, NULL, i);
		world_sweep(&world);
		facts.culprit = culprits[i / ARRAY_SIZE(culprits) % ARRAY_SIZE(culprits)];
		sweep_again(&world);
		assert_culprit(world.verdicts, facts.culprit);
		world_free(&world);
	}
}

static void a_slower_machine_outdates_the_figures_and_blames_nobody(void **state)
{
	for (uint64_t seed = 1; seed <= 100; seed++) {
		struct facts facts = { .culprit = seed % 4 < 2 ? 0 : 77,
				       .speed = 100,
				       .noise = 0.01 };
		struct world world;

		set_up(&world, &facts, NULL, seed);
		world_sweep(&world);
		facts.speed = 130;
		sweep_again(&world);
		assert_culprit(world.verdicts, facts.culprit);
		assert_true(world.outdated > 0);
		world_free(&world);
	}
}

static void a_wrong_incremental_build_is_found_out(void **state)
{
	static const struct facts cases[] = { { 50, 120, 0, 0 },	 { 120, 50, 0, 0 },
					      { 50, COMMITS + 1, 0, 0 }, { 0, 50, 0, 0 },
					      { 50, 120, 100, 0 },	 { 0, 50, 100, 0.01 } };

	for (size_t i = 0; i < 2 * ARRAY_SIZE(cases); i++) {
		struct world world;

		set_up(&world, &cases[i / 2], "[task \"t\"]\ncommand = true\nclean = false\n", i);
		world_sweep(&world);
		assert_culprit(world.verdicts, cases[i / 2].culprit);
		world_free(&world);
	}
}

static void two_steps(struct world *world, struct task *task, uint32_t commit, struct run *run)
{
	const uint32_t *end = world->facts;

	run_measure(run, task, commit < 40 ? 100 : commit < 150 ? 90 : *end);
}

static void assert_two_steps(struct world *world)
{
	world->fate = two_steps;
	world_sweep(world);
	assert_int_equal(world->verdicts->changes.count, 2);
	array_for_each(change, &world->verdicts->changes) {
		assert_int_equal(change->state, CHANGE_PINNED);
		assert_int_equal(change->commit, change->kind == CHANGE_FASTER ? 40 : 150);
	}
	assert_true(world->verdicts->gauges->calibrated);
	world_free(world);
}

static void an_incremental_search_finds_every_step_of_an_exact_figure(void **state)
{
	struct world world;

	set_up(&world, NULL, "[task \"t\"]\ncommand = true\nclean = false\n", 1);
	world.facts = &(uint32_t){ 105 };
	assert_two_steps(&world);
}

static void steps_are_found_between_ends_that_are_the_same(void **state)
{
	struct world world;

	set_up(&world, NULL, NULL, 1);
	world.facts = &(uint32_t){ 100 };
	world.board.tasks.at->key[COMMITS] = world.board.tasks.at->key[0];
	world.options.bisect = false;
	assert_two_steps(&world);
}

static void a_culprit_rests_on_fresh_builds(void **state)
{
	struct facts facts = { .culprit = 77 };
	struct world world;

	set_up(&world, &facts,
	       "[task \"build\"]\ncommand = true\noutput = o\n[task \"test\"]\ncommand = true\nneeds = build\n",
	       1);
	world_sweep(&world);
	assert_int_equal(sweep_again(&world), 2 * 4);
	assert_culprit(&world.verdicts[1], 77);
	for (uint32_t commit = 76; commit <= 77; commit++)
		assert_true(evidence_has_trusted(task_evidence(world.board.tasks.at, commit),
						 RUN_PASSED, world.board.began));
	world_free(&world);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_unchanged_history_costs_its_ends_and_its_culprit),
		cmocka_unit_test(an_unchanged_benchmark_runs_no_other_commit_again),
		cmocka_unit_test(a_changed_script_gets_its_own_culprit),
		cmocka_unit_test(a_slower_machine_outdates_the_figures_and_blames_nobody),
		cmocka_unit_test(a_wrong_incremental_build_is_found_out),
		cmocka_unit_test(an_incremental_search_finds_every_step_of_an_exact_figure),
		cmocka_unit_test(steps_are_found_between_ends_that_are_the_same),
		cmocka_unit_test(a_culprit_rests_on_fresh_builds),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
