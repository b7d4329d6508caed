// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A hash table over one model, and the order in which perf tries the meanings of a name. */
#include "gen/analysis/names.h"

#include "gen/analysis/provided.h"
#include "gen/base/bytes.h"
#include "gen/model/standard.h"
#include "gen/model/walk.h"
#include "tools/common/memory.h"

/*
 * Each of these says more of a symbol than the one before. A symbol is filed by the first that sets
 * it apart from those filed already, so a name that thousands of PMUs share makes no long chain.
 */
enum likeness {
	BY_NAME,
	BY_CORE_TYPE,
	BY_PMU,
	BY_SPELLING
};

enum {
	NEARBY_PARTNER,
	NEARBY_COMMON,
	NEARBY_COUNT
};

intern_id pmu_core_type(intern_id pmu)
{
	const char *name = text_of(pmu);

	name += strncmp(name, "uncore_", 7) ? 0 : 7;
	return strncmp(name, "cpu_", 4) ? 0 : name == text_of(pmu) ? pmu : intern_string(name);
}

bool pmu_is_core(intern_id pmu)
{
	return !pmu || !strcmp(text_of(pmu), "default_core") || pmu_core_type(pmu);
}

static bool alike(const struct symbol *a, const struct symbol *b, enum likeness likeness)
{
	return a->sought == b->sought && a->metric == b->metric &&
	       (likeness < BY_CORE_TYPE || a->core_type == b->core_type) &&
	       (likeness < BY_PMU || a->pmu == b->pmu) &&
	       (likeness < BY_SPELLING || a->name == b->name);
}

static uint32_t *bucket_of(const struct names *names, const struct symbol *symbol,
			   enum likeness likeness)
{
	const intern_id parts[] = { symbol->sought, symbol->core_type, symbol->pmu, symbol->name };
	uint32_t hash = 0;

	for (enum likeness part = BY_NAME; part <= likeness; part++)
		hash = ((hash ^ hash >> 16) + parts[part]) * 0x9e3779b1U;
	return &names->buckets[hash >> (32 - names->buckets_log2)];
}

static const struct symbol *filed_under(const struct names *names, const struct symbol *like,
					enum likeness likeness)
{
	for (uint32_t number = *bucket_of(names, like, likeness); number;) {
		const struct symbol *symbol = &names->symbols.at[number - 1];

		if (symbol->filed_by == likeness && alike(symbol, like, likeness))
			return symbol;
		number = symbol->next;
	}
	return NULL;
}

/* The first in reading order that agrees as far as the likeness, or NULL. */
static const struct symbol *first_alike(const struct names *names, const struct symbol *like,
					enum likeness likeness)
{
	for (enum likeness filing = BY_NAME; filing <= likeness; filing++) {
		const struct symbol *symbol = filed_under(names, like, filing);

		if (!symbol || alike(symbol, like, likeness))
			return symbol;
	}
	return NULL;
}

/* A repeated name stays out of the table, as it stays out of perf's reach. */
static void file_symbol(struct names *names, struct symbol *symbol)
{
	const struct symbol *other;
	uint32_t *bucket;

	for (; (other = filed_under(names, symbol, symbol->filed_by)); symbol->filed_by++) {
		if (alike(other, symbol, BY_SPELLING)) {
			symbol->first = other;
			return;
		}
	}
	bucket = bucket_of(names, symbol, symbol->filed_by);
	symbol->next = *bucket;
	*bucket = symbol - names->symbols.at + 1;
}

static bool metric_case_counts(const struct names *names)
{
	return tree_has(names->tree, EXACT_METRIC_NAMES);
}

static void add_symbols(struct names *names, const struct entry *entry)
{
	const intern_id *field = record_of(entry->record)->field;
	struct symbol symbol = { .entry = entry,
				 .pmu = field[FIELD_PMU],
				 .core_type = pmu_core_type(field[FIELD_PMU]) };

	if (field[FIELD_NAME]) {
		symbol.name = symbol.key = symbol.sought = field[FIELD_NAME];
		*array_push(&names->symbols) = symbol;
	}
	if (field[FIELD_METRIC_NAME]) {
		symbol.metric = true;
		symbol.name = field[FIELD_METRIC_NAME];
		symbol.key = lower_of(symbol.name);
		symbol.sought = metric_case_counts(names) ? symbol.name : symbol.key;
		*array_push(&names->symbols) = symbol;
	}
}

/* No model gives no symbols. */
static void index_model(struct names *names, const struct tree *tree, const struct model *model)
{
	names->tree = tree;
	names->model = model;
	names->symbols.count = 0;
	for (size_t i = 0; model && i < model->files.count; i++) {
		const struct file_content *content = model->files.at[i]->content;

		for (size_t j = 0; content->entries && j < content->count; j++)
			add_symbols(names, &content->entries[j]);
	}
	for (names->buckets_log2 = 2; names->symbols.count >> (names->buckets_log2 - 1);)
		names->buckets_log2++;
	free(names->buckets);
	names->buckets = xcalloc((size_t)1 << names->buckets_log2, sizeof(*names->buckets));
	for (size_t i = 0; i < names->symbols.count; i++)
		file_symbol(names, &names->symbols.at[i]);
}

