/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The words for a JSON syntax error, the same in every kind of file. */
#ifndef PMUTAB_GEN_READ_SYNTAX_H
#define PMUTAB_GEN_READ_SYNTAX_H

#include <jansson.h>

#include "gen/read/source.h"

/* Names a common mistake at *at, which may move to its cause. NULL if it is none of those. */
const char *syntax_mistake(const struct source *source, const char **at);

/* Words jansson's error. *at is where jansson began to read, and moves to the cause. */
const char *syntax_explain(const struct source *source, const json_error_t *error, const char **at);

/*
 * jansson passes over a NUL after a number or a word, so look for one in what it has accepted.
 * Returns the error and moves *at there, or returns NULL.
 */
const char *syntax_find_nul(const char **at, size_t size);

#endif
