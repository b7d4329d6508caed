// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* An allocation from start to end: check the request, take tier after tier, hand over the set. */
#include "tools/lib/alloc/work.h"
#include "tools/lib/base/sized.h"
#include "tools/lib/cpuset/cpuset.h"

#include <stdlib.h>

static const struct policy {
	const char *name;
	pmutab__policy_fn *choose;
	const char *aim;
} policies[] = {
	[PMUTAB_PACKED] = { "packed", pmutab__pack,
			    "fewest nodes, split cores, packages and caches; then best fit, lowest numbers" },
	[PMUTAB_SPREAD] = { "spread", pmutab__spread,
			    "one thread of every core before any second; idle cores first" },
	[PMUTAB_BALANCED] = { "balanced", pmutab__balance,
			      "equal shares from the named nodes, or from the fewest that can give them" },
	[PMUTAB_CONTIGUOUS] = { "contiguous", pmutab__take_runs,
				"the largest runs of consecutive numbers that fit, from the top" },
};

const char *pmutab_policy_name(enum pmutab_policy policy)
{
	return (size_t)policy < sizeof(policies) / sizeof(*policies) ? policies[policy].name : NULL;
}

size_t pmutab_alloc_scratch_size(const struct pmutab_topology *topology)
{
	return pmutab__work_size(topology);
}

static uint32_t first_tier_from(const struct work *work, uint32_t lowest)
{
	uint32_t tier = TIER_NOT_FREE;

	for (uint32_t i = 0; i < work->topology->nr_cpus; i++)
		if (work->tiers[i] >= lowest)
			tier = least(tier, work->tiers[i]);
	return tier;
}

/* Returns how many it took. */
static uint32_t take_from_tier(struct work *work, uint32_t need)
{
	const struct policy *policy = &policies[work->request->policy];
	struct offers offers = pmutab__gather(work);
	uint32_t room = pmutab__room(offers);
	uint32_t share = work->whole_cores ? pmutab__whole_share(work, need) : least(need, room);

	pmutab__explain_tier(work, share, room);
	if (share == room) {
		for (uint32_t i = 0; i < offers.count; i++)
			pmutab__take(work, &offers.at[i], offers.at[i].count);
	} else if (share) {
		pmutab__explain(work, "%s: %s", policy->name, policy->aim);
		if (!policy->choose(work, offers, share)) {
			pmutab__give_back(work);
			pmutab__take_by_width(work, policy->choose, share);
		}
	}
	return share;
}

static int hand_over(const struct work *work, struct pmutab_cpuset *cpus,
		     struct pmutab_error *error)
{
	uint32_t end = work->topology->nr_cpus;
	int err;

	while (end && !work->chosen[end - 1])
		end--;
	err = end ? pmutab__cpuset_reserve(cpus, work->cpus[end - 1].id) : 0;
	if (err == -ENOMEM)
		return pmutab__no_memory(error);
	if (err)
		return pmutab__fail(error, err, "the set for the answer has no room for CPU %u",
				    work->cpus[end - 1].id);
	pmutab_cpuset_clear(cpus);
	for (uint32_t i = 0; i < end; i++)
		if (work->chosen[i])
			pmutab_cpuset_add(cpus, work->cpus[i].id);
	return 0;
}

static int allocate(const struct pmutab_topology *topology, const struct pmutab_request *request,
		    void *scratch, struct pmutab_cpuset *cpus, struct pmutab_error *error)
{
	struct work work;
	int err;

	pmutab__work_init(&work, topology, request, scratch);
	err = pmutab__assign_tiers(&work, error);
	if (err)
		return err;
	for (uint32_t need = request->count; need; work.tier++) {
		work.tier = first_tier_from(&work, work.tier);
		need -= take_from_tier(&work, need);
	}
	pmutab__explain_answer(&work);
	return hand_over(&work, cpus, error);
}

static int check(const struct pmutab_topology *topology, const struct pmutab_request *request,
		 struct pmutab_error *error)
{
	if (topology->layout != PMUTAB__TOPOLOGY_LAYOUT)
		return pmutab__fail(error, -EINVAL,
				    "the topology has layout %u, not this library's %u",
				    topology->layout, PMUTAB__TOPOLOGY_LAYOUT);
	if (!pmutab_policy_name(request->policy))
		return pmutab__fail(error, -EINVAL, "there is no policy %d", request->policy);
	if (request->flags & ~(unsigned long)(PMUTAB_ALLOC_WHOLE_CORES | PMUTAB_ALLOC_ISOLATED))
		return pmutab__fail(error, -EINVAL, "unknown flags among %#lx", request->flags);
	if (request->scratch && request->scratch_size < pmutab__work_size(topology))
		return pmutab__fail(error, -ENOBUFS, "the scratch has %zu bytes, and needs %zu",
				    request->scratch_size, pmutab__work_size(topology));
	return 0;
}

int pmutab_alloc(const struct pmutab_topology *topology, const struct pmutab_request *request,
		 struct pmutab_cpuset *cpus, struct pmutab_error *error)
{
	struct pmutab_request own;
	void *scratch;
	int err;

	err = pmutab__copy_options(&own, sizeof(own), request, error);
	if (!err)
		err = check(topology, &own, error);
	if (err)
		return err;
	if (own.nodes && pmutab_cpuset_is_empty(own.nodes))
		own.nodes = NULL;
	if (own.scratch)
		return allocate(topology, &own, own.scratch, cpus, error);

	scratch = malloc(pmutab__work_size(topology));
	if (!scratch)
		return pmutab__no_memory(error);
	err = allocate(topology, &own, scratch, cpus, error);
	free(scratch);
	return err;
}
