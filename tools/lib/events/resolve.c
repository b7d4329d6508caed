// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Which PMUs an event's text means. */
#include "tools/lib/events/resolve.h"

#include <stdlib.h>

/* These need no sysfs. The tool PMU is no PMU: its events are the caller's own clocks. */
static const struct pmutab__pmu software = { .name = "software", .type = PERF_TYPE_SOFTWARE };
static const struct pmutab__pmu tool = { .name = "tool", .type = UINT32_MAX };

/* One pass over the PMUs: for the event called @name, or on those that @pattern covers. */
struct attempt {
	const char *name, *pattern;
	bool pattern_matched;
	struct pmutab_error *error;
};

int pmutab__resolver_open(struct pmutab__resolver *resolver, const struct pmutab_catalog *catalog,
			  struct pmutab_error *error)
{
	resolver->catalog = catalog;
	resolver->others = (struct pmutab__pmus){ 0 };
	resolver->has_others = false;
	resolver->targets = NULL;
	resolver->matches = (glob_t){ 0 };
	resolver->nr_targets = resolver->room = 0;
	return pmutab__devices_open(&resolver->devices, catalog->sysroot, error);
}

void pmutab__resolver_close(struct pmutab__resolver *resolver)
{
	pmutab__sysfs_close(&resolver->devices);
	pmutab__pmus_release(&resolver->others);
	free(resolver->targets);
	globfree(&resolver->matches);
}

int pmutab__add_target(struct pmutab__resolver *resolver, const struct pmutab__target *target,
		       struct pmutab_error *error)
{
	if (resolver->nr_targets == resolver->room) {
		size_t room = 2 * resolver->room + 2;
		void *targets = realloc(resolver->targets, room * sizeof(*target));

		if (!targets)
			return pmutab__no_memory(error);
		resolver->targets = targets;
		resolver->room = room;
	}
	resolver->targets[resolver->nr_targets++] = *target;
	return 0;
}

static int try_pmus(struct pmutab__resolver *resolver, struct attempt *attempt,
		    const struct pmutab__pmu *pmus, size_t count)
{
	for (const struct pmutab__pmu *pmu = pmus; count--; pmu++) {
		struct pmutab__target target;
		int err;

		if (attempt->pattern &&
		    !pmutab__pmu_matches(attempt->pattern, pmu->name, pmu->is_core))
			continue;
		attempt->pattern_matched = true;
		pmutab__target_init(&target, pmu);
		err = pmutab__encode_on(resolver, &target, attempt->name, attempt->error);
		err = err ?: pmutab__add_target(resolver, &target, attempt->error);
		if (err && err != -ENOENT)
			return err;
	}
	return 0;
}

static bool is_settled(const struct pmutab__resolver *resolver, const struct attempt *attempt)
{
	return resolver->nr_targets || (attempt->pattern && attempt->pattern_matched);
}

/* A name that a core has means the core's event, even if some uncore also has a "cycles". */
static int try_all(struct pmutab__resolver *resolver, struct attempt *attempt)
{
	const struct pmutab__pmus *cores = &resolver->catalog->cores;
	int err = try_pmus(resolver, attempt, &software, 1);

	if (!err && !is_settled(resolver, attempt))
		err = try_pmus(resolver, attempt, cores->items, cores->count);
	if (!err && !is_settled(resolver, attempt))
		err = try_pmus(resolver, attempt, &tool, 1);
	if (err || is_settled(resolver, attempt))
		return err;

	if (!resolver->has_others) {
		resolver->has_others = true;
		err = pmutab__pmus_read_others(&resolver->others, &resolver->devices);
	}
	err = err ?: resolver->devices.failure;
	if (err)
		return pmutab__fail_errno(attempt->error, err, "cannot read the PMUs");
	return try_pmus(resolver, attempt, resolver->others.items, resolver->others.count);
}

