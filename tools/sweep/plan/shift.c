// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Judges one figure. Repeats at the ends measure its noise; its plateaus are then traced as
 * outcomes are; and a commit is blamed only if it differs from its own parent beyond the noise.
 */
#include <math.h>

#include "tools/sweep/plan/judge.h"
#include "tools/sweep/plan/noise.h"

#define REPEATS_EXACT 3 /* at each end, show that a figure has no noise */
#define REPEATS_NOISY 5 /* at each end measure the noise, and on each side confirm a shift */
/* Settle a difference that is neither clearly noise nor clearly a shift. */
#define REPEATS_MOST 12

struct scale {
	struct judge *judge;
	uint32_t figure;
	struct gauge *gauge;
	ARRAY(struct point) points; /* logarithms, if the gauge is relative */
	uint32_t *point_of; /* by key, or NONE */
	uint32_t oldest, newest; /* the commits that have the figure, or NONE */
	double least_shift;
};

static void gather(const struct evidence *evidence, uint32_t figure, int class, struct point *point)
{
	array_for_each(run, &evidence->runs) {
		if (run->state != RUN_PASSED || run->class != class)
			continue;
		array_for_each(sample, &run->samples)
			if (sample->figure == figure)
				*array_push(&point->values) = sample->value;
	}
}

unsigned int figure_median(const struct evidence *evidence, uint32_t figure, int class,
			   double *median)
{
	struct point point = { 0 };

	if (evidence)
		gather(evidence, figure, class, &point);
	*median = point.values.count ? median_of(point.values.at, point.values.count) : 0;
	free(point.values.at);
	return point.values.count;
}

static void gather_points(struct scale *scale)
{
	const struct task *task = scale->judge->task;

	scale->gauge->relative = true;
	scale->point_of = xcalloc(task->keys.count, sizeof(uint32_t));
	for (uint32_t key = 0; key < task->keys.count; key++) {
		struct point point = { 0 };

		if (task->evidence[key])
			gather(task->evidence[key], scale->figure, scale->judge->verdict->class,
			       &point);
		scale->point_of[key] = point.values.count ? scale->points.count : NONE;
		if (point.values.count)
			*array_push(&scale->points) = point;
		array_for_each(value, &point.values)
			scale->gauge->relative &= *value > 0;
	}
	array_for_each(point, &scale->points) {
		if (scale->gauge->relative)
			array_for_each(value, &point->values)
				*value = log(*value);
		point->median = median_of(point->values.at, point->values.count);
	}
}

static const struct point *point_at(const struct scale *scale, uint32_t commit)
{
	return &scale->points.at[scale->point_of[scale->judge->task->key[commit]]];
}

static enum cell cell_at(const struct scale *scale, uint32_t commit)
{
	const struct judge *judge = scale->judge;
	const struct evidence *evidence = task_evidence(judge->task, commit);

	switch (judge->task->state[commit]) {
	case TASK_ABSENT:
		return CELL_ABSENT;
	case TASK_READY:
	case TASK_UNPREPARED:
		return judge->verdict->hopeless[commit] ? CELL_UNTESTABLE : CELL_OPEN;
	case TASK_WAITING:
	case TASK_RUNNING:
		return CELL_PENDING;
	case TASK_PASSED:
	case TASK_FLAKY:
		break;
	default:
		return CELL_UNTESTABLE;
	}
	if (scale->point_of[judge->task->key[commit]] != NONE)
		return CELL_KNOWN;
	if (evidence->count[RUN_ACTIVE])
		return CELL_PENDING;
	array_for_each(run, &evidence->runs)
		if (run->state != RUN_LOST && run->state != RUN_CANCELLED &&
		    run->class == judge->verdict->class)
			return CELL_UNTESTABLE; /* it ran on the right class, and gave no such
						   figure */
	return CELL_OPEN;
}

static void find_cells(struct scale *scale)
{
	struct series *series = &scale->judge->series;

	scale->oldest = scale->newest = NONE;
	for (uint32_t commit = 0; commit < graph_size(series->graph); commit++) {
		series->cell[commit] = cell_at(scale, commit);
		if (series->cell[commit] != CELL_KNOWN)
			continue;
		if (scale->oldest == NONE)
			scale->oldest = commit;
		scale->newest = commit;
	}
}

/* Wishes for so many repeats in all. True if they are there. */
static bool repeat(struct scale *scale, uint32_t commit, unsigned int repeats, enum reason reason)
{
	size_t have = point_at(scale, commit)->values.count;

	if (have < repeats)
		judge_wish(scale->judge, commit, repeats - have, reason);
	return have >= repeats;
}

static bool repeat_both(struct scale *scale, uint32_t a, uint32_t b, unsigned int repeats,
			enum reason reason)
{
	bool done = repeat(scale, b, repeats, reason);

	return repeat(scale, a, repeats, reason) && done;
}

/* Wishes for a few more repeats of both. False if they have had all that they may. */
static bool look_closer(struct scale *scale, uint32_t a, uint32_t b, enum reason reason)
{
	unsigned int fewest =
		fmin(point_at(scale, a)->values.count, point_at(scale, b)->values.count);

	return !repeat_both(scale, a, b, fmin(fewest + 2, REPEATS_MOST), reason);
}

static bool differ(const struct scale *scale, uint32_t a, uint32_t b, double deviations)
{
	double shift = fabs(point_at(scale, a)->median - point_at(scale, b)->median);

	return shift > scale->least_shift && shift > deviations * scale->gauge->noise;
}

