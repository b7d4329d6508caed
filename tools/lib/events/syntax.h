/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The syntax of "perf stat -e": lists, groups, events, terms and modifiers. */
#ifndef PMUTAB_EVENTS_SYNTAX_H
#define PMUTAB_EVENTS_SYNTAX_H

#include "tools/lib/base/error.h"

#include <stdbool.h>
#include <stdint.h>

#define MAX_EVENT_TEXT 1024
#define MAX_TERMS 32
#define NOT_MODIFIERS "'%.*s' is not a list of modifiers (u, k, h, G, H, I, D, e, W, R, p to ppp)"
#define BREAKPOINT_FORM "mem:ADDRESS[/LENGTH][:rwx]"

struct pmutab__term {
	const char *name;
	const char *text; /* of the value; NULL for a bare name, whose value is 1 */
	uint64_t value;
	bool is_number;
};

/* The strings lie in @storage. */
struct pmutab__terms {
	struct pmutab__term items[MAX_TERMS];
	unsigned int count;
	char storage[MAX_EVENT_TEXT];
};

/* Reads "event=0x3c,edge,name='a,b'". Fails with -EINVAL, -ERANGE or -E2BIG. */
int pmutab__parse_terms(struct pmutab__terms *terms, const char *text, size_t length,
			struct pmutab_error *error);

/* The term called @name, or NULL. */
const struct pmutab__term *pmutab__find_term(const struct pmutab__terms *terms, const char *name);

/* Whether it only says how perf shows a count, and so fits any event. */
bool pmutab__term_is_for_reports(const struct pmutab__term *term);

struct pmutab__modifiers {
	bool user, kernel, hypervisor; /* if any is set, only those count */
	bool guest, host; /* likewise */
	bool not_idle, pinned, exclusive, weak, latency;
	unsigned int precision;
};

struct pmutab__breakpoint {
	uint64_t address, length;
	uint32_t access; /* HW_BREAKPOINT_*; 0 if the event is no breakpoint */
};

struct pmutab__event_text {
	char head[MAX_EVENT_TEXT]; /* the name, or what comes before the terms */
	const char *tracepoint; /* in @head, which then is the subsystem; or NULL */
	struct pmutab__breakpoint breakpoint;
	bool has_terms;
	struct pmutab__terms terms;
	struct pmutab__modifiers modifiers;
};

/* Reads one event. Fails as pmutab__parse_terms() does. */
int pmutab__parse_event(struct pmutab__event_text *event, const char *text,
			struct pmutab_error *error);

/* The config of a generic cache event under any of perf's names, such as "l1d-loads"; or -1. */
int pmutab__parse_cache_event(const char *name);

/* Set @next to the list and zero the rest. */
struct pmutab__event_list {
	const char *next;
	const char *group_end; /* the '}' of the group that @next is in, or NULL */

	/* The item that was read last. */
	char event[MAX_EVENT_TEXT];
	unsigned int group; /* counted from 1; 0 outside braces */
	struct pmutab__modifiers group_modifiers;
	unsigned int nr_groups;
};

/* Reads the next event of "a,{b,cpu/c,d/}:u". Returns 1, 0 at the end, or a negative errno. */
int pmutab__next_in_list(struct pmutab__event_list *list, struct pmutab_error *error);

#endif
