/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Errors in the input. They are collected in the store, so that workers can report too, and hold
 * only a byte offset: lines and columns are counted in the end, for the files that have errors.
 */
#ifndef PMUTAB_GEN_READ_DIAG_H
#define PMUTAB_GEN_READ_DIAG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct rewrite_failure;

struct place {
	const char *path; /* lasts as long as the program; NULL for no place */
	uint32_t offset; /* in the decoded text, or NO_OFFSET */
	uint32_t line, column; /* from 1, in characters; 0 until located, and for a whole file */
};

#define NO_OFFSET UINT32_MAX

static inline struct place place_at(const char *path, size_t offset)
{
	return (struct place){ .path = path, .offset = offset };
}

/* An edit that "check --fix" may make: the text takes the place of size bytes at the offset. */
struct repair {
	const struct repair *next;
	uint32_t offset, size;
	const char *text;
};

struct diag {
	struct diag *next;
	struct place place;
	struct place other; /* the first of two duplicates */
	const char *rule; /* the rule of "check" that this falls under, or NULL */
	const char *subject; /* the name of the event or metric, or NULL */
	const char *detail; /* what tells this from the subject's other errors, or NULL */
	const struct repair *repairs;
	bool trouble; /* the system failed, and the input may be right */
	bool is_doubtful; /* it rests on facts that may not hold, so it is no more than a warning */
	const char *message;
};

/* Zeroed at first. */
struct diags {
	struct diag *first, *last;
	size_t count;
};

__attribute__((format(printf, 4, 5), returns_nonnull)) struct diag *
diag_error(struct diags *diags, struct place place, const char *rule, const char *format, ...);

void diag_unreadable(struct diags *diags, const char *path, int error);
void diag_unwritten(struct diags *diags, const struct rewrite_failure *failure);

/* Users' text for a message: on one line, shortened, and in the store. */
const char *diag_quote(const char *text, size_t size);

/* Moves more to the end of diags. */
void diags_append(struct diags *diags, const struct diags *more);

/* A diag is in one list only. */
void diags_add_copy(struct diags *diags, const struct diag *diag);

bool diags_have_trouble(const struct diags *diags);

#endif
