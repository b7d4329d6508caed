/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The PMUs that sysfs lists, and the patterns that name them. */
#ifndef PMUTAB_EVENTS_PMU_H
#define PMUTAB_EVENTS_PMU_H

#include "tools/lib/sysfs/sysfs.h"

#include <limits.h>
#include <stdint.h>

#define PMU_NAME_SIZE 64
#define ANY_CORE_PMU "default_core"
#define NO_CORE_PMU "the kernel offers no hardware counters here, as in many virtual machines"

struct pmutab__pmu {
	char name[PMU_NAME_SIZE];
	uint32_t type;
	char *cpus; /* its "cpus" or "cpumask" list; NULL if it has neither */
	bool is_core;
	bool is_absent; /* stands in where the kernel has no core PMU */
};

/* Whether it cannot follow a task, and must be opened on each of its CPUs. */
static inline bool pmutab__pmu_is_machine_wide(const struct pmutab__pmu *pmu)
{
	return pmu->cpus && !pmu->is_core;
}

struct pmutab__pmus {
	struct pmutab__pmu *items;
	size_t count;
};

/* Opens a reader on the folder of the PMUs. If there is no such folder, every read fails. */
int pmutab__devices_open(struct pmutab__sysfs *devices, const char *sysroot,
			 struct pmutab_error *error);

/* The core PMUs, at least one, or all the others. Both fail only for want of resources. */
int pmutab__pmus_read_cores(struct pmutab__pmus *pmus, struct pmutab__sysfs *devices);
int pmutab__pmus_read_others(struct pmutab__pmus *pmus, struct pmutab__sysfs *devices);
void pmutab__pmus_release(struct pmutab__pmus *pmus);

/*
 * Whether @pattern, a table's or a user's, covers the PMU called @name: "imc" covers uncore_imc_0,
 * "hisi_sccl,ddrc" covers hisi_sccl1_ddrc2, and "cpu" or ANY_CORE_PMU every core PMU.
 */
bool pmutab__pmu_matches(const char *pattern, const char *name, bool is_core);

/* Whether the PMU's identifier file matches all of @compat. */
bool pmutab__pmu_is_compatible(struct pmutab__sysfs *devices, const char *name, const char *compat);

/* Finds the file of an event that the kernel lists, whose name may be in another case. */
bool pmutab__pmu_find_event_file(struct pmutab__sysfs *devices, const char *pmu, const char *event,
				 char file[NAME_MAX + 1]);

/* Reads its terms into @devices->text, and its scale (else 1) and unit (else ""). */
int pmutab__pmu_read_event_file(struct pmutab__sysfs *devices, const char *pmu, const char *file,
				double *scale, char *unit, size_t unit_size);

/* Whether a file in a PMU's events folder is an event, and not a remark on one. */
bool pmutab__is_event_file(const char *name);

/* strtod() in the C locale. */
double pmutab__parse_real(const char *text, char **end);

#endif
