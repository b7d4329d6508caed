/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reads git's configuration syntax, keeping the positions that "git config" does not give. */
#ifndef PMUTAB_SWEEP_TASK_CONFIG_H
#define PMUTAB_SWEEP_TASK_CONFIG_H

#include "tools/common/memory.h"

struct config_item {
	unsigned int line, column;
	const char *section; /* in lower case; "" before the first header */
	const char *subsection; /* or NULL */
	const char *key; /* in lower case; NULL for the header itself */
	const char *value; /* NULL if there is no "=" */
	char comment; /* the '#' or ';' that ended the value, or 0 */
	bool comment_touches; /* with no space before it */
};

/* Returns NULL to go on, or a new message to stop with. */
typedef char *(*config_fn)(void *context, const struct config_item *item);

/* Returns NULL, or a new message whose position is then in "line" and "column". */
char *config_parse(const char *text, size_t size, config_fn visit, void *context,
		   unsigned int *line, unsigned int *column);

#endif
