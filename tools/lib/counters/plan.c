// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Making and freeing a set of counters, and the parts that events and metrics are planned from. */
#include "tools/lib/counters/plan.h"
#include "tools/lib/base/sized.h"
#include "tools/lib/process/scoped.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void pmutab__set_outcome(struct pmutab__outcome *outcome, enum pmutab_result_status status,
			 const char *format, ...)
{
	va_list arguments;

	outcome->status = status;
	va_start(arguments, format);
	vsnprintf(outcome->reason, sizeof(outcome->reason), format, arguments);
	va_end(arguments);
}

long long pmutab__kernel_setting(const struct pmutab_counters *set, const char *name,
				 long long otherwise)
{
	struct pmutab__sysfs root;

	if (!pmutab__sysfs_open(&root, set->resolver.catalog->sysroot, NULL))
		pmutab__sysfs_number(&root, &otherwise, "proc/sys/kernel/%s", name);
	pmutab__sysfs_close(&root);
	return otherwise;
}

int pmutab__excuse(struct pmutab__source *source, const struct pmutab_error *cause,
		   struct pmutab_error *error)
{
	bool forbidden = cause->code == -EACCES || cause->code == -EPERM;

	if (cause->code == -ENOMEM || cause->code == -EMFILE || cause->code == -ENFILE)
		return pmutab__fail(error, cause->code, "%s", cause->message);
	pmutab__set_outcome(&source->outcome,
			    forbidden ? PMUTAB_RESULT_FORBIDDEN : PMUTAB_RESULT_UNSUPPORTED, "%s",
			    cause->message);
	return 0;
}

struct pmutab__item *pmutab__add_item(struct pmutab_counters *set, const char *name,
				      const char *pmu, bool show_pmu, size_t nr_sources)
{
	struct pmutab__item *item;

	if (set->nr_items == set->items_room) {
		item = realloc(set->items, (2 * set->items_room + 4) * sizeof(*item));
		if (!item)
			return NULL;
		set->items = item;
		set->items_room = 2 * set->items_room + 4;
	}
	item = &set->items[set->nr_items++];
	*item = (struct pmutab__item){ .result.pmu = pmu,
				       .name = strdup(name),
				       .sources = calloc(nr_sources ?: 1, sizeof(*item->sources)) };
	if (asprintf(&item->label, show_pmu ? "%s [%s]" : "%s%.0s", name, pmu) < 0)
		item->label = NULL;
	return item->name && item->label && item->sources ? item : NULL;
}

struct pmutab__counter *pmutab__add_counter(struct pmutab_counters *set,
					    const struct pmutab__target *target,
					    const struct pmutab_cpuset *cpus,
					    struct pmutab_error *error)
{
	struct pmutab__counter added = { .target = *target,
					 .group = set->nr_counters,
					 .group_end = set->nr_counters + 1,
					 .host = NO_COUNTER,
					 .same_as = NO_COUNTER,
					 .clock = NO_COUNTER,
					 .kind = -1,
					 .stand_in = set->nr_counters,
					 .due_ns = NAN };

	if (set->nr_counters == MAX_COUNTERS) {
		pmutab__set_error(error, -E2BIG, 0, "that takes over %d counters", MAX_COUNTERS);
		return NULL;
	}
	if (pmutab_cpuset_copy(&added.cpus, cpus))
		goto no_memory;
	if (set->nr_counters == set->counters_room) {
		void *grown = realloc(set->counters, (2 * set->counters_room + 4) * sizeof(added));

		if (!grown)
			goto no_memory;
		set->counters = grown;
		set->counters_room = 2 * set->counters_room + 4;
	}
	added.target.cpus = NULL;
	added.target.attr.fields.sample_period = 0;
	pmutab__set_outcome(&added.outcome, PMUTAB_RESULT_NOT_COUNTED, "it has not been read");
	set->counters[set->nr_counters] = added;
	return &set->counters[set->nr_counters++];

no_memory:
	pmutab_cpuset_release(&added.cpus);
	pmutab__set_error(error, -ENOMEM, 0, "out of memory");
	return NULL;
}

void pmutab__drop_counters(struct pmutab_counters *set, size_t first)
{
	while (set->nr_counters > first) {
		struct pmutab__counter *counter = &set->counters[--set->nr_counters];

		pmutab__close_counter(counter);
		pmutab_cpuset_release(&counter->cpus);
	}
}

/* The CPUs to open @target on. Returns 1 if it can count on none of the command's. */
static int place_target(const struct pmutab_counters *set, const struct pmutab__target *target,
			struct pmutab_cpuset *cpus, struct pmutab_error *error)
{
	bool follows_task = !pmutab__pmu_is_machine_wide(target->pmu);
	int err;

	pmutab_cpuset_clear(cpus);
	if (!target->cpus || (follows_task && target->cpus == target->pmu->cpus))
		return 0;
	err = pmutab_cpuset_parse(cpus, target->cpus, error);
	if (err || !follows_task || pmutab_cpuset_is_empty(&set->cpus))
		return err;
	if (!pmutab_cpuset_intersects(&set->cpus, cpus))
		return 1;
	if (!(set->flags & PMUTAB_COUNTERS_CONFINED))
		return 0;
	if (pmutab_cpuset_is_subset(&set->cpus, cpus))
		pmutab_cpuset_clear(cpus);
	pmutab_cpuset_and(cpus, &set->cpus);
	return 0;
}

