// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Judges one figure. Its ends are compared, which also measures the noise. Its plateaus are then
 * traced as outcomes are, but they only steer the search: a commit is blamed only if pairs of runs
 * show that it differs from its own parent.
 */
#include <math.h>

#include "tools/sweep/plan/scale.h"

#define REPEATS_OF_A_LONE_VALUE 3
#define MOST_REPEATS_IN_A_SEARCH 6
/* A search goes by medians that are this many standard errors apart. */
#define SEARCH_IN_ERRORS 4.0
/* What cannot be ruled out is no cause for doubt up to this many thresholds, or this much above
 * one. */
#define TOLERANCE_FACTOR 2.5
#define TOLERANCE_MARGIN 0.03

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
	/* It may have run on the right class, and given no such figure. */
	array_for_each(run, &evidence->runs)
		if (run->state != RUN_LOST && run->state != RUN_CANCELLED &&
		    run->class == judge->verdict->class)
			return CELL_UNTESTABLE;
	return CELL_OPEN;
}

static void find_cells(struct scale *scale)
{
	struct series *series = &scale->judge->series;

	for (uint32_t commit = 0; commit < graph_size(series->graph); commit++) {
		series->cell[commit] = cell_at(scale, commit);
		if (series->cell[commit] != CELL_KNOWN)
			continue;
		if (scale->gauge->oldest == NONE)
			scale->gauge->oldest = commit;
		scale->gauge->newest = commit;
	}
}

static void set_thresholds(struct scale *scale)
{
	const struct gauge *gauge = scale->gauge;
	double threshold =
		board_spec(scale->judge->board, scale->judge->task, gauge->newest)->threshold;
	double tolerance = fmin(TOLERANCE_FACTOR * threshold, threshold + TOLERANCE_MARGIN);

	scale->least_shift =
		gauge->relative ? log1p(threshold) : threshold * fabs(gauge->old_value);
	scale->tolerance = gauge->relative ? log1p(tolerance) : tolerance * fabs(gauge->old_value);
}

/* The oldest commit, unless that is a base on another branch and the fork point has the figure. */
static uint32_t find_start(const struct scale *scale)
{
	const struct series *series = &scale->judge->series;
	uint32_t start = scale->gauge->oldest;

	for (uint32_t commit = start;
	     graph_role(series->graph, commit) != ROLE_INSIDE && commit < scale->gauge->newest;
	     commit++)
		if (graph_role(series->graph, commit) == ROLE_BASE &&
		    series->cell[commit] == CELL_KNOWN)
			start = commit;
	return start;
}

/* The comparison of the ends knows better than the plateaus whether those two differ. */
static void assign_levels(struct scale *scale, uint32_t start, enum difference ends)
{
	struct point *old = point_at(scale, start), *new = point_at(scale, scale->gauge->newest);
	struct series *series = &scale->judge->series;
	uint32_t shared;

	if (scale->gauge->calibrated)
		find_plateaus(scale->points.at, scale->points.count, scale->gauge->noise,
			      scale->least_shift);
	shared = old->plateau;
	if (ends == DIFFERENCE_REAL && new->plateau == shared) {
		array_for_each(point, &scale->points)
			if (point->plateau == shared &&
			    fabs(point->median - new->median) < fabs(point->median - old->median))
				point->plateau = scale->points.count;
	} else if (ends != DIFFERENCE_REAL &&
		   (ends != DIFFERENCE_PENDING || scale->points.count == 2)) {
		new->plateau = shared;
	}
	for (uint32_t commit = scale->gauge->oldest; commit <= scale->gauge->newest; commit++)
		if (series->cell[commit] == CELL_KNOWN)
			series->level[commit] = point_at(scale, commit)->plateau;
}

static void repeat(struct scale *scale, uint32_t commit, unsigned int repeats)
{
	size_t have = point_at(scale, commit)->count;

	if (have < repeats)
		judge_wish(scale->judge, commit, repeats - have, REASON_CONFIRM);
}

