// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What the tables hold about cores and whole machines. Nothing here allocates. */
#include "tools/lib/base/sized.h"
#include "tools/lib/cpuid/cpuid.h"
#include "tools/lib/tables/image.h"
#include "tools/lib/topology/layout.h"

static const char *string_or_null(const struct pmutab__image *image, uint32_t offset)
{
	return offset ? pmutab__string(image, offset) : NULL;
}

int pmutab_core_facts_find(const struct pmutab_tables *tables, const char *cpuid, const char *pmu,
			   struct pmutab_core_facts *facts)
{
	int err = tables ? pmutab_tables_check(tables, NULL) : -ENOENT;
	const struct pmutab__image image = { .tables = tables };
	struct pmutab_core_facts found = { 0 };
	struct pmutab__list cores;

	if (err)
		return err;
	cores = pmutab__list(&image, tables->cores);
	for (uint32_t i = 0; i < cores.count; i++) {
		struct pmutab__record core =
			pmutab__record(&image, pmutab__list_get(&cores, i), CORE_FIELDS);
		bool is_best = !pmu || !strcmp(pmu, pmutab__string(&image, core.field[CORE_PMU]));

		if ((found.size && !is_best) ||
		    !pmutab__cpuid_match(pmutab__string(&image, core.field[CORE_ARCH]),
					 pmutab__string(&image, core.field[CORE_PATTERN]), NULL,
					 cpuid))
			continue;
		found = (struct pmutab_core_facts){
			.size = sizeof(found),
			.processor = string_or_null(&image, core.field[CORE_PROCESSOR]),
			.core = string_or_null(&image, core.field[CORE_NAME]),
			.kind = string_or_null(&image, core.field[CORE_KIND]),
			.pmu = string_or_null(&image, core.field[CORE_PMU]),
			.nominal_mhz = core.field[CORE_MHZ],
		};
		if (is_best)
			break;
	}
	return found.size ? pmutab__copy_out(facts, &found, sizeof(found), NULL) : -ENOENT;
}

static bool get_machine(const struct pmutab__image *image, size_t index,
			struct pmutab__record *machine)
{
	struct pmutab__list machines = pmutab__list(image, image->tables->machines);

	if (index >= machines.count)
		return false;
	*machine = pmutab__record(image, pmutab__list_get(&machines, index), MACHINE_FIELDS);
	return true;
}

const char *pmutab_machine_name(const struct pmutab_tables *tables, size_t index)
{
	const struct pmutab__image image = { .tables = tables };
	struct pmutab__record machine;

	if (pmutab_tables_check(tables, NULL) || !get_machine(&image, index, &machine))
		return NULL;
	return pmutab__string(&image, machine.field[MACHINE_NAME]);
}

const struct pmutab_topology *pmutab_machine_find(const struct pmutab_tables *tables,
						  const char *name, struct pmutab_error *error)
{
	const struct pmutab__image image = { .tables = tables };
	struct pmutab__record machine;

	if (pmutab_tables_check(tables, error))
		return NULL;
	for (size_t i = 0; get_machine(&image, i, &machine); i++) {
		const struct pmutab_topology *topology =
			(const void *)((const char *)tables + machine.field[MACHINE_TOPOLOGY]);

		if (strcmp(name, pmutab__string(&image, machine.field[MACHINE_NAME])))
			continue;
		if (topology->layout == PMUTAB__TOPOLOGY_LAYOUT)
			return topology;
		pmutab__set_error(error, -EPROTO, 0,
				  "machine '%s' has layout %u, and libpmutab %s reads layout %u",
				  name, topology->layout, PMUTAB_VERSION, PMUTAB__TOPOLOGY_LAYOUT);
		return NULL;
	}
	pmutab__set_error(error, -ENOENT, 0, "no machine called '%s' is compiled in", name);
	return NULL;
}
