// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The verdicts of "pmutab compare", in seeded simulations under the sweep's kinds of noise. */
#include <math.h>

#include "tests/unit/sweep/noises.h"
#include "tests/unit/unit.h"
#include "tools/cli/compare/verdict.h"
#include "tools/common/memory.h"

#define TRIALS 1000
#define ROUNDS 150 /* that two commands of 100 ms have in the default time */

static const struct rules defaults = { .threshold = 0.02, .comparisons = 1 };

struct score {
	unsigned int verdicts[VERDICT_FASTER + 1];
	unsigned int misses; /* intervals without the true ratio */
};

static struct score simulate(const struct kind *kind, double noise, double ratio,
			     unsigned int trials)
{
	struct score score = { 0 };
	size_t all_rounds = 0;

	for (uint64_t trial = 1; trial <= trials; trial++) {
		double values[2][ROUNDS], state = 0;
		struct judgement judgement = { 0 };
		uint64_t seed = trial * 0x10001;
		size_t rounds = 0;

		while (rounds < ROUNDS && judgement.verdict == VERDICT_INCONCLUSIVE) {
			unsigned int side = random_below(&seed, 2);

			for (int i = 0; i < 2; i++, side = !side)
				values[side][rounds] =
					(side ? ratio : 1) * exp(noise * kind->draw(&seed, &state));
			if (is_look(++rounds) || rounds == ROUNDS)
				judgement = judge(values[0], values[1], rounds, &defaults,
						  rounds == ROUNDS);
		}
		score.verdicts[judgement.verdict]++;
		score.misses += judgement.low > ratio || judgement.high < ratio;
		all_rounds += rounds;
	}
	print_message(
		"# %s, %.0f%% noise, ratio %.2f: %u slower, %u faster, %u same, %u inconclusive; %.0f rounds each\n",
		kind->name, 100 * noise, ratio, score.verdicts[VERDICT_SLOWER],
		score.verdicts[VERDICT_FASTER], score.verdicts[VERDICT_SAME],
		score.verdicts[VERDICT_INCONCLUSIVE], (double)all_rounds / trials);
	return score;
}

static void equal_commands_are_seldom_called_different(void **state)
{
	for (const struct kind *kind = kinds; kind < kinds + NR_KINDS; kind++) {
		struct score score = simulate(kind, 0.02, 1, TRIALS);

		assert_in_range(score.verdicts[VERDICT_SLOWER] + score.verdicts[VERDICT_FASTER], 0,
				50);
		assert_in_range(score.verdicts[VERDICT_SAME], 900, TRIALS);
		/* With more noise there are more looks, and so more chances to be wrong. */
		score = simulate(kind, 0.1, 1, TRIALS / 10);
		assert_in_range(score.verdicts[VERDICT_SLOWER] + score.verdicts[VERDICT_FASTER], 0,
				5);
	}
}

static void five_percent_is_found_under_two_percent_of_noise(void **state)
{
	for (const struct kind *kind = kinds; kind < kinds + NR_KINDS; kind++) {
		struct score score = simulate(kind, 0.02, 1.05, TRIALS);

		assert_in_range(score.verdicts[VERDICT_SLOWER], 950, TRIALS);
		assert_in_range(score.misses, 0, 50);
	}
	assert_in_range(simulate(kinds, 0.02, 0.95, TRIALS).verdicts[VERDICT_FASTER], 950, TRIALS);
}

static struct judgement judge_steps(size_t rounds, double first, double later, size_t odd,
				    double odd_value)
{
	double *values = xcalloc(2 * rounds, sizeof(*values));
	struct judgement judgement;

	for (size_t i = 0; i < rounds; i++) {
		values[i] = first;
		values[rounds + i] = i < odd ? odd_value : later;
	}
	judgement = judge(values, values + rounds, rounds, &defaults, true);
	free(values);
	return judgement;
}

static void edge_cases_have_the_right_verdict(void **state)
{
	static const struct {
		size_t rounds;
		double first, later;
		size_t odd;
		double odd_value, ratio;
		enum verdict verdict;
	} cases[] = {
		{ 3, 1, 2, 0, 0, 2, VERDICT_INCONCLUSIVE },
		{ 8, 1, 2, 0, 0, 2, VERDICT_SLOWER },
		{ 100000, 2, 1, 0, 0, 0.5, VERDICT_FASTER },
		{ 8, 100, 101, 0, 0, 1.01, VERDICT_SAME },
		{ 8, 0, 0, 0, 0, 1, VERDICT_SAME },
		{ 8, 0, 5, 0, 0, NAN, VERDICT_SLOWER },
		{ 8, 5, 0, 0, 0, 0, VERDICT_FASTER },
		{ 8, NAN, NAN, 0, 0, NAN, VERDICT_INCONCLUSIVE },
		{ 30, 1, 2, 5, NAN, 2, VERDICT_SLOWER },
		/* A median does not see that every tenth run takes twice as long. */
		{ 100, 1, 1, 10, 2, 1, VERDICT_INCONCLUSIVE },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct judgement got = judge_steps(cases[i].rounds, cases[i].first, cases[i].later,
						   cases[i].odd, cases[i].odd_value);

		if (got.verdict != cases[i].verdict ||
		    !isnan(got.ratio) != !isnan(cases[i].ratio) ||
		    fabs(got.ratio - cases[i].ratio) > 1e-9)
			fail_msg("case %zu is %s, with a ratio of %g", i, verdict_name(got.verdict),
				 got.ratio);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(equal_commands_are_seldom_called_different),
		cmocka_unit_test(five_percent_is_found_under_two_percent_of_noise),
		cmocka_unit_test(edge_cases_have_the_right_verdict),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
