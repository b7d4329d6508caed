// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Describing each kind of core from sysfs and the tables: its rank, names and frequency. */
#include "tools/lib/cpuid/cpuid.h"
#include "tools/lib/topology/survey.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define set_text(field, text) snprintf(field, sizeof(field), "%s", text)

struct candidate {
	struct pmutab_kind kind;
	struct pmutab_cpuset cpus;
	struct pmutab_core_facts facts; /* of its first design */
	char cpuid[PMUTAB_CPUID_SIZE];
	enum core_type type;
};

static uint32_t lowest_known(uint32_t a, uint32_t b)
{
	return a && (!b || a < b) ? a : b;
}

static void append_once(char *list, size_t size, const char *name)
{
	size_t length = strlen(list);

	for (const char *at = list; (at = strstr(at, name)); at++)
		if ((at == list || at[-1] == ' ') &&
		    (!at[strlen(name)] || !strncmp(at + strlen(name), " +", 2)))
			return;
	snprintf(list + length, size - length, "%s%s", length ? " + " : "", name);
}

static bool look_up(const struct survey *survey, const char *cpuid, const char *pmu,
		    struct pmutab_core_facts *facts)
{
	*facts = (struct pmutab_core_facts){ .size = sizeof(*facts) };
	return *cpuid && !pmutab_core_facts_find(survey->options->tables, cpuid, pmu, facts);
}

/* The CPU's number in proc/cpuinfo. */
static int processor_of(const struct survey *survey, int cpu)
{
	const struct pmutab__draft *draft = &survey->draft;

	if (cpu < 0 || !survey->entries)
		return cpu;
	return survey->entries[pmutab__draft_cpu(draft, cpu) - draft->cpus].processor;
}

static void add_design(const struct survey *survey, struct candidate *candidate,
		       const struct batch *batch)
{
	const char *pmu = *batch->traits.pmu ? batch->traits.pmu : NULL;
	/* Where cores do not differ in design, the first CPU's id is every CPU's. */
	int cpu = batch->traits.design ? pmutab_cpuset_next(&batch->cpus, -1) : -1;
	char cpuid[PMUTAB_CPUID_SIZE] = "";
	struct pmutab_core_facts facts;

	/* In a virtual machine, asking the processor again would take longer than many files. */
	if (cpu < 0 && *survey->x86.cpuid)
		set_text(cpuid, survey->x86.cpuid);
	else if (survey->options->tables || !*survey->draft.model)
		pmutab__cpuid_read(survey->options->sysroot, cpu, processor_of(survey, cpu), cpuid);
	if (look_up(survey, cpuid, pmu, &facts) && facts.core)
		append_once(candidate->kind.core_name, sizeof(candidate->kind.core_name),
			    facts.core);
	if (!*candidate->cpuid) {
		set_text(candidate->cpuid, cpuid);
		candidate->facts = facts;
	}
}

/* Only the row of that very PMU will do. */
static bool look_up_type(const struct survey *survey, enum core_type type,
			 struct pmutab_core_facts *facts)
{
	const char *pmu = pmutab__type_pmus[type];
	struct pmutab_core_facts found;

	if (!look_up(survey, survey->x86.cpuid, pmu, &found) || !found.pmu ||
	    strcmp(found.pmu, pmu))
		return false;
	*facts = found;
	return true;
}

static void add_x86_design(struct survey *survey, struct candidate *candidate)
{
	const struct x86 *x86 = &survey->x86;
	struct pmutab_core_facts *facts = &candidate->facts;
	const char *pmu = candidate->kind.pmu;

	set_text(candidate->cpuid, x86->cpuid);
	if (!x86->is_hybrid) {
		*facts = x86->facts;
		if (*pmu && facts->core && strcmp(pmu, facts->pmu ?: ""))
			look_up(survey, x86->cpuid, pmu, facts);
	} else if (!candidate->type) {
		pmutab__note_set(survey, "CPU", &candidate->cpus,
				 "nothing says whether these are P or E cores");
	} else if (!look_up_type(survey, candidate->type, facts) &&
		   candidate->type == LOW_POWER_CORE &&
		   strcmp(pmu, pmutab__type_pmus[LOW_POWER_CORE])) {
		/* Low-power cores with no PMU of their own are of the E cores' design. */
		look_up_type(survey, E_CORE, facts);
	}
	set_text(candidate->kind.core_name, facts->core ?: "");
}

