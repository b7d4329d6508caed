// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A hash table over one model, and the order in which perf tries the meanings of a name. */
#include "gen/analysis/names.h"

#include "gen/analysis/provided.h"
#include "gen/base/bytes.h"
#include "gen/base/fatal.h"
#include "gen/model/standard.h"
#include "gen/model/walk.h"

/* "cpu_atom" for that PMU, and also for one that an unlisted Unit has named "uncore_cpu_atom". */
static const char *core_type(intern_id pmu)
{
	const char *name = text_of(pmu);

	name += strncmp(name, "uncore_", 7) ? 0 : 7;
	return strncmp(name, "cpu_", 4) ? NULL : name;
}

bool pmu_is_core(intern_id pmu)
{
	return !pmu || !strcmp(text_of(pmu), "default_core") || core_type(pmu);
}

static uint32_t *bucket_of(const struct names *names, intern_id key)
{
	return &names->buckets[(uint32_t)(key * 0x9e3779b1U) >> (32 - names->buckets_log2)];
}

static struct symbol *symbol_at(const struct names *names, uint32_t number)
{
	return number ? &names->symbols.at[number - 1] : NULL;
}

static void add_symbols(struct names *names, const struct entry *entry)
{
	const intern_id *field = record_of(entry->record)->field;
	intern_id event = field[FIELD_NAME], metric = field[FIELD_METRIC_NAME];

	if (event)
		*array_push(&names->symbols) = (struct symbol){
			.entry = entry, .key = event, .name = event, .pmu = field[FIELD_PMU]
		};
	if (metric)
		*array_push(&names->symbols) =
			(struct symbol){ .entry = entry,
					 .key = intern_lower(text_of(metric), text_size(metric)),
					 .name = metric,
					 .pmu = field[FIELD_PMU],
					 .metric = true };
}

/* A repeated name stays out of the table, as it stays out of perf's reach. */
static void link_symbol(struct names *names, struct symbol *symbol)
{
	uint32_t *link = bucket_of(names, symbol->key);

	for (struct symbol *other; (other = symbol_at(names, *link)); link = &other->next) {
		if (other->name == symbol->name && other->pmu == symbol->pmu &&
		    other->metric == symbol->metric) {
			symbol->first = other;
			return;
		}
	}
	*link = symbol - names->symbols.at + 1;
}

void names_index(struct names *names, const struct tree *tree, const struct model *model)
{
	names->tree = tree;
	names->model = model;
	names->symbols.count = 0;
	for (size_t i = 0; i < model->files.count; i++) {
		const struct file_content *content = model->files.at[i]->content;

		for (size_t j = 0; content->entries && j < content->count; j++)
			add_symbols(names, &content->entries[j]);
	}
	for (names->buckets_log2 = 2; names->symbols.count >> (names->buckets_log2 - 1);)
		names->buckets_log2++;
	free(names->buckets);
	names->buckets = must_calloc((size_t)1 << names->buckets_log2, sizeof(*names->buckets));
	for (size_t i = 0; i < names->symbols.count; i++)
		link_symbol(names, &names->symbols.at[i]);
}

void names_free(struct names *names)
{
	free(names->symbols.at);
	free(names->buckets);
}

static bool other_core_type(intern_id pmu, intern_id wanted)
{
	return pmu != wanted && core_type(pmu) && core_type(wanted) &&
	       strcmp(core_type(pmu), core_type(wanted));
}

/* Looks for result->name. exact is 0, or the case that it must have. The wanted PMU goes first. */
static bool look_up(const struct names *names, bool metric, intern_id exact,
		    struct resolution *result)
{
	const struct symbol *symbol = symbol_at(names, *bucket_of(names, result->name));
	bool found = false;

	for (; symbol; symbol = symbol_at(names, symbol->next)) {
		if (symbol->key != result->name || symbol->metric != metric ||
		    (exact && symbol->name != exact) || (found && symbol->pmu != result->pmu))
			continue;
		found = !other_core_type(symbol->pmu, result->pmu);
		result->meaning = !found ? MEANS_WRONG_PMU : metric ? MEANS_METRIC : MEANS_EVENT;
		result->entry = symbol->entry;
		result->symbol = symbol - names->symbols.at;
	}
	return found;
}

