// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Which leases there are, and which of them still hold their CPUs. */
#include "tools/lib/lease/survey.h"
#include "tools/lib/cgroup/teardown.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum occupancy {
	GONE,
	EMPTY,
	POPULATED
};

static enum occupancy look_at_cgroup(struct pmutab__record *record)
{
	SCOPED_CGROUP(parent);
	SCOPED_CGROUP(cgroup);
	int err;

	if (!*record->info.cgroup)
		return GONE;
	err = pmutab__cgroup_open_owned(&parent, &cgroup, record->info.cgroup, record->info.uid);
	record->has_foreign_cgroup = err == -EPERM;
	if (err == -ENOENT || err == -EPERM)
		return GONE;
	return err || pmutab__cgroup_is_populated(&cgroup) ? POPULATED : EMPTY;
}

static void judge_without_holder(struct pmutab__record *record, bool is_of_this_boot)
{
	struct pmutab_lease_info *info = &record->info;
	enum occupancy cgroup = look_at_cgroup(record);
	bool is_alive = record->is_locked || cgroup == POPULATED;

	if (!is_alive && info->state == PMUTAB_LEASE_RUNNING && record->ready && !*info->cgroup &&
	    is_of_this_boot)
		is_alive = pmutab__job_runs_on(record);
	if (info->state == PMUTAB_LEASE_RUNNING && is_alive) {
		info->state = PMUTAB_LEASE_ORPHANED;
		info->holds_cpus = true;
		return;
	}
	record->is_unsettled = cgroup != GONE || !is_alive;
	if (is_alive || (cgroup == EMPTY && info->state == PMUTAB_LEASE_STUCK)) {
		info->holds_cpus = true;
		if (cgroup == GONE)
			info->state = PMUTAB_LEASE_ENDING;
		return;
	}
	/* An empty cpuset is in nobody's way, but an empty partition keeps its CPUs. */
	info->holds_cpus = cgroup == EMPTY && info->enforcement == PMUTAB_ENFORCE_PARTITION;
	info->state = info->ended_ms ? PMUTAB_LEASE_FINISHED : PMUTAB_LEASE_LOST;
}

void pmutab__judge(const struct pmutab__store *store, struct pmutab__record *record)
{
	bool is_of_this_boot =
		!*store->boot || !*record->boot || !strcmp(store->boot, record->boot);
	struct pmutab_lease_info *info = &record->info;

	/* No cgroup outlives a reboot, whatever has its name now. */
	if (!is_of_this_boot)
		*info->cgroup = '\0';

	switch (info->state) {
	case PMUTAB_LEASE_WAITING:
	case PMUTAB_LEASE_FINISHED:
	case PMUTAB_LEASE_LOST:
		record->is_unsettled = !record->has_holder && !record->is_filed;
		break;
	case PMUTAB_LEASE_DAMAGED:
		info->holds_cpus = record->is_locked && !record->is_filed;
		break;
	default:
		if (record->has_holder)
			info->holds_cpus = !record->is_filed;
		else if (!record->is_filed)
			judge_without_holder(record, is_of_this_boot);
	}
}

bool pmutab__is_filed_name(const char *name, uid_t *owner)
{
	char suffix[STORE_NAME_SIZE];

	if (strlen(name) <= LEASE_ID_LENGTH)
		return false;
	*owner = strtoul(name + LEASE_ID_LENGTH + 1, NULL, 10);
	snprintf(suffix, sizeof(suffix), FILED_SUFFIX, *owner);
	return pmutab__is_id(name, suffix);
}

static struct pmutab__record *append_record(struct pmutab__survey *survey)
{
	struct pmutab__record *record;

	if (survey->count == survey->capacity) {
		size_t capacity = 2 * survey->capacity + 16;
		struct pmutab__record **records =
			reallocarray(survey->records, capacity, sizeof(*records));

		if (!records)
			return NULL;
		survey->records = records;
		survey->capacity = capacity;
	}
	record = calloc(1, sizeof(*record));
	if (record)
		survey->records[survey->count++] = record;
	return record;
}

static int read_entry(struct pmutab__survey *survey, struct pmutab__store *store, const char *name,
		      bool is_filed, struct pmutab_error *error)
{
	int fd =
		openat(store->dir, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	struct pmutab__record *record;
	int err;

	/* It has just been filed, or is private and so finished, or is no record. */
	if (fd < 0 && (errno == ENOENT || errno == ELOOP || errno == EACCES || errno == ENXIO))
		return 0;
	if (fd < 0)
		return pmutab__fail_errno(error, -errno, "cannot open %s/%s", store->path, name);
	record = append_record(survey);
	err = record ? pmutab__store_load(fd, name, record) : -ENOMEM;
	close(fd);
	if (err == -EPROTO)
		return pmutab__fail(error, err,
				    "%s/%s is of a later release: pmutab %s reads version %d",
				    store->path, name, PMUTAB_VERSION, RECORD_VERSION);
	if (err)
		return pmutab__no_memory(error);
	record->is_filed = is_filed;
	pmutab__judge(store, record);
	return 0;
}

static int compare_records(const void *a, const void *b)
{
	const struct pmutab__record *const *first = a, *const *second = b;

	return strcmp((*first)->info.id, (*second)->info.id)
		       ?: (*first)->is_filed - (*second)->is_filed;
}

int pmutab__survey_take(struct pmutab__survey *survey, struct pmutab__store *store,
			unsigned int flags, struct pmutab_error *error)
{
	struct pmutab__sysfs folder = { .dir = store->dir };
	const struct dirent *entry;
	uid_t owner;
	int err = 0;
	DIR *dir;

	pmutab__survey_release(survey);
	if (store->dir < 0)
		return 0;
	dir = pmutab__sysfs_dir(&folder, ".");
	if (!dir)
		return pmutab__fail_errno(error, -errno, "cannot list %s", store->path);
	for (errno = 0; !err && (entry = readdir(dir)); errno = 0) {
		const char *name = entry->d_name;

		if (!store->is_private)
			pmutab__keep_private(store, name);
		if (pmutab__is_id(name, LIVE_SUFFIX)) {
			err = read_entry(survey, store, name, false, error);
		} else if (pmutab__is_filed_name(name, &owner)) {
			survey->own_filed += owner == store->caller;
			if (flags & SURVEY_FILED)
				err = read_entry(survey, store, name, true, error);
		} else if ((flags & SURVEY_LOCKED) && pmutab__is_id(name, NEW_SUFFIX)) {
			unlinkat(store->dir, name, 0);
		}
	}
	if (!err && errno)
		err = pmutab__fail_errno(error, -errno, "cannot list %s", store->path);
	closedir(dir);
	store->is_private = true;
	if (survey->count)
		qsort(survey->records, survey->count, sizeof(*survey->records), compare_records);
	return err;
}

void pmutab__survey_release(struct pmutab__survey *survey)
{
	for (size_t i = 0; i < survey->count; i++) {
		pmutab__record_release(survey->records[i]);
		free(survey->records[i]);
	}
	free(survey->records);
	*survey = (struct pmutab__survey){ 0 };
}

static int compare_id(const void *id, const void *record)
{
	return strcmp(id, (*(const struct pmutab__record *const *)record)->info.id);
}

struct pmutab__record *pmutab__survey_find(const struct pmutab__survey *survey, const char *id)
{
	struct pmutab__record **found;

	if (!survey->count)
		return NULL;
	found = bsearch(id, survey->records, survey->count, sizeof(*found), compare_id);
	return found ? *found : NULL;
}