static bool is_lone_value(const struct scale *scale, uint32_t commit)
{
	const struct point *own = point_at(scale, commit);

	array_for_each(point, &scale->points)
		if (point != own && point->plateau == own->plateau)
			return false;
	return true;
}

/* A value that misleads the search costs more runs than its repeats do. */
static void steady_search(struct scale *scale, const struct step *step, double shift)
{
	double errors = SEARCH_IN_ERRORS * scale->gauge->noise / shift;
	unsigned int repeats = fmin(ceil(errors * errors), MOST_REPEATS_IN_A_SEARCH);

	if (!scale->gauge->noise)
		return;
	repeat(scale, step->commit, repeats);
	repeat(scale, step->before, repeats);
	if (is_lone_value(scale, step->commit))
		repeat(scale, step->commit, REPEATS_OF_A_LONE_VALUE);
}

/* With --confirm 0, one trusted run of each will do. */
static bool takes_on_trust(struct scale *scale, const struct step *step)
{
	const uint32_t commits[] = { step->commit, step->before };
	struct judge *judge = scale->judge;
	bool trusted = true;

	for (size_t i = 0; i < ARRAY_SIZE(commits); i++) {
		if (evidence_has_trusted(task_evidence(judge->task, commits[i]), RUN_PASSED,
					 judge_since(judge, step->commit, step->before)))
			continue;
		judge_wish(judge, commits[i], 1, REASON_CONFIRM);
		trusted = false;
	}
	return trusted;
}

/* Takes the change a step further. Returns false if it proves to be none. */
static bool pursue(struct scale *scale, const struct step *step, struct change *change,
		   double *shift)
{
	const struct gauge *gauge = scale->gauge;
	double tolerance = SHIFT_IN_DEVIATIONS * gauge->noise;
	struct comparison comparison;

	/* This is only where a slope leaves a plateau. */
	if (fabs(*shift) + SHIFT_IN_DEVIATIONS * gauge->noise <= scale->least_shift)
		return false;
	if (change->state == CHANGE_SEARCHING) {
		steady_search(scale, step, *shift);
		return true;
	}
	if (!scale->judge->confirm) {
		if (takes_on_trust(scale, step))
			change_confirm(scale->judge, change);
		return fabs(*shift) > scale->least_shift;
	}
	if (gauge->ends.difference == DIFFERENCE_REAL)
		tolerance = fmin(tolerance, fabs(gauge->ends.shift) / 2);
	comparison = compare_in_pairs(scale, step->before, step->commit,
				      fmax(tolerance, scale->tolerance), REASON_CONFIRM);
	*shift = comparison.shift;
	if (comparison.difference == DIFFERENCE_REAL)
		change_confirm(scale->judge, change);
	scale->gauge->inconclusive |= comparison.difference == DIFFERENCE_UNCLEAR;
	return comparison.difference != DIFFERENCE_NONE &&
	       comparison.difference != DIFFERENCE_UNCLEAR;
}

static double value_at(const struct scale *scale, uint32_t commit)
{
	const struct judge *judge = scale->judge;
	double median;

	figure_median(judge->board, task_evidence(judge->task, commit), scale->figure,
		      judge->verdict->class, &median);
	return median;
}

static bool is_worse(const struct scale *scale, double shift)
{
	return (shift > 0) != scale->judge->task->figures.at[scale->figure].higher_is_better;
}

