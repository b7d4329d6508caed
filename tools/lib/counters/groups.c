// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Deciding which counters are scheduled together, and which need not be opened twice. */
#include "tools/lib/counters/plan.h"

/* Intel's pseudo-encodings: event 0, with umask 4 for slots and from 0x80 on for its shares. */
#define SLOTS_CONFIG 0x0400
#define TOPDOWN_CONFIG 0x8000
#define TOPDOWN_MASK (~0x0f00ULL)

static bool can_join(const struct pmutab__counter *a, const struct pmutab__counter *b)
{
	return a->target.pmu == b->target.pmu && a->target.origin == ORIGIN_KERNEL &&
	       b->target.origin == ORIGIN_KERNEL && pmutab_cpuset_equal(&a->cpus, &b->cpus);
}

static bool has_same_filter(const struct perf_event_attr *a, const struct perf_event_attr *b)
{
	return a->exclude_user == b->exclude_user && a->exclude_kernel == b->exclude_kernel;
}

static bool is_twin(const struct pmutab__counter *a, const struct pmutab__counter *b)
{
	return a->target.attr.fields.config == b->target.attr.fields.config && can_join(a, b) &&
	       !memcmp(a->target.attr.words, b->target.attr.words, sizeof(a->target.attr.words));
}

size_t pmutab__find_twin(const struct pmutab_counters *set, const struct pmutab__counter *counter,
			 size_t group)
{
	for (size_t i = group; i < set->counters[group].group_end; i++) {
		const struct pmutab__counter *other = &set->counters[i];

		if (other->group == group && other->same_as == NO_COUNTER &&
		    is_twin(other, counter))
			return i;
	}
	return NO_COUNTER;
}

static void mark_topdown(struct pmutab_counters *set, struct pmutab__counter *counter)
{
	const struct perf_event_attr *attr = &counter->target.attr.fields;
	const struct pmutab__pmu *pmu = counter->target.pmu;
	bool is_share = (attr->config & TOPDOWN_MASK) == TOPDOWN_CONFIG;

	if (pmu->is_core && attr->type == pmu->type && (is_share || attr->config == SLOTS_CONFIG) &&
	    pmutab__sysfs_exists(&set->resolver.devices, "%s/events/slots", pmu->name)) {
		counter->needs_slots = is_share;
		counter->is_slots = !is_share;
	}
}

static void join_group(struct pmutab_counters *set, size_t index, size_t first,
		       enum pmutab__togetherness how)
{
	struct pmutab__counter *counter = &set->counters[index];
	bool is_software = counter->target.attr.fields.type == PERF_TYPE_SOFTWARE;

	mark_topdown(set, counter);
	counter->is_weak = how == TOGETHER_IF_POSSIBLE;
	counter->is_loose = how == APART && (counter->is_slots || counter->needs_slots);

	/* Software events never wait for a counter, and are easier to share alone. */
	if (!counter->is_loose && (how == APART || (counter->is_weak && is_software)))
		return;
	for (size_t i = counter->is_loose ? 0 : first; i < index; i++) {
		const struct pmutab__counter *other = &set->counters[i];

		if (other->same_as != NO_COUNTER || other->is_loose != counter->is_loose ||
		    !can_join(other, counter))
			continue;
		if (counter->is_loose &&
		    !has_same_filter(&other->target.attr.fields, &counter->target.attr.fields))
			continue;
		counter->group = other->group;
		counter->same_as = pmutab__find_twin(set, counter, counter->group);
		set->counters[counter->group].group_end = index + 1;
		return;
	}
}

static int ensure_slots(struct pmutab_counters *set, size_t index, struct pmutab_error *error)
{
	struct pmutab__counter member = set->counters[index], *slots;

	for (size_t i = member.group; i < set->counters[member.group].group_end; i++) {
		if (set->counters[i].group == member.group && set->counters[i].is_slots)
			return 0;
	}
	member.target.attr.fields.config = SLOTS_CONFIG;
	slots = pmutab__add_counter(set, &member.target, &member.cpus, error);
	if (!slots)
		return -errno;
	slots->group = member.group;
	set->counters[member.group].group_end = set->nr_counters;
	slots->is_slots = true;
	slots->kind = member.kind;
	slots->is_spare = member.is_spare;
	slots->is_weak = member.is_weak;
	slots->is_loose = member.is_loose;
	return 0;
}

int pmutab__group_counters(struct pmutab_counters *set, size_t first, enum pmutab__togetherness how,
			   struct pmutab_error *error)
{
	size_t end = set->nr_counters;

	for (size_t i = first; i < end; i++)
		join_group(set, i, first, how);
	for (size_t i = first; i < end; i++) {
		int err = set->counters[i].needs_slots ? ensure_slots(set, i, error) : 0;

		if (err)
			return err;
	}
	return 0;
}

/* How many events @host has, if it has all of @group's; else 0. */
static size_t size_as_host(const struct pmutab_counters *set, size_t host, size_t group)
{
	size_t size = 0;

	for_each_member(member, set, group) {
		if (pmutab__find_twin(set, member, host) == NO_COUNTER)
			return 0;
	}
	for_each_member(member, set, host)
		size += member->same_as == NO_COUNTER;
	return size;
}

/* The largest group is taken, and of equals the first, so a host has no host itself. */
void pmutab__find_hosts(struct pmutab_counters *set)
{
	for (size_t group = 0; group < set->nr_counters; group++) {
		size_t best = group, largest = 0;

		if (set->counters[group].group != group)
			continue;
		for (size_t i = 0; i < set->nr_counters; i++) {
			size_t host = set->counters[i].group, size;

			if (!is_twin(&set->counters[i], &set->counters[group]))
				continue;
			size = size_as_host(set, host, group);
			if (size > largest || (size && size == largest && host < best)) {
				largest = size;
				best = host;
			}
		}
		if (best != group) {
			set->counters[group].host = best;
			set->counters[best].is_host = true;
		}
	}
}