static void calibrate(struct scale *scale)
{
	const struct judge *judge = scale->judge;
	double threshold = board_spec(judge->board, judge->task, scale->newest)->threshold;
	struct gauge *gauge = scale->gauge;
	unsigned int freedom, repeats;

	gauge->noise = pooled_noise(scale->points.at, scale->points.count, &freedom);
	repeats = gauge->noise > 0 ? REPEATS_NOISY : REPEATS_EXACT;
	if (scale->points.count < 2)
		return;
	gauge->calibrated = freedom >= 2 * (repeats - 1) ||
			    repeat_both(scale, scale->oldest, scale->newest, repeats, REASON_NOISE);
	if (gauge->relative)
		scale->least_shift = log1p(threshold);
	else
		scale->least_shift = threshold * fabs(point_at(scale, scale->oldest)->median);
	if (gauge->calibrated)
		find_plateaus(scale->points.at, scale->points.count, gauge->noise,
			      scale->least_shift);
}

/* Confirms in two stages, since most lone outliers are gone after the first. */
static bool confirm_step(struct scale *scale, const struct step *step)
{
	unsigned int repeats = scale->judge->confirm + 1;

	if (repeats > 1 && repeats < REPEATS_NOISY && scale->gauge->noise > 0)
		repeats = REPEATS_NOISY;
	return repeat_both(scale, step->before, step->commit, fmin(repeats, REPEATS_EXACT),
			   REASON_CONFIRM) &&
	       repeat_both(scale, step->before, step->commit, repeats, REASON_CONFIRM);
}

static bool is_lone_value(const struct scale *scale, uint32_t commit)
{
	const struct point *own = point_at(scale, commit);

	array_for_each(point, &scale->points)
		if (point != own && point->plateau == own->plateau)
			return false;
	return true;
}

/* Takes the change a step further. True if it proves to be only where a slope leaves a plateau. */
static bool is_dismissed(struct scale *scale, const struct step *step, struct change *change)
{
	double noise = scale->gauge->noise;
	double shift =
		fabs(point_at(scale, step->commit)->median - point_at(scale, step->before)->median);

	if (shift + SHIFT_IN_DEVIATIONS * noise <= scale->least_shift)
		return true;
	if (change->state == CHANGE_SEARCHING) {
		if (noise > 0 && is_lone_value(scale, step->commit))
			repeat(scale, step->commit, REPEATS_EXACT, REASON_CONFIRM);
		return false;
	}
	if (!confirm_step(scale, step))
		return false;
	if (differ(scale, step->before, step->commit, SHIFT_IN_DEVIATIONS)) {
		change_confirm(change);
		return false;
	}
	return !differ(scale, step->before, step->commit, SHIFT_IN_DEVIATIONS / 2) ||
	       !look_closer(scale, step->before, step->commit, REASON_CONFIRM);
}

static double value_at(const struct scale *scale, uint32_t commit)
{
	double median;

	figure_median(task_evidence(scale->judge->task, commit), scale->figure,
		      scale->judge->verdict->class, &median);
	return median;
}

static void judge_step(struct scale *scale, const struct step *step)
{
	struct judge *judge = scale->judge;
	const struct task *task = judge->task;
	bool rose = point_at(scale, step->commit)->median > point_at(scale, step->before)->median;
	bool better = rose == task->figures.at[scale->figure].higher_is_better;
	struct change *change =
		judge_add_change(judge, step, better ? CHANGE_FASTER : CHANGE_SLOWER);

	change->figure = scale->figure;
	change->old_value = value_at(scale, step->before);
	change->new_value = value_at(scale, step->commit);
	if (is_dismissed(scale, step, change)) {
		free(change->suspects.at);
		judge->verdict->changes.count--;
	}
}

static void judge_points(struct scale *scale)
{
	struct judge *judge = scale->judge;
	struct series *series = &judge->series;
	size_t earlier_changes = judge->verdict->changes.count;
	struct trace trace;

	find_cells(scale);
	if (scale->newest == NONE)
		return;
	calibrate(scale);
	for (uint32_t commit = scale->oldest; commit <= scale->newest; commit++)
		if (series->cell[commit] == CELL_KNOWN)
			series->level[commit] = point_at(scale, commit)->plateau;
	judge_trace(judge, &trace);
	array_for_each(step, &trace.steps)
		judge_step(scale, step);
	trace_free(&trace);

	scale->gauge->old_value = value_at(scale, scale->oldest);
	scale->gauge->new_value = value_at(scale, scale->newest);
	if (series->level[scale->oldest] != series->level[scale->newest])
		scale->gauge->drifts = judge->verdict->changes.count == earlier_changes;
	else if (scale->gauge->calibrated && scale->gauge->noise > 0 &&
		 differ(scale, scale->oldest, scale->newest, SHIFT_IN_DEVIATIONS / 2))
		look_closer(scale, scale->oldest, scale->newest, REASON_NOISE);
}

void judge_figure(struct judge *judge, uint32_t figure)
{
	struct scale scale = { judge, figure, &judge->verdict->gauges[figure], .points = { 0 } };

	gather_points(&scale);
	if (scale.points.count)
		judge_points(&scale);
	array_for_each(point, &scale.points)
		free(point->values.at);
	free(scale.points.at);
	free(scale.point_of);
}
