/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A catalog from the inside, and searching its models for events and metrics. */
#ifndef PMUTAB_EVENTS_CATALOG_H
#define PMUTAB_EVENTS_CATALOG_H

#include "tools/lib/events/pmu.h"
#include "tools/lib/tables/image.h"

#include <pmutab/events.h>

/* A set of core PMUs is a word, with a bit for each place in @cores. Real machines have 1 to 4. */
#define MAX_CORE_PMUS 32
#define ALL_CORES UINT32_MAX

struct pmutab__model {
	uint32_t record;
	enum row_role role;
	uint32_t layer; /* the tree that it is from; 0 for the one on top */
	uint32_t cores; /* those that it describes */
};

struct pmutab_catalog {
	struct pmutab__image image;
	char *sysroot;
	char cpuid[PMUTAB_CPUID_SIZE];
	struct pmutab__pmus cores;
	struct pmutab__model *models; /* the first that has a name wins */
	size_t nr_models;
};

/* The place in @cores of the PMU called @name, or -1. */
int pmutab__core_index(const struct pmutab_catalog *catalog, const char *name);

/* An event or a metric. */
struct pmutab__entry {
	const struct pmutab__model *model;
	struct pmutab__record record, traits;
	const char *name, *pmu;
};

/* Set the first three fields and zero the rest. */
struct pmutab__search {
	const struct pmutab_catalog *catalog;
	int part; /* MODEL_EVENTS or MODEL_METRICS */
	const char *name; /* in any case; NULL for all */

	size_t next_model;
	struct pmutab__list entries;
	uint32_t next_entry;
	uint32_t last_compat; /* the last one looked into, and whether some PMU had it */
	bool last_compat_is_here;
};

/* Every entry of the name, by priority, less those of system PMUs that the machine lacks. */
bool pmutab__search_next(struct pmutab__search *search, struct pmutab__entry *entry);

/* The same, less those that an earlier model has for the same PMU. */
bool pmutab__search_next_visible(struct pmutab__search *search, struct pmutab__entry *entry);

/* Whether @entry applies to the PMU called @pmu. */
bool pmutab__entry_is_for(const struct pmutab_catalog *catalog, const struct pmutab__entry *entry,
			  const char *pmu);

/* The best entry called @name for @pmu, which may be NULL; or -ENOENT, with a near name. */
int pmutab__entry_find(const struct pmutab_catalog *catalog, int part, const char *name,
		       const char *pmu, struct pmutab__entry *entry, struct pmutab_error *error);

/* Says that there is no @what called @name, and which name was perhaps meant. Returns -ENOENT. */
int pmutab__fail_unknown(const struct pmutab_catalog *catalog, int part, const char *what,
			 const char *name, struct pmutab_error *error);

double pmutab__entry_scale(const struct pmutab__entry *entry);

static inline const char *pmutab__field(const struct pmutab_catalog *catalog,
					const struct pmutab__record *record, int field)
{
	return pmutab__string(&catalog->image, record->field[field]);
}

#endif
