// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Holds every metric in the tables to perf's own expression code, which tests/data-suites/events.sh
 * builds from a Linux tree and links in. On random counts and random machines, both must come to
 * the same value and threshold, and must ask for the same events. We may ask for fewer: perf does
 * not notice when a metric that another refers to is constant on a machine.
 */
#include "tests/events/expr-shim.h"
#include "tests/unit/unit.h"
#include "tools/lib/cpuid/cpuid.h"
#include "tools/lib/metrics/formula.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define ROUNDS 16
#define MOST_NAMES 1024

static uint64_t round_seed;
static struct pmutab_catalog *catalog;

/* The names that perf finds in a metric, and in those that it refers to. */
static struct {
	char *text;
	char *perfs_copy; /* which perf frees */
	const char *expression; /* NULL for an event */
} names[MOST_NAMES];
static size_t nr_names;

/* The same for both spellings of a name: perf has '@' where we have '/'. */
static uint64_t random_for(const char *name, unsigned int purpose)
{
	uint64_t seed = round_seed * 8 + purpose;

	for (; *name; name++)
		seed = seed * 131 + (*name == '@' ? '/' : fold_case(*name));
	return random_next(&seed);
}

/* Every fourth round has zeros and missing counts among them. */
static double count_of(const char *event)
{
	uint64_t bits = random_for(event, 0);

	if (round_seed % 4 == 3 && bits % 8 < 2)
		return bits % 8 ? NAN : 0;
	return (double)(bits >> (round_seed % 2 ? 54 : 24 + bits % 32));
}

static double literal(const char *name, void *data)
{
	bool is_flag = strcasestr("smt_on has_pmem core_wide target_cpu", name);

	return is_flag ? random_for(name, 1) % 2 : 1 + random_for(name, 1) % 8;
}

static bool has_event(const char *event, void *data)
{
	return random_for(event, 2) % 4;
}

/* What perf's code asks of the rest of perf. A literal's "event number" is its value plus one. */
enum tool_pmu_event tool_pmu__str_to_event(const char *name)
{
	return (enum tool_pmu_event)(1 + (int)literal(name, NULL));
}

bool tool_pmu__read_event(enum tool_pmu_event event, void *evsel, bool wide, const char *cpus,
			  uint64_t *value)
{
	*value = event - 1;
	return true;
}

int parse_event(struct evlist *evlist, const char *event)
{
	return !has_event(event, NULL);
}

char *get_cpuid_allow_env_override(struct perf_cpu cpu)
{
	return strdup(catalog->cpuid);
}

int strcmp_cpuid_str(const char *pattern, const char *id)
{
	return !pmutab__cpuid_match("arm64", pattern, NULL, id);
}

static void add_name(const char *text, void *pmu);

static void add_names_of(const char *expression, void *pmu)
{
	if (oracle_for_each_id(expression, add_name, pmu)) {
		printf("perf cannot parse: %s\n", expression);
		exit(1);
	}
}

static void add_name(const char *text, void *pmu)
{
	struct pmutab_metric metric = { .size = sizeof(metric) };
	size_t place = nr_names;

	for (size_t i = 0; i < nr_names; i++) {
		if (!strcmp(names[i].text, text))
			return;
	}
	if (nr_names++ == MOST_NAMES)
		abort();
	names[place].text = strdup(text);
	names[place].expression = NULL;
	if (!pmutab_metric_find(catalog, text, pmu, &metric, NULL) && !strcmp(metric.name, text)) {
		names[place].expression = metric.expression;
		add_names_of(metric.expression, pmu);
	}
}

static struct expr_parse_ctx *perf_context(const struct pmutab_metric *metric, size_t *nr_events)
{
	struct expr_parse_ctx *context = oracle_context();

	while (nr_names)
		free(names[--nr_names].text);
	add_name(metric->name, (void *)metric->pmu);
	if (*metric->threshold)
		add_names_of(metric->threshold, (void *)metric->pmu);
	for (size_t i = 0; i < nr_names; i++) {
		const char *text = names[i].text;

		if (names[i].expression) {
			expr__add_ref(context, &(struct metric_ref){ text, names[i].expression });
			continue;
		}
		names[i].perfs_copy = strdup(text);
		expr__add_id_val_source_count_aggr_nr(context, names[i].perfs_copy, count_of(text),
						      1 + random_for(text, 3) % 9,
						      1 + random_for(text, 4) % 9);
		++*nr_events;
	}
	return context;
}

static bool perf_counts(const char *event)
{
	for (size_t i = 0; i < nr_names; i++) {
		if (!names[i].expression && random_for(names[i].text, 5) == random_for(event, 5))
			return true;
	}
	return false;
}

