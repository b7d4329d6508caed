/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The words, marks and sentences that all the views share. Strings that are not const are new. */
#ifndef PMUTAB_SWEEP_VIEW_WORDS_H
#define PMUTAB_SWEEP_VIEW_WORDS_H

#include "tools/sweep/store/session.h"

#define SHORT_ID 12

struct look {
	const char *name;
	char mark;
	const char *colour; /* parameters of a terminal's SGR sequence */
};

const struct look *state_look(enum task_state state);
const char *change_name(enum change_kind kind);
/* Writes text in a colour, if "out" is a terminal that wants one. */
void put_coloured(FILE *out, const char *colour, const char *text);

static inline const char *plural(size_t count)
{
	return count == 1 ? "" : "s";
}

char *short_id(const struct session *session, uint32_t commit, char text[ID_TEXT_SIZE]);
/* "2025-03-01 12:00:00 UTC". */
char *format_time(double seconds, char text[32]);
/* "broke at", "got slower in one of 3 commits up to", and so on. */
char *describe_change(const struct task *task, const struct change *change);
/* The verb alone. */
const char *change_verb(const struct task *task, const struct change *change);
/* What changed: the error, or the figure's values. */
char *describe_effect(struct session *session, const struct task *task,
		      const struct change *change);
/* "31 runs (4 new, 27 remembered), on 2 CPUs". */
char *describe_runs(const struct verdict *verdict);
/* Adds a line for each figure, and a sentence for each thing worth knowing that is no change. */
void describe_task(struct session *session, const struct task *task, struct string_list *notes);
/* One line for a run. */
void put_run(FILE *out, const struct attempt *attempt, const struct result *result);

uint32_t count_standing(const struct session *session, const struct task *task,
			enum task_state state);
/* The commits of the range proper, without its base. */
uint32_t count_commits(const struct session *session);
/*
 * The tip or, past first parents that cannot be tested, its stand-in. NONE if that has no result.
 */
uint32_t newest_tested(const struct session *session, const struct task *task);

#endif