static int fail_absent(const struct pmutab_catalog *catalog, const char *pmu,
		       struct pmutab_error *error)
{
	if (catalog->cores.items[0].is_absent &&
	    (!strncmp(pmu, "cpu", 3) || !strcmp(pmu, ANY_CORE_PMU)))
		return pmutab__fail(error, -ENODEV, NO_CORE_PMU);
	return pmutab__fail(error, -ENODEV, "this machine has no PMU '%s'", pmu);
}

/* Tells an event whose PMU is missing from a name that nothing knows. */
static int fail_name(const struct pmutab_catalog *catalog, const char *name,
		     struct pmutab_error *error)
{
	struct pmutab__entry entry;

	if (!pmutab__entry_find(catalog, MODEL_EVENTS, name, NULL, &entry, NULL))
		return fail_absent(catalog, entry.pmu, error);
	/* Intel's kernel driver lists these itself, on the cores that have them. */
	if (!strncmp(name, "topdown-", strlen("topdown-")) || !strcmp(name, "slots")) {
		if (catalog->cores.items[0].is_absent)
			return pmutab__fail(error, -ENODEV, NO_CORE_PMU);
		return pmutab__fail(error, -EOPNOTSUPP, "no core PMU here lists it");
	}
	return pmutab__fail_unknown(catalog, MODEL_EVENTS, "event", name, error);
}

/* "A/terms/": A is a PMU or, failing that, an event. */
static int resolve_with_terms(struct pmutab__resolver *resolver, struct pmutab_error *error)
{
	const struct pmutab_catalog *catalog = resolver->catalog;
	const struct pmutab__event_text *text = &resolver->text;
	struct attempt attempt = { .pattern = text->head, .error = error };
	int err = try_all(resolver, &attempt);
	struct pmutab__entry entry;

	if (err || resolver->nr_targets)
		return err;
	if (attempt.pattern_matched) {
		if (catalog->cores.items[0].is_absent &&
		    pmutab__pmu_matches(text->head, "cpu", true))
			return pmutab__fail(error, -ENODEV, NO_CORE_PMU);
		return pmutab__fail(error, -EOPNOTSUPP, "PMU '%s' has no event or flag '%s'",
				    text->head, text->terms.storage);
	}

	attempt = (struct attempt){ .name = text->head, .error = error };
	err = try_all(resolver, &attempt);
	if (err || resolver->nr_targets)
		return err;
	if (!pmutab__entry_find(catalog, MODEL_EVENTS, text->head, NULL, &entry, NULL))
		return fail_absent(catalog, entry.pmu, error);
	return fail_absent(catalog, text->head, error);
}

/* ":R" asks for the event's mean retirement latency, which the tables may have. */
static int take_latencies(struct pmutab__resolver *resolver, struct pmutab_error *error)
{
	for (size_t i = 0; i < resolver->nr_targets; i++) {
		if (!resolver->targets[i].constant)
			return pmutab__fail(
				error, -EOPNOTSUPP,
				"its retirement latency is not in the tables, and would take sampling");
		resolver->targets[i].origin = ORIGIN_CONSTANT;
	}
	return 0;
}

int pmutab__resolve(struct pmutab__resolver *resolver, const char *event,
		    struct pmutab_error *error)
{
	const struct pmutab__event_text *text = &resolver->text;
	struct attempt attempt = { .name = text->head, .error = error };
	int err = pmutab__parse_event(&resolver->text, event, error);

	resolver->nr_targets = 0;
	if (err)
		return err;
	if (text->tracepoint || text->breakpoint.access)
		err = pmutab__resolve_point(resolver, error);
	else if (text->has_terms)
		err = resolve_with_terms(resolver, error);
	else
		err = try_all(resolver, &attempt);

	if (!err && !resolver->nr_targets)
		return fail_name(resolver->catalog, text->head, error);
	return !err && text->modifiers.latency ? take_latencies(resolver, error) : err;
}
