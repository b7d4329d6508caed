// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/analysis/drivers.h"

#include <fnmatch.h>

#include "gen/analysis/cpuids.h"
#include "gen/analysis/names.h"
#include "gen/analysis/terms.h"
#include "gen/base/bytes.h"
#include "gen/base/nearest.h"
#include "gen/model/encoding.h"

#define UNCORE "uncore_"
/* On an Intel uncore PMU, this encoding asks for the fixed counter. */
#define FIXED_COUNTER "event=0xff"

/* The terms that perf takes itself, on any PMU. */
static const char own_terms[] =
	"config,config1,config2,config3,config4,name,period,freq,branch_type,time,call-graph,"
	"stack-size,no-inherit,inherit,max-stack,nr,overwrite,no-overwrite,percore,aux-output,"
	"aux-action,aux-sample-size,metric-id,legacy-hardware-config,legacy-cache-config,cpu,"
	"ratio-to-prev";

static bool selects(const struct tree *tree, const struct model *model, const char *id)
{
	const char *kind = model->arch->kind;
	bool is_own = false;

	id = cpuid_in_full(kind, id);
	array_for_each(row, &tree->map)
		is_own |= row->model == model && cpuid_matches(kind, row->cpuid, id);
	for (const struct map_row *row = tree->map.at; is_own; row++) {
		if (row->model->arch == model->arch && cpuid_matches(kind, row->cpuid, id))
			return row->model == model;
	}
	return false;
}

void drivers_find(struct drivers *drivers, const struct pmu_facts *facts, const struct tree *tree,
		  const struct model *model)
{
	drivers->facts = facts;
	drivers->machines.count = 0;
	array_for_each(machine, &facts->machines) {
		bool is_selected = false;

		if (machine->is_built_in && strcmp(model->arch->kind, "x86"))
			break;
		for (size_t i = 0; i < machine->id_count && !is_selected; i++)
			is_selected = selects(tree, model, machine->ids[i]);
		if (is_selected)
			*array_push(&drivers->machines) = machine;
	}
}

static const char *without_prefix(const char *name)
{
	return starts_with(name, UNCORE) ? name + strlen(UNCORE) : name;
}

static bool is_any_core(const char *name)
{
	return !*name || !strcmp(name, "default_core") || !strcmp(name, "cpu");
}

/* As perf does it, a unit fits its numbered boxes, and a comma stands for any text. */
static bool fits(const char *unit, const char *name)
{
	size_t size;

	if (*unit != *name && *unit != ',')
		return false;
	if (strchr(unit, ',')) {
		char *pattern = store_printf("%s*", unit);

		for (char *comma = pattern; (comma = strchr(comma, ','));)
			*comma = '*';
		return !fnmatch(pattern, name, 0);
	}
	size = pmu_base_length(unit);
	return !strncmp(name, unit, size) &&
	       (pmu_base_length(name) == size || !name[size + strspn(name + size, "0123456789")]);
}

static bool is_core(const char *name)
{
	return !strcmp(name, "cpu") || starts_with(name, "cpu_") || starts_with(name, "armv");
}

static const struct pmu *find_pmu(const struct pmu_machine *machine, const char *name)
{
	const char *unit = is_any_core(name) ? NULL : without_prefix(name);

	for (const struct pmu *pmu = machine->pmus; pmu < machine->pmus + machine->pmu_count;
	     pmu++) {
		if (unit ? fits(unit, without_prefix(pmu->name)) : is_core(pmu->name))
			return pmu;
	}
	return NULL;
}

bool drivers_have_pmu(const struct drivers *drivers, const char *name)
{
	array_for_each(machine, &drivers->machines) {
		if (find_pmu(*machine, name))
			return true;
	}
	return false;
}

/* Facts that were not recorded cover a family of names, "uncore_" or "cpu", whole or not at all. */
static bool would_list(const struct pmu_machine *machine, const char *name)
{
	const char *family = starts_with(name, UNCORE) ? UNCORE : "cpu";

	if (is_any_core(name) || machine->is_recorded)
		return !is_any_core(name);
	for (size_t i = 0; i < machine->pmu_count; i++) {
		if (starts_with(machine->pmus[i].name, family))
			return starts_with(name, family);
	}
	return false;
}

static struct refusal refuse_pmu(const struct pmu_machine *machine, const char *name)
{
	const char *unit = without_prefix(name);
	struct nearest nearest = nearest_to(unit, strlen(unit));

