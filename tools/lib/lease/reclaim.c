// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The thorough clean-up: settle what is dead, compare the rest with the kernel, and collect. */
#include "tools/lib/base/sized.h"
#include "tools/lib/base/text.h"
#include "tools/lib/cgroup/teardown.h"
#include "tools/lib/lease/lease.h"
#include "tools/lib/lease/ledger.h"
#include "tools/lib/lease/settle.h"
#include "tools/lib/process/scoped.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct reclaim {
	struct pmutab_reclaim_options options;
	struct pmutab__store store;
	struct pmutab__survey survey;
	int problems;
};

PMUTAB__PRINTF(4, 5)
static void found(struct reclaim *reclaim, enum pmutab_finding finding, const char *id,
		  const char *format, ...)
{
	char message[2048], printable[sizeof(message)];
	va_list arguments;

	reclaim->problems += finding == PMUTAB_STILL_STUCK || finding == PMUTAB_MISMATCH;
	if (!reclaim->options.report)
		return;
	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	SET_TEXT(printable, message);
	reclaim->options.report(reclaim->options.context, finding, id, printable);
}

static void settle(struct reclaim *reclaim, const struct pmutab__record *record)
{
	const struct pmutab_lease_info *info = &record->info;
	struct pmutab_error why;
	int err;

	if (record->has_foreign_cgroup)
		found(reclaim, PMUTAB_MISMATCH, info->id,
		      "it names %s, which is not a cgroup of user %u", info->cgroup, info->uid);
	if (!pmutab__may_settle(record)) {
		if (info->holds_cpus)
			found(reclaim, PMUTAB_STILL_STUCK, info->id,
			      "CPUs %s: only user %u or root can reclaim it", BRIEF(&info->cpus),
			      info->uid);
		return;
	}
	err = pmutab__settle(&reclaim->store, info->id, TEARDOWN_TIMEOUT_MS, &why);
	if (!err && info->state != PMUTAB_LEASE_WAITING)
		found(reclaim, PMUTAB_RECLAIMED, info->id, "CPUs %s are free", BRIEF(&info->cpus));
	else if (err && err != -EALREADY && err != -EINPROGRESS)
		found(reclaim, PMUTAB_STILL_STUCK, info->id, "CPUs %s: %s", BRIEF(&info->cpus),
		      why.message);
}

/* Nothing in a damaged record is believed. If it had a cgroup, that turns up as a stray. */
static void discard_damaged(struct reclaim *reclaim, const struct pmutab__record *record)
{
	const struct pmutab_lease_info *info = &record->info;
	int dir = reclaim->store.dir;

	if (info->holds_cpus) {
		found(reclaim, PMUTAB_MISMATCH, info->id,
		      "its record is damaged, and a process still holds CPUs %s",
		      BRIEF(&info->cpus));
	} else if (pmutab__may_settle(record) &&
		   !unlinkat(dir, NAME_OF(info->id, LIVE_SUFFIX), 0)) {
		unlinkat(dir, NAME_OF(info->id, TURN_SUFFIX), 0);
		found(reclaim, PMUTAB_RECLAIMED, info->id,
		      "its record was damaged, and nothing held it");
	} else {
		found(reclaim, PMUTAB_MISMATCH, info->id,
		      "its record is damaged, and cannot be removed by this user");
	}
}

/* Whether the lease is running now: the survey may be from before it began to end. */
static bool is_still_running(struct reclaim *reclaim, const char *id)
{
	struct pmutab__survey again = { 0 };
	const struct pmutab__record *record = NULL;
	bool running;

	if (!pmutab__survey_take(&again, &reclaim->store, 0, NULL))
		record = pmutab__survey_find(&again, id);
	running = record && (record->info.state == PMUTAB_LEASE_RUNNING ||
			     record->info.state == PMUTAB_LEASE_ORPHANED);
	pmutab__survey_release(&again);
	return running;
}

