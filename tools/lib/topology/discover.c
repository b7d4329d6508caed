// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Discovery from start to end, and its first step: which CPUs there are. */
#include "tools/lib/base/sized.h"
#include "tools/lib/cpuset/cpuset.h"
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

/* Returns a note if the kernel's own list could not be used. */
static const char *find_online(struct survey *survey, struct pmutab_cpuset *online)
{
	long long is_online;
	int cpu;

	if (!pmutab__sysfs_list(&survey->cpu, online, "online") && !pmutab_cpuset_is_empty(online))
		return NULL;

	/* A CPU that cannot be unplugged has no such file. */
	pmutab__sysfs_numbered(&survey->cpu, online, "cpu");
	pmutab_cpuset_for_each(cpu, online)
		if (!pmutab__sysfs_number(&survey->cpu, &is_online, "cpu%d/online", cpu) &&
		    !is_online)
			pmutab_cpuset_remove(online, cpu);
	if (!pmutab_cpuset_is_empty(online))
		return "no usable cpu/online: the online CPUs are taken from their folders";

	pmutab__cpuinfo_cpus(survey, online);
	return "sysfs lists no CPU: the online CPUs are taken from proc/cpuinfo";
}

static int survey_machine(struct survey *survey, struct pmutab_topology **topology)
{
	const char *note = find_online(survey, &survey->set);
	int err = pmutab__draft_init(&survey->draft, &survey->set);

	if (!err) {
		if (note)
			pmutab__draft_note(&survey->draft, "%s", note);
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

	free(survey.designs);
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
