// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * All cores of an x86 share one id, and firmware may report its ranking of them as their maximum
 * frequencies. So the tables say whether cores can differ at all, and an Intel hybrid's are told
 * apart by their PMUs, or else by their threads and caches.
 */
#include "tools/lib/cpuid/cpuid.h"
#include "tools/lib/topology/survey.h"

#include <string.h>

/* AMD's dense cores peak 30% or more below the others. */
#define DENSE_CORE_PERCENT 25
#define ANY_PERCENT 10000
/* The first entry of proc/cpuinfo, up to the end of its flags. */
#define FLAGS_HEAD 4096

const char pmutab__type_pmus[NR_CORE_TYPES][16] = {
	[LOW_POWER_CORE] = "cpu_lowpower",
	[E_CORE] = "cpu_atom",
	[P_CORE] = "cpu_core",
};

static enum core_type type_of_pmu(const char *pmu)
{
	for (int type = LOW_POWER_CORE; pmu && type < NR_CORE_TYPES; type++)
		if (!strcmp(pmu, pmutab__type_pmus[type]))
			return type;
	return UNKNOWN_CORE;
}

void pmutab__identify_x86(struct survey *survey)
{
	struct x86 *x86 = &survey->x86;

	x86->facts.size = sizeof(x86->facts);
	if (!strstr(survey->draft.architecture, "86") ||
	    pmutab__cpuid_read(survey->options->sysroot, -1, -1, x86->cpuid))
		return;
	pmutab_core_facts_find(survey->options->tables, x86->cpuid, NULL, &x86->facts);
	x86->is_hybrid = type_of_pmu(x86->facts.pmu);
}

/* Only P cores have two threads, and only E cores share an L2. */
static enum core_type type_by_signs(struct survey *survey, uint32_t cpu)
{
	struct pmutab_cpuset *set = &survey->set;

	if (!pmutab__sysfs_list(&survey->cpu, set, "cpu%u/topology/thread_siblings_list", cpu) &&
	    pmutab_cpuset_count(set) > 1)
		return P_CORE;
	if (pmutab__sysfs_list(&survey->cpu, set, "cpu%u/cache/index2/shared_cpu_list", cpu))
		return UNKNOWN_CORE;
	return pmutab_cpuset_count(set) > 1 ? E_CORE : P_CORE;
}

/* Of a processor that the tables lack, only cores with unequal threads are worth a closer look. */
static bool may_be_hybrid(const struct survey *survey)
{
	const struct pmutab__draft *draft = &survey->draft;
	unsigned int cores = draft->nr_groups[PMUTAB_CORE];

	if (survey->x86.facts.core)
		return survey->x86.is_hybrid;
	return (*survey->x86.cpuid || !*draft->architecture) && draft->nr_cpus > cores &&
	       draft->nr_cpus < 2 * cores;
}

static bool lacks_l3(const struct pmutab__draft *draft, const struct pmutab_cpu *cpu)
{
	return draft->llc_level == 2 || (draft->llc_level && cpu->group[PMUTAB_LLC] == PMUTAB_NONE);
}

enum core_type pmutab__read_core_type(struct survey *survey, const struct pmutab_cpu *cpu,
				      const char *pmu)
{
	enum core_type type = type_of_pmu(pmu);

	if (!type && may_be_hybrid(survey))
		type = type_by_signs(survey, cpu->id);
	return type == E_CORE && lacks_l3(&survey->draft, cpu) ? LOW_POWER_CORE : type;
}

/* A hypervisor makes up threads and caches, and moves its guest between the kinds of core. */
static bool is_guest(struct survey *survey)
{
	return !pmutab__sysfs_head(&survey->root, FLAGS_HEAD, "proc/cpuinfo") &&
	       strstr(survey->root.text, " hypervisor");
}

/* Signs of both P and E cores speak for themselves. Those of one alone need a real hybrid. */
static bool are_types_credible(struct survey *survey, const struct batch *batches, uint32_t count)
{
	bool has_p = false, has_e = false;

	for (const struct batch *batch = batches; batch < batches + count; batch++) {
		if (type_of_pmu(batch->traits.pmu))
			return true;
		has_p |= batch->traits.type == P_CORE;
		has_e |= is_small(batch->traits.type);
	}
	return (has_p && has_e) || (survey->x86.is_hybrid && !is_guest(survey));
}

/* Beside P cores of two threads, a core of one is an E core unless it is as fast. */
static void type_the_rest(struct batch *batches, uint32_t count)
{
	const struct traits *p = NULL;

	for (const struct batch *batch = batches; batch < batches + count; batch++)
		if (batch->traits.type == P_CORE && batch->traits.threads > 1 && !(p && p->max_mhz))
			p = &batch->traits;
	for (struct batch *batch = batches; p && batch < batches + count; batch++) {
		struct traits *traits = &batch->traits;
		bool is_as_fast = p->max_mhz && traits->max_mhz &&
				  are_close(p->max_mhz, traits->max_mhz, SAME_DESIGN_PERCENT);

		if (!traits->type)
			traits->type = is_as_fast ? P_CORE : E_CORE;
	}
}

static uint32_t leeway_of(const struct x86 *x86, enum core_type type)
{
	/* A row of the tables has a kind only if other cores sit beside its own. */
	if (type == P_CORE || (x86->facts.core && !x86->facts.kind && !x86->is_hybrid))
		return ANY_PERCENT;
	if (!strncmp(x86->cpuid, "AuthenticAMD", strlen("AuthenticAMD")))
		return DENSE_CORE_PERCENT;
	return SAME_DESIGN_PERCENT;
}

void pmutab__judge_x86(struct survey *survey, struct batch *batches, uint32_t count)
{
	bool is_credible = are_types_credible(survey, batches, count);

	if (is_credible)
		type_the_rest(batches, count);
	for (struct batch *batch = batches; batch < batches + count; batch++) {
		if (!is_credible)
			batch->traits.type = UNKNOWN_CORE;
		batch->leeway = leeway_of(&survey->x86, batch->traits.type);
	}
}
