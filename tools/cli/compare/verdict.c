// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/cli/compare/verdict.h"
#include "tools/common/memory.h"
#include "tools/common/statistics.h"

#include <math.h>

/* Of calling equal commands different, over all the looks together. */
#define RISK 0.05

/* The number of the first look at or after so many rounds, from 1; and its rounds. */
static unsigned int next_look(size_t *rounds)
{
	unsigned int look = 1;
	size_t at = FIRST_LOOK;

	for (; at < *rounds; look++)
		at += at / 2;
	*rounds = at;
	return look;
}

bool is_look(size_t rounds)
{
	size_t at = rounds;

	next_look(&at);
	return at == rounds;
}

/* Every look is a new chance to be wrong. These shares of the risk add up to less than all of it.
 */
static double risk_at(size_t rounds, const struct rules *rules)
{
	unsigned int look = next_look(&rounds);

	return RISK / rules->comparisons / (rules->looks_once ? 1 : look * (look + 1.0));
}

/* Runs that stray from the rest widen @shift, as far as they move the mean. */
static enum verdict decide(struct interval *shift, double tolerance, const double *a,
			   const double *b, size_t count, bool is_last)
{
	size_t doubtful = is_last ? STRAYS_OF_A_LEVEL : 1;
	double mean;

	if (!interval_is_within(*shift, tolerance)) {
		if (interval_has_zero(*shift))
			return VERDICT_INCONCLUSIVE;
		return shift->low > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
	}
	if (count_strays(b, a, count, tolerance, &mean) < doubtful &&
	    count_strays(a, b, count, tolerance, &mean) < doubtful)
		return VERDICT_SAME;
	count_strays(a, b, count, tolerance, &mean);
	shift->low = fmin(shift->low, fmin(mean, 0));
	shift->high = fmax(shift->high, fmax(mean, 0));
	return VERDICT_INCONCLUSIVE;
}

/* A ratio is a difference of logarithms. */
static struct judgement judge_positive(double *a, double *b, size_t count, double risk,
				       double threshold, bool is_last)
{
	struct interval shift;
	enum verdict verdict;

	for (size_t i = 0; i < count; i++) {
		a[i] = log(a[i]);
		b[i] = log(b[i]);
	}
	shift = shift_between(a, b, count, risk);
	verdict = decide(&shift, log1p(threshold), a, b, count, is_last);
	return (struct judgement){ exp(shift.estimate), isinf(shift.low) ? NAN : exp(shift.low),
				   isinf(shift.high) ? NAN : exp(shift.high), verdict };
}

static double ratio_of(double shift, double usual)
{
	if (usual > 0 && isfinite(shift))
		return fmax(1 + shift / usual, 0);
	return shift ? NAN : 1;
}

/* A figure that can be 0 has no logarithm, so its difference is held against the first one's
 * median. */
static struct judgement judge_any(const double *a, const double *b, size_t count, double risk,
				  double threshold, bool is_last)
{
	struct interval shift = shift_between(a, b, count, risk);
	double *copy = memcpy(xcalloc(count, sizeof(*a)), a, count * sizeof(*a));
	double usual = median_of(copy, count);
	enum verdict verdict = decide(&shift, threshold * fabs(usual), a, b, count, is_last);

	free(copy);
	return (struct judgement){ ratio_of(shift.estimate, usual), ratio_of(shift.low, usual),
				   ratio_of(shift.high, usual), verdict };
}

struct judgement judge(const double *first, const double *later, size_t rounds,
		       const struct rules *rules, bool is_last)
{
	double *a = xcalloc(2 * rounds + 1, sizeof(*a)), *b = a + rounds,
	       risk = risk_at(rounds, rules);
	struct judgement judgement = { NAN, NAN, NAN, VERDICT_INCONCLUSIVE };
	bool is_positive = true;
	size_t count = 0;

	for (size_t i = 0; i < rounds; i++) {
		if (isnan(first[i]) || isnan(later[i]))
			continue;
		a[count] = first[i];
		b[count++] = later[i];
		is_positive &= first[i] > 0 && later[i] > 0;
	}
	if (count && is_positive)
		judgement = judge_positive(a, b, count, risk, rules->threshold, is_last);
	else if (count)
		judgement = judge_any(a, b, count, risk, rules->threshold, is_last);
	free(a);
	return judgement;
}

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = { "inconclusive", "same", "slower", "faster" };

	return names[verdict];
}
