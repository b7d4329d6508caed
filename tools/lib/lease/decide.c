// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Who the caller is nested in, what it may use, what is taken, and so what it gets. */
#include "tools/lib/lease/decide.h"
#include "tools/lib/base/text.h"
#include "tools/lib/process/scoped.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A partition's CPUs vanish from our affinity, and will be back: they count as permitted. */
static int find_taken(struct pmutab__decision *decision, const struct pmutab__record *parent,
		      struct pmutab_cpuset *permitted)
{
	const struct pmutab__survey *survey = &decision->survey;

	pmutab_cpuset_clear(&decision->leased);
	pmutab_cpuset_clear(&decision->stuck);
	for (size_t i = 0; i < survey->count; i++) {
		const struct pmutab_lease_info *info = &survey->records[i]->info;
		struct pmutab_cpuset *set =
			info->state == PMUTAB_LEASE_STUCK ? &decision->stuck : &decision->leased;

		if (!pmutab__holds_against(survey, survey->records[i], parent))
			continue;
		if (pmutab_cpuset_or(set, &info->cpus) || pmutab_cpuset_or(set, &info->idle))
			return -ENOMEM;
		if (info->enforcement == PMUTAB_ENFORCE_PARTITION &&
		    (pmutab_cpuset_or(permitted, &info->cpus) ||
		     pmutab_cpuset_or(permitted, &info->idle)))
			return -ENOMEM;
	}
	return pmutab_cpuset_or(&decision->leased, &decision->busy);
}

/* A level that was demanded must be served from what the delegated cgroup has. */
static void narrow_to_place(const struct pmutab_lease *lease,
			    const struct pmutab__decision *decision,
			    struct pmutab_cpuset *permitted)
{
	SCOPED_CPUSET(effective);
	SCOPED_CGROUP(place);

	if (decision->options.enforcement >= PMUTAB_ENFORCE_CPUSET &&
	    !pmutab__cgroup_open(&place, NULL, lease->place.path) &&
	    !pmutab__cgroup_effective(&place, "cpus", &effective))
		pmutab_cpuset_and(permitted, &effective);
}

static int make_offer(struct pmutab__decision *decision, struct pmutab_lease *lease)
{
	const struct pmutab__record *parent =
		pmutab__find_parent(&decision->survey, &lease->hierarchy);
	const char *queue = decision->options.queue;
	struct pmutab__record *record = &lease->record;
	SCOPED_CPUSET(permitted);
	struct pmutab__limits limits = {
		.topology = lease->topology,
		.config = &decision->config,
		.parent = parent ? &parent->info : NULL,
		.permitted = &permitted,
		.foreign = &decision->foreign,
	};

	SET_TEXT(record->info.parent, parent ? parent->info.id : "");
	SET_TEXT(record->info.queue, queue ?: parent ? parent->info.queue : DEFAULT_QUEUE);
	if (queue || !parent)
		limits.queue = pmutab__config_queue(&decision->config, record->info.queue);
	if (pmutab_topology_set(lease->topology, PMUTAB_ALLOWED, &permitted))
		return -ENOMEM;
	narrow_to_place(lease, decision, &permitted);
	if (find_taken(decision, parent, &permitted) ||
	    pmutab__offer_make(&decision->offer, &limits, &decision->request,
			       decision->options.quiet) ||
	    pmutab_cpuset_copy(&record->pool, &decision->offer.reach) ||
	    pmutab__line_look_ahead(&decision->ahead, &decision->survey, record))
		return -ENOMEM;
	return pmutab_cpuset_or(&decision->busy, &decision->leased) ?:
		       pmutab_cpuset_or(&decision->busy, &decision->stuck) ?:
		       pmutab_cpuset_or(&decision->busy, &decision->ahead.claimed);
}

