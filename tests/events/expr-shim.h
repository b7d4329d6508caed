/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * All that perf's expression code needs of the rest of perf, and all that the oracle needs of it.
 * Every file of that code is compiled with this header first, and with empty ones for perf's own.
 */
#ifndef PMUTAB_TESTS_EXPR_SHIM_H
#define PMUTAB_TESTS_EXPR_SHIM_H

#include <stdbool.h>
#include <stdint.h>

#define ORACLE_INSTANCE 7

#define pr_debug(...) ((void)0)
#define pr_debug2(...) ((void)0)
#define pr_err(...) ((void)0)
#define evlist__new() ((struct evlist *)"any pointer will do")
#define evlist__put(evlist) ((void)0)

struct evlist;
struct expr_parse_ctx;

struct metric_ref {
	const char *metric_name, *metric_expr;
};

struct perf_cpu {
	int cpu;
};

enum tool_pmu_event {
	TOOL_PMU__EVENT_NONE,
	ORACLE_LARGEST_LITERAL = 255
};

enum tool_pmu_event tool_pmu__str_to_event(const char *name);
bool tool_pmu__read_event(enum tool_pmu_event event, void *evsel, bool wide, const char *cpus,
			  uint64_t *value);
int parse_event(struct evlist *evlist, const char *event);
char *get_cpuid_allow_env_override(struct perf_cpu cpu);
int strcmp_cpuid_str(const char *pattern, const char *id);

int expr__add_ref(struct expr_parse_ctx *context, struct metric_ref *reference);
int expr__add_id_val_source_count_aggr_nr(struct expr_parse_ctx *context, const char *id,
					  double value, int sources, int aggregates);
int expr__parse(double *value, struct expr_parse_ctx *context, const char *expression);
void expr__ctx_free(struct expr_parse_ctx *context);

/* These two look into perf's structs, so they are compiled only beside its headers. */
struct expr_parse_ctx *oracle_context(void);
int oracle_for_each_id(const char *expression, void (*visit)(const char *id, void *data),
		       void *data);

#ifdef ORACLE_GLUE
#include "expr.h"
#include "hashmap.h"

struct expr_parse_ctx *oracle_context(void)
{
	struct expr_parse_ctx *context = expr__ctx_new();

	context->sctx.runtime = ORACLE_INSTANCE;
	return context;
}

int oracle_for_each_id(const char *expression, void (*visit)(const char *id, void *data),
		       void *data)
{
	struct expr_parse_ctx *context = oracle_context();
	int err = expr__find_ids(expression, NULL, context);
	struct hashmap_entry *entry;
	size_t bucket;

	if (!err && context->ids) {
		hashmap__for_each_entry(context->ids, entry, bucket) visit(entry->pkey, data);
	}
	expr__ctx_free(context);
	return err;
}
#endif

#endif
