// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A lease from its grant to its release. */
#include "tools/lib/lease/lease.h"
#include "tools/lib/base/text.h"
#include "tools/lib/lease/settle.h"
#include "tools/lib/process/clock.h"
#include "tools/lib/process/scoped.h"
#include "tools/lib/process/task.h"

#include <stdlib.h>
#include <unistd.h>

const struct pmutab_lease_info *pmutab_lease_info(const struct pmutab_lease *lease)
{
	return &lease->record.info;
}

const struct pmutab_topology *pmutab_lease_topology(const struct pmutab_lease *lease)
{
	return lease->topology;
}

const char *const *pmutab_lease_environment(const struct pmutab_lease *lease)
{
	return (const char *const *)lease->environment;
}

/* Without a cpuset of its own, a job loses whatever the holder's cpuset loses. */
static int check_shared_cpuset(const struct pmutab_lease *lease, struct pmutab_error *why)
{
	SCOPED_CPUSET(permitted);
	SCOPED_CPUSET(lost);

	if (pmutab__hierarchy_permitted(&lease->hierarchy, &permitted) ||
	    pmutab_cpuset_copy(&lost, &lease->record.info.cpus))
		return 0;
	pmutab_cpuset_subtract(&lost, &permitted);
	if (pmutab_cpuset_is_empty(&lost))
		return 0;
	return pmutab__fail(why, -EXDEV, "another cgroup has taken CPU %s", BRIEF(&lost));
}

int pmutab_lease_check(struct pmutab_lease *lease, struct pmutab_error *error)
{
	struct pmutab_lease_info *info = &lease->record.info;
	struct pmutab_error why;

	if (!*info->broken) {
		if (!pmutab__inspect(info, &why) &&
		    (*info->cgroup || !check_shared_cpuset(lease, &why)))
			return 0;
		SET_TEXT(info->broken, why.message);
		pmutab__store_save(lease->record_fd, &lease->record);
	}
	return pmutab__fail(error, -EXDEV, "lease %s is broken: %s", info->id, info->broken);
}

void pmutab_lease_add_run(struct pmutab_lease *lease, int status, uint64_t wall_ns,
			  uint64_t user_ns, uint64_t system_ns, uint64_t peak_bytes)
{
	struct pmutab_outcome *outcome = &lease->record.outcome;

	lease->record.info.outcome = outcome;
	outcome->status = status;
	outcome->runs++;
	outcome->wall_ns += wall_ns;
	outcome->user_ns += user_ns;
	outcome->system_ns += system_ns;
	if (peak_bytes > outcome->peak_bytes)
		outcome->peak_bytes = peak_bytes;
}

void pmutab__lease_note_job(struct pmutab_lease *lease, struct pmutab__sysfs *root, pid_t pid)
{
	struct pmutab__task task = { 0 };

	if (*lease->record.info.cgroup || pmutab__task_read(root, pid, &task))
		return;
	lease->record.job_pid = pid;
	lease->record.job_start_ticks = task.start_ticks;
	pmutab__store_save(lease->record_fd, &lease->record);
}

static void close_fd(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

void pmutab__lease_let_go(struct pmutab_lease *lease)
{
	close_fd(&lease->members_fd);
	close_fd(&lease->job_fd);
	if (lease->record_fd >= 0)
		pmutab__store_let_go(lease->record_fd);
	lease->record_fd = -1;
	pmutab__place_restore(&lease->place);
	/* Last, since each change of cgroup may have overwritten it. */
	if (lease->is_entered || lease->place.is_own_scope)
		pmutab__set_affinity(0, &lease->former_affinity);
}

int pmutab_lease_finish(struct pmutab_lease *lease, struct pmutab_error *error)
{
	struct pmutab_lease_info *info = &lease->record.info;
	struct pmutab_error why;
	int err;

	if (lease->record_fd < 0)
		return 0;
	if (lease->is_entered)
		pmutab__leave(lease);
	close_fd(&lease->job_fd);
	/* From here on, whoever finds us dead finishes the teardown, and knows how the job went. */
	info->state = PMUTAB_LEASE_ENDING;
	info->ended_ms = clock_ns(CLOCK_REALTIME) / NS_PER_MS ?: 1;
	pmutab__store_save(lease->record_fd, &lease->record);

	err = pmutab__settle_open(&lease->store, lease->record_fd, &lease->record,
				  TEARDOWN_TIMEOUT_MS, &why);
	info->holds_cpus = err;
	pmutab__lease_let_go(lease);
	if (!err || err == -EINPROGRESS)
		return 0;
	return pmutab__fail(error, err, "lease %s is stuck, with CPUs %s: %s", info->id,
			    BRIEF(&info->cpus), why.message);
}

int pmutab_lease_release(struct pmutab_lease *lease, struct pmutab_error *error)
{
	int err;

	if (!lease)
		return 0;
	err = pmutab_lease_finish(lease, error);
	for (char **variable = lease->environment; *variable; variable++)
		free(*variable);
	pmutab_cpuset_release(&lease->former_affinity);
	pmutab_cpuset_release(&lease->read_back);
	pmutab_topology_free(lease->topology);
	pmutab__record_release(&lease->record);
	pmutab__store_close(&lease->store);
	free(lease);
	return err;
}