/* Appends "; LABEL: LIST" to a refusal, for the part of @cpus that lies in @within, if any. */
static void mention(struct pmutab_error *why, const char *label, const struct pmutab_cpuset *cpus,
		    const struct pmutab_cpuset *within)
{
	SCOPED_CPUSET(part);

	if (pmutab_cpuset_copy(&part, cpus))
		return;
	pmutab_cpuset_and(&part, within);
	if (!pmutab_cpuset_is_empty(&part))
		pmutab__fail(why, why->code, "%s; %s: %s", why->message, label, BRIEF(&part));
}

static int refuse_for_now(const struct pmutab__decision *decision, struct pmutab_error *why)
{
	mention(why, "leased", &decision->leased, &decision->offer.reach);
	mention(why, "stuck", &decision->stuck, &decision->offer.reach);
	if (decision->ahead.count)
		pmutab__fail(why, why->code, "%s; waiting ahead: %u", why->message,
			     decision->ahead.count);
	return why->code = -EBUSY;
}

static void refuse_for_good(const struct pmutab__decision *decision,
			    const struct pmutab_lease_info *info, struct pmutab_error *why)
{
	const struct pmutab__offer *offer = &decision->offer;

	pmutab__fail(why, why->code, "%s; %s %s offers this request %s", why->message,
		     *info->parent ? "the enclosing lease" : "queue",
		     *info->parent ? info->parent : info->queue,
		     pmutab_cpuset_is_empty(&offer->pool) ? "nothing" : BRIEF(&offer->pool));
	mention(why, "reserved", &decision->config.reserved, &decision->config.reserved);
	mention(why, "in others' cpusets", &decision->foreign, &decision->foreign);
	mention(why, "with neighbours that cannot be held", &offer->loud, &offer->loud);
}

static int choose(const struct pmutab__decision *decision, struct pmutab_lease *lease,
		  const struct pmutab_request *request, const struct pmutab_cpuset *busy,
		  struct pmutab_error *error)
{
	struct pmutab_lease_info *info = &lease->record.info;

	return pmutab__offer_choose(&decision->offer, lease->topology, request,
				    decision->options.quiet, busy, &info->cpus, &info->idle, error);
}

int pmutab__decide(struct pmutab__decision *decision, struct pmutab_lease *lease,
		   struct pmutab_error *error)
{
	struct pmutab_topology_options machine = { sizeof(machine),
						   .tables = decision->options.tables };
	struct pmutab_lease_info *info = &lease->record.info;
	struct pmutab_request request = decision->request;
	const struct pmutab_cpuset none = PMUTAB_CPUSET_INIT;
	struct pmutab_error why;
	int err;

	/* After the survey: a partition that is not in it has given its CPUs back by now. */
	pmutab_topology_free(lease->topology);
	lease->topology = pmutab_topology_discover(&machine, error);
	if (!lease->topology)
		return -errno;
	if (make_offer(decision, lease))
		return pmutab__no_memory(error);

	/* The caller's function may block, and the ledger is locked. */
	request.explain = NULL;
	err = choose(decision, lease, &request, &decision->busy, &why);
	if (!err)
		return 0;
	if (err == -ENOSPC && !choose(decision, lease, &request, &none, &why))
		refuse_for_now(decision, &why);
	else if (err == -ENOSPC)
		refuse_for_good(decision, info, &why);
	pmutab_cpuset_clear(&info->cpus);
	pmutab_cpuset_clear(&info->idle);
	return pmutab__fail(error, why.code, "%s", why.message);
}

void pmutab__decision_explain(struct pmutab__decision *decision, struct pmutab_lease *lease)
{
	if (decision->request.explain)
		choose(decision, lease, &decision->request, &decision->busy, NULL);
}

void pmutab__decision_release(struct pmutab__decision *decision)
{
	pmutab__config_release(&decision->config);
	pmutab__survey_release(&decision->survey);
	pmutab__offer_release(&decision->offer);
	pmutab_cpuset_release(&decision->foreign);
	pmutab_cpuset_release(&decision->busy);
	pmutab_cpuset_release(&decision->ahead.claimed);
	pmutab_cpuset_release(&decision->leased);
	pmutab_cpuset_release(&decision->stuck);
}