int pmutab__add_to_source(struct pmutab_counters *set, struct pmutab__source *source,
			  struct pmutab__target *target, struct pmutab_error *error)
{
	const struct pmutab__pmus *cores = &set->resolver.catalog->cores;
	struct pmutab__counter *counter;
	SCOPED_CPUSET(cpus);
	int err = place_target(set, target, &cpus, error);

	if (err)
		return err < 0 ? err : 0;
	pmutab__attr_modify(&target->attr, &set->resolver.text.modifiers);
	counter = pmutab__add_counter(set, target, &cpus, error);
	if (!counter)
		return -errno;
	if (!source->count++)
		source->first = counter - set->counters;
	if (target->pmu->is_core && cores->count > 1 && target->origin == ORIGIN_KERNEL &&
	    pmutab_cpuset_is_empty(&cpus)) {
		counter->kind = target->pmu - cores->items;
		counter->is_spare = set->spare_cores >> counter->kind & 1;
	}
	return 0;
}

/* A raw code means something else to each kind of core, so only names are summed over the kinds. */
static bool is_wanted(const struct pmutab_counters *set, const struct pmutab__target *target,
		      uint32_t cores, bool spare)
{
	uint32_t core;

	if (!target->pmu->is_core)
		return !spare;
	core = 1U << (target->pmu - set->resolver.catalog->cores.items);
	if (!spare)
		return cores & set->active_cores & core;
	return cores & set->spare_cores & core && target->is_named &&
	       target->origin == ORIGIN_KERNEL && target->cpus == target->pmu->cpus;
}

int pmutab__add_source(struct pmutab_counters *set, struct pmutab__source *source, uint32_t cores,
		       struct pmutab_error *error)
{
	struct pmutab__resolver *resolver = &set->resolver;
	int err = 0;

	for (int spare = 0; spare <= !!source->count; spare++) {
		for (size_t i = 0; !err && i < resolver->nr_targets; i++) {
			if (is_wanted(set, &resolver->targets[i], cores, spare))
				err = pmutab__add_to_source(set, source, &resolver->targets[i],
							    error);
		}
	}
	if (!source->count)
		pmutab__set_outcome(&source->outcome, PMUTAB_RESULT_UNSUPPORTED,
				    "PMU '%s' counts it, but on none of these CPUs",
				    resolver->targets[0].pmu->name);
	return err;
}

static int put_sums_last(struct pmutab_counters *set, struct pmutab_error *error)
{
	struct pmutab__item *sorted = calloc(set->nr_items + 1, sizeof(*sorted));
	size_t count = 0;

	if (!sorted)
		return pmutab__no_memory(error);
	for (int sums = 0; sums < 2; sums++) {
		set->nr_listed = count;
		for (size_t i = 0; i < set->nr_items; i++) {
			if (set->items[i].is_sum == sums)
				sorted[count++] = set->items[i];
		}
	}
	free(set->items);
	set->items = sorted;
	set->items_room = count;
	return 0;
}

static bool is_blank(const char *list)
{
	return !list || !list[strspn(list, " \t\r\n")];
}

static int plan(struct pmutab_counters *set, const struct pmutab_catalog *catalog,
		const struct pmutab_counters_options *theirs, struct pmutab_error *error)
{
	struct pmutab_counters_options options;
	int err = pmutab__resolver_open(&set->resolver, catalog, error);

	err = err ?: pmutab__copy_options(&options, sizeof(options), theirs, error);
	if (err)
		return err;
	if (options.flags & ~(PMUTAB_COUNTERS_CONFINED | PMUTAB_COUNTERS_SYSTEM_CALLS))
		return pmutab__fail(error, -EINVAL, "the options have an unknown flag");
	set->start_at_once = options.start_at_once;
	set->flags = options.flags;
	err = pmutab__choose_cores(set, options.cpus, error);
	if (!err && !is_blank(options.events))
		err = pmutab__plan_events(set, options.events, error);
	if (!err && !is_blank(options.metrics))
		err = pmutab__plan_metrics(set, options.metrics, error);
	pmutab__find_hosts(set);
	err = err ?: pmutab__add_clocks(set, error) ?: put_sums_last(set, error);
	pmutab__sysfs_close(&set->resolver.devices);
	if (!err)
		pmutab__update_results(set);
	return err;
}

struct pmutab_counters *pmutab_counters_new(const struct pmutab_catalog *catalog,
					    const struct pmutab_counters_options *options,
					    struct pmutab_error *error)
{
	struct pmutab_counters *set = calloc(1, sizeof(*set));
	int err = set ? plan(set, catalog, options, error) : pmutab__no_memory(error);

	if (!err)
		return set;
	pmutab_counters_free(set);
	errno = -err;
	return NULL;
}

void pmutab_counters_free(struct pmutab_counters *set)
{
	if (!set)
		return;
	pmutab__drop_counters(set, 0);
	for (size_t i = 0; i < set->nr_items; i++) {
		pmutab_formula_free(set->items[i].formula);
		free(set->items[i].sources);
		free(set->items[i].values);
		free(set->items[i].tallies);
		free(set->items[i].name);
		free(set->items[i].label);
	}
	for (size_t i = 0; i < MAX_CORE_PMUS; i++)
		pmutab_cpuset_release(&set->kind_cpus[i]);
	pmutab_cpuset_release(&set->cpus);
	pmutab__resolver_close(&set->resolver);
	free(set->reading);
	free(set->counters);
	free(set->items);
	free(set);
}
