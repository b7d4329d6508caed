/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The parts of a report for people, as plain text or as Markdown. */
#ifndef PMUTAB_GEN_DIFF_WRITER_H
#define PMUTAB_GEN_DIFF_WRITER_H

#include "gen/diff/changes.h"

/* GitHub refuses a comment of over 65,536 characters. Past this, lists get only their counts. */
#define MARKDOWN_BUDGET 40000

struct writer {
	struct buffer out;
	size_t written;
	bool markdown, all;
};

/* Each %s is users' text, or NULL for none. */
__attribute__((format(printf, 2, 3))) void say(struct writer *writer, const char *format, ...);

/* The title is ours. */
void say_heading(struct writer *writer, const char *title);
void say_item(struct writer *writer, const char *verb, const char *noun);

/* An entry's name, and its PMU unless that is the cores'. */
void say_name(struct writer *writer, const struct record *record, bool metric);

/* A line below an item. */
void say_values(struct writer *writer, const char *name, const char *old, const char *new);

/* Whether Markdown has no more room for items. */
bool writer_is_full(const struct writer *writer);
void writer_flush(struct writer *writer);

static inline const char *plural(size_t count)
{
	return count == 1 ? "" : "s";
}

/* The two kinds of report. */
void write_review(struct writer *writer, const struct comparison *comparison);
void write_vendor_report(struct writer *writer, const struct comparison *comparison);

#endif
