// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Making and freeing a set of counters, and the parts that events and metrics are planned from. */
#include "tools/lib/counters/plan.h"
#include "tools/lib/base/sized.h"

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
					 .same_as = NO_COUNTER,
					 .clock = NO_COUNTER };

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
	if (pmutab_cpuset_is_subset(&set->cpus, cpus)) {
		pmutab_cpuset_clear(cpus);
		return 0;
	}
	pmutab_cpuset_and(cpus, &set->cpus);
	return pmutab_cpuset_is_empty(cpus);
}

int pmutab__add_source(struct pmutab_counters *set, struct pmutab__source *source, uint32_t cores,
		       struct pmutab_error *error)
{
	struct pmutab__resolver *resolver = &set->resolver;
	struct pmutab_cpuset cpus = PMUTAB_CPUSET_INIT;
	int err = 0;

	source->first = set->nr_counters;
	for (size_t i = 0; err >= 0 && i < resolver->nr_targets; i++) {
		struct pmutab__target *target = &resolver->targets[i];

		if (target->pmu->is_core &&
		    !(cores >> (target->pmu - resolver->catalog->cores.items) & 1))
			continue;
		pmutab__attr_modify(&target->attr, &resolver->text.modifiers);
		err = place_target(set, target, &cpus, error);
		if (!err && !pmutab__add_counter(set, target, &cpus, error))
			err = -errno;
	}
	pmutab_cpuset_release(&cpus);
	source->count = set->nr_counters - source->first;
	if (!source->count)
		pmutab__set_outcome(&source->outcome, PMUTAB_RESULT_UNSUPPORTED,
				    "PMU '%s' counts it, but on none of these CPUs",
				    resolver->targets[0].pmu->name);
	return err < 0 ? err : 0;
}

static int choose_cores(struct pmutab_counters *set, const struct pmutab_cpuset *cpus,
			struct pmutab_error *error)
{
	const struct pmutab__pmus *cores = &set->resolver.catalog->cores;

	if (cpus && pmutab_cpuset_copy(&set->cpus, cpus))
		return pmutab__no_memory(error);
	for (size_t i = 0; i < cores->count; i++) {
		struct pmutab_cpuset *own = &set->kind_cpus[i];
		int err = pmutab_cpuset_parse(own, cores->items[i].cpus ?: "", error);

		if (err)
			return err;
		if (!pmutab_cpuset_is_empty(&set->cpus))
			pmutab_cpuset_and(own, &set->cpus);
		if (!cores->items[i].cpus || !pmutab_cpuset_is_empty(own))
			set->active_cores |= 1U << i;
	}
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
	set->start_at_once = options.start_at_once;
	err = choose_cores(set, options.cpus, error);
	if (!err && !is_blank(options.events))
		err = pmutab__plan_events(set, options.events, error);
	if (!err && !is_blank(options.metrics))
		err = pmutab__plan_metrics(set, options.metrics, error);
	err = err ?: pmutab__add_clocks(set, error);
	pmutab__sysfs_close(&set->resolver.devices);
	return err ?: pmutab__update_results(set, error);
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
		free(set->items[i].name);
		free(set->items[i].label);
	}
	for (size_t i = 0; i < MAX_CORE_PMUS; i++)
		pmutab_cpuset_release(&set->kind_cpus[i]);
	pmutab_cpuset_release(&set->cpus);
	pmutab__resolver_close(&set->resolver);
	free(set->counters);
	free(set->items);
	free(set);
}
