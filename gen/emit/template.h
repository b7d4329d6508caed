/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The files that the build embeds, mostly from templates/. Writing one copies it, with two changes:
 * an #include of another template becomes that template, and the lines between the comments
 * "slot NAME" and "end of slot", which only let the file compile, give way to data.
 */
#ifndef PMUTAB_GEN_EMIT_TEMPLATE_H
#define PMUTAB_GEN_EMIT_TEMPLATE_H

#include "gen/os/output.h"

struct template
{
	const char *path; /* from the top of the project */
	const char *text;
};

/* Ends with a NULL path. */
extern const struct template templates[];

struct slot {
	const char *name; /* NULL after the last */
	void (*fill)(struct output *output, void *context);
};

void template_write(struct output *output, const char *path, const struct slot *slots,
		    void *context);

/* The same in two parts, for a caller that fills the slot "text" between them, at its own pace. */
void template_write_head(struct output *output, const char *path, const struct slot *slots,
			 void *context);
void template_write_tail(struct output *output, const char *path, const struct slot *slots,
			 void *context);

#endif
