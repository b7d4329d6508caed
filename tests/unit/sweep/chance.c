// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Seeded sweeps, with the default settings, of tasks that are flaky, noisy or unlucky. */
#include "tests/unit/sweep/world.h"

#define COMMITS 1000

struct facts {
	bool changes; /* at a random commit */
	double flakiness, losses; /* chances for each run */
	uint64_t flake_signature; /* the real breakage's is 1 */
	bool wordy; /* each failure has a signature of its own */
	double shift, noise, drift; /* of a figure, as fractions; all 0 for none */
	double spikes; /* the chance that a run is disturbed and takes half as long again */
	bool two_classes; /* one twice as slow */
	unsigned int commits; /* COMMITS by default */
	bool backfill;

	uint32_t culprit;
};

struct score {
	unsigned int right, wrong, flaky, drifting, runs;
};

static void fate(struct world *world, struct task *task, uint32_t commit, struct run *run)
{
	const struct facts *facts = world->facts;
	bool changed = facts->changes && commit >= facts->culprit;
	uint64_t *seed = &world->seed;

	if (random_fraction(seed) < facts->losses) {
		run->state = RUN_LOST;
	} else if (random_fraction(seed) < facts->flakiness) {
		run_fail(run, facts->flake_signature);
	} else if (facts->shift || facts->noise || facts->drift) {
		double value =
			100 * (1 + facts->shift * changed) * (1 + facts->drift * commit / COMMITS);

		value *= 1 + facts->noise * random_normal(seed);
		value *= random_fraction(seed) < facts->spikes ? 1.5 : 1;
		run_measure(run, task, value * (1 + run->class));
	} else if (changed) {
		run_fail(run, facts->wordy ? random_next(seed) : 1);
	}
}

/* A sweep that names any innocent commit is wrong, even if it names the culprit too. */
static void sweep_once(struct facts facts, uint64_t seed, struct score *score)
{
	enum change_kind kind = facts.shift > 0	  ? CHANGE_SLOWER
				: facts.shift < 0 ? CHANGE_FASTER
						  : CHANGE_BROKE;
	uint32_t commits = facts.commits ? facts.commits : COMMITS;
	struct commits named = { 0 };
	struct graph graph = { 0 };
	struct world world;
	size_t count;

	graph_line(&graph, commits);
	world_init(&world, &graph, NULL, seed % 2 ? 1 : 4);
	if (facts.two_classes) {
		world.workers.count = 1;
		world_add_workers(&world, 3, "slow");
	}
	world.seed = seed;
	facts.culprit = 1 + random_below(&world.seed, commits);
	world.fate = fate;
	world.facts = &facts;
	world.options.bisect = !facts.backfill;
	world_sweep(&world);

	count = world_culprits(&world, kind, &named);
	if (facts.changes && count == 1 && named.count == 1 && named.at[0] == facts.culprit)
		score->right++;
	else
		score->wrong += count > 0;
	score->flaky += world.verdicts->flaky;
	score->drifting += world.board.tasks.at->figures.count && world.verdicts->gauges->drifts;
	score->runs += world.runs;
	free(named.at);
	world_free(&world);
}

static struct score simulate(const char *name, unsigned int sweeps, struct facts facts)
{
	struct score score = { 0 };

	for (uint64_t seed = 1; seed <= sweeps; seed++)
		sweep_once(facts, seed * 0x10001, &score);
	print_message("# %s: of %u, %u right and %u wrong; %.1f runs each\n", name, sweeps,
		      score.right, score.wrong, (double)score.runs / sweeps);
	return score;
}

static void a_breakage_is_found_though_the_task_is_flaky(void **state)
{
	static const char *const names[] = { "5% flaky, with the same error",
					     "5% flaky, with another error" };

	for (uint64_t signature = 1; signature <= 2; signature++) {
		struct score score = simulate(names[signature - 1], 1000,
					      (struct facts){ .changes = true,
							      .flakiness = 0.05,
							      .flake_signature = signature });

		assert_in_range(score.right, 950, 1000);
		assert_in_range(score.wrong, 0, 5);
	}
}

static void a_coin_toss_is_called_flaky_and_not_blamed(void **state)
{
	struct score score = simulate(
		"50% flaky, no breakage", 1000,
		(struct facts){
			.flakiness = 0.5, .flake_signature = 1, .commits = 30, .backfill = true });

	assert_in_range(score.flaky, 990, 1000);
	assert_in_range(score.wrong, 0, 5);
	score = simulate("50% flaky, no breakage, --bisect", 1000,
			 (struct facts){ .flakiness = 0.5, .flake_signature = 1, .commits = 30 });
	assert_in_range(score.wrong, 0, 10);
}

static void errors_that_never_repeat_are_compared_by_status(void **state)
{
	struct score score =
		simulate("wordy", 100, (struct facts){ .changes = true, .wordy = true });

	assert_int_equal(score.right, 100);
	assert_in_range(score.runs, 1, 100 * 40);
}

static void lost_runs_are_retried_and_never_blamed(void **state)
{
	struct score score =
		simulate("10% lost", 200, (struct facts){ .changes = true, .losses = 0.1 });

	assert_in_range(score.right, 190, 200);
	assert_int_equal(score.wrong, 0);
	assert_int_equal(score.flaky, 0);
}

static void a_slowdown_is_pinned_under_noise(void **state)
{
	struct score score =
		simulate("10% slower, 2% noise", 1000,
			 (struct facts){ .changes = true, .shift = 0.1, .noise = 0.02 });

	assert_in_range(score.right, 950, 1000);
	assert_in_range(score.wrong, 0, 5);
}

static void a_speedup_is_pinned_among_disturbed_runs(void **state)
{
	struct score score = simulate(
		"20% faster, 5% of runs disturbed", 200,
		(struct facts){ .changes = true, .shift = -0.2, .noise = 0.02, .spikes = 0.05 });

	assert_in_range(score.right, 190, 200);
	assert_in_range(score.wrong, 0, 2);
}

static void noise_alone_is_not_blamed(void **state)
{
	assert_in_range(simulate("2% noise, no shift", 500, (struct facts){ .noise = 0.02 }).wrong,
			0, 2);
	assert_in_range(simulate("2% noise, every commit", 100,
				 (struct facts){ .noise = 0.02, .commits = 100, .backfill = true })
				.wrong,
			0, 2);
}

static void a_slope_is_called_drift_and_not_blamed(void **state)
{
	struct score score = simulate("30% drift", 10, (struct facts){ .drift = 0.3 });

	assert_int_equal(score.wrong, 0);
	assert_int_equal(score.drifting, 10);
	assert_in_range(score.runs, 1, 10 * 100);
}

static void figures_are_compared_on_like_workers_only(void **state)
{
	struct facts facts = { .changes = true, .shift = 0.1, .noise = 0.005, .two_classes = true };

	assert_int_equal(simulate("two classes", 100, facts).right, 100);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_breakage_is_found_though_the_task_is_flaky),
		cmocka_unit_test(a_coin_toss_is_called_flaky_and_not_blamed),
		cmocka_unit_test(errors_that_never_repeat_are_compared_by_status),
		cmocka_unit_test(lost_runs_are_retried_and_never_blamed),
		cmocka_unit_test(a_slowdown_is_pinned_under_noise),
		cmocka_unit_test(a_speedup_is_pinned_among_disturbed_runs),
		cmocka_unit_test(noise_alone_is_not_blamed),
		cmocka_unit_test(a_slope_is_called_drift_and_not_blamed),
		cmocka_unit_test(figures_are_compared_on_like_workers_only),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
