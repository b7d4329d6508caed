// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Walking a catalog's models in order of priority. */
#include "tools/lib/events/catalog.h"

#include "tools/lib/base/text.h"

static bool machine_is_compatible(const struct pmutab_catalog *catalog, const char *compat)
{
	struct pmutab__sysfs devices;
	const struct dirent *entry;
	bool found = false;
	DIR *dir;

	if (pmutab__devices_open(&devices, catalog->sysroot, NULL))
		return false;
	dir = pmutab__sysfs_dir(&devices, ".");
	while (dir && !found && (entry = readdir(dir)))
		found = pmutab__pmu_is_compatible(&devices, entry->d_name, compat);
	if (dir)
		closedir(dir);
	pmutab__sysfs_close(&devices);
	return found;
}

static bool is_here(struct pmutab__search *search, const struct pmutab__entry *entry)
{
	uint32_t compat = entry->traits.field[TRAITS_COMPAT];

	if (entry->model->role != ROLE_SYSTEM)
		return true;
	if (compat != search->last_compat) {
		search->last_compat = compat;
		search->last_compat_is_here =
			compat &&
			machine_is_compatible(search->catalog,
					      pmutab__string(&search->catalog->image, compat));
	}
	return search->last_compat_is_here;
}

static bool enter_next_model(struct pmutab__search *search)
{
	const struct pmutab_catalog *catalog = search->catalog;
	struct pmutab__record model;

	if (search->next_model == catalog->nr_models)
		return false;
	model = pmutab__record(&catalog->image, catalog->models[search->next_model++].record,
			       MODEL_FIELDS);
	search->entries =
		pmutab__index_find(&catalog->image, model.field[search->part], search->name);
	search->next_entry = 0;
	return true;
}

bool pmutab__search_next(struct pmutab__search *search, struct pmutab__entry *entry)
{
	const struct pmutab_catalog *catalog = search->catalog;
	unsigned int fields = search->part == MODEL_EVENTS ? EVENT_FIELDS : METRIC_FIELDS;

	do {
		while (search->next_entry == search->entries.count) {
			if (!enter_next_model(search))
				return false;
		}
		entry->model = &catalog->models[search->next_model - 1];
		entry->record = pmutab__record(
			&catalog->image, pmutab__list_get(&search->entries, search->next_entry++),
			fields);
		entry->traits = pmutab__record(&catalog->image, entry->record.field[ENTRY_TRAITS],
					       TRAITS_FIELDS);
	} while (!is_here(search, entry));
	entry->name = pmutab__field(catalog, &entry->record, ENTRY_NAME);
	entry->pmu = pmutab__field(catalog, &entry->traits, TRAITS_PMU);
	return true;
}

static bool is_hidden(const struct pmutab__search *search, const struct pmutab__entry *entry)
{
	struct pmutab__search earlier = { .catalog = search->catalog,
					  .part = search->part,
					  .name = entry->name };
	struct pmutab__entry other;

	if (entry->model == search->catalog->models)
		return false;
	while (pmutab__search_next(&earlier, &other) && other.model != entry->model) {
		if (!strcmp(other.pmu, entry->pmu) || !strcmp(other.pmu, ANY_CORE_PMU) ||
		    (!strcmp(entry->pmu, ANY_CORE_PMU) && !strncmp(other.pmu, "cpu_", 4)))
			return true;
	}
	return false;
}

bool pmutab__search_next_visible(struct pmutab__search *search, struct pmutab__entry *entry)
{
	while (pmutab__search_next(search, entry)) {
		if (!is_hidden(search, entry))
			return true;
	}
	return false;
}

bool pmutab__entry_is_for(const struct pmutab_catalog *catalog, const struct pmutab__entry *entry,
			  const char *pmu)
{
	int core = pmutab__core_index(catalog, pmu);

	if (core >= 0 && !(entry->model->cores >> core & 1))
		return false;
	/* The tables of another machine may be asked about its PMUs. */
	return !strcmp(entry->pmu, pmu) ||
	       pmutab__pmu_matches(entry->pmu, pmu, core >= 0 || !strncmp(pmu, "cpu_", 4));
}

int pmutab__entry_find(const struct pmutab_catalog *catalog, int part, const char *name,
		       const char *pmu, struct pmutab__entry *entry, struct pmutab_error *error)
{
	struct pmutab__search search = { .catalog = catalog, .part = part, .name = name ?: "" };
	const char *what = part == MODEL_EVENTS ? "event" : "metric";
	bool found = false, known = false;
	struct pmutab__entry candidate;

	while (pmutab__search_next(&search, &candidate)) {
		known = true;
		if (found && candidate.model != entry->model)
			break;
		if (pmu && !pmutab__entry_is_for(catalog, &candidate, pmu))
			continue;
		if (!found || !strcmp(candidate.name, search.name))
			*entry = candidate;
		found = true;
		if (part == MODEL_EVENTS || !strcmp(candidate.name, search.name))
			break;
	}
	if (found)
		return 0;
	if (known)
		return pmutab__fail(error, -ENOENT, "PMU '%s' has no %s '%s'", pmu, what, name);
	return pmutab__fail_unknown(catalog, part, what, search.name, error);
}

int pmutab__fail_unknown(const struct pmutab_catalog *catalog, int part, const char *what,
			 const char *name, struct pmutab_error *error)
{
	struct pmutab__search search = { .catalog = catalog, .part = part };
	unsigned int least = strlen(name) < 6 ? 2 : 3;
	const char *nearest = NULL;
	struct pmutab__entry entry;

	while (error && least && pmutab__search_next(&search, &entry)) {
		unsigned int apart =
			pmutab__edit_distance(name, strlen(name), entry.name, least - 1);

		if (apart < least) {
			least = apart;
			nearest = entry.name;
		}
	}
	if (nearest)
		return pmutab__fail(error, -ENOENT, "unknown %s '%s'; did you mean '%s'?", what,
				    name, nearest);
	return pmutab__fail(error, -ENOENT, "unknown %s '%s'%s%s", what, name,
			    *catalog->cpuid ? " on CPU " : "", catalog->cpuid);
}

double pmutab__entry_scale(const struct pmutab__entry *entry)
{
	uint64_t scale = entry->traits.field[TRAITS_SCALE];

	return scale ? number_to_real(scale) : 1;
}
