// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Discovery from start to end, and its first step: which CPUs there are. */
#include "tools/lib/base/sized.h"
#include "tools/lib/process/scoped.h"
#include "tools/lib/topology/online.h"
#include "tools/lib/topology/survey.h"

#include <pmutab/tables.h>
#include <stdlib.h>

void pmutab__note_set(struct survey *survey, const char *noun, const struct pmutab_cpuset *set,
		      const char *what)
{
	unsigned int count = pmutab_cpuset_count(set);
	char list[64];

	if (count)
		pmutab__draft_note(&survey->draft, "%s%s %s: %s", noun, count > 1 ? "s" : "",
				   pmutab__cpuset_brief(set, list, sizeof(list)), what);
}

/* A core that the container has only a part of must not pass for a whole one. */
static void add_siblings(struct survey *survey, const struct pmutab__online *online,
			 struct pmutab_cpuset *cpus)
{
	SCOPED_CPUSET(siblings);
	int cpu;

	pmutab_cpuset_for_each(cpu, &online->own)
		if (!pmutab__sysfs_list(&survey->cpu, &siblings,
					"cpu%d/topology/thread_siblings_list", cpu))
			checked(survey, pmutab_cpuset_or(cpus, &siblings));
	pmutab_cpuset_and(cpus, &online->cpus);
}

/* Sets the CPUs to describe. Returns a note if they are not just those of cpu/online. */
static const char *choose_cpus(struct survey *survey, const struct pmutab__online *online,
			       struct pmutab_cpuset *cpus)
{
	checked(survey, pmutab_cpuset_copy(cpus, online->is_count ? &online->cpus : &online->own));
	if (online->is_count)
		return "cpu/online is only a count of the container's CPUs: the whole machine is shown";
	if (!pmutab_cpuset_equal(&online->own, &online->cpus)) {
		add_siblings(survey, online, cpus);
		return "cpu/online lists only the container's CPUs: other cores are not shown";
	}
	if (!online->is_unlisted)
		return NULL;
	if (!pmutab_cpuset_is_empty(cpus))
		return "no usable cpu/online: the online CPUs are taken from their folders";
	pmutab__cpuinfo_cpus(survey, cpus);
	return "sysfs lists no CPU: the online CPUs are taken from proc/cpuinfo";
}

static int start_draft(struct survey *survey)
{
	struct pmutab__online online;
	const char *note;
	int err;

	pmutab__online_read(&survey->root, &online);
	note = choose_cpus(survey, &online, &survey->set);
	err = survey->draft.out_of_memory ? -ENOMEM
					  : pmutab__draft_init(&survey->draft, &survey->set);
	if (!err && note)
		pmutab__draft_note(&survey->draft, "%s", note);
	if (!online.is_count && !online.is_unlisted)
		pmutab_cpuset_and(&survey->draft.allowed, &online.own);
	pmutab__online_release(&online);
	return err;
}

static int survey_machine(struct survey *survey, struct pmutab_topology **topology)
{
	int err = start_draft(survey);

	if (!err) {
		pmutab__survey_cpuinfo(survey);
		pmutab__survey_groups(survey);
		pmutab__survey_nodes(survey);
		pmutab__survey_allowed(survey);
		pmutab__survey_kinds(survey);
	}
	/* A file that could not be read for such a reason would pass for one that is absent. */
	err = survey->root.failure ?: survey->cpu.failure ?: err;
	if (err)
		return err;
	*topology = pmutab__draft_finish(&survey->draft);
	return *topology ? 0 : -ENOMEM;
}

struct pmutab_topology *pmutab_topology_discover(const struct pmutab_topology_options *options,
						 struct pmutab_error *error)
{
	struct pmutab_topology *topology = NULL;
	struct pmutab_topology_options own;
	struct survey survey = { .options = &own };
	int err;

	if (pmutab__copy_options(&own, sizeof(own), options, error) ||
	    (own.tables && pmutab_tables_check(own.tables, error)) ||
	    pmutab__sysfs_open(&survey.root, own.sysroot, error))
		return NULL;
	pmutab__sysfs_enter(&survey.cpu, &survey.root, "sys/devices/system/cpu");

	err = survey_machine(&survey, &topology);

	free(survey.entries);
	pmutab_cpuset_release(&survey.set);
	pmutab__draft_release(&survey.draft);
	pmutab__sysfs_close(&survey.cpu);
	pmutab__sysfs_close(&survey.root);
	if (err == -EINVAL)
		pmutab__fail(
			error, -ENOENT,
			"no CPUs in %s: neither sys/devices/system/cpu nor proc/cpuinfo lists any",
			own.sysroot && *own.sysroot ? own.sysroot : "/");
	else if (err)
		pmutab__fail_errno(error, err, "cannot read the topology");
	return topology;
}
