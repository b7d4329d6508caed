// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/order.h"

typedef int compare_fn(const struct sort_item *a, const struct sort_item *b);

static inline int by_pmu_and_name(const struct sort_item *a, const struct sort_item *b)
{
	return a->pmu == b->pmu ? strcmp(a->name, b->name) : text_compare(a->pmu, b->pmu);
}

static int by_fields(const struct sort_item *a, const struct sort_item *b, const enum field *field)
{
	int order = 0;

	for (; !order && *field != FIELD_COUNT; field++)
		order = text_compare(entry_field(a->entry, *field), entry_field(b->entry, *field));
	return order;
}

static int by_having_desc(const struct sort_item *a, const struct sort_item *b)
{
	return !!entry_field(a->entry, FIELD_DESC) - !!entry_field(b->entry, FIELD_DESC);
}

static int by_name_and_formula(const struct sort_item *a, const struct sort_item *b)
{
	static const enum field fields[] = { FIELD_METRIC_EXPR, FIELD_DESC, FIELD_COUNT };

	return by_pmu_and_name(a, b) ?: by_fields(a, b, fields);
}

static int by_name_and_topic(const struct sort_item *a, const struct sort_item *b)
{
	static const enum field fields[] = { FIELD_TOPIC, FIELD_METRIC_NAME, FIELD_COUNT };

	return by_pmu_and_name(a, b) ?: by_having_desc(a, b) ?: by_fields(a, b, fields);
}

static int by_topic_first(const struct sort_item *a, const struct sort_item *b)
{
	static const enum field fields[] = { FIELD_TOPIC, FIELD_NAME, FIELD_PMU, FIELD_METRIC_NAME,
					     FIELD_COUNT };

	return by_having_desc(a, b) ?: by_fields(a, b, fields);
}

