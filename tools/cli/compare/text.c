// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The report of "compare" for people. */
#include "tools/common/text.h"
#include "tools/cli/compare/contest.h"
#include "tools/common/terminal.h"

#include <math.h>
#include <sys/param.h>

#define PLOT_WIDTH 40
#define PLOT_INDENT 28
#define VALUE_WIDTH 19
#define CROWDED_PREEMPTIONS 100 /* a second, on each CPU */

/* Of the plots. One wild run would squeeze all the others into a corner, so it ends at the edge. */
struct axis {
	double low, high;
};

const char *verdict_in_words(const struct comparison *comparison)
{
	enum verdict verdict = comparison->judgement.verdict;

	if (comparison->tally && comparison->tally->status)
		return pmutab_result_status_name(comparison->tally->status);
	if (comparison->key == figures[WALL].key || verdict < VERDICT_SLOWER)
		return verdict_name(verdict);
	return verdict == VERDICT_SLOWER ? "higher" : "lower";
}

struct ratio_text ratio_in_words(const struct judgement *judgement)
{
	struct ratio_text text = { "-", "-" };

	if (isfinite(judgement->ratio))
		snprintf(text.ratio, sizeof(text.ratio), "%#.4g", judgement->ratio);
	if (isfinite(judgement->low) && isfinite(judgement->high))
		snprintf(text.interval, sizeof(text.interval), "%#.4g to %#.4g", judgement->low,
			 judgement->high);
	return text;
}

static struct axis find_axis(const struct contest *contest)
{
	struct axis axis = { INFINITY, 0 };

	array_for_each(entrant, &contest->entrants) {
		struct summary summary = series_summary(&entrant->measurement.series[WALL]);

		axis.low = fmin(axis.low, summary.min);
		axis.high = fmax(axis.high,
				 fmin(summary.max, fmax(1.5 * summary.median,
							4 * summary.median - 3 * summary.min)));
	}
	return axis;
}

/* A histogram on one line: the denser the mark, the more runs. */
static void print_plot(FILE *out, const struct series *series, struct axis axis)
{
	static const char marks[] = " .:+#";
	const unsigned int levels = sizeof(marks) - 2;
	unsigned int bins[PLOT_WIDTH] = { 0 }, most = 1;

	for (size_t i = 0; i < series->count; i++) {
		double share = axis.high > axis.low
				       ? (series->at[i] - axis.low) / (axis.high - axis.low)
				       : 0;
		unsigned int *bin = &bins[(int)fmin(share * PLOT_WIDTH, PLOT_WIDTH - 1)];

		++*bin;
		most = MAX(most, *bin);
	}
	fputc('|', out);
	for (int i = 0; i < PLOT_WIDTH; i++)
		fputc(marks[(bins[i] * levels + most - 1) / most], out);
	fputs("|\n", out);
}

static void print_name(const struct contest *contest, size_t index, FILE *out)
{
	const struct entrant *entrant = &contest->entrants.at[index];

	fprintf(out, "%s%zu  ", styled(out, STYLE_BOLD), index + 1);
	put_text(out, entrant->text);
	fputs(styled(out, STYLE_PLAIN), out);
	/* Else commands that differ only in their --prepare could not be told apart. */
	for (size_t i = 0; i < entrant->values.count; i++) {
		if (strstr(entrant->text, entrant->values.at[i]))
			continue;
		fprintf(out, "  %s=", contest->parameters.at[i]);
		put_text(out, entrant->values.at[i]);
	}
	fputc('\n', out);
}

/* The default of one CPU would hide what more threads gain. */
static bool wants_more_cpus(const struct measurement *measurement)
{
	double preemptions = series_summary(&measurement->series[PREEMPTIONS]).median;

	return preemptions >= 5 && 2 * measurement->disturbed.count <= measurement->runs &&
	       preemptions > CROWDED_PREEMPTIONS * measurement->lease->count *
				     series_summary(&measurement->series[WALL]).median;
}

static void print_entrants(const struct contest *contest, FILE *out)
{
	struct axis axis = find_axis(contest);
	struct quantity low = in_seconds(axis.low, axis.high),
			high = in_seconds(axis.high, axis.high);

	for (size_t i = 0; i < contest->entrants.count; i++) {
		const struct measurement *measurement = &contest->entrants.at[i].measurement;
		struct summary summary = series_summary(&measurement->series[WALL]);
		struct quantity median = in_seconds(summary.median, axis.high);
		char spread[32] = "";

		if (summary.stddev >= 0)
			snprintf(spread, sizeof(spread), "+-%5.1f%%",
				 100 * summary.stddev / summary.mean);
		print_name(contest, i, out);
		fprintf(out, "  %11s %-2s  %8s  ", median.number, median.unit, spread);
		print_plot(out, &measurement->series[WALL], axis);
		measurement_print_remarks(measurement, out);
		if (wants_more_cpus(measurement))
			fprintf(out,
				"  %sit often had to wait for a CPU; if it has threads, -n gives it more%s\n",
				styled(out, STYLE_YELLOW), styled(out, STYLE_PLAIN));
	}
	fprintf(out, "%*s%s%-*s%*s %-2s%s\n", PLOT_INDENT, "", styled(out, STYLE_DIM),
		PLOT_WIDTH / 2, low.number, PLOT_WIDTH / 2 - 1, high.number, high.unit,
		styled(out, STYLE_PLAIN));
}

