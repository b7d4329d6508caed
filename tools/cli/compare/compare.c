// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab compare: runs commands by turns in one lease, until it can tell which is faster. */
#include "tools/cli/commands.h"
#include "tools/cli/compare/contest.h"
#include "tools/cli/run/progress.h"
#include "tools/common/clock.h"

#include <math.h>
#include <signal.h>
#include <unistd.h>

#define DEFAULT_SECONDS 30
/* The kernel splits CPU time into user and system time by where its ticks fall, so it needs a few.
 */
#define LEAST_SPLIT_SECONDS 0.04

static const struct usage usage = {
	.synopsis = "[OPTION...] COMMAND COMMAND...",
	.about =
		"Runs the commands by turns on the same leased CPUs, until it is clear whether each is slower\n"
		"or faster than the first, or the same. Each COMMAND is one argument, so put it in quotes.",
	.statuses =
		"0 compared, 1 a command failed or there are no CPUs, 2 wrong usage or a system failure.",
	.most_operands = ANY_NUMBER,
	.groups = FOR_COMPARE,
};

/* Whatever the machine does meanwhile then falls on all commands alike. */
static void shuffle(size_t *order, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		size_t other = random() % (i + 1);

		order[i] = order[other];
		order[other] = i;
	}
}

/* Returns false once a run has failed, or was interrupted. */
static bool run_entrant(struct session *session, struct entrant *entrant, bool is_measured)
{
	const struct pmutab_usage *used = session_run(session, entrant->prepare, entrant->argv.at);
	char *what;

	if (!used)
		return false;
	if (is_measured)
		measurement_add(&entrant->measurement, used, session->counters);
	if (!measurement_must_stop(&entrant->measurement, used))
		return true;
	if (used->interrupt)
		return false;
	what = xasprintf("'%s'", entrant->text);
	session_explain(session, what, used);
	if (used->status && used->status < 126 && !used->timed_out &&
	    !session->options.ignore_failure)
		fputs("Add --ignore-failure to measure it all the same.\n", stderr);
	free(what);
	session->status = STATUS_REFUSED;
	return false;
}

static bool run_round(struct session *session, struct contest *contest, bool is_measured)
{
	size_t count = contest->entrants.count, *order = xcalloc(count, sizeof(*order));
	bool succeeded = true;

	shuffle(order, count);
	for (size_t i = 0; succeeded && i < count; i++)
		succeeded = run_entrant(session, &contest->entrants.at[order[i]], is_measured);
	free(order);
	contest->rounds += succeeded && is_measured;
	return succeeded;
}

static bool is_clear(const struct contest *contest)
{
	const struct entrant *first = contest->entrants.at;

	for (size_t i = 1; i < contest->entrants.count; i++) {
		if (judge(first->measurement.series[WALL].at, first[i].measurement.series[WALL].at,
			  contest->rounds, &contest->rules, false)
			    .verdict == VERDICT_INCONCLUSIVE)
			return false;
	}
	return true;
}

static bool is_over(const struct run_options *options, const struct contest *contest, double spent)
{
	if (contest->rounds == (options->repeats ?: REPEAT_LIMIT))
		return true;
	if (options->most_seconds >= 0 && spent >= options->most_seconds)
		return true;
	if (options->repeats)
		return false;
	if (options->most_seconds < 0 && spent >= DEFAULT_SECONDS && contest->rounds >= FIRST_LOOK)
		return true;
	return is_look(contest->rounds) && is_clear(contest);
}

static bool run_rounds(struct session *session, struct contest *contest)
{
	const struct run_options *options = &session->options;
	double seconds = options->most_seconds < 0 ? DEFAULT_SECONDS : options->most_seconds;
	struct progress progress;
	bool succeeded = true;

	progress_start(&progress, true);
	for (unsigned int i = 0; succeeded && i < options->warmups; i++) {
		progress_count(&progress, "warm-up", i, options->warmups);
		succeeded = run_round(session, contest, false);
	}
	progress_start(&progress, true);
	while (succeeded) {
		double pace = (steady_clock() - progress.started) / fmax(contest->rounds, 1);

		if (options->repeats)
			progress_count(&progress, "round", contest->rounds, options->repeats);
		else
			progress_time(
				&progress, "round", contest->rounds,
				fmax(seconds, options->most_seconds < 0 ? FIRST_LOOK * pace : 0));
		succeeded = run_round(session, contest, true);
		if (succeeded && is_over(options, contest, steady_clock() - progress.started))
			break;
	}
	progress_end(&progress);
	return succeeded;
}

