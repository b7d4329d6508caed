// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Planning a list of events: a result for each kind of core, or one for all boxes of an uncore. */
#include "tools/lib/counters/plan.h"

#include <stdio.h>

/* What the user can mend by typing something else is an error; the rest is this machine's lot. */
static bool is_mistake(int err)
{
	return err == -EINVAL || err == -ENOENT || err == -ERANGE || err == -E2BIG;
}

static int add_result(struct pmutab_counters *set, const char *name,
		      const struct pmutab__target *target, uint32_t cores, bool show_pmu,
		      struct pmutab_error *error)
{
	bool has_one_pmu =
		target->pmu->is_core ? !target->pmu->is_absent : set->resolver.nr_targets == 1;
	struct pmutab__item *item =
		pmutab__add_item(set, name, has_one_pmu ? target->pmu->name : "", show_pmu, 1);
	bool is_time = target->origin >= ORIGIN_WALL_TIME && target->origin <= ORIGIN_SYSTEM_TIME;

	if (!item)
		return pmutab__no_memory(error);
	snprintf(item->unit, sizeof(item->unit), "%s", is_time ? "ns" : target->unit);
	return pmutab__add_source(set, item->sources, cores, error);
}

static uint32_t core_bit(const struct pmutab_counters *set, const struct pmutab__target *target)
{
	return target->pmu->is_core ? 1U << (target->pmu - set->resolver.catalog->cores.items) : 0;
}

static void add_modifiers(struct pmutab__modifiers *own, const struct pmutab__modifiers *group)
{
	own->user |= group->user;
	own->kernel |= group->kernel;
	own->hypervisor |= group->hypervisor;
	own->guest |= group->guest;
	own->host |= group->host;
	own->not_idle |= group->not_idle;
	own->pinned |= group->pinned;
	own->exclusive |= group->exclusive;
	own->precision = own->precision ?: group->precision;
}

static int add_matches(struct pmutab_counters *set, struct pmutab_error *error)
{
	struct pmutab__resolver *resolver = &set->resolver;
	int err = 0;

	for (size_t i = 0; !err && i < resolver->nr_targets; i++) {
		struct pmutab__target *target = &resolver->targets[i];
		struct pmutab__item *item = pmutab__add_item(set, resolver->matches.gl_pathv[i],
							     target->pmu->name, false, 1);

		err = item ? pmutab__add_to_source(set, item->sources, target, error)
			   : pmutab__no_memory(error);
	}
	return err;
}

/* Adds a result for each of @cores, and one for their sum if they are several. */
static int add_kinds(struct pmutab_counters *set, const char *name, uint32_t cores,
		     struct pmutab_error *error)
{
	const struct pmutab__resolver *resolver = &set->resolver;
	size_t first = set->nr_counters;
	struct pmutab__item *sum;

	for (size_t i = 0; i < resolver->nr_targets; i++) {
		const struct pmutab__target *target = &resolver->targets[i];
		uint32_t core = core_bit(set, target) & cores;
		bool is_sole = core == set->active_cores;
		int err = core ? add_result(set, name, target, is_sole ? ALL_CORES : core,
					    !is_sole && !strstr(name, target->pmu->name), error)
			       : 0;

		if (err)
			return err;
	}
	if (!(cores & (cores - 1)) || first == set->nr_counters)
		return 0;
	sum = pmutab__add_item(set, name, "", false, 1);
	if (!sum)
		return pmutab__no_memory(error);
	sum->is_sum = true;
	memcpy(sum->unit, sum[-1].unit, sizeof(sum->unit));
	*sum->sources =
		(struct pmutab__source){ .first = first, .count = set->nr_counters - first };
	return 0;
}

static int plan_event(struct pmutab_counters *set, const struct pmutab__event_list *list,
		      struct pmutab_error *error)
{
	struct pmutab__resolver *resolver = &set->resolver;
	const struct pmutab__term *renamed;
	const char *name = list->event;
	struct pmutab_error cause;
	int err = pmutab__resolve(resolver, list->event, &cause);
	uint32_t cores = 0;

	if (is_mistake(err))
		return pmutab__fail(error, err, "%s", cause.message);
	renamed = pmutab__find_term(&resolver->text.terms, "name");
	if (renamed && renamed->text)
		name = renamed->text;
	if (err) {
		struct pmutab__item *item = pmutab__add_item(set, name, "", false, 1);

		return item ? pmutab__excuse(item->sources, &cause, error)
			    : pmutab__no_memory(error);
	}

	add_modifiers(&resolver->text.modifiers, &list->group_modifiers);
	for (size_t i = 0; i < resolver->nr_targets; i++)
		cores |= core_bit(set, &resolver->targets[i]) & set->active_cores;
	if (pmutab__is_pattern(&resolver->text))
		return add_matches(set, error);
	return cores ? add_kinds(set, name, cores, error)
		     : add_result(set, name, resolver->targets, 0, false, error);
}

int pmutab__plan_events(struct pmutab_counters *set, const char *text, struct pmutab_error *error)
{
	struct pmutab__event_list list = { .next = text };
	size_t first = set->nr_counters;
	int err;

	while ((err = pmutab__next_in_list(&list, error)) > 0) {
		err = plan_event(set, &list, error);
		if (!err && !list.group_end) {
			err = pmutab__group_counters(set, first,
						     !list.group ? APART
						     : list.group_modifiers.weak
							     ? TOGETHER_IF_POSSIBLE
							     : TOGETHER,
						     error);
			first = set->nr_counters;
		}
		if (err)
			break;
	}
	return err;
}
