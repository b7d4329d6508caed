/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* From a PMU or a CPU to the tables of its row in the map. */
#ifndef PMUTAB_TEMPLATES_PERF_CPUS_H
#define PMUTAB_TEMPLATES_PERF_CPUS_H

#include "templates/perf/grouped.h"

/* Patterns are slow to match, so the last answer is remembered. Takes the id over. */
static const struct pmutab_model *pmutab_model_of_cpuid(char *cpuid)
{
	static const struct pmutab_model *model;
	static char *last_cpuid;

	if (!cpuid)
		return NULL;
	if (!PMUTAB_HAS_CPUID_CACHE || !last_cpuid || strcmp(cpuid, last_cpuid))
		model = pmutab_find_model(NULL, cpuid, pmutab_map);
	free(last_cpuid);
	last_cpuid = cpuid;
	return model;
}

/* Whether no PMU is given, or the table has entries for it. */
PMUTAB_INLINE bool pmutab_serves(const void *table, struct perf_pmu *pmu, bool metrics)
{
	return !pmu ||
	       pmutab_visit(table, pmu, NULL, (union pmutab_callback){ NULL }, NULL, metrics);
}

#if PMUTAB_HAS_CPUID_BY_CPU
/* Asking again for the same CPU does not even fetch its id. */
PMUTAB_ONCE const struct pmutab_model *pmutab_model_of_cpu(struct perf_cpu cpu)
{
	static const struct pmutab_model *model;
	static struct perf_cpu last_cpu;
	static bool known;

	if (!known || cpu.cpu != last_cpu.cpu)
		model = pmutab_model_of_cpuid(get_cpuid_allow_env_override(cpu));
	last_cpu = cpu;
	known = true;
	return model;
}

PMUTAB_INLINE const struct pmutab_model *pmutab_model_of_pmu(struct perf_pmu *pmu)
{
#if PMUTAB_HAS_COMMON_PMUS
	const struct pmutab_model *common = PMUTAB_COMMON_MODEL;

	for (uint32_t i = 0; pmu && common && i < common->events.groups.count; i++) {
		if (!strcmp(pmu->name,
			    pmutab_string(pmutab_groups[common->events.groups.first + i].pmu)))
			return common;
	}
#endif
	return pmutab_model_of_cpu(pmu ? perf_cpu_map__min(pmu->cpus) : (struct perf_cpu){ -1 });
}

const struct pmu_metrics_table *pmu_metrics_table__find(void)
{
	return pmutab_metrics_of(pmutab_model_of_cpu((struct perf_cpu){ -1 }));
}
#else
/* Asking again for the same PMU does not even fetch its id. */
PMUTAB_ONCE const struct pmutab_model *pmutab_model_of_pmu(struct perf_pmu *pmu)
{
	static const struct pmutab_model *model;
	static const struct perf_pmu *last_pmu;
	static bool known;

	if (!PMUTAB_HAS_CPUID_CACHE || !known || pmu != last_pmu)
		model = pmutab_model_of_cpuid(perf_pmu__getcpuid(pmu));
	last_pmu = pmu;
	known = true;
	return model;
}

const struct pmu_metrics_table *perf_pmu__find_metrics_table(struct perf_pmu *pmu)
{
	const struct pmu_metrics_table *table = pmutab_metrics_of(pmutab_model_of_pmu(pmu));

	return !PMUTAB_HAS_METRICS_MATCH_PMU || pmutab_serves(table, pmu, true) ? table : NULL;
}
#endif

const struct pmu_events_table *perf_pmu__find_events_table(struct perf_pmu *pmu)
{
	const struct pmu_events_table *table = pmutab_events_of(pmutab_model_of_pmu(pmu));

	return pmutab_serves(table, pmu, false) ? table : NULL;
}

#if PMUTAB_HAS_DEFAULT_TABLES
const struct pmu_events_table *perf_pmu__default_core_events_table(void)
{
	return pmutab_events_of(PMUTAB_COMMON_MODEL);
}

const struct pmu_metrics_table *pmu_metrics_table__default(void)
{
	return pmutab_metrics_of(PMUTAB_COMMON_MODEL);
}
#endif

#endif
