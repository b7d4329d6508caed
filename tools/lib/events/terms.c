// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Encoding an event on one PMU: the terms of the tables or of sysfs, then the user's. */
#include "tools/lib/events/resolve.h"

#include <stdio.h>
#include <stdlib.h>

static enum pmutab__origin tool_origin(const char *name)
{
	if (!strcmp(name, "duration_time"))
		return ORIGIN_WALL_TIME;
	if (!strcmp(name, "user_time"))
		return ORIGIN_USER_TIME;
	return strcmp(name, "system_time") ? ORIGIN_LITERAL : ORIGIN_SYSTEM_TIME;
}

static int take_entry(struct pmutab__resolver *resolver, struct pmutab__target *target,
		      const struct pmutab__entry *entry, struct pmutab_error *error)
{
	const struct pmutab__image *image = &resolver->catalog->image;
	const unsigned char *cursor = pmutab__numbers(image, entry->record.field[EVENT_TERMS]);
	uint32_t name;
	int err = 0;

	target->name = entry->name;
	target->scale = pmutab__entry_scale(entry);
	target->constant = number_to_real(entry->traits.field[TRAITS_LATENCY]);
	snprintf(target->unit, sizeof(target->unit), "%s",
		 pmutab__string(image, entry->traits.field[TRAITS_UNIT]));
	if (!strcmp(entry->pmu, "tool"))
		target->origin = tool_origin(entry->name);

	while (!err && (name = pmutab__next_number(&cursor))) {
		const char *term = pmutab__string(image, name);
		uint64_t value = pmutab__next_number(&cursor);

		/* A table's period is advice for sampling, and would make a counter interrupt. */
		if (strcmp(term, "period") != 0)
			err = pmutab__target_set(target, &resolver->devices, term, value, error);
	}
	return err == -ERANGE ? pmutab__fail(error, -EOPNOTSUPP, "PMU '%s' is too narrow for '%s'",
					     target->pmu->name, entry->name)
			      : err;
}

static int take_from_tables(struct pmutab__resolver *resolver, struct pmutab__target *target,
			    const char *name, struct pmutab_error *error)
{
	const struct pmutab_catalog *catalog = resolver->catalog;
	struct pmutab__search search = { .catalog = catalog, .part = MODEL_EVENTS, .name = name };
	struct pmutab__entry entry;

	while (pmutab__search_next(&search, &entry)) {
		if (!pmutab__entry_is_for(catalog, &entry, target->pmu->name))
			continue;
		if (entry.model->role != ROLE_SYSTEM ||
		    pmutab__pmu_is_compatible(&resolver->devices, target->pmu->name,
					      pmutab__field(catalog, &entry.traits, TRAITS_COMPAT)))
			return take_entry(resolver, target, &entry, error);
	}
	return -ENOENT;
}

static int take_from_sysfs(struct pmutab__resolver *resolver, struct pmutab__target *target,
			   const char *name, struct pmutab_error *error)
{
	struct pmutab__sysfs *devices = &resolver->devices;
	const char *pmu = target->pmu->name;
	struct pmutab__terms terms;
	char file[NAME_MAX + 1];
	int err;

	if (!pmutab__pmu_find_event_file(devices, pmu, name, file))
		return -ENOENT;
	err = pmutab__pmu_read_event_file(devices, pmu, file, &target->scale, target->unit,
					  sizeof(target->unit));
	err = err ?: pmutab__parse_terms(&terms, devices->text, strlen(devices->text), NULL);
	if (err)
		return pmutab__fail_errno(error, -EOPNOTSUPP, "cannot read %s/events/%s", pmu,
					  file);

	for (unsigned int i = 0; !err && i < terms.count; i++) {
		const struct pmutab__term *term = &terms.items[i];

		if (term->is_number)
			err = pmutab__target_set(target, devices, term->name, term->value, error);
		else if (!pmutab__find_term(&resolver->text.terms, term->name))
			err = pmutab__fail(error, -EINVAL, "%s/%s/ needs a value for '%s'", pmu,
					   file, term->name);
	}
	return err;
}

