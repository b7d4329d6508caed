// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Seeded sweeps, with the default settings, of benchmarks under each kind of real noise. */
#include <math.h>

#include "tests/unit/sweep/noises.h"
#include "tests/unit/sweep/world.h"

#define SWEEPS 1000
#define NOISE 0.02

struct facts {
	double (*draw)(uint64_t *seed, double *state);
	double *state;
	double noise, shift; /* as fractions */
	uint32_t commits, culprit;
	bool backfill;
};

struct score {
	unsigned int right, wrong, doubtful, runs;
};

static void fate(struct world *world, struct task *task, uint32_t commit, struct run *run)
{
	const struct facts *facts = world->facts;
	double noise = facts->noise * facts->draw(&world->seed, facts->state);

	run_measure(run, task, 100 * exp(noise + (commit >= facts->culprit) * facts->shift));
}

static struct score simulate(const char *name, unsigned int sweeps, struct facts facts)
{
	struct commits named = { 0 };
	struct score score = { 0 };

	for (uint64_t seed = 1; seed <= sweeps; seed++) {
		struct graph graph = { 0 };
		struct world world;
		double state = 0;
		size_t count;

		graph_line(&graph, facts.commits);
		world_init(&world, &graph, NULL, seed % 2 ? 1 : 4);
		world.seed = seed * 0x10001;
		facts.culprit = 1 + random_below(&world.seed, facts.commits);
		facts.state = &state;
		world.fate = fate;
		world.facts = &facts;
		world.options.bisect = !facts.backfill;
		world_sweep(&world);

		count = world_culprits(&world, CHANGE_SLOWER, &named);
		if (facts.shift && count == 1 && named.count == 1 && named.at[0] == facts.culprit)
			score.right++;
		else if (count)
			score.wrong++;
		else
			score.doubtful += world.verdicts->gauges->inconclusive ||
					  world.verdicts->gauges->drifts;
		score.runs += world.runs;
		world_free(&world);
	}
	print_message(
		"# %s, %.0f%% noise, %.0f%% step, %u commits%s: of %u, %u right, %u wrong, %u in doubt; %.0f runs each\n",
		name, 100 * facts.noise, 100 * facts.shift, facts.commits,
		facts.backfill ? ", all run" : "", sweeps, score.right, score.wrong, score.doubtful,
		(double)score.runs / sweeps);
	free(named.at);
	return score;
}

static void no_noise_is_blamed_on_a_commit(void **state)
{
	for (const struct kind *kind = kinds; kind < kinds + ARRAY_SIZE(kinds); kind++) {
		struct facts facts = { kind->draw, .noise = NOISE, .commits = 200 };

		assert_in_range(simulate(kind->name, SWEEPS, facts).wrong, 0, 5);
		/* Here the ends are the culprit and its parent, so one comparison decides. */
		facts = (struct facts){ kind->draw, .noise = 0.1, .commits = 1 };
		assert_in_range(simulate(kind->name, SWEEPS, facts).wrong, 0, 5);
		facts = (struct facts){ kind->draw, .noise = NOISE, .commits = 40,
					.backfill = true };
		assert_in_range(simulate(kind->name, SWEEPS / 5, facts).wrong, 0, 1);
	}
}

static void a_step_of_five_times_the_noise_is_pinned(void **state)
{
	for (const struct kind *kind = kinds; kind < kinds + ARRAY_SIZE(kinds); kind++) {
		struct score score = simulate(kind->name, SWEEPS,
					      (struct facts){ kind->draw, .noise = NOISE,
							      .shift = 5 * NOISE, .commits = 200 });

		assert_in_range(score.right, 950, SWEEPS);
		assert_in_range(score.wrong, 0, 5);
	}
}

static void a_step_that_the_noise_hides_gets_no_clean_bill(void **state)
{
	struct score score = simulate(
		"normal", 200,
		(struct facts){ kinds[NORMAL].draw, .noise = 0.2, .shift = 0.25, .commits = 12 });

	assert_in_range(score.wrong, 0, 2);
	assert_int_equal(score.right + score.wrong + score.doubtful, 200);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(no_noise_is_blamed_on_a_commit),
		cmocka_unit_test(a_step_of_five_times_the_noise_is_pinned),
		cmocka_unit_test(a_step_that_the_noise_hides_gets_no_clean_bill),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
