// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Reading what tells cores apart, and putting those that are just alike in one batch. */
#include "tools/lib/topology/survey.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Far more than any machine has. They bound the work on one that is made up. */
#define PMU_LIMIT 16
#define BATCH_LIMIT 1024

#define MIDR_MAKER_AND_PART 0xff00fff0

struct core {
	uint32_t threads;
	struct batch *batch;
};

struct pmus {
	struct {
		char name[64];
		struct pmutab_cpuset cpus;
	} of[PMU_LIMIT];
	unsigned int count;
	bool has_plain; /* "cpu", which counts on all CPUs and lists none */
};

/* A recording without proc/ may still have files that only one architecture has. */
static void suggest_architecture(struct survey *survey, const char *name)
{
	if (!*survey->draft.architecture)
		memcpy(survey->draft.architecture, name, strlen(name) + 1);
}

/* A server has hundreds of other PMUs, which are not worth a system call each. */
static bool may_be_core_pmu(const struct survey *survey, const char *name)
{
	if (!strcmp(survey->draft.architecture, "x86_64"))
		return !strncmp(name, "cpu_", strlen("cpu_"));
	return *name != '.' && strncmp(name, "uncore_", strlen("uncore_"));
}

/* A core PMU is one that has a "cpus" file; the others have "cpumask". */
static bool read_pmus(struct survey *survey, const char *folder, struct pmus *pmus)
{
	DIR *dir = pmutab__sysfs_dir(&survey->root, "%s", folder);
	const struct dirent *entry;

	if (!dir)
		return false;
	while (pmus->count < PMU_LIMIT && (entry = readdir(dir))) {
		const char *name = entry->d_name;

		pmus->has_plain |= !strcmp(name, "cpu");
		if (!may_be_core_pmu(survey, name) || strlen(name) >= sizeof(pmus->of->name) ||
		    pmutab__sysfs_list(&survey->root, &pmus->of[pmus->count].cpus, "%s/%s/cpus",
				       folder, name))
			continue;
		memcpy(pmus->of[pmus->count++].name, name, strlen(name) + 1);
	}
	closedir(dir);
	return true;
}

/* Should two claim the CPU, the order of the folder does not decide. */
static const char *pmu_of(const struct pmus *pmus, uint32_t cpu)
{
	const char *name = NULL;

	for (unsigned int i = 0; i < pmus->count; i++)
		if (pmutab_cpuset_has(&pmus->of[i].cpus, cpu) &&
		    (!name || strcmp(pmus->of[i].name, name) < 0))
			name = pmus->of[i].name;
	return name ?: pmus->has_plain ? "cpu" : "";
}

static uint32_t read_figure(struct survey *survey, uint32_t cpu, const char *file)
{
	long long number;

	if (pmutab__sysfs_number(&survey->cpu, &number, "cpu%u/%s", cpu, file))
		return 0;
	return number > 0 && number < UINT32_MAX ? number : 0;
}

static uint32_t read_design(struct survey *survey, uint32_t index)
{
	uint32_t listed = survey->entries ? survey->entries[index].design : 0, midr;
	const char *architecture = survey->draft.architecture;

	if ((listed && !survey->may_be_renumbered) ||
	    (*architecture && strcmp(architecture, "aarch64")))
		return listed;
	midr = read_figure(survey, survey->draft.cpus[index].id, "regs/identification/midr_el1");
	if (!midr)
		return listed;
	suggest_architecture(survey, "aarch64");
	return midr & MIDR_MAKER_AND_PART;
}

static void read_traits(struct survey *survey, const struct pmus *pmus, uint32_t index,
			struct traits *traits)
{
	const char *architecture = survey->draft.architecture;
	uint32_t cpu = survey->draft.cpus[index].id;

	memset(traits, 0, sizeof(*traits));
	snprintf(traits->pmu, sizeof(traits->pmu), "%s", pmu_of(pmus, cpu));
	traits->design = read_design(survey, index);
	traits->type = pmutab__read_core_type(survey, &survey->draft.cpus[index], traits->pmu);
	traits->max_mhz = read_figure(survey, cpu, "cpufreq/cpuinfo_max_freq") / 1000;
	/* On a running x86 it is cpufreq that sets capacities; without it they say nothing. */
	if (traits->max_mhz || !survey->root.live || strcmp(architecture, "x86_64"))
		traits->capacity = read_figure(survey, cpu, "cpu_capacity");
	/* A running kernel has a maximum wherever it has cpufreq at all. */
	if (traits->max_mhz || !survey->root.live)
		traits->base_mhz = read_figure(survey, cpu, "cpufreq/base_frequency") / 1000;
	/* Only intel_pstate gives a base frequency. */
	if (traits->base_mhz && !traits->design)
		suggest_architecture(survey, "x86_64");
}

static uint32_t batch_for(struct batch *batches, uint32_t *count, const struct traits *traits)
{
	for (uint32_t i = 0; i < *count; i++)
		if (!memcmp(&batches[i].traits, traits, sizeof(*traits)))
			return i;
	if (*count < BATCH_LIMIT)
		batches[(*count)++].traits = *traits;
	return *count - 1;
}

/* Asks the first thread of each core. Returns how many batches there are. */
static uint32_t read_batches(struct survey *survey, const struct pmus *pmus, struct batch *batches,
			     struct core *cores)
{
	const struct pmutab__draft *draft = &survey->draft;
	uint32_t count = 0;

	for (uint32_t i = 0; i < draft->nr_cpus; i++)
		if (draft->cpus[i].group[PMUTAB_CORE] != PMUTAB_NONE)
			cores[draft->cpus[i].group[PMUTAB_CORE]].threads++;
	for (uint32_t i = 0; i < draft->nr_cpus; i++) {
		uint32_t index = draft->cpus[i].group[PMUTAB_CORE];
		struct core alone = { .threads = 1 };
		struct core *core = index == PMUTAB_NONE ? &alone : &cores[index];
		struct traits traits;

		if (!core->batch) {
			read_traits(survey, pmus, i, &traits);
			traits.threads = core->threads;
			core->batch = &batches[batch_for(batches, &count, &traits)];
		}
		checked(survey, pmutab_cpuset_add(&core->batch->cpus, draft->cpus[i].id));
	}
	return count;
}

void pmutab__survey_kinds(struct survey *survey)
{
	uint32_t cpus = survey->draft.nr_cpus, count = 0;
	struct batch *batches = calloc(cpus < BATCH_LIMIT ? cpus : BATCH_LIMIT, sizeof(*batches));
	struct core *cores = calloc(cpus, sizeof(*cores));
	struct pmus pmus = { 0 };

	if (!checked(survey, batches && cores ? 0 : -ENOMEM)) {
		/* A recording may have the devices without the links to them. */
		if (!read_pmus(survey, "sys/bus/event_source/devices", &pmus))
			read_pmus(survey, "sys/devices", &pmus);
		pmutab__identify_x86(survey);
		count = read_batches(survey, &pmus, batches, cores);
		pmutab__judge_x86(survey, batches, count);
		pmutab__cluster_batches(batches, count);
		pmutab__describe_kinds(survey, batches, count);
	}
	for (unsigned int i = 0; i < PMU_LIMIT; i++)
		pmutab_cpuset_release(&pmus.of[i].cpus);
	while (count--)
		pmutab_cpuset_release(&batches[count].cpus);
	free(cores);
	free(batches);
}