static void add_comparison(struct contest *contest, struct comparison comparison)
{
	comparison.judgement = judge(comparison.first->at, comparison.later->at, contest->rounds,
				     &contest->rules, true);
	*array_push(&contest->comparisons) = comparison;
}

static void compare_figures(struct contest *contest, size_t entrant)
{
	const struct measurement *first = &contest->entrants.at[0].measurement;
	const struct measurement *later = &contest->entrants.at[entrant].measurement;

	for (int i = WALL; i <= JOB_PEAK; i++)
		add_comparison(contest,
			       (struct comparison){ entrant, figures[i].key, figures[i].label, "",
						    "", figures[i].dimension, &first->series[i],
						    .later = &later->series[i] });
	if (fmin(series_summary(&first->series[CPU_TIME]).median,
		 series_summary(&later->series[CPU_TIME]).median) < LEAST_SPLIT_SECONDS) {
		struct comparison *own =
			contest->comparisons.at + contest->comparisons.count - JOB_PEAK - 1;

		own[USER].judgement = own[SYSTEM].judgement =
			(struct judgement){ NAN, NAN, NAN, VERDICT_INCONCLUSIVE };
	}
	for (size_t i = 0; i < later->nr_tallies; i++) {
		const struct tally *tally = &later->tallies[i];
		const struct pmutab_result *result = tally->result;

		add_comparison(contest, (struct comparison){ entrant, result->name, result->label,
							     result->unit, result->pmu, COUNT,
							     &first->tallies[i].series,
							     &tally->series, .tally = tally });
	}
}

/* The rounds that were complete before a failure still count. */
static bool report(const struct session *session, struct contest *contest)
{
	const struct run_options *options = &session->options;
	FILE *out = session->output.stream;

	if (!contest->rounds || !contest->entrants.at)
		return false;
	for (size_t i = 1; i < contest->entrants.count; i++)
		compare_figures(contest, i);
	if (options->json)
		contest_print_json(contest, out);
	else if (options->csv)
		contest_print_csv(contest, out);
	else if (options->markdown)
		contest_print_markdown(contest, out);
	else
		contest_print_text(contest, out);
	return true;
}

static int hold_contest(struct session *session, struct contest *contest)
{
	bool succeeded = (session->options.show_output || session_hide_output(session)) &&
			 session_take_cpus(session);

	if (succeeded) {
		array_for_each(entrant, &contest->entrants) {
			session_start_measurement(session, &entrant->measurement, entrant->argv.at,
						  entrant->text);
			entrant->measurement.uses_shell = contest->uses_shell;
		}
		succeeded = run_rounds(session, contest);
		contest->was_cut_short = !succeeded;
	}
	session_release_cpus(session);
	if (!output_close(&session->output, report(session, contest)))
		return STATUS_TROUBLE;
	if (session->interrupt)
		die_of(session->interrupt);
	return succeeded ? STATUS_OK : session->status ?: STATUS_TROUBLE;
}

int cmd_compare(int argc, char **argv)
{
	struct session session = { 0 };
	struct run_options *options = &session.options;
	struct string_list words = { 0 };
	struct contest contest = { 0 };
	int status = STATUS_TROUBLE;

	run_options_parse(options, &usage, argc, argv);
	contest_enter(&contest, options);
	contest.rules =
		(struct rules){ options->threshold, contest.entrants.count - 1, options->repeats };
	options->output = options->output ?: "-";
	srandom(getpid() ^ (unsigned long long)(steady_clock() * 1e6));
	array_for_each(entrant, &contest.entrants) {
		strings_add(&words, entrant->text);
		if (entrant->prepare)
			strings_add(&words, entrant->prepare);
	}
	if (session_open_streams(&session, words.at, true))
		status = hold_contest(&session, &contest);
	strings_free(&words);
	contest_release(&contest);
	session_close(&session);
	return status;
}
