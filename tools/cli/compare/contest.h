/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The commands of a comparison, what their runs came to, and its reports. */
#ifndef PMUTAB_CLI_COMPARE_CONTEST_H
#define PMUTAB_CLI_COMPARE_CONTEST_H

#include "tools/cli/compare/verdict.h"
#include "tools/cli/run/session.h"

struct entrant {
	char *text; /* as it was given, with the parameters filled in */
	char *prepare; /* or NULL */
	struct string_list argv;
	struct string_list values; /* one for each parameter */
	struct measurement measurement;
};

/* One figure of a later command, against the first command's. */
struct comparison {
	size_t entrant;
	const char *key, *label, *unit;
	const char *pmu; /* "" unless it is an event's or a metric's */
	enum dimension dimension;
	const struct series *first, *later;
	const struct tally *tally; /* of the later command; NULL for a time or a size */
	struct judgement judgement;
};

struct contest {
	ARRAY(struct entrant) entrants;
	struct string_list parameters; /* their names */
	bool uses_shell, was_cut_short;
	struct rules rules;
	unsigned int rounds; /* that are complete */
	ARRAY(struct comparison) comparisons; /* command by command, wall time first */
};

/* entrants.c: makes one for each command and each value of the parameters, or ends the program. */
void contest_enter(struct contest *contest, const struct run_options *options);
void contest_release(struct contest *contest);

/* text.c and export.c */
void contest_print_text(const struct contest *contest, FILE *out);
void contest_print_json(const struct contest *contest, FILE *out);
void contest_print_csv(const struct contest *contest, FILE *out);
void contest_print_markdown(const struct contest *contest, FILE *out);

/* "slower" of wall time, and "higher" of any other figure. */
const char *verdict_in_words(const struct comparison *comparison);
/* "1.052" and "1.041 to 1.060"; or "-". */
struct ratio_text {
	char ratio[24], interval[56];
};

struct ratio_text ratio_in_words(const struct judgement *judgement);

#endif