static bool has_designs(const struct batch *batches, uint32_t count)
{
	while (count--)
		if (batches[count].traits.design)
			return true;
	return false;
}

static void add_batches(struct survey *survey, struct candidate *candidate,
			const struct batch *batches, uint32_t count, uint32_t which)
{
	struct pmutab_kind *kind = &candidate->kind;
	bool is_x86 = *survey->x86.cpuid, needs_design = has_designs(batches, count);
	const struct batch *last = NULL;
	bool is_nameless = false;

	for (const struct batch *batch = batches; batch < batches + count; batch++) {
		if (batch->kind != which)
			continue;
		checked(survey, pmutab_cpuset_or(&candidate->cpus, &batch->cpus));
		kind->capacity = lowest_known(kind->capacity, batch->traits.capacity);
		kind->max_mhz = lowest_known(kind->max_mhz, batch->traits.max_mhz);
		kind->base_mhz = lowest_known(kind->base_mhz, batch->traits.base_mhz);
		if (*batch->traits.pmu)
			set_text(kind->pmu, batch->traits.pmu);
		candidate->type = candidate->type ?: batch->traits.type;
		if (needs_design && !batch->traits.design)
			is_nameless = true;
		else if (!is_x86 && (!last || last->traits.design != batch->traits.design))
			add_design(survey, candidate, batch);
		last = batch;
	}
	if (is_x86)
		add_x86_design(survey, candidate);
	/* A core that merely resembles the others need not be of their design. */
	if (is_nameless)
		*kind->core_name = '\0';
}

/* The place of @name among @names, from 1; 0 if it is not there. */
static uint32_t rank_in(const char *name, const char (*names)[16])
{
	for (uint32_t i = 0; name && *names[i]; i++)
		if (!strcmp(name, names[i]))
			return i + 1;
	return 0;
}

/* The first sign that is known of both, and differs, decides. */
static bool is_slower(const struct candidate *a, const struct candidate *b)
{
	static const char roles[][16] = { "efficiency", "performance", "" };
	const uint32_t signs[][2] = {
		{ a->type, b->type },
		{ a->kind.capacity, b->kind.capacity },
		{ rank_in(a->facts.kind, roles), rank_in(b->facts.kind, roles) },
		{ a->kind.max_mhz, b->kind.max_mhz },
		{ a->kind.base_mhz, b->kind.base_mhz },
		{ a->facts.nominal_mhz, b->facts.nominal_mhz },
	};

	for (size_t i = 0; i < sizeof(signs) / sizeof(*signs); i++)
		if (signs[i][0] && signs[i][1] && signs[i][0] != signs[i][1])
			return signs[i][0] < signs[i][1];
	return false;
}

/* By insertion, as qsort() may not be given an order with gaps in it. */
static void sort_slowest_first(struct candidate *candidates, uint32_t count)
{
	for (uint32_t i = 1; i < count; i++) {
		struct candidate moving = candidates[i];
		uint32_t at = i;

		for (; at && is_slower(&moving, &candidates[at - 1]); at--)
			candidates[at] = candidates[at - 1];
		candidates[at] = moving;
	}
}

/* AMD's dense cores have the id of the fast ones, which alone the tables' row describes. */
static void forget_shared_design(const struct x86 *x86, struct candidate *slower)
{
	if (x86->is_hybrid || !x86->facts.kind)
		return;
	*slower->kind.core_name = '\0';
	slower->facts.nominal_mhz = 0;
}

