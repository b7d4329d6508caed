// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Which CPUs are isolated, and which CPUs, nodes and CPU time the caller may use. */
#include "tools/lib/cpuset/cpuset.h"
#include "tools/lib/process/task.h"
#include "tools/lib/topology/online.h"
#include "tools/lib/topology/own-cgroup.h"
#include "tools/lib/topology/survey.h"

#include <string.h>
#include <unistd.h>

/* The process's affinity, not this thread's: a worker that is pinned still sees the machine. */
static int ask_affinity(struct survey *survey, struct pmutab_cpuset *set)
{
	return checked(survey, pmutab__get_affinity(getpid(), set));
}

/* Kernels before 4.2 have no such file, but took the same parameter. */
static void read_isolated(struct survey *survey)
{
	struct pmutab_cpuset *isolated = &survey->draft.isolated;
	int err = pmutab__sysfs_list(&survey->cpu, isolated, "isolated");
	char *list;

	if (err == -ENOENT && !pmutab__sysfs_read(&survey->root, "proc/cmdline") &&
	    (list = strstr(survey->root.text, "isolcpus="))) {
		list += strlen("isolcpus=");
		list[strcspn(list, " ")] = '\0';
		checked(survey, pmutab_cpuset_parse(isolated, list, NULL));
	} else if (err == -EINVAL || err == -ERANGE) {
		pmutab__draft_note(&survey->draft,
				   "cpu/isolated is no list: no CPU counts as isolated");
	}
	pmutab_cpuset_and(isolated, &survey->draft.online);
}

/*
 * Every task starts with the isolated CPUs cleared from its affinity, though it may move there.
 * So an affinity that lacks nothing else is no restriction. Any other is someone's decision.
 */
static void apply_affinity(struct survey *survey, struct pmutab_cpuset *affinity)
{
	struct pmutab__draft *draft = &survey->draft;
	struct pmutab_cpuset *lacking = &survey->set;

	checked(survey, pmutab_cpuset_copy(lacking, &draft->allowed));
	pmutab_cpuset_subtract(lacking, affinity);
	if (!pmutab_cpuset_is_subset(lacking, &draft->isolated) ||
	    pmutab_cpuset_intersects(affinity, &draft->isolated))
		pmutab_cpuset_and(&draft->allowed, affinity);
}

static void read_allowed_cpus(struct survey *survey)
{
	struct pmutab_cpuset affinity = PMUTAB_CPUSET_INIT;
	struct pmutab__draft *draft = &survey->draft;
	bool has_affinity = survey->root.live
				    ? !ask_affinity(survey, &affinity)
				    : !pmutab__read_status(&survey->root, "self",
							   "Cpus_allowed_list", &affinity);

	/* The kernel keeps an affinity within the cpuset, which then matters only for the above. */
	if ((!survey->root.live || !has_affinity || !pmutab_cpuset_is_empty(&draft->isolated)) &&
	    !pmutab__read_own_cpuset(&survey->root, "cpus", &survey->set))
		pmutab_cpuset_and(&draft->allowed, &survey->set);
	if (has_affinity)
		apply_affinity(survey, &affinity);
	pmutab_cpuset_release(&affinity);
}

void pmutab__survey_allowed(struct survey *survey)
{
	read_isolated(survey);
	read_allowed_cpus(survey);
	survey->draft.quota = pmutab__read_own_quota(&survey->root);
	if (survey->draft.nr_groups[PMUTAB_NODE] > 1 &&
	    (!pmutab__read_status(&survey->root, "self", "Mems_allowed_list", &survey->set) ||
	     !pmutab__read_own_cpuset(&survey->root, "mems", &survey->set)))
		pmutab_cpuset_and(&survey->draft.allowed_nodes, &survey->set);
}
