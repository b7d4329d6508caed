// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Planning a list of metrics. A generic metric sums its events over the kinds of core; one from a
 * CPU's own table is computed for each kind, since its formula is about one design.
 */
#include "tools/lib/counters/plan.h"

#include <stdio.h>

#define MAX_NAME 256
#define MAX_INSTANCES 1024

/* One result to be. */
struct request {
	const struct pmutab__entry *entry;
	const char *asked; /* the name or group in the list */
	const char *pmu; /* a core PMU's name, or NULL for the sum over @cores */
	uint32_t cores;
	bool show_pmu;
};

static bool wants_group(const struct pmutab_counters *set, const struct request *request)
{
	const struct pmutab_catalog *catalog = set->resolver.catalog;
	const struct pmutab__record *traits = &request->entry->traits;

	if (pmutab__groups_have(pmutab__field(catalog, traits, TRAITS_LOOSE_GROUPS),
				request->asked))
		return false;
	switch (traits->field[TRAITS_GROUPING]) {
	case GROUP_NEVER:
		return false;
	case GROUP_WITHOUT_WATCHDOG:
	case GROUP_WITHOUT_THRESHOLD_OR_WATCHDOG:
		return !pmutab__kernel_setting(set, "nmi_watchdog", 0);
	case GROUP_WITHOUT_SMT:
		return pmutab__literal(catalog, "smt_on", false) == 0;
	default:
		return true;
	}
}

static int add_sources(struct pmutab_counters *set, struct pmutab__item *item,
		       const struct request *request, struct pmutab_error *error)
{
	const struct pmutab_formula *formula = item->formula;
	size_t first = set->nr_counters;

	for (size_t i = 0; i < formula->nr_events; i++) {
		struct pmutab__source *source = &item->sources[i];
		struct pmutab_error cause;
		int err;

		if (pmutab__resolve(&set->resolver, formula->events[i], &cause))
			err = pmutab__excuse(source, &cause, error);
		else
			err = pmutab__add_source(set, source, request->cores, error);
		if (err)
			return err;

		/*
		 * Without this event there is no value, so the others would only take up counters.
		 */
		if (source->outcome.status && i < formula->nr_value_events) {
			pmutab__drop_counters(set, first);
			while (i--)
				item->sources[i].count = 0;
			return 0;
		}
	}
	return pmutab__group_counters(
		set, first, wants_group(set, request) ? TOGETHER_IF_POSSIBLE : APART, error);
}

static bool is_planned(const struct pmutab_counters *set, const char *name, const char *pmu,
		       uint32_t program)
{
	for (size_t i = 0; i < set->nr_items; i++) {
		const struct pmutab__item *item = &set->items[i];

		if (item->program == program && !strcmp(item->name, name) &&
		    !strcmp(item->result.pmu, pmu))
			return true;
	}
	return false;
}

static struct pmutab__item *add_metric_item(struct pmutab_counters *set,
					    const struct request *request, const char *name,
					    size_t nr_sources)
{
	const struct pmutab__entry *entry = request->entry;
	struct pmutab__item *item =
		pmutab__add_item(set, name, request->pmu ?: "", request->show_pmu, nr_sources);

	if (!item)
		return NULL;
	item->result.is_metric = true;
	item->program = entry->record.field[METRIC_PROGRAM];
	snprintf(item->unit, sizeof(item->unit), "%s",
		 pmutab__field(set->resolver.catalog, &entry->traits, TRAITS_UNIT));
	return item;
}

/* Returns 1 if the metric has a result for each chip or core, so that others may follow. */
static int plan_instance(struct pmutab_counters *set, const struct request *request,
			 unsigned int instance, struct pmutab_error *error)
{
	const struct pmutab_formula_options options = { .pmu = request->pmu, .instance = instance };
	const struct pmutab__entry *entry = request->entry;
	struct pmutab_error cause;
	struct pmutab_formula *formula =
		pmutab__formula_bind(set->resolver.catalog, entry, &options, &cause);
	const char *name = entry->name;
	char numbered[MAX_NAME + 16];
	struct pmutab__item *item;

	if (formula && formula->has_instances) {
		snprintf(numbered, sizeof(numbered), "%s_%u", name, instance);
		name = numbered;
	}
	if (is_planned(set, name, request->pmu ?: "", entry->record.field[METRIC_PROGRAM])) {
		pmutab_formula_free(formula);
		return 0;
	}
	item = add_metric_item(set, request, name, formula ? formula->nr_events : 1);
	if (!item) {
		pmutab_formula_free(formula);
		return pmutab__no_memory(error);
	}
	if (!formula)
		return pmutab__excuse(item->sources, &cause, error);
	item->formula = formula;
	item->values = calloc(formula->nr_events + formula->nr_nodes, sizeof(*item->values));
	item->tallies = calloc(2 * formula->nr_events + 1, sizeof(*item->tallies));
	if (!item->values || !item->tallies)
		return pmutab__no_memory(error);
	return add_sources(set, item, request, error) ?: formula->has_instances;
}