static void judge_step(struct scale *scale, struct step *step)
{
	const struct spec *spec = board_spec(scale->judge->board, scale->judge->task, step->commit);
	enum merge_verdict merge = judge_merge(scale, step);
	double before = point_at(scale, step->before)->median;
	double shift = point_at(scale, step->commit)->median - before;
	struct change *change;

	/* Where values are no ratios, the threshold was taken from the base's, which may be 0. */
	if (merge == MERGE_INNOCENT ||
	    (!scale->gauge->relative && fabs(shift) <= spec->threshold * fabs(before)))
		return;
	change = judge_add_change(scale->judge, step, CHANGE_SLOWER);
	if (merge != MERGE_PENDING && !pursue(scale, step, change, &shift)) {
		free(change->suspects.at);
		scale->judge->verdict->changes.count--;
		return;
	}
	change->kind = is_worse(scale, shift) ? CHANGE_SLOWER : CHANGE_FASTER;
	change->figure = scale->figure;
	change->old_value = value_at(scale, step->before);
	change->new_value = value_at(scale, step->commit);
	/* The two may also have run at other times, when the machine was another. */
	if (scale->gauge->noise > 0)
		change->old_value = scale->gauge->relative ? change->new_value / exp(shift)
							   : change->new_value - shift;
}

static void sum_up(struct scale *scale, struct comparison search, bool has_changes)
{
	struct gauge *gauge = scale->gauge;
	const struct comparison *ends = &gauge->ends;
	double reach = fmax(-ends->low, ends->high),
	       worst = is_worse(scale, 1) ? ends->high : -ends->low;

	if (ends->difference == DIFFERENCE_REAL)
		reach = (ends->high - ends->low) / 2;
	reach = fmax(scale->least_shift, gauge->noise > 0 ? reach : 0);
	gauge->least_seen = gauge->relative ? expm1(reach) : reach;
	if (ends->difference == DIFFERENCE_REAL)
		gauge->may_be_worse = is_worse(scale, ends->shift);
	else
		gauge->may_be_worse =
			ends->difference != DIFFERENCE_NONE && worst > scale->tolerance;

	gauge->inconclusive |=
		ends->difference == DIFFERENCE_UNCLEAR || search.difference == DIFFERENCE_UNCLEAR;
	if (search.difference != DIFFERENCE_REAL || has_changes || gauge->inconclusive)
		return;
	gauge->drifts = fabs(search.shift) > 2 * SHIFT_IN_DEVIATIONS * gauge->noise;
	gauge->inconclusive = !gauge->drifts;
}

static void judge_points(struct scale *scale)
{
	struct judge *judge = scale->judge;
	struct gauge *gauge = scale->gauge;
	size_t earlier_changes = judge->verdict->changes.count;
	uint32_t start = find_start(scale);
	struct comparison search;
	struct trace trace;

	gauge->old_value = value_at(scale, gauge->oldest);
	gauge->new_value = value_at(scale, gauge->newest);
	set_thresholds(scale);
	points_settle(scale, start);
	judge->verdict->outdated |= points_are_outdated(scale);
	for (uint32_t commit = gauge->oldest; commit <= gauge->newest; commit++)
		if (judge->series.cell[commit] == CELL_KNOWN &&
		    point_is_disputed(scale, point_at(scale, commit)))
			judge_wish(judge, commit, 1, REASON_CONFIRM);
	search = gauge->ends = compare_in_pairs(scale, gauge->oldest, gauge->newest,
						scale->tolerance, REASON_NOISE);
	if (start != gauge->oldest)
		search = compare_in_pairs(scale, start, gauge->newest, scale->tolerance,
					  REASON_NOISE);

	assign_levels(scale, start, search.difference);
	judge_trace(judge, &trace);
	array_for_each(step, &trace.steps)
		judge_step(scale, step);
	trace_free(&trace);
	sum_up(scale, search, judge->verdict->changes.count > earlier_changes);
}

void judge_figure(struct judge *judge, uint32_t figure)
{
	struct scale scale = { judge, figure, &judge->verdict->gauges[figure], .points = { 0 } };

	scale.gauge->oldest = scale.gauge->newest = NONE;
	points_gather(&scale);
	if (scale.points.count)
		find_cells(&scale);
	if (scale.gauge->newest != NONE)
		judge_points(&scale);
	points_free(&scale);
}
