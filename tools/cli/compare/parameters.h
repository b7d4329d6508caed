/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The values of --parameter, and putting them into commands. */
#ifndef PMUTAB_CLI_COMPARE_PARAMETERS_H
#define PMUTAB_CLI_COMPARE_PARAMETERS_H

#include "tools/common/memory.h"

#define MOST_ENTRANTS 1000

struct parameter {
	char *name;
	char *mark; /* "{NAME}" */
	struct string_list values; /* of which those past MOST_ENTRANTS may be left off */
};

/* Returns NULL, or what @text must be. Release @parameter either way. */
const char *parameter_parse(struct parameter *parameter, const char *text);
void parameter_release(struct parameter *parameter);

/* @text may be NULL. */
bool parameter_is_in(const struct parameter *parameter, const char *text);
/* A new copy of @text, with each of @values in place of the parameter at the same place. */
char *parameters_fill_in(const char *text, const struct parameter *parameters,
			 const struct string_list *values);

#endif