/* POWER's hypervisor counts by chip or by core. */
static unsigned int count_instances(const struct pmutab_counters *set,
				    const struct pmutab__entry *entry)
{
	bool per_chip = entry->traits.field[TRAITS_FLAGS] & FLAG_PER_CHIP;
	struct pmutab__sysfs root;
	long long count = 1;

	if (!pmutab__sysfs_open(&root, set->resolver.catalog->sysroot, NULL))
		pmutab__sysfs_number(&root, &count, "sys/devices/hv_24x7/interface/%s",
				     per_chip ? "sockets" : "coresperchip");
	pmutab__sysfs_close(&root);
	return count < 1 || count > MAX_INSTANCES ? 1 : count;
}

static int plan_request(struct pmutab_counters *set, const struct request *request,
			struct pmutab_error *error)
{
	int more = plan_instance(set, request, 0, error);
	unsigned int count = more > 0 ? count_instances(set, request->entry) : 1;

	for (unsigned int instance = 1; more > 0 && instance < count; instance++)
		more = plan_instance(set, request, instance, error);
	return more < 0 ? more : 0;
}

static bool is_for_cores(const struct pmutab_catalog *catalog, const struct pmutab__entry *entry)
{
	for (size_t i = 0; i < catalog->cores.count; i++) {
		if (pmutab__pmu_matches(entry->pmu, catalog->cores.items[i].name, true))
			return true;
	}
	return !strncmp(entry->pmu, "cpu_", 4);
}

/* A metric that was asked for by name, and is only for a kind of core that is not in use. */
static int plan_elsewhere(struct pmutab_counters *set, const struct request *request,
			  struct pmutab_error *error)
{
	struct pmutab__item *item = add_metric_item(set, request, request->entry->name, 1);

	if (!item)
		return pmutab__no_memory(error);
	pmutab__set_outcome(&item->sources->outcome, PMUTAB_RESULT_UNSUPPORTED, "%s",
			    set->resolver.catalog->cores.items[0].is_absent
				    ? NO_CORE_PMU
				    : "it is for another kind of core than these CPUs");
	return 0;
}

/* Returns 1 if @entry is for none of the cores in use, and then plans nothing. */
static int plan_metric(struct pmutab_counters *set, const struct pmutab__entry *entry,
		       const char *asked, struct pmutab_error *error)
{
	const struct pmutab_catalog *catalog = set->resolver.catalog;
	struct request request = { .entry = entry, .asked = asked, .cores = ALL_CORES };
	bool is_used = false;
	int err = 0;

	if (entry->model->role != ROLE_CPU || !is_for_cores(catalog, entry))
		return plan_request(set, &request, error);

	request.show_pmu = set->active_cores & (set->active_cores - 1);
	for (size_t i = 0; !err && i < catalog->cores.count; i++) {
		const struct pmutab__pmu *core = &catalog->cores.items[i];
		struct pmutab__entry own;

		if (!(set->active_cores >> i & 1) ||
		    pmutab__entry_find(catalog, MODEL_METRICS, entry->name, core->name, &own, NULL))
			continue;
		request.entry = &own;
		request.pmu = core->is_absent ? NULL : core->name;
		request.cores = 1U << i;
		err = plan_request(set, &request, error);
		is_used = true;
	}
	return err ?: !is_used;
}

/* As in perf, a word stands for the metric of that name and for the group of that name. */
static int plan_word(struct pmutab_counters *set, const char *word, struct pmutab_error *error)
{
	const struct pmutab_catalog *catalog = set->resolver.catalog;
	struct pmutab__search search = { .catalog = catalog, .part = MODEL_METRICS };
	uint32_t layer = pmutab__group_layer(catalog, word);
	struct pmutab__entry entry, unused = { 0 };
	bool is_used = false;
	int err = 0;

	if (!pmutab__entry_find(catalog, MODEL_METRICS, word, NULL, &entry, NULL)) {
		err = plan_metric(set, &entry, word, error);
		is_used = !err;
		unused = entry;
	}
	while (err >= 0 && pmutab__search_next(&search, &entry)) {
		struct pmutab__entry best;

		if (entry.model->layer != layer ||
		    !pmutab__groups_have(pmutab__field(catalog, &entry.record, METRIC_GROUPS),
					 word) ||
		    pmutab__entry_find(catalog, MODEL_METRICS, entry.name, NULL, &best, NULL))
			continue;
		err = plan_metric(set, &best, word, error);
		is_used |= !err;
		unused = best;
	}
	if (err < 0 || is_used)
		return err < 0 ? err : 0;
	if (unused.model)
		return plan_elsewhere(set, &(struct request){ .entry = &unused }, error);
	return pmutab__fail_unknown(catalog, MODEL_METRICS, "metric or metric group", word, error);
}

int pmutab__plan_metrics(struct pmutab_counters *set, const char *list, struct pmutab_error *error)
{
	int err;

	do {
		char word[MAX_NAME];
		size_t length;

		list += strspn(list, " \t\r\n");
		length = strcspn(list, ",");
		while (length && strchr(" \t\r\n", list[length - 1]))
			length--;
		if (!length)
			return pmutab__fail(error, -EINVAL, "a list of metrics has an empty item");
		if (length >= sizeof(word))
			return pmutab__fail(error, -EINVAL, "a metric's name has at most %d bytes",
					    MAX_NAME - 1);
		memcpy(word, list, length);
		word[length] = '\0';
		err = plan_word(set, word, error);
		list += strcspn(list, ",");
	} while (!err && *list++);
	return err;
}
