// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A merge brings the shifts of both its sides together, and is not to blame for their sum. */
#include <math.h>

#include "tools/sweep/plan/scale.h"

/* Shifts may add up as amounts or as ratios. */
static bool is_sum_of_sides(const struct scale *scale, double merge, double fork,
			    const double sides[2])
{
	double slack = scale->least_shift + SHIFT_IN_DEVIATIONS * scale->gauge->noise;
	double sum = sides[0] + sides[1] - fork, other = sum;

	if (scale->gauge->relative)
		other = log(fmax(exp(sides[0]) + exp(sides[1]) - exp(fork), exp(sum) / 2));
	return merge > fmin(sum, other) - slack && merge < fmax(sum, other) + slack;
}

enum merge_verdict judge_merge(struct scale *scale, struct step *step)
{
	const struct series *series = &scale->judge->series;
	const struct node *node = &series->graph->nodes.at[step->commit];
	const uint32_t *parents;
	double sides[2], start;
	uint32_t fork;

	if (node->parent_count != 2 || step->suspects.count)
		return MERGE_SUSPECT;
	parents = series->graph->edges.at + node->first_edge;
	fork = graph_fork_point(series->graph, parents[0], parents[1]);
	if (fork == NONE || series->cell[parents[0]] != CELL_KNOWN ||
	    series->cell[parents[1]] != CELL_KNOWN)
		return MERGE_SUSPECT;
	if (series->cell[fork] == CELL_OPEN || series->cell[fork] == CELL_PENDING) {
		judge_wish(scale->judge, fork, 1, REASON_CONFIRM);
		return MERGE_PENDING;
	}
	if (series->cell[fork] != CELL_KNOWN)
		return MERGE_SUSPECT;
	start = point_at(scale, fork)->median;
	for (int i = 0; i < 2; i++)
		sides[i] = point_at(scale, parents[i])->median;
	if (sides[0] == start || sides[1] == start)
		return MERGE_SUSPECT;
	if (is_sum_of_sides(scale, point_at(scale, step->commit)->median, start, sides))
		return MERGE_INNOCENT;
	if (fabs(sides[0] - start) > scale->least_shift)
		step->before = parents[0];
	return MERGE_SUSPECT;
}