static void review(struct reclaim *reclaim, const struct pmutab__record *record)
{
	const struct pmutab_lease_info *info = &record->info;
	struct pmutab_error why;

	if (info->state == PMUTAB_LEASE_DAMAGED)
		discard_damaged(reclaim, record);
	else if (record->is_unsettled)
		settle(reclaim, record);
	else if (record->ready && pmutab__inspect(info, &why) &&
		 is_still_running(reclaim, info->id))
		found(reclaim, PMUTAB_MISMATCH, info->id, "it is broken: %s", why.message);
}

/* A record is written before its cgroup is made, and filed after that is removed. */
static int review_cgroup(struct pmutab__cgroup *cgroup, const char *path, const char *id,
			 void *context)
{
	struct reclaim *reclaim = context;
	struct pmutab_error why;
	char record[PATH_MAX];

	if (!id)
		return 0;
	/* By its path, since the folder may have been made after we looked for it. */
	snprintf(record, sizeof(record), "%s/%s" LIVE_SUFFIX, reclaim->store.path, id);
	if (!access(record, F_OK) || errno != ENOENT || access(path, F_OK))
		return 0;
	if (pmutab__cgroup_is_populated(cgroup))
		found(reclaim, PMUTAB_MISMATCH, id, "%s has processes, and is not in the ledger",
		      path);
	else if (geteuid() && geteuid() != cgroup->owner)
		found(reclaim, PMUTAB_MISMATCH, id, "%s is not in the ledger, and is user %u's",
		      path, cgroup->owner);
	else if (pmutab__cgroup_tear_down(path, cgroup->owner, 0, &why))
		found(reclaim, PMUTAB_STILL_STUCK, id, "%s", why.message);
	else
		found(reclaim, PMUTAB_RECLAIMED, id, "%s was empty, and not in the ledger", path);
	return 0;
}

static void collect(struct reclaim *reclaim, const struct pmutab__record *record)
{
	char name[STORE_NAME_SIZE];

	pmutab__filed_name(name, record);
	if (pmutab__may_settle(record) && !unlinkat(reclaim->store.dir, name, 0))
		found(reclaim, PMUTAB_COLLECTED, record->info.id, "%s", record->info.label);
}

static int run_reclaim(struct reclaim *reclaim, struct pmutab_error *error)
{
	struct pmutab__survey *survey = &reclaim->survey;
	struct pmutab__store *store = &reclaim->store;
	bool is_locked = store->dir >= 0 && !pmutab__store_lock(store, 100, NULL);
	int err = pmutab__survey_take(survey, store, is_locked ? SURVEY_LOCKED : 0, error);

	if (is_locked)
		pmutab__store_unlock(store);
	if (err)
		return err;
	for (size_t i = 0; i < survey->count; i++)
		review(reclaim, survey->records[i]);
	err = pmutab__walk_cgroups(store, review_cgroup, reclaim);
	if (err)
		return pmutab__fail_errno(error, err, "cannot read the machine's cpusets");
	if (reclaim->options.keep_finished)
		return 0;
	err = pmutab__survey_take(survey, store, SURVEY_FILED, error);
	for (size_t i = 0; !err && i < survey->count; i++)
		if (survey->records[i]->is_filed)
			collect(reclaim, survey->records[i]);
	return err;
}

int pmutab_reclaim(const struct pmutab_reclaim_options *options, struct pmutab_error *error)
{
	struct reclaim reclaim = { .store.dir = -1 };
	int err = pmutab__copy_options(&reclaim.options, sizeof(reclaim.options), options, error);

	err = err ?: pmutab__store_open(&reclaim.store, reclaim.options.state_dir, false, error);
	err = err ?: run_reclaim(&reclaim, error);
	pmutab__survey_release(&reclaim.survey);
	pmutab__store_close(&reclaim.store);
	return err ?: reclaim.problems;
}
