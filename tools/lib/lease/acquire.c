// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Getting a lease. The ledger is locked only to read it, decide and write one record. Waiting,
 * reclaiming and making cgroups all happen outside the lock.
 */
#include "tools/lib/base/sized.h"
#include "tools/lib/base/text.h"
#include "tools/lib/lease/decide.h"
#include "tools/lib/lease/settle.h"
#include "tools/lib/process/scoped.h"
#include "tools/lib/process/task.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LOCK_TIMEOUT_MS 20000
#define LONGEST_POLL_MS 100
/* A user's finished leases stay listed up to the first number, and are then cut to the second. */
#define FILED_LIMIT 128
#define FILED_KEPT 100

struct acquisition {
	struct pmutab__decision decision;
	struct pmutab_lease *lease;
	int turn_fd;
};

static int read_options(struct pmutab__decision *decision,
			const struct pmutab_lease_options *theirs, struct pmutab_error *error)
{
	struct pmutab_lease_options *options = &decision->options;
	int err = pmutab__copy_options(options, sizeof(*options), theirs, error);

	if (err)
		return err;
	if (!options->request || !pmutab_enforcement_name(options->enforcement) ||
	    (unsigned int)options->quiet > PMUTAB_QUIET_CACHE ||
	    options->flags & ~(unsigned long)PMUTAB_LEASE_BIND_MEMORY)
		return pmutab__fail(error, -EINVAL,
				    "the options lack a request, or have an unknown level or flag");
	err = pmutab__copy_options(&decision->request, sizeof(decision->request), options->request,
				   error);
	if (!err && !decision->request.count)
		return pmutab__fail(error, -EINVAL, "a lease is for one CPU or more");
	err = err ?: pmutab__config_load(&decision->config, options->config, error);
	if (!err && options->queue && strcmp(options->queue, DEFAULT_QUEUE) &&
	    !pmutab__config_queue(&decision->config, options->queue))
		return pmutab__fail(error, -ENOENT, "the configuration has no queue '%s'",
				    options->queue);
	return err;
}

static int plan_enforcement(const struct pmutab__decision *decision, struct pmutab_lease *lease,
			    struct pmutab_error *error)
{
	enum pmutab_enforcement wanted = decision->options.enforcement;
	struct pmutab_lease_info *info = &lease->record.info;
	struct pmutab_error why;
	int err = pmutab__hierarchy_find(&lease->hierarchy, "cpuset");

	if (err)
		return pmutab__fail_errno(error, err, "cannot find the caller's cgroup");
	info->enforcement = wanted ?: PMUTAB_ENFORCE_CPUSET;
	if (wanted == PMUTAB_ENFORCE_AFFINITY)
		return 0;
	if (wanted == PMUTAB_ENFORCE_PARTITION && lease->hierarchy.version == 1)
		return pmutab__fail(
			error, -EOPNOTSUPP,
			"cannot make a partition: it takes cgroup v2, and cpusets are on v1 here");
	if (!pmutab__place_choose(&lease->place, &lease->hierarchy, decision->config.cgroup, &why))
		return 0;
	if (wanted)
		return pmutab__fail(error, -EOPNOTSUPP, "cannot make a %s: %s",
				    pmutab_enforcement_name(wanted), why.message);
	info->enforcement = PMUTAB_ENFORCE_AFFINITY;
	SET_TEXT(info->fallback, why.message);
	return 0;
}

static void describe_holder(const struct pmutab__decision *decision, struct pmutab_lease *lease)
{
	struct pmutab__record *record = &lease->record;
	struct pmutab__task self = { 0 };
	SCOPED_SYSFS(root);

	if (!pmutab__sysfs_open(&root, NULL, NULL))
		pmutab__task_read(&root, getpid(), &self);
	record->start_ticks = self.start_ticks;
	record->info.pid = getpid();
	record->info.uid = geteuid();
	record->info.count = decision->request.count;
	record->is_public = true;
	SET_TEXT(record->boot, lease->store.boot);
	SET_TEXT(record->info.label, decision->options.label ?: "");
}

