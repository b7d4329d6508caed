// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The report of "compare" as JSON, CSV and Markdown. */
#include "tools/cli/compare/contest.h"
#include "tools/common/text.h"

#include <math.h>

static void put_comparison(struct json *json, const struct contest *contest,
			   const struct comparison *comparison)
{
	const struct judgement *judgement = &comparison->judgement;

	json_open_object(json, NULL);
	json_put_string(json, "command", contest->entrants.at[comparison->entrant].text);
	json_put_uint(json, "index", comparison->entrant);
	json_put_string(json, "figure", comparison->key);
	json_put_optional(json, "pmu", comparison->pmu);
	json_put_double(json, "ratio", judgement->ratio);
	json_put_double(json, "low", judgement->low);
	json_put_double(json, "high", judgement->high);
	json_put_string(json, "verdict", verdict_name(judgement->verdict));
	json_close(json);
}

void contest_print_json(const struct contest *contest, FILE *out)
{
	struct json json = { .out = out };

	json_open_object(&json, NULL);
	json_put_uint(&json, "rounds", contest->rounds);
	json_put_double(&json, "threshold", contest->rules.threshold);
	json_put_conditions(&json, contest->entrants.at->measurement.conditions);
	json_open_array(&json, "commands");
	array_for_each(entrant, &contest->entrants) {
		json_open_object(&json, NULL);
		json_put_string(&json, "name", entrant->text);
		json_open_object(&json, "parameters");
		for (size_t i = 0; i < entrant->values.count; i++)
			json_put_string(&json, contest->parameters.at[i], entrant->values.at[i]);
		json_close(&json);
		json_put_measurement(&json, &entrant->measurement);
		json_close(&json);
	}
	json_close(&json);
	json_open_array(&json, "comparisons");
	array_for_each(comparison, &contest->comparisons)
		put_comparison(&json, contest, comparison);
	json_close(&json);
	json_close(&json);
}

/* One row of a table: a figure of the first command, or a comparison with that. */
struct row {
	const struct entrant *entrant;
	const struct comparison *comparison;
	struct summary summary;
	bool is_first;
};

/* The first command's rows are taken from its comparisons with the second. */
static void for_each_row(const struct contest *contest, void (*put)(const struct row *, FILE *),
			 FILE *out)
{
	array_for_each(comparison, &contest->comparisons)
		if (comparison->entrant == 1)
			put(&(struct row){ contest->entrants.at, comparison,
					   series_summary(comparison->first), true },
			    out);
	array_for_each(comparison, &contest->comparisons)
		put(&(struct row){ &contest->entrants.at[comparison->entrant], comparison,
				   series_summary(comparison->later), false },
		    out);
}

/* A spreadsheet would take text that starts with one of these signs for a formula. */
static void put_csv_text(const char *text, FILE *out)
{
	struct buffer visible = { 0 };

	add_visibly(&visible, text, strlen(text));
	fputs(*text && strchr("=+-@", *text) ? "\"'" : "\"", out);
	for (const char *at = buffer_string(&visible); *at; at++)
		fprintf(out, *at == '"' ? "\"%c" : "%c", *at);
	fputs("\",", out);
	buffer_free(&visible);
}

static void put_csv_number(double number, FILE *out)
{
	if (isfinite(number))
		fprintf(out, "%.12g", number);
	fputc(',', out);
}

static void put_csv_row(const struct row *row, FILE *out)
{
	const struct measurement *measurement = &row->entrant->measurement;
	const struct comparison *comparison = row->comparison;
	const struct judgement *judgement = &comparison->judgement;

	put_csv_text(row->entrant->text, out);
	array_for_each(value, &row->entrant->values)
		put_csv_text(*value, out);
	put_csv_text(comparison->tally ? comparison->label : comparison->key, out);
	put_csv_text(comparison->unit, out);
	put_csv_number(row->summary.median, out);
	put_csv_number(row->summary.min, out);
	put_csv_number(row->summary.max, out);
	put_csv_number(row->is_first ? NAN : judgement->ratio, out);
	put_csv_number(row->is_first ? NAN : judgement->low, out);
	put_csv_number(row->is_first ? NAN : judgement->high, out);
	if (comparison->tally && comparison->tally->status)
		fputs(verdict_in_words(comparison), out);
	else if (!row->is_first)
		fputs(verdict_name(judgement->verdict), out);
	fprintf(out, ",%u,%u,%zu,", measurement->runs, measurement->failures,
		measurement->disturbed.count);
	put_csv_text(measurement->conditions->cpu, out);
	put_csv_text(measurement->conditions->kernel, out);
	put_csv_text(measurement->conditions->governor, out);
	fprintf(out, "%s\n", this_program.version);
}

void contest_print_csv(const struct contest *contest, FILE *out)
{
	fputs("command,", out);
	array_for_each(name, &contest->parameters)
		fprintf(out, "parameter_%s,", *name);
	fputs("figure,unit,median,min,max,ratio,low,high,verdict,runs,failures,disturbed,cpu,kernel,governor,version\n",
	      out);
	for_each_row(contest, put_csv_row, out);
}

static void put_markdown_text(const char *text, FILE *out)
{
	struct buffer visible = { 0 };

	add_visibly(&visible, text, strlen(text));
	for (const char *at = buffer_string(&visible); *at; at++)
		fprintf(out, strchr("\\`*_[]<>|&~$!#@", *at) ? "\\%c" : "%c", *at);
	buffer_free(&visible);
}

static void put_markdown_row(const struct row *row, FILE *out)
{
	const struct comparison *comparison = row->comparison;
	struct quantity median = in_dimension(row->summary.median, row->summary.median,
					      comparison->dimension, comparison->unit);
	struct ratio_text text = ratio_in_words(&comparison->judgement);

	fputs("| ", out);
	if (comparison->key == figures[WALL].key)
		put_markdown_text(row->entrant->text, out);
	if (comparison->key == figures[WALL].key && row->entrant->measurement.failures)
		fprintf(out, " **(%u of %u runs failed)**", row->entrant->measurement.failures,
			row->entrant->measurement.runs);
	fputs(" | ", out);
	put_markdown_text(comparison->label, out);
	fprintf(out, " | %s%s", isnan(row->summary.median) ? "-" : median.number,
		*median.unit ? " " : "");
	put_markdown_text(median.unit, out);
	if (row->is_first)
		fputs(" | | | |\n", out);
	else
		fprintf(out, " | %s | %s | %s |\n", text.ratio, text.interval,
			verdict_in_words(comparison));
}

void contest_print_markdown(const struct contest *contest, FILE *out)
{
	char *conditions = conditions_describe(contest->entrants.at->measurement.conditions);
	unsigned int cpus = contest->entrants.at->measurement.lease->count;
	size_t disturbed = 0;

	fputs("| command | figure | median | ratio | 95% interval | verdict |\n|---|---|--:|--:|---|---|\n",
	      out);
	for_each_row(contest, put_markdown_row, out);
	array_for_each(entrant, &contest->entrants)
		disturbed += entrant->measurement.disturbed.count;
	fprintf(out, "\n%u round%s%s, on %u CPU%s of ", contest->rounds,
		contest->rounds == 1 ? "" : "s", contest->uses_shell ? " through " SHELL : "", cpus,
		cpus == 1 ? "" : "s");
	put_markdown_text(conditions, out);
	if (disturbed)
		fprintf(out, ". Foreign work disturbed %zu of the runs", disturbed);
	fputs(".\n", out);
	free(conditions);
}
