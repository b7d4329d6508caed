// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Which lease the caller is nested in, and so which CPUs others hold against it. */
#include "tools/lib/lease/decide.h"
#include "tools/lib/lease/ledger.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool has_inherited_lock(const struct pmutab__record *record)
{
	struct stat status;

	/* The holder has it open too, but to close on exec. */
	return record->lock_fd && !fcntl(record->lock_fd, F_GETFD) &&
	       !fstat(record->lock_fd, &status) && status.st_dev == record->device &&
	       status.st_ino == record->inode;
}

/* Any one sign will do: sudo drops variables and descriptors, and affinity has no cgroup. */
const struct pmutab__record *pmutab__find_parent(const struct pmutab__survey *survey,
						 const struct pmutab__hierarchy *hierarchy)
{
	const char *named = secure_getenv("PMUTAB_LEASE");

	/* A lease is younger than those around it. */
	for (size_t i = survey->count; i--;) {
		const struct pmutab__record *record = survey->records[i];
		const struct pmutab_lease_info *info = &record->info;

		if (info->holds_cpus &&
		    ((named && !strcmp(named, info->id)) || has_inherited_lock(record) ||
		     (*info->cgroup && pmutab__path_is_within(hierarchy->own, info->cgroup))))
			return record;
	}
	return NULL;
}

static bool encloses(const struct pmutab__survey *survey, const struct pmutab__record *outer,
		     const struct pmutab__record *inner)
{
	/* Bounded, since records may lie about their parents. */
	for (size_t steps = 0; inner && inner != outer && steps < survey->count; steps++)
		inner = pmutab__survey_find(survey, inner->info.parent);
	return inner == outer;
}

bool pmutab__holds_against(const struct pmutab__survey *survey, const struct pmutab__record *record,
			   const struct pmutab__record *parent)
{
	return record->info.holds_cpus && !encloses(survey, record, parent);
}

static int find_taken(const struct pmutab_ledger *ledger, const struct pmutab__config *config,
		      struct pmutab_cpuset *leased, struct pmutab_cpuset *reserved)
{
	const struct pmutab__survey *survey = &ledger->survey;
	const struct pmutab__record *parent;
	struct pmutab__hierarchy hierarchy;
	int err = pmutab__hierarchy_find(&hierarchy, "cpuset");

	parent = pmutab__find_parent(survey, &hierarchy);
	for (size_t i = 0; !err && i < survey->count; i++) {
		const struct pmutab_lease_info *info = &survey->records[i]->info;

		if (pmutab__holds_against(survey, survey->records[i], parent))
			err = pmutab_cpuset_or(leased, &info->cpus)
				      ?: pmutab_cpuset_or(leased, &info->idle);
	}
	if (!err && !parent)
		err = pmutab_cpuset_or(reserved, &config->reserved);
	return err
		       ?: pmutab__inspect_siblings(&ledger->store, hierarchy.own, false, reserved,
						   leased);
}

int pmutab_ledger_taken(const struct pmutab_ledger *ledger, const char *config_path,
			struct pmutab_cpuset *leased, struct pmutab_cpuset *reserved,
			struct pmutab_error *error)
{
	struct pmutab__config config = { 0 };
	int err = pmutab__config_load(&config, config_path, error);

	pmutab_cpuset_clear(leased);
	pmutab_cpuset_clear(reserved);
	if (!err && (err = find_taken(ledger, &config, leased, reserved)))
		pmutab__fail_errno(error, err, "cannot tell which CPUs are taken");
	pmutab__config_release(&config);
	return err;
}
