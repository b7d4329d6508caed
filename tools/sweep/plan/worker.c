// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Matches tasks to workers, keeping the specialised ones for the tasks that need them. */
#include "tools/sweep/plan/worker.h"

#include <string.h>

/* Slurm's features cannot hold a colon, so "cc:gcc" and "cc_gcc" are one dimension. */
static bool same_dimension(const char *a, const char *b)
{
	for (; *a && *b; a++, b++)
		if (*a != *b && !(strchr(":_", *a) && strchr(":_", *b)))
			return false;
	return *a == *b;
}

static bool has_dimension(const struct worker *worker, const char *wanted)
{
	array_for_each(dimension, worker->dimensions)
		if (same_dimension(*dimension, wanted))
			return true;
	return false;
}

bool worker_suits(const struct worker *worker, const struct spec *spec, const char *class)
{
	if (spec->cpus > worker->cpus || (class && strcmp(class, worker->class)))
		return false;
	if (spec->cpus ? worker->for_shares_only : worker->for_counts_only)
		return false;
	array_for_each(dimension, &spec->dimensions)
		if (!has_dimension(worker, *dimension))
			return false;
	return true;
}

static bool is_plainer(const struct worker *a, const struct worker *b)
{
	if (a->dimensions->count != b->dimensions->count)
		return a->dimensions->count < b->dimensions->count;
	return a->id < b->id;
}

struct worker *worker_choose(const struct workers *workers, const struct spec *spec,
			     const char *class)
{
	struct worker *best = NULL;

	array_for_each(worker, workers)
		if (worker->state == WORKER_FREE && (!best || is_plainer(worker, best)) &&
		    worker_suits(worker, spec, class))
			best = worker;
	return best;
}
