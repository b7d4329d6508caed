// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Encodings as callers see them. */
#include "tools/lib/events/resolve.h"

static int resolve_for_kernel(struct pmutab__resolver *resolver,
			      const struct pmutab_catalog *catalog, const char *event,
			      struct pmutab_error *error)
{
	int err = pmutab__resolver_open(resolver, catalog, error);

	err = err ?: pmutab__resolve(resolver, event, error);
	if (err)
		return err;
	if (resolver->targets[0].origin != ORIGIN_KERNEL)
		return pmutab__fail(error, -EOPNOTSUPP,
				    "'%s' is not something that the kernel counts", event);
	for (size_t i = 0; i < resolver->nr_targets; i++)
		pmutab__attr_modify(&resolver->targets[i].attr, &resolver->text.modifiers);
	return 0;
}

static int copy_attr(struct perf_event_attr *attr, size_t size, const union pmutab__attr *ours,
		     struct pmutab_error *error)
{
	const unsigned char *bytes = (const unsigned char *)ours;
	size_t used = ours->fields.size;

	while (used > PERF_ATTR_SIZE_VER0 && !bytes[used - 1])
		used--;
	if (size < used)
		return pmutab__fail(error, -E2BIG,
				    "the event needs a struct perf_event_attr of %zu bytes or more",
				    used);
	memset(attr, 0, size);
	memcpy(attr, bytes, used);
	attr->size = size;
	return 0;
}

int pmutab_event_encode(const struct pmutab_catalog *catalog, const char *event,
			struct perf_event_attr *attr, size_t attr_size, struct pmutab_error *error)
{
	struct pmutab__resolver resolver;
	int err = resolve_for_kernel(&resolver, catalog, event, error);

	if (!err && resolver.nr_targets > 1)
		err = pmutab__fail(error, -ENOTUNIQ, "%zu PMUs count '%s', among them %s and %s",
				   resolver.nr_targets, event, resolver.targets[0].pmu->name,
				   resolver.targets[1].pmu->name);
	err = err ?: copy_attr(attr, attr_size, &resolver.targets[0].attr, error);
	pmutab__resolver_close(&resolver);
	return err;
}

int pmutab_event_for_each_encoding(const struct pmutab_catalog *catalog, const char *event,
				   pmutab_encoding_fn visit, void *data, struct pmutab_error *error)
{
	struct pmutab__resolver resolver;
	int result = resolve_for_kernel(&resolver, catalog, event, error);

	for (size_t i = 0; !result && i < resolver.nr_targets; i++) {
		const struct pmutab__target *target = &resolver.targets[i];
		const struct pmutab_encoding encoding = {
			.attr = &target->attr.fields,
			.pmu = target->pmu->name,
			.cpus = target->cpus ?: "",
			.unit = target->unit,
			.scale = target->scale,
			.machine_wide = pmutab__pmu_is_machine_wide(target->pmu),
		};

		result = visit(&encoding, data);
	}
	pmutab__resolver_close(&resolver);
	return result;
}
