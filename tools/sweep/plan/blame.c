// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Blamelists and the scores that follow from them. */
#include "tools/sweep/plan/blame.h"

#include <string.h>

double testedness(long commits)
{
	if (commits <= 0)
		return commits ? -1 : 0;
	return 2 - 1.0 / commits;
}

double testedness_gain(long commits, long donor)
{
	if (commits <= 0 || donor < 0)
		return -1;
	if (!donor)
		return commits + testedness(commits);
	return testedness(commits) + testedness(donor - commits) - testedness(donor);
}

double time_decay(double after_a_day, double age_seconds)
{
	double factor = 1 - (1 - after_a_day) * age_seconds / (24 * 3600);

	return factor > 1 ? 1 : factor < 0 ? 0 : factor;
}

void blame_init(struct blame *blame, const struct graph *graph)
{
	size_t count = graph_size(graph);

	*blame = (struct blame){
		.graph = graph,
		.owner = xcalloc(count, sizeof(uint32_t)),
		.size = xcalloc(count, sizeof(uint32_t)),
		.reach = xcalloc(count, sizeof(uint32_t)),
		.seen = xcalloc(count, sizeof(uint32_t)),
	};
	memset(blame->owner, 0xff, count * sizeof(uint32_t));
}

void blame_free(struct blame *blame)
{
	free(blame->owner);
	free(blame->size);
	free(blame->reach);
	free(blame->seen);
	free(blame->found.at);
}

void blame_exclude(struct blame *blame, uint32_t commit)
{
	blame->owner[commit] = commit;
}

/* Lists the commit and the ancestors that it reaches under its own owner; on new ground, not many
 * more than the limit.
 */
static uint32_t walk_from(struct blame *blame, uint32_t commit)
{
	uint32_t owner = blame->owner[commit];
	struct commits *found = &blame->found;

	found->count = 0;
	commits_add(found, commit);
	blame->walk++;
	for (size_t i = 0; i < found->count && (owner != NONE || found->count <= BLAME_LIMIT);
	     i++) {
		for_each_parent(parent, blame->graph, found->at[i]) {
			if (blame->owner[parent] == owner && blame->seen[parent] != blame->walk) {
				blame->seen[parent] = blame->walk;
				commits_add(found, parent);
			}
		}
	}
	return found->count;
}

static uint32_t share_of(const struct blame *blame, uint32_t commit, uint32_t reach)
{
	if (blame->owner[commit] == NONE && (!blame->started || reach > BLAME_LIMIT))
		return 1;
	return reach;
}

bool blame_record(struct blame *blame, uint32_t commit)
{
	uint32_t donor, share;

	if (commit >= graph_size(blame->graph))
		return false;
	donor = blame->owner[commit];
	if (donor == commit)
		return true;
	share = share_of(blame, commit, walk_from(blame, commit));
	for (uint32_t i = 0; i < share; i++)
		blame->owner[blame->found.at[i]] = commit;
	blame->size[commit] = share;
	if (donor != NONE)
		blame->size[donor] -= share;
	blame->started = true;
	return true;
}

/* Only a merge of two lines under one owner needs a walk: the rest add one to their parent. */
void blame_measure(struct blame *blame)
{
	for (uint32_t commit = 0; commit < graph_size(blame->graph); commit++) {
		uint32_t owner = blame->owner[commit], lines = 0, most = 0;

		if (owner == commit) {
			blame->reach[commit] = blame->size[commit];
			continue;
		}
		for_each_parent(parent, blame->graph, commit) {
			if (blame->owner[parent] != owner)
				continue;
			lines++;
			if (blame->reach[parent] > most)
				most = blame->reach[parent];
		}
		if (lines < 2 || (owner == NONE && most >= BLAME_LIMIT))
			blame->reach[commit] = most + 1;
		else
			blame->reach[commit] = walk_from(blame, commit);
	}
}

double blame_gain(const struct blame *blame, uint32_t commit)
{
	uint32_t owner = blame->owner[commit];

	return testedness_gain(share_of(blame, commit, blame->reach[commit]),
			       owner == NONE ? 0 : blame->size[owner]);
}
