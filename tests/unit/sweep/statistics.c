// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The intervals hold the truth as often as they claim to. */
#include <math.h>

#include "tests/unit/sweep/world.h"
#include "tools/common/statistics.h"

static void an_interval_needs_as_many_pairs_as_its_risk_asks(void **state)
{
	static const double a[] = { 1, 2, 3, 4, 5, 6, 7 }, b[] = { 11, 12, 13, 14, 15, 16, 17 };
	/* Seven and seven have 3,432 orders, and a quarter of the risk goes to each end of this
	 * test. */
	struct interval seven = shift_between(a, b, 7, 4.01 / 3432);

	assert_true(seven.estimate == 10 && seven.low == 4 && seven.high == 16);
	assert_true(isinf(shift_between(a, b, 7, 3.99 / 3432).low));
	assert_true(isinf(shift_between(a, b, 1, 0.5).high));
}

static void intervals_miss_no_more_often_than_their_risk(void **state)
{
	static const size_t sizes[] = { 6, 12, 25, 26, 60 };
	uint64_t seed = 1;

	for (size_t size = 0; size < ARRAY_SIZE(sizes); size++) {
		unsigned int misses = 0;

		for (int trial = 0; trial < 1000; trial++) {
			struct interval interval;
			double a[60], b[60];

			for (size_t i = 0; i < sizes[size]; i++) {
				a[i] = exp(random_normal(&seed));
				b[i] = exp(random_normal(&seed)) + 3;
			}
			interval = shift_between(a, b, sizes[size], 0.1);
			misses += interval.low > 3 || interval.high < 3;
		}
		/* Each of the two tests has half of the risk, and they overlap. */
		assert_in_range(misses, 20, 100);
	}
}

static void a_second_level_counts_as_noise_and_one_wild_value_does_not(void **state)
{
	double levels[100], wild[100];

	for (int i = 0; i < 100; i++) {
		levels[i] = i % 2 ? 10 : 0;
		wild[i] = i ? 1 : 1000;
	}
	assert_true(noise_from_differences(levels, 100) > 4);
	assert_true(noise_from_differences(wild, 100) < 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_interval_needs_as_many_pairs_as_its_risk_asks),
		cmocka_unit_test(intervals_miss_no_more_often_than_their_risk),
		cmocka_unit_test(a_second_level_counts_as_noise_and_one_wild_value_does_not),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
