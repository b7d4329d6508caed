// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A figure's values at each commit. A machine can get slower or faster while a sweep goes on, so
 * one end, the anchor, is run again and again, and other values are taken relative to its nearest
 * runs.
 */
#include <math.h>

#include "tools/sweep/plan/scale.h"

#define RUNS_BETWEEN_ANCHORS 3
#define WIDEST_WINDOW 7
/* Following the anchor adds noise, so it must foretell the anchor's own runs this much better. */
#define FOLLOWING_PAYS 0.75
/* The chance that noise alone puts remembered and new values as far apart as outdates the former.
 */
#define FALSE_OUTDATING_CHANCE 0.002

typedef ARRAY(double) values;

static void gather(const struct board *board, const struct evidence *evidence, uint32_t figure,
		   int class, struct point *point)
{
	array_for_each(run, &evidence->runs) {
		if (run->state != RUN_PASSED || run->class != class)
			continue;
		array_for_each(sample, &run->samples)
			if (sample->figure == figure)
				*array_push(&point->all) =
					(struct measurement){ run->id, sample->value,
							      run_is_trusted(run, board->began) };
	}
}

unsigned int figure_median(const struct board *board, const struct evidence *evidence,
			   uint32_t figure, int class, double *median)
{
	values kinds[2] = { 0 }, *counting;
	struct point point = { 0 };

	if (evidence)
		gather(board, evidence, figure, class, &point);
	array_for_each(each, &point.all)
		*array_push(&kinds[each->trusted]) = each->value;
	counting = &kinds[kinds[true].count > 0];
	*median = counting->count ? median_of(counting->at, counting->count) : 0;
	free(kinds[false].at);
	free(kinds[true].at);
	free(point.all.at);
	return counting->count;
}

void points_gather(struct scale *scale)
{
	const struct task *task = scale->judge->task;

	scale->gauge->relative = true;
	scale->point_of = xcalloc(task->keys.count, sizeof(uint32_t));
	for (uint32_t key = 0; key < task->keys.count; key++) {
		struct point point = { 0 };

		if (task->evidence[key])
			gather(scale->judge->board, task->evidence[key], scale->figure,
			       scale->judge->verdict->class, &point);
		scale->point_of[key] = point.all.count ? scale->points.count : NONE;
		if (point.all.count)
			*array_push(&scale->points) = point;
		array_for_each(each, &point.all)
			scale->gauge->relative &= each->value > 0;
	}
	if (scale->gauge->relative)
		array_for_each(point, &scale->points)
			array_for_each(each, &point->all)
				each->value = log(each->value);
}

/* The anchor's trusted runs, and how many of them around a moment give the machine's speed then. */
struct baseline {
	ARRAY(struct measurement) runs;
	double median;
	size_t window; /* 0 if the machine is steady */
};

/* The median of the runs nearest to a run, without that run itself. */
static double level_near(const struct baseline *baseline, size_t window, int64_t run)
{
	const struct measurement *runs = baseline->runs.at;
	size_t left = 0, right = baseline->runs.count, count = 0;
	double nearest[WIDEST_WINDOW];

	if (!window)
		return baseline->median;
	while (left < right) {
		size_t middle = (left + right) / 2;

		if (runs[middle].run < run)
			left = middle + 1;
		else
			right = middle;
	}
	right += right < baseline->runs.count && runs[right].run == run;
	while (count < window) {
		if (right == baseline->runs.count ||
		    (left && run - runs[left - 1].run < runs[right].run - run))
			nearest[count++] = runs[--left].value;
		else
			nearest[count++] = runs[right++].value;
	}
	return median_of(nearest, count);
}

static double misfit(const struct baseline *baseline, size_t window)
{
	double sum = 0;

	array_for_each(each, &baseline->runs)
		sum += fabs(each->value - level_near(baseline, window, each->run));
	return sum;
}

static void find_baseline(struct baseline *baseline, const struct point *anchor)
{
	static const size_t windows[] = { WIDEST_WINDOW, 3, 2 };
	values all = { 0 };
	double least;

	array_for_each(each, &anchor->all) {
		if (each->trusted) {
			*array_push(&baseline->runs) = *each;
			*array_push(&all) = each->value;
		}
	}
	baseline->median = all.count ? median_of(all.at, all.count) : 0;
	least = FOLLOWING_PAYS * misfit(baseline, 0);
	for (size_t i = 0; i < ARRAY_SIZE(windows); i++) {
		if (all.count > windows[i] + 2 && misfit(baseline, windows[i]) < least) {
			least = misfit(baseline, windows[i]);
			baseline->window = windows[i];
		}
	}
	free(all.at);
}