/* How many of the items come before the key, or with ties set, not after it. Looks near first. */
static inline size_t count_before(const struct sort_item *items, size_t count,
				  const struct sort_item *key, bool ties, compare_fn *compare)
{
	size_t low = 0, high = 1;

	while (high <= count && compare(&items[high - 1], key) < ties) {
		low = high;
		high *= 2;
	}
	for (high = high <= count ? high - 1 : count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (compare(&items[middle], key) < ties)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Merges the runs on both sides of right, several items at a time. Of equals, the left comes first.
 */
static inline void merge(const struct sort_item *left, const struct sort_item *right,
			 const struct sort_item *end, struct sort_item *out, compare_fn *compare)
{
	const struct sort_item *middle = right;

	while (left < middle && right < end) {
		size_t count = count_before(left, middle - left, right, true, compare);

		out = mempcpy(out, left, count * sizeof(*out));
		left += count;
		if (left == middle)
			break;
		count = 1 + count_before(right + 1, end - right - 1, left, false, compare);
		out = mempcpy(out, right, count * sizeof(*out));
		right += count;
	}
	out = mempcpy(out, left, (middle - left) * sizeof(*out));
	memcpy(out, right, (end - right) * sizeof(*out));
}

/*
 * A stable merge sort that uses the order already there: files are nearly sorted, and names come
 * in families. Returns the sorted items, which are in one of the sorter's arrays.
 */
static inline struct sort_item *sort_items(struct sorter *sorter, struct sort_item *items,
					   size_t count, compare_fn *compare)
{
	struct sort_item *spare = (void *)buffer_room(&sorter->spare, count * sizeof(*items));
	size_t *ends;

	sorter->runs.count = 0;
	for (size_t i = 1; i <= count; i++) {
		if (i == count || compare(&items[i - 1], &items[i]) > 0)
			*array_push(&sorter->runs) = i;
	}
	ends = sorter->runs.at;
	for (size_t runs = sorter->runs.count; runs > 1; runs = (runs + 1) / 2) {
		struct sort_item *merged = spare;

		for (size_t i = 0, start = 0; i < runs; i += 2) {
			size_t end = ends[i + 1 < runs ? i + 1 : i];

			merge(items + start, items + ends[i], items + end, merged + start, compare);
			start = ends[i / 2] = end;
		}
		spare = items;
		items = merged;
	}
	return items;
}

void order_add(struct sorter *sorter, const struct tree *tree, const struct file_content *content)
{
	bool grouped = tree_has(tree, METRIC_TABLES);

	for (size_t i = 0; content->entries && i < content->count; i++) {
		const struct entry *entry = &content->entries[i];
		const intern_id *field = record_of(entry->record)->field;
		intern_id pmu = grouped ? field[FIELD_PMU] : 0;

		/* Other CPUs wrote many of the records, and the sort will read the names. */
		if (i + 8 < content->count)
			__builtin_prefetch(record_of(entry[8].record));
		__builtin_prefetch(text_of(field[FIELD_NAME]));
		if (field[FIELD_NAME] || !grouped)
			*array_push(&sorter->events) =
				(struct sort_item){ text_of(field[FIELD_NAME]), entry, pmu };
		if (field[FIELD_METRIC_NAME] && grouped)
			*array_push(&sorter->metrics) =
				(struct sort_item){ text_of(field[FIELD_METRIC_NAME]), entry, pmu };
	}
}

enum repeats {
	REPEATS_STAY,
	REPEATS_ARE_DROPPED,
	REPEATS_ARE_ERRORS
};

static void report_repeat(const struct tree *tree, struct model_tables *tables,
			  const struct entry *first, const struct sort_item *item)
{
	struct diag *diag;

	if (tree->files.at[first->file]->arch->inspected)
		return;
	diag = diag_error(&tables->diags, entry_place(tree, item->entry), "duplicate-event",
			  "event %s is defined twice for PMU %s",
			  diag_quote(item->name, strlen(item->name)),
			  diag_quote(text_of(item->pmu), text_size(item->pmu)));
	diag->subject = item->name;
	diag->other = entry_place(tree, first);
}

static struct table make_table(const struct tree *tree, struct model_tables *tables,
			       const struct sort_item *items, size_t count, enum repeats repeats)
{
	struct table table = { .entries = store_alloc(count * sizeof(*table.entries)) };
	struct group *group = NULL;

	for (size_t i = 0; i < count; i++)
		table.group_count += !i || items[i].pmu != items[i - 1].pmu;
	table.groups = store_alloc(table.group_count * sizeof(*table.groups));

	for (size_t i = 0; i < count; i++) {
		if (!group || items[i].pmu != group->pmu) {
			group = group ? group + 1 : table.groups;
			*group = (struct group){ .pmu = items[i].pmu, .first = table.count };
		} else if (items[i].name == items[i - 1].name && repeats != REPEATS_STAY) {
			if (repeats == REPEATS_ARE_ERRORS)
				report_repeat(tree, tables, table.entries[table.count - 1],
					      &items[i]);
			continue;
		}
		table.entries[table.count++] = items[i].entry;
		group->count++;
	}
	return table;
}

static struct table order_events(struct sorter *sorter, const struct tree *tree,
				 struct model_tables *tables)
{
	struct sort_item *items = sorter->events.at;
	size_t count = sorter->events.count;

	if (tree_has(tree, UNIQUE_EVENTS))
		return make_table(tree, tables, sort_items(sorter, items, count, by_pmu_and_name),
				  count, REPEATS_ARE_ERRORS);
	items = sort_items(sorter, items, count,
			   tree_has(tree, METRIC_TABLES) ? by_name_and_topic : by_topic_first);
	return make_table(tree, tables, items, count, REPEATS_STAY);
}

/* Within each group, and otherwise in the order that they have. */
static void put_bare_first(struct table *table)
{
	const struct entry **entries = store_alloc(table->count * sizeof(*entries)),
			   **next = entries;

	for (const struct group *group = table->groups; next < entries + table->count; group++) {
		for (int described = 0; described < 2; described++) {
			for (size_t i = group->first; i < group->first + group->count; i++) {
				if (!!entry_field(table->entries[i], FIELD_DESC) == described)
					*next++ = table->entries[i];
			}
		}
	}
	table->entries = entries;
}

static struct table order_metrics(struct sorter *sorter, const struct tree *tree,
				  struct model_tables *tables)
{
	/* The first of a name in reading order stays, so nothing else may sort those. */
	bool unique = tree_has(tree, UNIQUE_METRICS);
	bool by_formula = tree_has(tree, METRICS_BY_FORMULA) && !unique;
	size_t count = sorter->metrics.count;
	const struct sort_item *items =
		sort_items(sorter, sorter->metrics.at, count,
			   by_formula ? by_name_and_formula : by_pmu_and_name);
	struct table table =
		make_table(tree, tables, items, count, unique ? REPEATS_ARE_DROPPED : REPEATS_STAY);

	if (tree_has(tree, BARE_METRICS_FIRST))
		put_bare_first(&table);
	return table;
}

struct model_tables *order_finish(struct sorter *sorter, const struct tree *tree,
				  const struct model *model)
{
	struct model_tables *tables = store_alloc(sizeof(*tables));

	if (!tree_has(tree, COMMON_METRICS) && !strcmp(model->arch->name, "common"))
		sorter->metrics.count = 0;
	tables->events = order_events(sorter, tree, tables);
	tables->metrics = order_metrics(sorter, tree, tables);
	sorter->events.count = sorter->metrics.count = 0;
	return tables;
}

void sorter_free(struct sorter *sorter)
{
	free(sorter->events.at);
	free(sorter->metrics.at);
	free(sorter->runs.at);
	buffer_free(&sorter->spare);
}
