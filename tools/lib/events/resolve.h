/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Finding the PMUs that count an event, and its encoding on each. */
#ifndef PMUTAB_EVENTS_RESOLVE_H
#define PMUTAB_EVENTS_RESOLVE_H

#include "tools/lib/events/catalog.h"
#include "tools/lib/events/target.h"

#include <glob.h>
#include <string.h>

/* For one thread and any number of events. It reads the other PMUs only if an event needs them. */
struct pmutab__resolver {
	const struct pmutab_catalog *catalog;
	struct pmutab__sysfs devices;
	struct pmutab__pmus others;
	bool has_others;

	/* The last event, and what it came to. */
	struct pmutab__event_text text;
	struct pmutab__target *targets;
	size_t nr_targets, room;
	glob_t matches; /* if it was a pattern of tracepoints, each target's "subsystem:name" */
};

/* Closing is harmless after a failure. */
int pmutab__resolver_open(struct pmutab__resolver *resolver, const struct pmutab_catalog *catalog,
			  struct pmutab_error *error);
void pmutab__resolver_close(struct pmutab__resolver *resolver);

/*
 * Gives at least one target, or fails as pmutab_event_encode() does. The modifiers are left in
 * @resolver->text, for the caller to apply.
 */
int pmutab__resolve(struct pmutab__resolver *resolver, const char *event,
		    struct pmutab_error *error);

/*
 * Encodes the event called @name, unless that is NULL, and the terms of @resolver->text on
 * @target's PMU. Returns -ENOENT, without a message, if the PMU lacks the event.
 */
int pmutab__encode_on(struct pmutab__resolver *resolver, struct pmutab__target *target,
		      const char *name, struct pmutab_error *error);

int pmutab__add_target(struct pmutab__resolver *resolver, const struct pmutab__target *target,
		       struct pmutab_error *error);

/* points.c: adds the targets of @resolver->text, which is a tracepoint or a breakpoint. */
int pmutab__resolve_point(struct pmutab__resolver *resolver, struct pmutab_error *error);

static inline bool pmutab__is_pattern(const struct pmutab__event_text *text)
{
	return text->tracepoint && (strpbrk(text->head, "*?[") || strpbrk(text->tracepoint, "*?["));
}

#endif
