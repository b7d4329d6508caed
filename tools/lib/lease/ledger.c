// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The ledger for those who only look. */
#include "tools/lib/lease/ledger.h"
#include "tools/lib/base/sized.h"
#include "tools/lib/base/text.h"
#include "tools/lib/lease/lease.h"
#include "tools/lib/lease/settle.h"
#include "tools/lib/process/scoped.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/*
 * Drops requests that died in the line, and the earlier sight of a lease that was filed meanwhile.
 */
static void drop_ghosts(struct pmutab__survey *survey)
{
	size_t kept = 0;

	for (size_t i = 0; i < survey->count; i++) {
		struct pmutab__record *record = survey->records[i];
		bool is_seen_again = i + 1 < survey->count &&
				     !strcmp(survey->records[i + 1]->info.id, record->info.id) &&
				     survey->records[i + 1]->inode == record->inode;

		if (is_seen_again ||
		    (record->info.state == PMUTAB_LEASE_WAITING && !record->has_holder)) {
			pmutab__record_release(record);
			free(record);
		} else {
			survey->records[kept++] = record;
		}
	}
	survey->count = kept;
}

static int read_ledger(struct pmutab_ledger *ledger, const char *state_dir,
		       struct pmutab_error *error)
{
	struct pmutab__survey *survey = &ledger->survey;
	struct pmutab_error why;
	int err = pmutab__store_open(&ledger->store, state_dir, false, error);

	err = err ?: pmutab__survey_take(survey, &ledger->store, SURVEY_FILED, error);
	if (!err && pmutab__settle_quickly(&ledger->store, survey))
		err = pmutab__survey_take(survey, &ledger->store, SURVEY_FILED, error);
	if (err)
		return err;
	drop_ghosts(survey);
	for (size_t i = 0; i < survey->count; i++) {
		struct pmutab_lease_info *info = &survey->records[i]->info;

		/* A holder looks for itself. */
		if (info->state == PMUTAB_LEASE_ORPHANED && !*info->broken &&
		    pmutab__inspect(info, &why))
			SET_TEXT(info->broken, why.message);
	}
	return 0;
}

struct pmutab_ledger *pmutab_ledger_read(const struct pmutab_ledger_options *options,
					 struct pmutab_error *error)
{
	struct pmutab_ledger_options ours;
	struct pmutab_ledger *ledger;
	int err;

	if (pmutab__copy_options(&ours, sizeof(ours), options, error))
		return NULL;
	ledger = calloc(1, sizeof(*ledger));
	err = ledger ? read_ledger(ledger, ours.state_dir, error) : pmutab__no_memory(error);
	if (!err)
		return ledger;
	pmutab_ledger_free(ledger);
	errno = -err;
	return NULL;
}

void pmutab_ledger_free(struct pmutab_ledger *ledger)
{
	if (!ledger)
		return;
	pmutab__survey_release(&ledger->survey);
	pmutab__store_close(&ledger->store);
	free(ledger);
}

const struct pmutab_lease_info *pmutab_ledger_lease(const struct pmutab_ledger *ledger,
						    size_t index)
{
	return index < ledger->survey.count ? &ledger->survey.records[index]->info : NULL;
}

struct walk {
	const char *our_prefix;
	pmutab__walk_fn visit;
	void *context;
	char path[PATH_MAX];
};

static int walk_child(struct pmutab__cgroup *cgroup, const char *name, void *context)
{
	struct walk *walk = context;
	bool is_ours = !strncmp(name, walk->our_prefix, strlen(walk->our_prefix));
	size_t length = strlen(walk->path), room = sizeof(walk->path) - length;
	int result = 0;

	if ((size_t)snprintf(walk->path + length, room, "/%s", name) < room)
		result = pmutab__cgroup_for_each_child(cgroup, walk_child, walk)
				 ?: walk->visit(cgroup, walk->path,
						is_ours ? pmutab__id_of_cgroup(name) : NULL,
						walk->context);
	walk->path[length] = '\0';
	return result;
}

int pmutab__walk_cgroups(const struct pmutab__store *store, pmutab__walk_fn visit, void *context)
{
	struct walk walk = { store->cgroup_prefix, visit, context, "" };
	struct pmutab__hierarchy hierarchy;
	int err = pmutab__hierarchy_find(&hierarchy, "cpuset");
	SCOPED_CGROUP(top);

	if (err || !hierarchy.version || pmutab__cgroup_open(&top, NULL, hierarchy.mount))
		return err;
	snprintf(walk.path, sizeof(walk.path), "%s", hierarchy.mount);
	return pmutab__cgroup_for_each_child(&top, walk_child, &walk);
}

struct foreign_visitor {
	int (*visit)(void *context, const struct pmutab_foreign_cpuset *cpuset);
	void *context;
};

static int visit_foreign(struct pmutab__cgroup *cgroup, const char *path, const char *id,
			 void *context)
{
	const struct foreign_visitor *visitor = context;
	char printable[PATH_MAX];
	SCOPED_CPUSET(cpus);

	if (id || pmutab__cgroup_wanted(cgroup, "cpus", &cpus) || pmutab_cpuset_is_empty(&cpus))
		return 0;
	SET_TEXT(printable, path);
	return visitor->visit(visitor->context,
			      &(struct pmutab_foreign_cpuset){
				      printable, &cpus, pmutab__cgroup_is_exclusive(cgroup) });
}

int pmutab_ledger_for_each_foreign(const struct pmutab_ledger *ledger,
				   int (*visit)(void *context,
						const struct pmutab_foreign_cpuset *cpuset),
				   void *context)
{
	return pmutab__walk_cgroups(&ledger->store, visit_foreign,
				    &(struct foreign_visitor){ visit, context });
}