static bool evaluate_ours(const struct pmutab_metric *metric, struct pmutab_evaluation *evaluation,
			  size_t *nr_events, bool *has_extra)
{
	static double counts[MOST_NAMES];
	static unsigned int sources[MOST_NAMES], aggregates[MOST_NAMES];
	const struct pmutab_formula_options options = { .size = sizeof(options),
							.pmu = metric->pmu,
							.instance = ORACLE_INSTANCE,
							.literal = literal,
							.has_event = has_event };
	struct pmutab_formula *formula = pmutab_formula_new(catalog, metric->name, &options, NULL);
	const char *event;
	int err;

	if (!formula)
		return false;
	for (*nr_events = 0; (event = pmutab_formula_event(formula, *nr_events)); ++*nr_events) {
		counts[*nr_events] = count_of(event);
		sources[*nr_events] = 1 + random_for(event, 3) % 9;
		aggregates[*nr_events] = 1 + random_for(event, 4) % 9;
		*has_extra |= !perf_counts(event);
	}
	*evaluation = (struct pmutab_evaluation){ .size = sizeof(*evaluation),
						  .counts = counts,
						  .source_counts = sources,
						  .aggregate_counts = aggregates };
	err = pmutab_formula_evaluate(formula, evaluation, NULL);
	pmutab_formula_free(formula);
	return !err;
}

struct tally {
	size_t metrics, finite, fewer, differences;
};

static const char *compare(const struct pmutab_metric *metric, struct tally *tally)
{
	size_t their_events = 0, our_events = 0;
	bool has_extra = false;
	struct expr_parse_ctx *context = perf_context(metric, &their_events);
	double value = NAN, threshold = NAN;
	struct pmutab_evaluation ours;
	int err = expr__parse(&value, context, metric->expression);

	if (*metric->threshold)
		err |= expr__parse(&threshold, context, metric->threshold);
	expr__ctx_free(context);
	value *= metric->scale;
	tally->finite += isfinite(value) && value != 0;

	if (!evaluate_ours(metric, &ours, &our_events, &has_extra) || err)
		return "one of the two failed";
	tally->fewer += our_events < their_events;
	if (has_extra)
		return "we count an event that perf does not";
	if (ours.value != value && !(isnan(ours.value) && isnan(value)))
		return "the values differ";
	if (ours.threshold != (isnan(threshold) ? PMUTAB_THRESHOLD_UNKNOWN
			       : threshold	? PMUTAB_THRESHOLD_EXCEEDED
						: PMUTAB_THRESHOLD_WITHIN))
		return "the thresholds differ";
	return NULL;
}

static int check_metric(const struct pmutab_metric *metric, void *data)
{
	struct tally *tally = data;

	tally->metrics++;
	for (round_seed = 0; round_seed < ROUNDS; round_seed++) {
		const char *difference;

		snprintf(catalog->cpuid, sizeof(catalog->cpuid), "0x00000000410fd49%d",
			 (int)round_seed % 5);
		difference = compare(metric, tally);
		if (difference) {
			printf("%s %s [%s], round %d: %s\n", pmutab_catalog_model(catalog, 0),
			       metric->name, metric->pmu, (int)round_seed, difference);
			tally->differences++;
			break;
		}
	}
	return 0;
}

static bool is_first_row_of(const struct pmutab__list *rows, uint32_t index, uint32_t model)
{
	while (index--) {
		if (pmutab__record(&catalog->image, pmutab__list_get(rows, index), ROW_FIELDS)
			    .field[ROW_MODEL] == model)
			return false;
	}
	return true;
}

/* Each model in turn is made the catalog's only one, which also reaches those of system PMUs. */
int main(void)
{
	const struct pmutab_catalog_options options = { .size = sizeof(options), .sysroot = "." };
	struct tally tally = { 0 };
	struct pmutab__list rows;

	catalog = pmutab_catalog_new(pmutab_builtin_tables(), &options, NULL);
	if (!catalog)
		return 2;
	rows = pmutab__list(&catalog->image, catalog->image.tables->rows);
	catalog->nr_models = 1;
	for (uint32_t i = 0; i < rows.count; i++) {
		struct pmutab__record row =
			pmutab__record(&catalog->image, pmutab__list_get(&rows, i), ROW_FIELDS);

		catalog->models[0] =
			(struct pmutab__model){ row.field[ROW_MODEL], ROLE_CPU, ALL_CORES };
		if (is_first_row_of(&rows, i, row.field[ROW_MODEL]))
			pmutab_metric_for_each(catalog, NULL, check_metric, &tally);
	}
	printf("metrics: %zu\nevaluations: %zu\nfinite and not zero: %zu\n", tally.metrics,
	       tally.metrics * ROUNDS, tally.finite);
	printf("with fewer events than perf: %zu\ndifferences: %zu\n", tally.fewer,
	       tally.differences);
	pmutab_catalog_free(catalog);
	return tally.differences || tally.fewer > tally.metrics * ROUNDS / 100 ||
	       tally.finite < tally.metrics;
}
