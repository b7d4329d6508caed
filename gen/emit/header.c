// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/emit/header.h"

#include "gen/base/bytes.h"
#include "gen/base/store.h"

static const char *const target_names[] = { "perf-7.3", "perf-6.12", "perf-6.1" };

enum {
	V7_3 = 1,
	V6_12 = 2,
	V6_1 = 4,
	NEWER = V7_3 | V6_12,
	ALL = NEWER | V6_1
};

/*
 * What each header declares: members of structs, with a '*' for pointers; constants of enums; and
 * functions, with their number of parameters.
 */
static const struct {
	const char *part;
	unsigned int targets;
} parts[] = {
	{ "*pmu_event.name", ALL },
	{ "*pmu_event.compat", ALL },
	{ "*pmu_event.event", ALL },
	{ "*pmu_event.desc", ALL },
	{ "*pmu_event.topic", ALL },
	{ "*pmu_event.long_desc", ALL },
	{ "*pmu_event.pmu", ALL },
	{ "*pmu_event.unit", ALL },
	{ "*pmu_event.retirement_latency_mean", V7_3 },
	{ "*pmu_event.retirement_latency_min", V7_3 },
	{ "*pmu_event.retirement_latency_max", V7_3 },
	{ "pmu_event.perpkg", NEWER },
	{ "pmu_event.deprecated", NEWER },
	{ "*pmu_event.perpkg", V6_1 },
	{ "*pmu_event.deprecated", V6_1 },
	{ "*pmu_event.aggr_mode", V6_1 },
	{ "*pmu_event.metric_expr", V6_1 },
	{ "*pmu_event.metric_name", V6_1 },
	{ "*pmu_event.metric_group", V6_1 },
	{ "*pmu_event.metric_constraint", V6_1 },
	{ "*pmu_metric.pmu", NEWER },
	{ "*pmu_metric.metric_name", NEWER },
	{ "*pmu_metric.metric_group", NEWER },
	{ "*pmu_metric.metric_expr", NEWER },
	{ "*pmu_metric.metric_threshold", NEWER },
	{ "*pmu_metric.unit", NEWER },
	{ "*pmu_metric.compat", NEWER },
	{ "*pmu_metric.desc", NEWER },
	{ "*pmu_metric.long_desc", NEWER },
	{ "*pmu_metric.metricgroup_no_group", NEWER },
	{ "*pmu_metric.default_metricgroup_name", NEWER },
	{ "pmu_metric.aggr_mode", NEWER },
	{ "pmu_metric.event_grouping", NEWER },
	{ "pmu_metric.default_show_events", V7_3 },
	{ "PerChip", ALL },
	{ "PerCore", ALL },
	{ "MetricGroupEvents", NEWER },
	{ "MetricNoGroupEvents", NEWER },
	{ "MetricNoGroupEventsNmi", NEWER },
	{ "MetricNoGroupEventsSmt", NEWER },
	{ "MetricNoGroupEventsThresholdAndNmi", V7_3 },
	{ "pmu_events_table_for_each_event(3)", V6_1 },
	{ "pmu_events_table__for_each_event(4)", NEWER },
	{ "pmu_events_table__find_event(5)", NEWER },
	{ "pmu_events_table__num_events(2)", NEWER },
	{ "pmu_metrics_table__for_each_metric(3)", NEWER },
	{ "pmu_metrics_table__name(1)", V7_3 },
	{ "pmu_metrics_table__iterate_tables(2)", V7_3 },
	{ "pmu_metrics_table__find_metric(5)", V7_3 },
	{ "pmu_metrics_table__find(0)", V7_3 },
	{ "pmu_metrics_table__default(0)", V7_3 },
	{ "perf_pmu__find_table(1)", V6_1 },
	{ "perf_pmu__find_events_table(1)", NEWER },
	{ "perf_pmu__find_metrics_table(1)", V6_12 },
	{ "perf_pmu__default_core_events_table(0)", V7_3 },
	{ "find_core_events_table(2)", ALL },
	{ "find_core_metrics_table(2)", NEWER },
	{ "pmu_for_each_core_event(2)", ALL },
	{ "pmu_for_each_core_metric(2)", NEWER },
	{ "find_sys_events_table(1)", ALL },
	{ "pmu_for_each_sys_event(2)", ALL },
	{ "pmu_for_each_sys_metric(2)", NEWER },
	{ "describe_metricgroup(1)", NEWER },
};

/* perf declares this, and neither defines nor calls it. */
static const char never_used[] = "find_sys_metrics_table(1)";

struct token {
	const char *text;
	size_t size; /* 0 at the end */
};

struct declared {
	const char *part;
	size_t offset;
};

struct header {
	const struct source *source;
	const char *at;
	ARRAY(struct declared) declared;
};

static bool is_word_char(char c)
{
	return is_letter(c) || is_digit(c) || c == '_';
}

/* Passes over comments and the preprocessor's lines. */
static struct token next_token(struct header *header)
{
	const char *at = header->at, *start;

