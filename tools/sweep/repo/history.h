/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The commits of a range: their graph, and what git knows of each. */
#ifndef PMUTAB_SWEEP_REPO_HISTORY_H
#define PMUTAB_SWEEP_REPO_HISTORY_H

#include "tools/sweep/plan/graph.h"
#include "tools/sweep/repo/git.h"

/* A range by commit ids. All zero is empty. */
struct range {
	char *base; /* NULL for the whole history */
	char *tip;
	bool first_parent; /* merged branches are left out */
};

/* Reads whatever git takes for one tip and one base. Returns NULL, or a new message. */
char *range_resolve(struct range *range, const char *text);
void range_free(struct range *range);

struct commit {
	uint32_t tree; /* in the history's objects */
	size_t author, subject; /* offsets in the history's text */
};

/* Commits have the numbers that they have in the graph. The base is 0, and the tip is last. */
struct history {
	struct catalog ids;
	struct catalog objects;
	ARRAY(struct commit) commits;
	struct buffer text;
};

/* Returns NULL, or a new message. Both results are to be freed either way. */
char *history_load(struct history *history, struct graph *graph, const struct range *range);
void history_free(struct history *history);

char *history_id(const struct history *history, uint32_t commit, char text[ID_TEXT_SIZE]);
/* The number of the commit with this full id, or NONE. */
uint32_t history_find(const struct history *history, const char *id);
const char *history_subject(const struct history *history, uint32_t commit);
const char *history_author(const struct history *history, uint32_t commit);
/* Where the tip's branch leaves that of a base that is not its ancestor. Otherwise NONE. */
uint32_t history_fork_point(const struct graph *graph);

/*
 * Finds the object at each path ("" is the top) in each commit: found[path][commit] is a number in
 * the history's objects, or NONE. The caller frees each found[path]. Returns NULL, or a new
 * message.
 */
char *history_find_paths(struct history *history, const struct string_list *paths,
			 uint32_t **found);
/*
 * Of the history's objects, it keeps "marked" those that are symbolic links, or folders with a link
 * that may lead out of them. Returns NULL, or a new message.
 */
char *history_find_leaks(const struct history *history, bool *marked);

#endif
