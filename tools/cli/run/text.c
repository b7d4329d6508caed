// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The report of "run" for people. */
#include "tools/lib/base/text.h"
#include "tools/cli/cpusets.h"
#include "tools/cli/quantity.h"
#include "tools/cli/run/measurement.h"
#include "tools/common/terminal.h"

#include <math.h>
#include <string.h>

#define MOST_RUNS_NAMED 10

struct table {
	FILE *out;
	int label_width, unit_width;
	bool has_spread;
};

/* Whole numbers get a comma at each thousand; the others keep four digits at least. */
static struct quantity in_units(double value, const char *unit)
{
	struct quantity quantity = { .unit = unit };
	char digits[20], *out = quantity.number;
	int length;

	if (!(value >= 0 && value < 1e18) || (value != floor(value) && value < 1000)) {
		snprintf(out, sizeof(quantity.number), "%.4g", value);
	} else {
		length = snprintf(digits, sizeof(digits), "%.0f", value);
		for (int i = 0; i < length; i++) {
			if (i && (length - i) % 3 == 0)
				*out++ = ',';
			*out++ = digits[i];
		}
	}
	return quantity;
}

struct quantity in_dimension(double value, double like, enum dimension dimension, const char *unit)
{
	if (dimension == COUNT)
		return in_units(value, unit);
	if (dimension == ROUGH_SECONDS)
		return in_units(round(1000 * value), "ms");
	return dimension == SECONDS ? in_seconds(value, like) : in_bytes(value, like);
}

/* Leaves the line open for remarks. */
static void start_row(const struct table *table, const char *label, const struct summary *summary,
		      enum dimension dimension, const char *unit)
{
	struct quantity median = in_dimension(summary->median, summary->max, dimension, unit);
	FILE *out = table->out;
	char spread[32] = "";

	fprintf(out, "  %-*s %s%15s%s%s%s", table->label_width, label, styled(out, STYLE_BOLD),
		median.number, styled(out, STYLE_PLAIN), *median.unit ? " " : "", median.unit);
	if (!table->has_spread || !(summary->stddev > 0))
		return;
	/* A share of next to nothing would say nothing. */
	if (summary->median && summary->mean)
		snprintf(spread, sizeof(spread), "+-%5.1f%%",
			 100 * summary->stddev / fabs(summary->mean));
	fprintf(out, "%*s %8s  %s(%s to %s)%s",
		table->unit_width - (int)strlen(median.unit) + !*median.unit, "", spread,
		styled(out, STYLE_DIM),
		in_dimension(summary->min, summary->max, dimension, unit).number,
		in_dimension(summary->max, summary->max, dimension, unit).number,
		styled(out, STYLE_PLAIN));
}

static void remark(FILE *out, const char *text)
{
	fprintf(out, "  %s%s%s", styled(out, STYLE_YELLOW), text, styled(out, STYLE_PLAIN));
}

static void print_missing(const struct table *table, const char *label, const char *status,
			  const char *reason)
{
	fprintf(table->out, "  %-*s %15s", table->label_width, label, status);
	remark(table->out, reason);
	fputc('\n', table->out);
}

static void print_figure(const struct table *table, const struct measurement *measurement,
			 int which)
{
	struct summary summary = series_summary(&measurement->series[which]);
	const struct figure *figure = &figures[which];

	if (which == CPU_TIME || ((which == STOLEN || which == THROTTLED) && !(summary.max > 0)))
		return;
	if (isnan(summary.median)) {
		print_missing(table, figure->label, "unknown", "this kernel does not say");
		return;
	}
	start_row(table, figure->label, &summary, figure->dimension, "");
	if (which == MIGRATIONS && measurement->last.main_thread_only)
		remark(table->out, "of the main thread alone");
	if (which == THROTTLED)
		remark(table->out, "by a cgroup's CPU quota");
	if (which == FOREIGN && 2 * measurement->disturbed.count > measurement->runs)
		remark(table->out, "others ran on these cores");
	fputc('\n', table->out);
}

void tally_print_remarks(const struct tally *tally, FILE *out)
{
	const struct pmutab_result *result = tally->result;
	char scaled[64], partial[80];

	snprintf(scaled, sizeof(scaled), "scaled up from %.1f%% of the time",
		 100 * tally->coverage);
	if (tally->coverage < 0.9995)
		remark(out, scaled);
	snprintf(partial, sizeof(partial), "without the %.1f%% of the time on other kinds of core",
		 100 * tally->elsewhere);
	if (tally->elsewhere > 0.0005 && !strcmp(result->label, result->name))
		remark(out, partial);
	if (result->user_only)
		remark(out, "user mode only");
	if (result->machine_wide)
		remark(out, "of the whole machine");
	if (tally_is_exceeded(tally))
		remark(out, "past its threshold");
}

static void print_tally(const struct table *table, const struct tally *tally)
{
	struct summary summary = series_summary(&tally->series);
	const struct pmutab_result *result = tally->result;

	if (tally->status != PMUTAB_RESULT_OK) {
		print_missing(table, result->label, pmutab_result_status_name(tally->status),
			      tally->reason);
		return;
	}
	start_row(table, result->label, &summary, COUNT, result->unit);
	tally_print_remarks(tally, table->out);
	fputc('\n', table->out);
}