	if (!would_list(machine, name))
		return (struct refusal){ .kind = NOT_REFUSED };
	for (size_t i = 0; i < machine->pmu_count; i++)
		nearest_offer(&nearest, without_prefix(machine->pmus[i].name));
	return (struct refusal){ NO_SUCH_PMU, NULL,
				 store_printf("has no PMU %s%s", diag_quote(name, strlen(name)),
					      did_you_mean(nearest.word)),
				 machine->is_recorded };
}

static struct refusal judge_term(const struct pmu *pmu, const char *at, const char *end)
{
	size_t size = strcspn(at, "=, ");
	const char *equals = memchr(at, '=', end - at);
	uint64_t value = 1;

	if (equals &&
	    !encoding_parse_number((struct value){ equals + 1, end - equals - 1 }, &value))
		value = 0;
	for (const struct pmu_term *term = pmu->terms; term < pmu->terms + pmu->term_count;
	     term++) {
		if (*term->name != *at || !bytes_are(at, size, term->name))
			continue;
		if (term->bits >= 64 || !(value >> term->bits))
			return (struct refusal){ .kind = NOT_REFUSED };
		return (struct refusal){ TERM_TOO_WIDE, diag_quote(at, end - at),
					 store_printf("gives %s %u bit%s on %s, too few for %#llx",
						      term->name, term->bits,
						      term->bits == 1 ? "" : "s", pmu->name,
						      (unsigned long long)value),
					 false };
	}
	if (!size || terms_contain(own_terms, at, size))
		return (struct refusal){ .kind = NOT_REFUSED };
	return (struct refusal){
		NO_SUCH_TERM, diag_quote(at, end - at),
		store_printf("has no term %s on %s", diag_quote(at, size), pmu->name), false
	};
}

static struct refusal judge(const struct pmu_machine *machine, const char *name, const char *terms)
{
	const struct pmu *pmu = find_pmu(machine, name);
	struct refusal refusal = { .kind = NOT_REFUSED };

	if (!pmu)
		return refuse_pmu(machine, name);
	if (pmu->lacks_fixed_counter &&
	    !strcmp(text_of(terms_by_value(intern_string(terms), false)), FIXED_COUNTER))
		return (struct refusal){
			NO_FIXED_COUNTER, FIXED_COUNTER,
			store_printf("has no fixed counter on %s, which " FIXED_COUNTER " asks for",
				     pmu->name),
			false
		};
	for (const char *at = terms, *end; *at && !refusal.kind; at = end + !!*end) {
		at += strspn(at, " ");
		end = strchrnul(at, ',');
		refusal = judge_term(pmu, at, end);
	}
	return refusal;
}

/* "7.3" holds for "perf-7.3", and "6.12" also for "perf-6.12.8". */
static bool holds_for(const char *release, const char *target)
{
	const char *number = target ? strchr(target, '-') + 1 : "";

	return !release || (starts_with(number, release) && strchr(".", number[strlen(release)]));
}

/* The user's machines decide, but for a PMU that only ours have: a virtual machine hides most. */
static bool our_machines_decide(const struct drivers *drivers, const char *pmu)
{
	if (!drivers->machines.count || drivers->machines.at[0]->is_built_in)
		return true;
	array_for_each(machine, &drivers->machines) {
		if (find_pmu(*machine, pmu))
			return (*machine)->is_built_in;
	}
	return false;
}

struct refusal drivers_judge(const struct drivers *drivers, const char *pmu, const char *terms)
{
	bool ours_decide = our_machines_decide(drivers, pmu);
	struct refusal refusal = { .kind = NOT_REFUSED };
	const char *release = NULL;

	for (size_t i = drivers->machines.count; i--;) {
		if (drivers->machines.at[i]->is_built_in != ours_decide)
			continue;
		refusal = judge(drivers->machines.at[i], pmu, terms);
		if (!refusal.kind)
			break;
		release = drivers->machines.at[i]->release;
	}
	if (!refusal.kind)
		return refusal;
	refusal.is_doubtful |= !holds_for(release, drivers->facts->target);
	refusal.reason = store_printf("%s%s %s", release ? "Linux " : "the kernel",
				      release ? release : "", refusal.reason);
	return refusal;
}

struct refusal drivers_judge_event(const struct drivers *drivers, intern_id pmu, intern_id encoding)
{
	return drivers_judge(drivers, text_of(pmu_core_type(pmu) ?: pmu), text_of(encoding));
}