	for (;;) {
		while (is_space(*at))
			at++;
		if (at[0] == '/' && at[1] == '*') {
			start = strstr(at + 2, "*/");
			at = start ? start + 2 : strchr(at, '\0');
		} else if (at[0] == '#' || (at[0] == '/' && at[1] == '/')) {
			/* A comment that opens here may go on below. */
			for (start = at; *at && (*at != '\n' || at[-1 - (at[-1] == '\r')] == '\\');
			     at++) {
				if (*start == '#' && at[0] == '/' && at[1] == '*')
					break;
			}
		} else {
			break;
		}
	}
	for (start = at; is_word_char(*at);)
		at++;
	header->at = at + (at == start && *at);
	return (struct token){ start, header->at - start };
}

static bool token_is(struct token token, const char *text)
{
	return bytes_are(token.text, token.size, text);
}

static void declare(struct header *header, struct token name, struct buffer *part)
{
	if (!bytes_are(part->data, part->size, never_used))
		*array_push(&header->declared) =
			(struct declared){ diag_quote(part->data, part->size),
					   name.text - header->source->text };
	buffer_free(part);
}

/* Reads the members of a struct or the constants of an enum, from after the brace. */
static void read_body(struct header *header, struct token tag, bool is_enum)
{
	struct token name = { 0 }, token;
	bool pointer = false, valued = false;

	do {
		token = next_token(header);
		valued |= token_is(token, "=");
		pointer |= token_is(token, "*");
		if (is_word_char(*token.text) && !is_digit(*token.text) && !valued)
			name = token;
		if (name.size && strchr(",;}", *token.text)) {
			struct buffer part = { 0 };

			if (!is_enum)
				buffer_printf(&part, "%s%s.", pointer ? "*" : "",
					      diag_quote(tag.text, tag.size));
			buffer_add(&part, name.text, name.size);
			declare(header, name, &part);
			name.size = pointer = valued = false;
		}
	} while (token.size && !token_is(token, "}"));
}

/* Reads a function's parameters, from after the bracket. */
static void read_function(struct header *header, struct token name)
{
	size_t depth = 1, commas = 0, tokens = 0;
	struct buffer part = { 0 };
	struct token token;

	for (; depth && (token = next_token(header)).size; tokens++) {
		depth += token_is(token, "(");
		depth -= token_is(token, ")");
		commas += depth == 1 && token_is(token, ",");
	}
	/* "void" and the closing bracket are two tokens. */
	buffer_add(&part, name.text, name.size);
	buffer_printf(&part, "(%zu)", tokens > 2 ? commas + 1 : 0);
	declare(header, name, &part);
}

static void read_declarations(struct header *header)
{
	struct token before = { "", 0 }, last = before, token;
	bool in_typedef = false;

	for (; (token = next_token(header)).size; before = last, last = token) {
		if (token_is(token, "typedef") || token_is(token, ";"))
			in_typedef = token_is(token, "typedef");
		else if (token_is(token, "{"))
			read_body(header, last, token_is(before, "enum") || token_is(last, "enum"));
		else if (token_is(token, "(") && !in_typedef && is_word_char(*last.text))
			read_function(header, last);
	}
}

static const char *describe(const char *part)
{
	const char *bracket = strchr(part, '(');
	struct buffer text = { 0 };

	if (bracket)
		buffer_printf(&text, "function %.*s with %.*s parameters", (int)(bracket - part),
			      part, (int)strcspn(bracket + 1, ")"), bracket + 1);
	else if (strchr(part, '.'))
		buffer_printf(&text, "%smember %s", *part == '*' ? "pointer " : "",
			      part + (*part == '*'));
	else
		buffer_printf(&text, "constant %s", part);
	part = store_copy(text.data, text.size);
	buffer_free(&text);
	return part;
}

/* Counts what keeps the target from fitting, and reports it if there is somewhere to. */
static size_t misfits(const struct header *header, size_t target, struct diags *diags)
{
	bool seen[ARRAY_SIZE(parts)] = { false };
	size_t count = 0;

	for (size_t i = 0; i < header->declared.count; i++) {
		const struct declared *declared = &header->declared.at[i];
		size_t row = 0;

		while (row < ARRAY_SIZE(parts) && (!(parts[row].targets >> target & 1) ||
						   strcmp(parts[row].part, declared->part)))
			row++;
		if (row < ARRAY_SIZE(parts))
			seen[row] = true;
		else if (++count && diags)
			diag_error(diags, source_place(header->source, declared->offset), NULL,
				   "this header fits no target: the nearest, %s, has no %s",
				   target_names[target], describe(declared->part));
	}
	for (size_t row = 0; row < ARRAY_SIZE(parts); row++) {
		if (parts[row].targets >> target & 1 && !seen[row] && ++count && diags)
			diag_error(diags, source_place(header->source, 0), NULL,
				   "this header fits no target: the nearest, %s, needs the %s",
				   target_names[target], describe(parts[row].part));
	}
	return count;
}

const char *header_target(const struct source *source, struct diags *diags)
{
	struct header header = { .source = source, .at = source->text };
	size_t nearest = 0, fewest = SIZE_MAX;

	read_declarations(&header);
	for (size_t target = 0; target < ARRAY_SIZE(target_names); target++) {
		size_t count = misfits(&header, target, NULL);

		if (count < fewest) {
			fewest = count;
			nearest = target;
		}
	}
	if (!header.declared.count)
		diag_error(diags, source_place(source, 0), NULL,
			   "this header fits no target: it declares no struct pmu_event");
	else if (fewest)
		misfits(&header, nearest, diags);
	free(header.declared.at);
	return fewest ? NULL : target_names[nearest];
}