/* A model and its "sys" folder serve the same machine. */
static const struct model *partner_of(const struct model *model)
{
	size_t size = strlen(model->name);

	if (!model->sys)
		return arch_find_model(model->arch, store_printf("%s/sys", model->name));
	return arch_find_model(model->arch, store_copy(model->name, size > 4 ? size - 4 : 0));
}

/* The model that serves every machine, or NULL. */
static const struct model *common_model(const struct tree *tree)
{
	for (size_t i = 0; i < tree->archs.count; i++) {
		if (!strcmp(tree->archs.at[i]->name, "common"))
			return arch_find_model(tree->archs.at[i], "common");
	}
	return NULL;
}

void names_index(struct names *names, const struct tree *tree, const struct model *model)
{
	if (!names->nearby) {
		names->nearby = xcalloc(NEARBY_COUNT, sizeof(*names->nearby));
		index_model(&names->nearby[NEARBY_COMMON], tree, common_model(tree));
	}
	index_model(&names->nearby[NEARBY_PARTNER], tree, partner_of(model));
	index_model(names, tree, model);
}

void names_free(struct names *names)
{
	for (size_t i = 0; names->nearby && i < NEARBY_COUNT; i++)
		names_free(&names->nearby[i]);
	free(names->nearby);
	free(names->symbols.at);
	free(names->buckets);
}

/* That of the wanted PMU, else the first that is not bound to another type of core. */
static const struct symbol *best_fit(const struct names *names, struct symbol wanted)
{
	const struct symbol *typed, *untyped, *own = first_alike(names, &wanted, BY_PMU);

	if (own || !wanted.core_type)
		return own ? own : first_alike(names, &wanted, BY_NAME);
	typed = first_alike(names, &wanted, BY_CORE_TYPE);
	wanted.core_type = 0;
	untyped = first_alike(names, &wanted, BY_CORE_TYPE);
	return !typed || (untyped && untyped < typed) ? untyped : typed;
}

/* Looks on result->pmu. What exists only on another type of core is noted, but is not found. */
static bool look_up(const struct names *names, bool metric, intern_id name,
		    struct resolution *result)
{
	struct symbol wanted = { .metric = metric, .sought = name, .pmu = result->pmu };
	const struct symbol *any = first_alike(names, &wanted, BY_NAME), *fit;

	if (!any)
		return false;
	wanted.core_type = pmu_core_type(wanted.pmu);
	fit = best_fit(names, wanted);
	result->meaning = !fit ? MEANS_WRONG_PMU : metric ? MEANS_METRIC : MEANS_EVENT;
	result->entry = (fit ? fit : any)->entry;
	result->symbol = (fit ? fit : any) - names->symbols.at;
	return fit;
}

static const struct entry *event_nearby(const struct names *names, intern_id name)
{
	for (size_t i = 0; i < NEARBY_COUNT; i++) {
		const struct symbol *symbol =
			first_alike(&names->nearby[i], &(struct symbol){ .sought = name }, BY_NAME);

		if (symbol)
			return symbol->entry;
	}
	return NULL;
}

static bool find_event(const struct names *names, struct resolution *result)
{
	const struct arch *arch = names->model->arch;
	const char *name = text_of(result->name);
	const struct entry *entry;

	if (look_up(names, false, result->name, result))
		return true;
	entry = standard_find(arch, name, text_size(result->name));
	if (entry && entry_field(entry, FIELD_NAME) != result->name)
		entry = NULL;
	if (!entry && !event_is_provided(arch->kind, name)) {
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

	if (!core && (look_up(names, false, result->name, result) ||
		      !could_name_pmu(text_of(reference->whole)))) {
		find_event(names, result);
		return;
	}
	*result = (struct resolution){ .meaning = MEANS_NOTHING,
				       .name = reference->inner,
				       .pmu = core ? reference->head : 0 };
	if (core && reference->inner)
		find_event(names, result);
	else if (!reference->inner || !look_up(names, false, result->name, result))
		result->meaning = MEANS_OUTSIDE;
}

struct resolution names_resolve(const struct names *names, const struct reference *reference,
				intern_id pmu)
{
	struct resolution result = { .meaning = MEANS_NOTHING,
				     .name = reference->head,
				     .pmu = pmu };
	intern_id metric = metric_case_counts(names) ? reference->whole : reference->head;
	bool plain = text_size(reference->head) == text_size(reference->whole);

	if (reference->wrapped)
		resolve_wrapped(names, reference, &result);
	else if (!plain || !look_up(names, true, metric, &result))
		find_event(names, &result);
	if (reference->guarded && result.meaning >= MEANS_WRONG_PMU)
		result = (struct resolution){ .meaning = MEANS_OUTSIDE };
	return result;
}