static void name_kind(struct candidate *all, uint32_t count, uint32_t index)
{
	/* Intel's E cores keep their name when there are slower ones still, or no faster ones. */
	uint32_t efficiency = count > 1 && is_small(all[1].type);
	struct pmutab_kind *kind = &all[index].kind;

	if (!strcmp(kind->pmu, pmutab__type_pmus[LOW_POWER_CORE]))
		set_text(kind->name, "low-power");
	else if (index == count - 1 && (index > efficiency || !is_small(all[index].type)))
		set_text(kind->name, "performance");
	else if (index <= efficiency)
		set_text(kind->name, index == efficiency ? "efficiency" : "low-power");
	else if (count == efficiency + 3)
		set_text(kind->name, "middle");
	else
		snprintf(kind->name, sizeof(kind->name), "middle-%u", index - efficiency);
}

static bool use_mhz(struct pmutab_kind *kind, uint32_t mhz, const char *source)
{
	kind->mhz = mhz;
	set_text(kind->mhz_source, mhz ? source : "unknown");
	return mhz;
}

/* Firmware's figure, in MHz already. On Intel hybrids it is the P cores' for all. */
static uint32_t read_cppc_mhz(struct survey *survey, const struct candidate *candidate)
{
	long long mhz;

	if (pmutab__sysfs_number(&survey->cpu, &mhz, "cpu%d/acpi_cppc/nominal_freq",
				 pmutab_cpuset_next(&candidate->cpus, -1)))
		return 0;
	return mhz > 0 && mhz < 1000000 ? mhz : 0;
}

static void choose_mhz(struct survey *survey, struct candidate *candidate, bool is_only_kind)
{
	struct pmutab_kind *kind = &candidate->kind;
	bool may_ask_cppc = is_only_kind || strcmp(survey->draft.architecture, "x86_64");

	if (use_mhz(kind, kind->base_mhz, "base_frequency") ||
	    use_mhz(kind, kind->max_mhz, "cpuinfo_max_freq") ||
	    use_mhz(kind, may_ask_cppc ? read_cppc_mhz(survey, candidate) : 0, "nominal_freq") ||
	    use_mhz(kind, candidate->facts.nominal_mhz, "table") ||
	    use_mhz(kind, is_only_kind ? survey->rated_mhz : 0, "cpuinfo"))
		return;
	pmutab__note_set(survey, "CPU", &candidate->cpus,
			 "no fixed frequency in sysfs, proc/cpuinfo or the tables");
}

/* Where proc/cpuinfo has no name for the processor, the tables' or its cores' will do. */
static void name_model(struct pmutab__draft *draft, const struct candidate *all, uint32_t count)
{
	if (*draft->model)
		return;
	if (all[count - 1].facts.processor) {
		set_text(draft->model, all[count - 1].facts.processor);
		return;
	}
	while (count--) {
		const char *name =
			*all[count].kind.core_name ? all[count].kind.core_name : all[count].cpuid;

		if (*name)
			append_once(draft->model, sizeof(draft->model), name);
	}
}

void pmutab__describe_kinds(struct survey *survey, const struct batch *batches, uint32_t count)
{
	struct candidate *all = calloc(count, sizeof(*all));
	uint32_t nr_kinds = 0;

	if (checked(survey, all ? 0 : -ENOMEM))
		return;
	for (uint32_t i = 0; i < count; i++)
		if (batches[i].kind == i)
			add_batches(survey, &all[nr_kinds++], batches, count, i);
	sort_slowest_first(all, nr_kinds);
	for (uint32_t i = 0; i < nr_kinds; i++) {
		if (i + 1 < nr_kinds)
			forget_shared_design(&survey->x86, &all[i]);
		if (!*all[i].kind.pmu && all[i].facts.pmu)
			set_text(all[i].kind.pmu, all[i].facts.pmu);
	}
	name_model(&survey->draft, all, nr_kinds);
	for (uint32_t i = 0; i < nr_kinds; i++) {
		name_kind(all, nr_kinds, i);
		choose_mhz(survey, &all[i], nr_kinds == 1);
		pmutab__draft_kind(&survey->draft, &all[i].kind, &all[i].cpus);
		pmutab_cpuset_release(&all[i].cpus);
	}
	free(all);
}