static int by_event_name(const void *name, const void *entry)
{
	return text_compare(*(const intern_id *)name,
			    entry_field(*(const struct entry *const *)entry, FIELD_NAME));
}

static const struct entry *event_in(const struct tree *tree, const struct model *model,
				    intern_id name)
{
	const struct table *table = &model->tables->events;

	/* Linux 6.1 does not sort by name. */
	for (size_t i = 0; tree->request.era == ERA_6_1 && i < table->count; i++) {
		if (entry_field(table->entries[i], FIELD_NAME) == name)
			return table->entries[i];
	}
	for (size_t i = 0; tree->request.era > ERA_6_1 && i < table->group_count; i++) {
		const struct entry **found =
			bsearch(&name, table->entries + table->groups[i].first,
				table->groups[i].count, sizeof(*table->entries), by_event_name);

		if (found)
			return *found;
	}
	return NULL;
}

/* A model and its "sys" folder serve the same machine, and "common" serves every one. */
static const struct entry *event_nearby(const struct names *names, intern_id name)
{
	const struct model *model = names->model, *partner;
	const struct entry *entry = NULL;
	struct buffer path = { 0 };

	buffer_printf(&path, "%s/sys", model->name);
	if (model->sys)
		path.size = strlen(model->name) > 4 ? strlen(model->name) - 4 : 0;
	partner = arch_find_model(model->arch, buffer_string(&path));
	buffer_free(&path);
	if (partner)
		entry = event_in(names->tree, partner, name);
	for (size_t i = 0; !entry && i < names->tree->archs.count; i++) {
		const struct arch *arch = names->tree->archs.at[i];

		partner = strcmp(arch->name, "common") ? NULL : arch_find_model(arch, "common");
		if (partner)
			entry = event_in(names->tree, partner, name);
	}
	return entry;
}

static bool find_event(const struct names *names, struct resolution *result)
{
	const struct arch *arch = names->model->arch;
	const char *name = text_of(result->name);
	const struct entry *entry;

	if (look_up(names, false, 0, result))
		return true;
	entry = standard_find(arch, name, text_size(result->name));
	if (entry && entry_field(entry, FIELD_NAME) != result->name)
		entry = NULL;
	if (!entry && !event_is_provided(arch->name, name)) {
		entry = event_nearby(names, result->name);
		if (!entry)
			return false;
	}
	result->meaning = entry ? MEANS_EVENT : MEANS_OUTSIDE;
	result->entry = entry;
	return true;
}

static bool names_core_pmu(intern_id head)
{
	const char *name = text_of(head);

	return !strcmp(name, "cpu") || !strncmp(name, "cpu_", 4) || !strncmp(name, "armv", 4);
}

/* Linux names its PMUs in lower case, and without dots. */
static bool could_name_pmu(const char *whole)
{
	return whole[strspn(whole, "abcdefghijklmnopqrstuvwxyz0123456789_-")] == '@';
}

static void resolve_wrapped(const struct names *names, const struct reference *reference,
			    struct resolution *result)
{
	bool core = names_core_pmu(reference->head);

	if (!core &&
	    (look_up(names, false, 0, result) || !could_name_pmu(text_of(reference->whole)))) {
		find_event(names, result);
		return;
	}
	*result = (struct resolution){ .meaning = MEANS_NOTHING,
				       .name = reference->inner,
				       .pmu = core ? reference->head : 0 };
	if (core && reference->inner)
		find_event(names, result);
	else if (!reference->inner || !look_up(names, false, 0, result))
		result->meaning = MEANS_OUTSIDE;
}

struct resolution names_resolve(const struct names *names, const struct reference *reference,
				intern_id pmu)
{
	struct resolution result = { .meaning = MEANS_NOTHING,
				     .name = reference->head,
				     .pmu = pmu };
	/* Before Linux 7, perf found metrics in any case. */
	intern_id exact = names->tree->request.era >= ERA_7_3 ? reference->whole : 0;
	bool plain = text_size(reference->head) == text_size(reference->whole);

	if (reference->wrapped)
		resolve_wrapped(names, reference, &result);
	else if (!plain || !look_up(names, true, exact, &result))
		find_event(names, &result);
	if (reference->guarded && result.meaning >= MEANS_WRONG_PMU)
		result = (struct resolution){ .meaning = MEANS_OUTSIDE };
	return result;
}
