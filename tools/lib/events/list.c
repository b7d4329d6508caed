// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Events as callers see them. */
#include "tools/lib/base/sized.h"
#include "tools/lib/events/catalog.h"

#include <inttypes.h>
#include <stdio.h>

static void spell_terms(const struct pmutab__image *image, uint32_t terms, char *text, size_t size)
{
	const unsigned char *cursor = pmutab__numbers(image, terms);
	size_t length = 0;
	uint32_t name;

	while (length < size && (name = pmutab__next_number(&cursor))) {
		uint64_t value = pmutab__next_number(&cursor);

		length +=
			snprintf(text + length, size - length, "%s%s=%s%" PRIx64, length ? "," : "",
				 pmutab__string(image, name), value > 9 ? "0x" : "", value);
	}
}

static void describe(const struct pmutab_catalog *catalog, const struct pmutab__entry *entry,
		     struct pmutab_event *event)
{
	*event = (struct pmutab_event){
		.size = sizeof(*event),
		.name = entry->name,
		.pmu = entry->pmu,
		.topic = pmutab__field(catalog, &entry->traits, TRAITS_TOPIC),
		.description = pmutab__field(catalog, &entry->record, ENTRY_DESCRIPTION),
		.long_description = pmutab__field(catalog, &entry->record, ENTRY_LONG_DESCRIPTION),
		.unit = pmutab__field(catalog, &entry->traits, TRAITS_UNIT),
		.scale = pmutab__entry_scale(entry),
		.deprecated = entry->traits.field[TRAITS_FLAGS] & FLAG_DEPRECATED,
		.per_package = entry->traits.field[TRAITS_FLAGS] & FLAG_PER_PACKAGE,
	};
	spell_terms(&catalog->image, entry->record.field[EVENT_TERMS], event->terms,
		    sizeof(event->terms));
}

int pmutab_event_find(const struct pmutab_catalog *catalog, const char *name, const char *pmu,
		      struct pmutab_event *event, struct pmutab_error *error)
{
	struct pmutab__entry entry;
	struct pmutab_event found;
	int err = pmutab__entry_find(catalog, MODEL_EVENTS, name, pmu, &entry, error);

	if (err)
		return err;
	describe(catalog, &entry, &found);
	return pmutab__copy_out(event, &found, sizeof(found), error);
}

int pmutab_event_for_each(const struct pmutab_catalog *catalog, pmutab_event_fn visit, void *data)
{
	struct pmutab__search search = { .catalog = catalog, .part = MODEL_EVENTS };
	struct pmutab__entry entry;
	struct pmutab_event event;
	int result = 0;

	while (!result && pmutab__search_next_visible(&search, &entry)) {
		describe(catalog, &entry, &event);
		result = visit(&event, data);
	}
	return result;
}

static int visit_pmu(struct pmutab__sysfs *devices, const char *pmu, pmutab_event_fn visit,
		     void *data)
{
	DIR *dir = pmutab__sysfs_dir(devices, "%s/events", pmu);
	const struct dirent *file;
	char unit[32];
	struct pmutab_event event = { .size = sizeof(event),
				      .pmu = pmu,
				      .topic = "",
				      .description = "",
				      .long_description = "",
				      .unit = unit };
	int result = 0;

	if (!dir)
		return devices->failure;
	while (!result && (file = readdir(dir))) {
		if (!pmutab__is_event_file(file->d_name) ||
		    pmutab__pmu_read_event_file(devices, pmu, file->d_name, &event.scale, unit,
						sizeof(unit)))
			continue;
		event.name = file->d_name;
		snprintf(event.terms, sizeof(event.terms), "%s", devices->text);
		result = visit(&event, data);
	}
	closedir(dir);
	return result ?: devices->failure;
}

int pmutab_kernel_event_for_each(const struct pmutab_catalog *catalog, pmutab_event_fn visit,
				 void *data)
{
	struct pmutab__pmus others = { 0 };
	struct pmutab__sysfs devices;
	int result = pmutab__devices_open(&devices, catalog->sysroot, NULL);

	result = result ?: pmutab__pmus_read_others(&others, &devices);
	for (size_t i = 0; !result && i < catalog->cores.count; i++)
		result = visit_pmu(&devices, catalog->cores.items[i].name, visit, data);
	for (size_t i = 0; !result && i < others.count; i++)
		result = visit_pmu(&devices, others.items[i].name, visit, data);
	pmutab__pmus_release(&others);
	pmutab__sysfs_close(&devices);
	return result;
}