/* "r1a8", or "r0x1a8". */
static bool take_raw(struct pmutab__target *target, const char *name)
{
	const char *digits = name + (strncmp(name, "r0x", 3) ? 1 : 3);
	size_t length = strspn(digits, "0123456789abcdefABCDEF");

	if (name[0] != 'r' || !length || length > 16 || digits[length])
		return false;
	target->attr.fields.config |= strtoull(digits, NULL, 16);
	return true;
}

static int take_named(struct pmutab__resolver *resolver, struct pmutab__target *target,
		      const char *name, struct pmutab_error *error)
{
	int err = take_from_tables(resolver, target, name, error);

	if (err == -ENOENT)
		err = take_from_sysfs(resolver, target, name, error);
	if (err == -ENOENT && (target->pmu->is_core || name != resolver->text.head) &&
	    take_raw(target, name))
		return 0;
	target->is_named = true;
	if (err == -ENOENT && target->pmu->is_core && pmutab__parse_cache_event(name) >= 0)
		return pmutab__target_set(target, &resolver->devices, "legacy-cache-config",
					  pmutab__parse_cache_event(name), error);
	return err;
}

/* "cpu=cpu_atom": count only while on that kind of core. */
static int take_cpus(const struct pmutab_catalog *catalog, struct pmutab__target *target,
		     const struct pmutab__term *term, struct pmutab_error *error)
{
	if (term->text && term->text[0] >= '0' && term->text[0] <= '9') {
		target->cpus = term->text;
		return 0;
	}
	for (size_t i = 0; term->text && i < catalog->cores.count; i++) {
		if (pmutab__pmu_matches(term->text, catalog->cores.items[i].name, true)) {
			target->cpus = catalog->cores.items[i].cpus;
			return 0;
		}
	}
	return pmutab__fail(error, -ENODEV, "this machine has no core PMU '%s'", term->text ?: "");
}

/* @has_name says whether the event has been named, after which a bare word can only be a flag. */
static int take_term(struct pmutab__resolver *resolver, struct pmutab__target *target,
		     const struct pmutab__term *term, bool *has_name, struct pmutab_error *error)
{
	const char *name = term->text ? NULL : term->name;
	int err;

	if (pmutab__term_is_for_reports(term))
		return 0;
	if (!strcmp(term->name, "cpu"))
		return take_cpus(resolver->catalog, target, term, error);
	if (!term->is_number && !strcmp(term->name, "event"))
		name = term->text;
	else if (!term->is_number)
		return pmutab__fail(error, -EINVAL, "%s=%s is not a number", term->name,
				    term->text);
	if (!strcmp(term->name, "period")) {
		target->attr.fields.sample_period = term->value;
		return 0;
	}

	if (name && !*has_name &&
	    (term->text ||
	     !pmutab__sysfs_exists(&resolver->devices, "%s/format/%s", target->pmu->name, name))) {
		*has_name = true;
		return take_named(resolver, target, name, error);
	}
	err = pmutab__target_set(target, &resolver->devices, term->name, term->value, error);
	if (err == -EOPNOTSUPP && error)
		error->code = -EINVAL;
	return err == -EOPNOTSUPP ? -EINVAL : err;
}

int pmutab__encode_on(struct pmutab__resolver *resolver, struct pmutab__target *target,
		      const char *name, struct pmutab_error *error)
{
	const struct pmutab__terms *terms = &resolver->text.terms;
	struct perf_event_attr *attr = &target->attr.fields;
	int err = name ? take_named(resolver, target, name, error) : 0;
	bool has_name = name;

	for (unsigned int i = 0; !err && i < terms->count; i++)
		err = take_term(resolver, target, &terms->items[i], &has_name, error);
	if (err)
		return err;

	/* A generic event says in its upper half which kind of core it is for. */
	if (resolver->catalog->cores.count > 1 && target->pmu->is_core &&
	    (attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE))
		attr->config |= (uint64_t)target->pmu->type << 32;
	return 0;
}
