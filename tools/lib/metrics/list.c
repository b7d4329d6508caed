// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Metrics as callers see them. */
#include "tools/lib/base/sized.h"
#include "tools/lib/metrics/formula.h"

static void describe(const struct pmutab_catalog *catalog, const struct pmutab__entry *entry,
		     struct pmutab_metric *metric)
{
	const struct pmutab__record *record = &entry->record;

	*metric = (struct pmutab_metric){
		.size = sizeof(*metric),
		.name = entry->name,
		.pmu = entry->pmu,
		.groups = pmutab__field(catalog, record, METRIC_GROUPS),
		.description = pmutab__field(catalog, record, ENTRY_DESCRIPTION),
		.long_description = pmutab__field(catalog, record, ENTRY_LONG_DESCRIPTION),
		.expression = pmutab__field(catalog, record, METRIC_EXPRESSION),
		.threshold = pmutab__field(catalog, record, METRIC_THRESHOLD),
		.unit = pmutab__field(catalog, &entry->traits, TRAITS_UNIT),
		.scale = pmutab__entry_scale(entry),
	};
}

int pmutab_metric_find(const struct pmutab_catalog *catalog, const char *name, const char *pmu,
		       struct pmutab_metric *metric, struct pmutab_error *error)
{
	struct pmutab__entry entry;
	struct pmutab_metric found;
	int err = pmutab__entry_find(catalog, MODEL_METRICS, name, pmu, &entry, error);

	if (err)
		return err;
	describe(catalog, &entry, &found);
	return pmutab__copy_out(metric, &found, sizeof(found), error);
}

bool pmutab__groups_have(const char *groups, const char *group)
{
	while (*(groups += strspn(groups, "; "))) {
		size_t length = 0;

		while (group[length] && fold_case(group[length]) == fold_case(groups[length]))
			length++;
		if (!group[length] && length == strcspn(groups, ";"))
			return true;
		groups += strcspn(groups, ";");
	}
	return false;
}

static bool is_in_group(const struct pmutab_catalog *catalog, const struct pmutab__entry *entry,
			const char *group)
{
	return pmutab__groups_have(pmutab__field(catalog, &entry->record, METRIC_GROUPS), group);
}

uint32_t pmutab__group_layer(const struct pmutab_catalog *catalog, const char *group)
{
	struct pmutab__search search = { .catalog = catalog, .part = MODEL_METRICS };
	uint32_t layer = UINT32_MAX;
	struct pmutab__entry entry;

	while (layer && pmutab__search_next(&search, &entry)) {
		if (entry.model->layer < layer && is_in_group(catalog, &entry, group))
			layer = entry.model->layer;
	}
	return layer;
}

int pmutab_metric_for_each(const struct pmutab_catalog *catalog, const char *group,
			   pmutab_metric_fn visit, void *data)
{
	struct pmutab__search search = { .catalog = catalog, .part = MODEL_METRICS };
	struct pmutab__entry entry;
	uint32_t layer = group ? pmutab__group_layer(catalog, group) : 0;
	struct pmutab_metric metric;
	int result = 0;

	while (!result && pmutab__search_next_visible(&search, &entry)) {
		if (group && (entry.model->layer != layer || !is_in_group(catalog, &entry, group)))
			continue;
		describe(catalog, &entry, &metric);
		result = visit(&metric, data);
	}
	return result;
}

const char *pmutab_metric_group_description(const struct pmutab_catalog *catalog, const char *group)
{
	const struct pmutab__image *image = &catalog->image;
	struct pmutab__list found = pmutab__index_find(image, image->tables->groups, group ?: "");
	const char *description = NULL;

	for (uint32_t i = 0; i < found.count; i++) {
		struct pmutab__record record =
			pmutab__record(image, pmutab__list_get(&found, i), GROUP_FIELDS);

		if (!strcmp(pmutab__field(catalog, &record, GROUP_NAME), group ?: ""))
			return pmutab__field(catalog, &record, GROUP_DESCRIPTION);
		description = description ?: pmutab__field(catalog, &record, GROUP_DESCRIPTION);
	}
	return description;
}
