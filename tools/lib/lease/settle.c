// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Each step can be cut short and done again, by the holder or by whoever comes after it. */
#include "tools/lib/lease/settle.h"
#include "tools/lib/base/text.h"
#include "tools/lib/cgroup/partition.h"
#include "tools/lib/cgroup/teardown.h"
#include "tools/lib/process/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool pmutab__may_settle(const struct pmutab__record *record)
{
	return !geteuid() || geteuid() == record->info.uid;
}

void pmutab__filed_name(char *name, const struct pmutab__record *record)
{
	snprintf(name, STORE_NAME_SIZE, "%.*s" FILED_SUFFIX, LEASE_ID_LENGTH, record->info.id,
		 record->info.uid);
}

/* On a full disk the record stays where it is, and the next command tries again. */
static void file_away(struct pmutab__store *store, int fd, struct pmutab__record *record,
		      bool was_saved)
{
	struct pmutab_lease_info *info = &record->info;
	char name[STORE_NAME_SIZE];
	int err;

	if (!was_saved) {
		info->state = info->ended_ms ? PMUTAB_LEASE_FINISHED : PMUTAB_LEASE_LOST;
		info->ended_ms = info->ended_ms ?: clock_ns(CLOCK_REALTIME) / NS_PER_MS;
		*info->problem = '\0';
		if (pmutab__store_save(fd, record))
			return;
	}
	err = pmutab__log_lease(store, record, was_saved);
	if (err == -ENOSPC || err == -EDQUOT)
		return;
	pmutab__filed_name(name, record);
	/* Until it has the new name, it must stay open to its next editor. */
	if (!renameat(store->dir, NAME_OF(info->id, LIVE_SUFFIX), store->dir, name))
		fchmod(fd, record->is_public ? PUBLIC_FILED_MODE : PRIVATE_MODE);
}

int pmutab__settle_open(struct pmutab__store *store, int fd, struct pmutab__record *record,
			unsigned int timeout_ms, struct pmutab_error *error)
{
	struct pmutab_lease_info *info = &record->info;
	struct pmutab_error why;

	if (*info->cgroup && pmutab__cgroup_tear_down(info->cgroup, info->uid, timeout_ms, &why)) {
		if (timeout_ms || why.code != -EBUSY) {
			info->state = PMUTAB_LEASE_STUCK;
			SET_TEXT(info->problem, why.message);
			pmutab__store_save(fd, record);
		}
		return pmutab__fail(error, -EBUSY, "%s", why.message);
	}
	if (pmutab__store_job_is_locked(fd))
		return -EINPROGRESS;
	file_away(store, fd, record, false);
	return 0;
}

/* A partition that is not yet ready, or is none any more, may have been changing as its holder
 * died. */
static void mend_partition(const struct pmutab__record *record)
{
	SCOPED_CGROUP(parent);
	SCOPED_CGROUP(cgroup);

	if (record->info.enforcement == PMUTAB_ENFORCE_PARTITION &&
	    !pmutab__cgroup_open_owned(&parent, &cgroup, record->info.cgroup, record->info.uid) &&
	    (!record->ready || !pmutab__cgroup_is_exclusive(&cgroup)) && cgroup.owner == geteuid())
		pmutab__partition_mend(&parent, &cgroup);
}

static int settle_loaded(struct pmutab__store *store, int fd, struct pmutab__record *record,
			 unsigned int timeout_ms, struct pmutab_error *error)
{
	struct pmutab_lease_info *info = &record->info;
	enum pmutab_lease_state stored = info->state;

	pmutab__judge(store, record);
	if (!record->is_unsettled || !pmutab__may_settle(record))
		return -EALREADY;
	unlinkat(store->dir, NAME_OF(info->id, TURN_SUFFIX), 0);
	if (stored == PMUTAB_LEASE_WAITING)
		return unlinkat(store->dir, NAME_OF(info->id, LIVE_SUFFIX), 0) ? -EALREADY : 0;
	if (stored == PMUTAB_LEASE_FINISHED || stored == PMUTAB_LEASE_LOST) {
		file_away(store, fd, record, true);
		return 0;
	}
	mend_partition(record);
	return pmutab__settle_open(store, fd, record, timeout_ms, error);
}

int pmutab__settle(struct pmutab__store *store, const char *id, unsigned int timeout_ms,
		   struct pmutab_error *error)
{
	struct pmutab__record record = { 0 };
	int fd = pmutab__store_edit(store, id), err;

	if (fd == -EALREADY)
		return fd;
	if (fd < 0)
		return pmutab__fail_errno(error, fd, "cannot change its record");
	/* What the survey saw is old by now; only what is read under the lock is acted on. */
	err = pmutab__store_load(fd, id, &record);
	if (err)
		pmutab__fail_errno(error, err, "cannot read its record");
	else
		err = settle_loaded(store, fd, &record, timeout_ms, error);
	pmutab__record_release(&record);
	pmutab__store_let_go(fd);
	return err;
}

size_t pmutab__settle_quickly(struct pmutab__store *store, const struct pmutab__survey *survey)
{
	size_t settled = 0;

	for (size_t i = 0; i < survey->count; i++) {
		const struct pmutab__record *record = survey->records[i];

		if (record->is_unsettled && pmutab__may_settle(record))
			settled += !pmutab__settle(store, record->info.id, 0, NULL);
	}
	return settled;
}

void pmutab__collect_oldest(struct pmutab__store *store, size_t keep)
{
	struct dirent **entries;
	int count = scandir(store->path, &entries, NULL, alphasort);
	uid_t owner;
	size_t seen = 0;

	if (count < 0)
		return;
	while (count--) {
		const char *name = entries[count]->d_name;

		if (pmutab__is_filed_name(name, &owner) && owner == store->caller && ++seen > keep)
			unlinkat(store->dir, name, 0);
		free(entries[count]);
	}
	free(entries);
}
