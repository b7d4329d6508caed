/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The PMUs that the kernel's drivers give a CPU, with their terms: what "pmus" records. */
#ifndef PMUTAB_GEN_ANALYSIS_PMUS_H
#define PMUTAB_GEN_ANALYSIS_PMUS_H

#include "gen/model/tree.h"

#define PMU_FILE_VERSION 1

struct pmu_term {
	const char *name;
	unsigned int bits;
};

struct pmu {
	const char *name;
	const struct pmu_term *terms;
	size_t term_count;
	bool lacks_fixed_counter;
};

/* All that it points to is in the store. */
struct pmu_machine {
	const char *release; /* of Linux, such as "7.3"; NULL if it is not known */
	bool is_recorded; /* so a PMU may be missing only from that one computer */
	bool is_built_in;
	const char *const *ids;
	size_t id_count;
	const struct pmu *pmus;
	size_t pmu_count;
};

/* Zeroed at first. Free machines.at. */
struct pmu_facts {
	ARRAY(struct pmu_machine) machines; /* the user's come first */
	const char *target; /* the release of the tree, "perf-7.3"; NULL if that is in doubt */
};

/* These add a file's machines. The first returns false after reporting why it cannot. */
bool pmu_facts_read(struct pmu_facts *facts, const struct source *source, struct diags *diags);
void pmu_facts_add_built_in(struct pmu_facts *facts);

/* Both: the user's files, and then our own facts. */
bool pmu_facts_load(struct pmu_facts *facts, const struct string_list *paths, struct diags *diags);

/* The length of a PMU's name without the number of its box: "uncore_cha" of "uncore_cha_12". */
size_t pmu_base_length(const char *name);

#endif
