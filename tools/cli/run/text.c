// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The report of "run" for people. */
#include "tools/lib/base/text.h"
#include "tools/cli/cpusets.h"
#include "tools/cli/quantity.h"
#include "tools/cli/run/measurement.h"
#include "tools/common/terminal.h"

#include <math.h>
#include <string.h>

/*
 * Foreign work is pointed out from this share of the job's CPU time, and beyond the clock's error.
 */
#define NOISY_SHARE 0.05
#define TICK_SECONDS 0.01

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

static struct quantity format(double value, double like, enum dimension dimension, const char *unit)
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
	struct quantity median = format(summary->median, summary->max, dimension, unit);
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
		styled(out, STYLE_DIM), format(summary->min, summary->max, dimension, unit).number,
		format(summary->max, summary->max, dimension, unit).number,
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

	if ((which == STOLEN || which == THROTTLED) && !(summary.max > 0))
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
	if (which == FOREIGN && summary.median > 1.5 * TICK_SECONDS &&
	    summary.median > NOISY_SHARE * series_summary(&measurement->series[WALL]).median)
		remark(table->out, "others ran on these cores");
	fputc('\n', table->out);
}

static void print_tally(const struct table *table, const struct tally *tally)
{
	struct summary summary = series_summary(&tally->series);
	const struct pmutab_result *result = tally->result;
	char scaled[64], partial[80];

	if (tally->status != PMUTAB_RESULT_OK) {
		print_missing(table, result->label, pmutab_result_status_name(tally->status),
			      tally->reason);
		return;
	}
	start_row(table, result->label, &summary, COUNT, result->unit);
	snprintf(scaled, sizeof(scaled), "scaled up from %.1f%% of the time",
		 100 * tally->coverage);
	if (tally->coverage < 0.9995)
		remark(table->out, scaled);
	snprintf(partial, sizeof(partial), "without the %.1f%% of the time on other kinds of core",
		 100 * tally->elsewhere);
	if (tally->elsewhere > 0.0005 && !strcmp(result->label, result->name))
		remark(table->out, partial);
	if (result->user_only)
		remark(table->out, "user mode only");
	if (result->machine_wide)
		remark(table->out, "of the whole machine");
	if (tally_is_exceeded(tally))
		remark(table->out, "past its threshold");
	fputc('\n', table->out);
}

static void print_heading(const struct measurement *measurement, FILE *out)
{
	const struct pmutab_lease_info *lease = measurement->lease;
	char title[200];

	SET_TEXT(title, measurement->title);
	fprintf(out, "\n%s%s%s\n  on CPU%s %s", styled(out, STYLE_BOLD), title,
		styled(out, STYLE_PLAIN), lease->count == 1 ? "" : "s", list_of(&lease->cpus));
	if (!pmutab_cpuset_is_empty(&lease->idle))
		fprintf(out, " with %s idle", list_of(&lease->idle));
	if (!pmutab_cpuset_is_empty(&lease->nodes))
		fprintf(out, ", memory %s node %s", lease->prefers_nodes ? "of" : "bound to",
			list_of(&lease->nodes));
	fprintf(out, ", held by %s", pmutab_enforcement_name(lease->enforcement));
	if (measurement->runs > 1)
		fprintf(out, "; median of %u runs", measurement->runs);
	if (*lease->fallback)
		fprintf(out, "\n  %sno cpuset: %s%s", styled(out, STYLE_DIM), lease->fallback,
			styled(out, STYLE_PLAIN));
	fputs("\n\n", out);
}

static void print_ending(const struct measurement *measurement, FILE *out)
{
	const char *red = styled(out, STYLE_RED), *plain = styled(out, STYLE_PLAIN);
	const struct pmutab_usage *last = &measurement->last;

	if (last->signal)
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
	if (measurement->stragglers)
		fprintf(out, "  ended %u process%s that outlived the command and its --grace\n",
			measurement->stragglers, measurement->stragglers == 1 ? "" : "es");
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