void measurement_print_place(const struct measurement *measurement, const char *ending, FILE *out)
{
	const struct pmutab_lease_info *lease = measurement->lease;
	char *conditions = conditions_describe(measurement->conditions);

	fprintf(out, "  on CPU%s %s", lease->count == 1 ? "" : "s", list_of(&lease->cpus));
	if (!pmutab_cpuset_is_empty(&lease->idle))
		fprintf(out, " with %s idle", list_of(&lease->idle));
	if (!pmutab_cpuset_is_empty(&lease->nodes))
		fprintf(out, ", memory %s node %s", lease->prefers_nodes ? "of" : "bound to",
			list_of(&lease->nodes));
	fprintf(out, ", held by %s%s", pmutab_enforcement_name(lease->enforcement), ending);
	if (*lease->fallback)
		fprintf(out, "\n  %sno cpuset: %s%s", styled(out, STYLE_DIM), lease->fallback,
			styled(out, STYLE_PLAIN));
	fprintf(out, "\n  %s%s%s\n\n", styled(out, STYLE_DIM), conditions,
		styled(out, STYLE_PLAIN));
	free(conditions);
}

static void print_heading(const struct measurement *measurement, FILE *out)
{
	char title[200], ending[40] = "";

	SET_TEXT(title, measurement->title);
	fprintf(out, "\n%s%s%s\n", styled(out, STYLE_BOLD), title, styled(out, STYLE_PLAIN));
	if (measurement->runs > 1)
		snprintf(ending, sizeof(ending), "; median of %u runs", measurement->runs);
	measurement_print_place(measurement, ending, out);
}

static void print_disturbed(const struct measurement *measurement, FILE *out)
{
	size_t count = measurement->disturbed.count;

	fprintf(out, "  %sforeign work disturbed %zu of %u runs:", styled(out, STYLE_YELLOW), count,
		measurement->runs);
	for (size_t i = 0; i < count && i < MOST_RUNS_NAMED; i++)
		fprintf(out, "%s %u", i ? "," : "", measurement->disturbed.at[i] + 1);
	fprintf(out, "%s%s\n", count > MOST_RUNS_NAMED ? ", ..." : "", styled(out, STYLE_PLAIN));
}

void measurement_print_remarks(const struct measurement *measurement, FILE *out)
{
	if (measurement->ignores_failure && measurement->failures)
		fprintf(out, "  %s%u of %u runs exited with a failure%s\n",
			styled(out, STYLE_YELLOW), measurement->failures, measurement->runs,
			styled(out, STYLE_PLAIN));
	if (measurement->disturbed.count && measurement->runs > 1)
		print_disturbed(measurement, out);
	if (measurement->suspended)
		fprintf(out, "  %s%u run%s suspended, and the wall time includes that%s\n",
			styled(out, STYLE_YELLOW), measurement->suspended,
			measurement->suspended == 1 ? " was" : "s were", styled(out, STYLE_PLAIN));
	if (measurement->pinned_threads && measurement->lease->count > 1)
		fprintf(out,
			"  pinned %u threads; if it counted its CPUs after starting one, it found only 1\n",
			measurement->pinned_threads);
	if (measurement->crowded)
		fprintf(out, "  %smore threads were busy than it had CPUs, so some shared one%s\n",
			styled(out, STYLE_YELLOW), styled(out, STYLE_PLAIN));
	if (measurement->stragglers)
		fprintf(out, "  ended %u process%s that outlived the command%s\n",
			measurement->stragglers, measurement->stragglers == 1 ? "" : "es",
			measurement->last.timed_out ? "" : " and its --grace");
}

static void print_ending(const struct measurement *measurement, FILE *out)
{
	const char *red = styled(out, STYLE_RED), *plain = styled(out, STYLE_PLAIN);
	const struct pmutab_usage *last = &measurement->last;

	if (last->timed_out)
		fprintf(out, "  %sended by --timeout%s\n", red, plain);
	else if (last->signal)
		fprintf(out, "  %sended by signal %d (%s)%s\n", red, last->signal,
			strsignal(last->signal), plain);
	else if (last->status)
		fprintf(out, "  %sexit status %d%s\n", red, last->status, plain);
	if (*measurement->lease->broken)
		fprintf(out, "  %sthe lease was broken: %s%s\n", red, measurement->lease->broken,
			plain);
	if (measurement->last_left_out)
		fprintf(out, "  stopped at run %u of %u, which is not in the figures\n",
			measurement->runs + 1, measurement->repeats);
	else if (measurement->runs < measurement->repeats)
		fprintf(out, "  stopped after run %u of %u\n", measurement->runs,
			measurement->repeats);
	measurement_print_remarks(measurement, out);
}

static void widen(int *width, const char *text)
{
	if ((int)strlen(text) > *width)
		*width = strlen(text);
}

void measurement_print_text(const struct measurement *measurement, FILE *out)
{
	struct table table = { out, 0, strlen("MiB"), measurement->runs > 1 };

	for (int i = 0; i < NR_FIGURES; i++)
		widen(&table.label_width, figures[i].label);
	for (size_t i = 0; i < measurement->nr_tallies; i++) {
		widen(&table.label_width, measurement->tallies[i].result->label);
		widen(&table.unit_width, measurement->tallies[i].result->unit);
	}
	print_heading(measurement, out);
	for (int i = 0; i < NR_FIGURES; i++)
		print_figure(&table, measurement, i);
	if (measurement->nr_tallies)
		fputc('\n', out);
	for (size_t i = 0; i < measurement->nr_tallies; i++)
		print_tally(&table, &measurement->tallies[i]);
	print_ending(measurement, out);
}
