// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Deciding which batches of cores are one kind. */
#include "tools/lib/topology/survey.h"

#include <string.h>

/* Two designs are one kind only if they are tuned to be the same. */
#define TWO_DESIGNS_PERCENT 3

/* Judges only by what is known of both. */
static bool are_alike(const struct batch *one, const struct batch *other)
{
	const struct traits *a = &one->traits, *b = &other->traits;
	unsigned int percent = one->leeway < other->leeway ? one->leeway : other->leeway;
	unsigned int base_percent = SAME_DESIGN_PERCENT;

	if (*a->pmu && *b->pmu && strcmp(a->pmu, b->pmu))
		return false;
	if (a->type && b->type && a->type != b->type)
		return false;
	if (a->design && b->design && a->design != b->design) {
		/* Without firmware's word the kernel gives every core the same capacity. */
		if (!a->capacity || !b->capacity || !a->max_mhz || !b->max_mhz)
			return false;
		percent = base_percent = TWO_DESIGNS_PERCENT;
	}
	return are_close(a->capacity, b->capacity, percent) &&
	       are_close(a->max_mhz, b->max_mhz, percent) &&
	       are_close(a->base_mhz, b->base_mhz, base_percent);
}

/* A bit for each trait that is known. The value also ranks them: more telling ones weigh more. */
static unsigned int known(const struct traits *traits)
{
	return !!traits->type << 5 | !!*traits->pmu << 4 | !!traits->design << 3 |
	       !!traits->max_mhz << 2 | !!traits->capacity << 1 | !!traits->base_mhz;
}

static void join(struct batch *batches, uint32_t count, uint32_t from, uint32_t to)
{
	for (uint32_t i = 0; from != to && i < count; i++)
		if (batches[i].kind == from)
			batches[i].kind = to;
}

/* A better-known batch that is like @orphan, and if possible has as many threads; or NULL. */
static const struct batch *find_home(const struct batch *batches, uint32_t count,
				     const struct batch *orphan)
{
	const struct batch *home = NULL;

	for (const struct batch *batch = batches; batch < batches + count; batch++) {
		if (known(&batch->traits) <= known(&orphan->traits) || !are_alike(batch, orphan))
			continue;
		if (batch->traits.threads == orphan->traits.threads)
			return batch;
		home = home ?: batch;
	}
	return home;
}

/* A core with files missing is like several kinds. It joins just one, so as not to bridge them. */
void pmutab__cluster_batches(struct batch *batches, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		batches[i].kind = i;
		batches[i].home = find_home(batches, count, &batches[i]);
	}
	for (struct batch *batch = batches; batch < batches + count; batch++) {
		if (batch->home) {
			join(batches, count, batch->kind, batch->home->kind);
			continue;
		}
		for (const struct batch *other = batches; other < batch; other++)
			if (!other->home && are_alike(batch, other))
				join(batches, count, batch->kind, other->kind);
	}
}