static enum style style_of(const struct comparison *comparison)
{
	static const enum style styles[] = { STYLE_YELLOW, STYLE_BOLD, STYLE_RED, STYLE_GREEN };

	if (comparison->key == figures[WALL].key)
		return styles[comparison->judgement.verdict];
	return comparison->judgement.verdict < VERDICT_SLOWER ? STYLE_DIM : STYLE_PLAIN;
}

static void print_row(const struct comparison *comparison, int label_width, FILE *out)
{
	double first = series_summary(comparison->first).median,
	       later = series_summary(comparison->later).median;
	struct ratio_text text = ratio_in_words(&comparison->judgement);
	const struct tally *tally = comparison->tally;

	fputs("  ", out);
	put_column(out, comparison->label, label_width);
	if (tally && tally->status != PMUTAB_RESULT_OK) {
		fprintf(out, " %*s  %s\n", VALUE_WIDTH, pmutab_result_status_name(tally->status),
			tally->reason);
		return;
	}
	for (int i = 0; i < 2; i++) {
		double value = i ? later : first;
		struct quantity quantity = in_dimension(value, fmax(first, later),
							comparison->dimension, comparison->unit);
		char both[80];

		snprintf(both, sizeof(both), "%s%s%s", quantity.number, *quantity.unit ? " " : "",
			 quantity.unit);
		fprintf(out, " %*s", VALUE_WIDTH, isnan(value) ? "-" : both);
	}
	fprintf(out, "  %7s  %-18s %s%s%s", text.ratio, text.interval,
		styled(out, style_of(comparison)), verdict_in_words(comparison),
		styled(out, STYLE_PLAIN));
	if (tally)
		tally_print_remarks(tally, out);
	fputc('\n', out);
}

static void print_answer(const struct contest *contest, const struct comparison *wall, FILE *out)
{
	const struct judgement *judgement = &wall->judgement;
	struct ratio_text text = ratio_in_words(judgement);
	size_t number = wall->entrant + 1;

	fputs(styled(out, style_of(wall)), out);
	if (judgement->verdict == VERDICT_SAME)
		fprintf(out, "%zu takes the same time as 1, to within %g%%.", number,
			100 * contest->rules.threshold);
	else if (judgement->verdict == VERDICT_SLOWER)
		fprintf(out, "%zu is slower than 1: it takes %s times as long (%s).", number,
			text.ratio, text.interval);
	else if (judgement->verdict == VERDICT_FASTER)
		fprintf(out, "%zu is faster than 1: it is %#.4g times as fast (%#.4g to %#.4g).",
			number, 1 / judgement->ratio, 1 / judgement->high, 1 / judgement->low);
	else if (isnan(judgement->low))
		fprintf(out,
			"%zu against 1 is inconclusive: there were too few rounds; give it %d or more.",
			number, FIRST_LOOK + (contest->rules.comparisons > 1 ? FIRST_LOOK / 2 : 0));
	else
		fprintf(out,
			"%zu against 1 is inconclusive: give it more rounds, or a quieter machine.",
			number);
	if (contest->entrants.at[0].measurement.failures ||
	    contest->entrants.at[wall->entrant].measurement.failures)
		fputs(" But some runs failed.", out);
	fprintf(out, "%s\n", styled(out, STYLE_PLAIN));
}

void contest_print_text(const struct contest *contest, FILE *out)
{
	char ending[80];
	int width = 0;

	snprintf(ending, sizeof(ending), "; %u round%s in random order%s%s", contest->rounds,
		 contest->rounds == 1 ? "" : "s", contest->uses_shell ? ", through " SHELL : "",
		 contest->was_cut_short ? "; cut short" : "");
	measurement_print_place(&contest->entrants.at->measurement, ending, out);
	print_entrants(contest, out);
	array_for_each(comparison, &contest->comparisons)
		width = MAX(width, text_width(comparison->label));
	array_for_each(comparison, &contest->comparisons) {
		if (comparison->key == figures[WALL].key)
			fprintf(out, "\n  %s%-*s %*d %*zu  %7s  95%% interval%s\n",
				styled(out, STYLE_DIM), width, "median of", VALUE_WIDTH, 1,
				VALUE_WIDTH, comparison->entrant + 1, "ratio",
				styled(out, STYLE_PLAIN));
		print_row(comparison, width, out);
	}
	fputc('\n', out);
	array_for_each(comparison, &contest->comparisons)
		if (comparison->key == figures[WALL].key)
			print_answer(contest, comparison, out);
}
