// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What each queue has to offer: its pool, less what is offline, reserved, leased or stuck. */
#include "tools/lib/base/text.h"
#include "tools/lib/host/sources.h"
#include "tools/lib/lease/config.h"
#include "tools/lib/lease/lease.h"
#include "tools/lib/lease/ledger.h"
#include "tools/lib/process/scoped.h"
#include "tools/lib/topology/online.h"

#include <stdlib.h>
#include <string.h>

struct machine {
	struct pmutab__config config;
	struct pmutab_ledger *ledger;
	struct pmutab__online online;
	struct pmutab_cpuset ordinary, reserved, leased, stuck;
};

static int read_cpus(struct machine *machine, struct pmutab__sysfs *root,
		     struct pmutab_error *error)
{
	int err = pmutab__online_read(root, &machine->online);
	SCOPED_CPUSET(isolated);

	if (err)
		return pmutab__fail_errno(error, err, "cannot read /sys/devices/system/cpu/online");
	pmutab__sysfs_list(root, &machine->ordinary, "sys/devices/system/cpu/present");
	pmutab__sysfs_list(root, &isolated, "sys/devices/system/cpu/isolated");
	if (pmutab_cpuset_or(&machine->ordinary, &machine->online.cpus) ||
	    pmutab_cpuset_copy(&machine->reserved, &machine->online.cpus))
		return pmutab__no_memory(error);
	pmutab_cpuset_subtract(&machine->ordinary, &isolated);
	pmutab_cpuset_subtract(&machine->reserved, &machine->online.own);
	return 0;
}

static int find_held(struct machine *machine)
{
	const struct pmutab_lease_info *info;

	for (size_t i = 0; (info = pmutab_ledger_lease(machine->ledger, i)); i++) {
		bool is_stuck = info->state == PMUTAB_LEASE_STUCK ||
				info->state == PMUTAB_LEASE_LOST ||
				info->state == PMUTAB_LEASE_FINISHED;
		struct pmutab_cpuset *set = is_stuck ? &machine->stuck : &machine->leased;

		if (info->holds_cpus &&
		    (pmutab_cpuset_or(set, &info->cpus) || pmutab_cpuset_or(set, &info->idle)))
			return -ENOMEM;
	}
	return pmutab_cpuset_or(&machine->reserved, &machine->config.reserved);
}

/* Others' partitions show as CPUs that our cpuset lacks; on v1, as exclusive cpusets below it. */
static int find_foreign(struct machine *machine)
{
	struct pmutab__hierarchy hierarchy;
	int err = pmutab__hierarchy_find(&hierarchy, "cpuset");
	SCOPED_CPUSET(permitted);
	SCOPED_CPUSET(foreign);

	if (!err && !pmutab__hierarchy_permitted(&hierarchy, &permitted)) {
		err = pmutab_cpuset_copy(&foreign, &machine->online.cpus);
		pmutab_cpuset_subtract(&foreign, &permitted);
	}
	err = err
		      ?: pmutab__inspect_siblings(&machine->ledger->store, hierarchy.own, false,
						  &foreign, &machine->leased);
	pmutab_cpuset_subtract(&foreign, &machine->leased);
	pmutab_cpuset_subtract(&foreign, &machine->stuck);
	return err ?: pmutab_cpuset_or(&machine->reserved, &foreign);
}

/* Makes @part what @all has of the queue's pool, which is then not available. */
static int set_aside(struct pmutab_queue_status *queue, struct pmutab_cpuset *part,
		     const struct pmutab_cpuset *all)
{
	int err = pmutab_cpuset_copy(part, all);

	pmutab_cpuset_and(part, &queue->pool);
	pmutab_cpuset_subtract(&queue->available, part);
	return err;
}

static int describe_queue(struct pmutab_queue_status *queue, const struct machine *machine,
			  const char *name, const struct pmutab_cpuset *pool)
{
	const struct pmutab_lease_info *info;

	SET_TEXT(queue->name, name);
	for (size_t i = 0; (info = pmutab_ledger_lease(machine->ledger, i)); i++)
		queue->waiting += info->state == PMUTAB_LEASE_WAITING && !strcmp(info->queue, name);
	if (pmutab_cpuset_copy(&queue->pool, pool) || pmutab_cpuset_copy(&queue->offline, pool) ||
	    pmutab_cpuset_copy(&queue->available, pool) ||
	    set_aside(queue, &queue->leased, &machine->leased) ||
	    set_aside(queue, &queue->stuck, &machine->stuck) ||
	    set_aside(queue, &queue->reserved, &machine->reserved))
		return -ENOMEM;
	pmutab_cpuset_subtract(&queue->leased, &queue->stuck);
	pmutab_cpuset_subtract(&queue->offline, &machine->online.cpus);
	pmutab_cpuset_and(&queue->available, &machine->online.cpus);
	return 0;
}

static int describe_queues(struct pmutab__queues *queues, const struct machine *machine)
{
	const struct pmutab__config *config = &machine->config;
	const struct pmutab__queue *first = pmutab__config_queue(config, DEFAULT_QUEUE);
	int err;

	queues->all = calloc(config->nr_queues + 1, sizeof(*queues->all));
	if (!queues->all)
		return -ENOMEM;
	err = describe_queue(&queues->all[queues->count++], machine, DEFAULT_QUEUE,
			     first ? &first->cpus : &machine->ordinary);
	for (unsigned int i = 0; !err && i < config->nr_queues; i++)
		if (&config->queues[i] != first)
			err = describe_queue(&queues->all[queues->count++], machine,
					     config->queues[i].name, &config->queues[i].cpus);
	return err;
}

int pmutab__read_queues(const struct pmutab_host_options *options, struct pmutab__sysfs *root,
			union pmutab__reading *reading, struct pmutab_error *error)
{
	struct pmutab_ledger_options ledger = { sizeof(ledger), options->state_dir };
	struct machine machine = { 0 };
	int err = pmutab__config_load(&machine.config, options->config, error)
			  ?: read_cpus(&machine, root, error);

	if (!err && !(machine.ledger = pmutab_ledger_read(&ledger, error)))
		err = -errno;
	if (machine.ledger) {
		err = find_held(&machine);
		if (!err && root->live)
			err = find_foreign(&machine);
		err = err ?: describe_queues(&reading->queues, &machine);
		if (err)
			pmutab__fail_errno(error, err, "cannot work out the queues");
	}
	pmutab_ledger_free(machine.ledger);
	pmutab__config_release(&machine.config);
	pmutab__online_release(&machine.online);
	pmutab_cpuset_release(&machine.ordinary);
	pmutab_cpuset_release(&machine.reserved);
	pmutab_cpuset_release(&machine.leased);
	pmutab_cpuset_release(&machine.stuck);
	return err;
}

void pmutab__release_queues(union pmutab__reading *reading)
{
	for (size_t i = 0; i < reading->queues.count; i++) {
		struct pmutab_queue_status *queue = &reading->queues.all[i];

		pmutab_cpuset_release(&queue->pool);
		pmutab_cpuset_release(&queue->available);
		pmutab_cpuset_release(&queue->leased);
		pmutab_cpuset_release(&queue->stuck);
		pmutab_cpuset_release(&queue->reserved);
		pmutab_cpuset_release(&queue->offline);
	}
	free(reading->queues.all);
}