/* The record comes before its cgroup, so that no crash leaves a cgroup that nobody knows of. */
static int create_record(struct acquisition *acquisition)
{
	struct pmutab_lease *lease = acquisition->lease;
	struct pmutab__record *record = &lease->record;
	unsigned int nr_cpus = pmutab_topology_nr_cpus(lease->topology);
	struct pmutab_lease_info *info = &record->info;
	int fd;

	pmutab__line_next_id(&acquisition->decision.survey, info->id, sizeof(info->id));
	if (*lease->place.path)
		snprintf(info->cgroup, sizeof(info->cgroup), "%s/%s%s", lease->place.path,
			 lease->store.cgroup_prefix, info->id);
	info->started_ms = clock_ns(CLOCK_REALTIME) / NS_PER_MS;
	record->slot_size = pmutab__record_slot_size(
		record, pmutab_topology_cpu(lease->topology, nr_cpus - 1)->id);

	fd = pmutab__store_create(&lease->store, record);
	if (fd == -ENOSPC || fd == -EDQUOT) {
		pmutab__collect_oldest(&lease->store, 0);
		fd = pmutab__store_create(&lease->store, record);
	}
	if (fd < 0)
		return fd;
	lease->record_fd = fd;
	return 0;
}

static int grant(struct acquisition *acquisition)
{
	struct pmutab_lease *lease = acquisition->lease;
	struct pmutab__record *record = &lease->record;
	int err;

	record->info.state = PMUTAB_LEASE_RUNNING;
	record->info.holds_cpus = true;
	record->info.started_ms = clock_ns(CLOCK_REALTIME) / NS_PER_MS;
	pmutab_cpuset_clear(&record->pool);
	err = lease->record_fd < 0 ? create_record(acquisition)
				   : pmutab__store_save(lease->record_fd, record);
	if (err)
		return err;
	err = pmutab__store_lock_for_job(&lease->store, record);
	if (err < 0)
		return err;
	record->lock_fd = lease->job_fd = err;
	return 0;
}

static int join_line(struct acquisition *acquisition)
{
	struct pmutab_lease *lease = acquisition->lease;
	int err;

	/* What it could use changes as CPUs come and go. */
	if (lease->record_fd >= 0)
		return pmutab__store_save(lease->record_fd, &lease->record);
	err = create_record(acquisition);
	if (!err)
		acquisition->turn_fd = pmutab__line_join(&lease->store, lease->record.info.id);
	return err;
}

static int look_at_siblings(struct pmutab__decision *decision, const struct pmutab_lease *lease,
			    struct pmutab_error *error)
{
	const char *folder = *lease->place.path ? lease->place.path : lease->hierarchy.own;
	int err;

	pmutab_cpuset_clear(&decision->foreign);
	pmutab_cpuset_clear(&decision->busy);
	/* A partition is invalid if any sibling names one of its CPUs. */
	err = pmutab__inspect_siblings(&lease->store, folder,
				       decision->options.enforcement == PMUTAB_ENFORCE_PARTITION,
				       &decision->foreign, &decision->busy);
	return err ? pmutab__fail_errno(error, err, "cannot read the cpusets in %s", folder) : 0;
}

static int try_once(struct acquisition *acquisition, struct pmutab_error *error)
{
	struct pmutab__decision *decision = &acquisition->decision;
	struct pmutab__store *store = &acquisition->lease->store;
	uint32_t wait_ms = decision->options.wait_ms;
	int err = look_at_siblings(decision, acquisition->lease, error), unwritten = 0;

	err = err
		      ?: pmutab__store_lock(store,
					    wait_ms > LOCK_TIMEOUT_MS ? wait_ms : LOCK_TIMEOUT_MS,
					    error);
	if (err)
		return err;
	err = pmutab__survey_take(&decision->survey, store, SURVEY_LOCKED, error);
	err = err ?: pmutab__decide(decision, acquisition->lease, error);
	if (!err)
		unwritten = grant(acquisition);
	else if (err == -EBUSY && wait_ms)
		unwritten = join_line(acquisition);
	pmutab__store_unlock(store);
	if (unwritten)
		return pmutab__fail_errno(error, unwritten, "cannot write to the ledger %s",
					  store->path);
	return err;
}

/* Reclaims the dead on the way, and tries again if that has freed something. */
static int try_reclaiming(struct acquisition *acquisition, struct pmutab_error *error)
{
	int err = try_once(acquisition, error);

	if (pmutab__settle_quickly(&acquisition->lease->store, &acquisition->decision.survey) &&
	    err == -EBUSY)
		err = try_once(acquisition, error);
	return err;
}