static double steadied(const struct baseline *baseline, const struct measurement *each)
{
	if (!each->trusted || !baseline->window)
		return each->value;
	return each->value - level_near(baseline, baseline->window, each->run) + baseline->median;
}

static void add_differences(const struct point *point, const struct baseline *baseline,
			    values *differences)
{
	const struct measurement *last[2] = { NULL, NULL };

	array_for_each(each, &point->all) {
		const struct measurement *before = last[each->trusted];

		if (before)
			*array_push(differences) =
				steadied(baseline, each) - steadied(baseline, before);
		last[each->trusted] = each;
	}
}

/* The values that are not trusted count too, unless trusted ones are far from them. */
static void settle_point(struct point *point, const struct baseline *baseline, double noise)
{
	values kinds[2] = { 0 }, all = { 0 }, *counting = &all;

	array_for_each(each, &point->all)
		*array_push(&all) = *array_push(&kinds[each->trusted]) = steadied(baseline, each);
	if (kinds[false].count && kinds[true].count &&
	    fabs(median_of(kinds[true].at, kinds[true].count) -
		 median_of(kinds[false].at, kinds[false].count)) > SHIFT_IN_DEVIATIONS * noise)
		counting = &kinds[true];
	point->count = counting->count;
	point->weight = (counting->count + kinds[true].count) / 2.0;
	point->median = median_of(counting->at, counting->count);
	free(kinds[false].at);
	free(kinds[true].at);
	free(all.at);
}

static size_t count_since(const struct scale *scale, int64_t run)
{
	size_t count = 0;

	array_for_each(point, &scale->points)
		array_for_each(each, &point->all)
			count += each->run > run;
	return count;
}

void points_settle(struct scale *scale, uint32_t anchor)
{
	struct baseline baseline = { 0 };
	values differences = { 0 };

	find_baseline(&baseline, point_at(scale, anchor));
	array_for_each(point, &scale->points)
		add_differences(point, &baseline, &differences);
	scale->gauge->noise = noise_from_differences(differences.at, differences.count);
	scale->gauge->calibrated = differences.count >= 4;
	array_for_each(point, &scale->points)
		settle_point(point, &baseline, scale->gauge->noise);
	if (scale->gauge->noise > 0 && baseline.runs.count &&
	    judge_may_measure(scale->judge, anchor, point_at(scale, anchor)->all.count) &&
	    count_since(scale, baseline.runs.at[baseline.runs.count - 1].run) >=
		    RUNS_BETWEEN_ANCHORS)
		*array_push(&scale->judge->verdict->wishes) =
			(struct wish){ anchor, 1, REASON_NOISE };
	free(baseline.runs.at);
	free(differences.at);
}

/* The chance that noise alone parts the point's old values from its new ones as they are parted. */
static double chance_of_gap(const struct scale *scale, const struct point *point)
{
	double low[2] = { INFINITY, INFINITY }, high[2] = { -INFINITY, -INFINITY }, gap, orders = 1;
	size_t count[2] = { 0 };

	array_for_each(each, &point->all) {
		low[each->trusted] = fmin(low[each->trusted], each->value);
		high[each->trusted] = fmax(high[each->trusted], each->value);
		count[each->trusted]++;
	}
	gap = fmax(low[0] - high[1], low[1] - high[0]);
	if (!count[0] || count[1] < 2 || gap <= fmax(scale->least_shift, scale->gauge->noise))
		return 1;
	if (!scale->gauge->noise ||
	    (count[0] > 1 && gap > 2 * SHIFT_IN_DEVIATIONS * scale->gauge->noise))
		return 0;
	for (size_t i = 1; i <= count[0]; i++)
		orders = orders * (count[1] + i) / i;
	return 2 / orders;
}

bool points_are_outdated(const struct scale *scale)
{
	double chance = 1;

	array_for_each(point, &scale->points)
		chance *= chance_of_gap(scale, point);
	return scale->gauge->calibrated && chance <= FALSE_OUTDATING_CHANCE;
}

bool point_is_disputed(const struct scale *scale, const struct point *point)
{
	double least = fmax(scale->least_shift, 2 * SHIFT_IN_DEVIATIONS * scale->gauge->noise);
	const struct measurement *last = &point->all.at[point->all.count - 1];

	for (const struct measurement *each = point->all.at; each < last; each++)
		if (each->trusted || fabs(each->value - last->value) <= least)
			return false;
	return last->trusted && point->all.count > 1;
}

void points_free(struct scale *scale)
{
	array_for_each(point, &scale->points)
		free(point->all.at);
	free(scale->points.at);
	free(scale->point_of);
}