static int wait_for_grant(struct acquisition *acquisition, struct pmutab_error *why)
{
	const struct pmutab_lease_options *options = &acquisition->decision.options;
	struct backoff backoff = backoff_for(options->wait_ms, LONGEST_POLL_MS);
	int err = try_reclaiming(acquisition, why);

	if (err != -EBUSY || !options->wait_ms)
		return err;
	if (options->wait_ms == PMUTAB_WAIT_FOREVER)
		backoff.deadline_ns = UINT64_MAX;
	if (options->waiting)
		options->waiting(options->context, why->message);
	while (err == -EBUSY) {
		err = pmutab__line_wait(&acquisition->lease->store,
					acquisition->decision.ahead.blocker, &backoff);
		if (err)
			return pmutab__fail(why, err, "%s waiting: %s",
					    err == -ETIMEDOUT ? "timed out" : "interrupted while",
					    why->message);
		err = try_reclaiming(acquisition, why);
	}
	return err;
}

static int make_environment(struct pmutab_lease *lease)
{
	char *cpus = pmutab_cpuset_string(&lease->record.info.cpus);
	const char *variables[][2] = {
		{ "PMUTAB_CPUS", cpus },
		{ "PMUTAB_LEASE", lease->record.info.id },
		{ "PMUTAB_STATE_DIR", lease->store.path },
	};
	int err = cpus ? 0 : -ENOMEM;

	for (int i = 0; !err && i < 2 + lease->store.is_moved; i++) {
		if (asprintf(&lease->environment[i], "%s=%s", variables[i][0], variables[i][1]) <
		    0) {
			lease->environment[i] = NULL;
			err = -ENOMEM;
		}
	}
	free(cpus);
	return err;
}

static int acquire(struct acquisition *acquisition, struct pmutab_error *error)
{
	struct pmutab__decision *decision = &acquisition->decision;
	struct pmutab_lease *lease = acquisition->lease;
	int err = plan_enforcement(decision, lease, error);

	err = err ?: pmutab__store_open(&lease->store, decision->options.state_dir, true, error);
	if (err)
		return err;
	describe_holder(decision, lease);
	err = wait_for_grant(acquisition, error);
	pmutab__line_leave(&lease->store, lease->record.info.id, acquisition->turn_fd);
	if (err)
		return err;
	pmutab__decision_explain(decision, lease);
	if (decision->survey.own_filed > FILED_LIMIT)
		pmutab__collect_oldest(&lease->store, FILED_KEPT);
	if (pmutab__plan_memory(lease, decision->options.flags & PMUTAB_LEASE_BIND_MEMORY) ||
	    make_environment(lease))
		return pmutab__no_memory(error);
	return pmutab__enforce(lease, !decision->options.enforcement, error);
}

/* A lease that never ran leaves no trace, unless there is a cgroup to see to. */
static void withdraw(struct pmutab_lease *lease)
{
	const struct pmutab_lease_info *info = &lease->record.info;

	if (lease->record_fd < 0 || !info->holds_cpus || !*info->cgroup) {
		if (lease->record_fd >= 0)
			unlinkat(lease->store.dir, NAME_OF(info->id, LIVE_SUFFIX), 0);
		pmutab__lease_let_go(lease);
	}
	pmutab_lease_release(lease, NULL);
}

struct pmutab_lease *pmutab_lease_acquire(const struct pmutab_lease_options *options,
					  struct pmutab_error *error)
{
	struct pmutab_lease *lease = calloc(1, sizeof(*lease));
	struct acquisition acquisition = { .lease = lease, .turn_fd = -1 };
	struct pmutab_error why = { 0 };
	int err;

	if (!lease) {
		pmutab__no_memory(error);
		return NULL;
	}
	lease->store.dir = lease->record_fd = lease->job_fd = lease->members_fd = -1;
	err = read_options(&acquisition.decision, options, &why) ?: acquire(&acquisition, &why);
	pmutab__decision_release(&acquisition.decision);
	if (!err)
		return lease;
	withdraw(lease);
	pmutab__fail(error, err, "%s", why.message);
	return NULL;
}
