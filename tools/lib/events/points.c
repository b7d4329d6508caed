// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Tracepoints and breakpoints, which no table lists. */
#include "tools/lib/events/resolve.h"

#include <linux/hw_breakpoint.h>
#include <stdio.h>
#include <stdlib.h>

/* The length that the kernel wants of a breakpoint on code. */
#if defined(__x86_64__) || defined(__i386__)
#define CODE_LENGTH sizeof(long)
#else
#define CODE_LENGTH HW_BREAKPOINT_LEN_4
#endif

static const struct pmutab__pmu tracepoints = { .name = "tracepoint",
						.type = PERF_TYPE_TRACEPOINT };
static const struct pmutab__pmu breakpoints = { .name = "breakpoint",
						.type = PERF_TYPE_BREAKPOINT };

static int add_breakpoint(struct pmutab__resolver *resolver, struct pmutab_error *error)
{
	const struct pmutab__breakpoint *point = &resolver->text.breakpoint;
	struct pmutab__target target;

	pmutab__target_init(&target, &breakpoints);
	target.attr.fields.bp_type = point->access;
	target.attr.fields.bp_addr = point->address;
	target.attr.fields.bp_len = point->length
					    ?: point->access == HW_BREAKPOINT_X
					       ? CODE_LENGTH
					       : HW_BREAKPOINT_LEN_4;
	return pmutab__add_target(resolver, &target, error);
}

/* Opens tracefs' folder of events. Fails with -ENODEV if it is not mounted. */
static int open_events(struct pmutab__sysfs *events, const char *sysroot)
{
	struct pmutab__sysfs root;
	int err = pmutab__sysfs_open(&root, sysroot, NULL);

	*events = (struct pmutab__sysfs){ .dir = -1 };
	err = err ?: pmutab__sysfs_enter(events, &root, "sys/kernel/tracing/events");
	if (err == -ENOENT)
		err = pmutab__sysfs_enter(events, &root, "sys/kernel/debug/tracing/events");
	pmutab__sysfs_close(&root);
	return err == -ENOENT ? -ENODEV : err;
}

static int add_tracepoint(struct pmutab__resolver *resolver, struct pmutab__sysfs *events,
			  const char *subsystem, const char *name)
{
	struct pmutab__target target;
	long long id = 0;
	int err = pmutab__sysfs_number(events, &id, "%s/%s/id", subsystem, name);

	pmutab__target_init(&target, &tracepoints);
	target.attr.fields.config = id;
	return err ?: pmutab__add_target(resolver, &target, NULL);
}

/* The folder is named by its descriptor, since a sysroot's name may hold wildcards too. */
static int add_matches(struct pmutab__resolver *resolver, struct pmutab__sysfs *events)
{
	char pattern[MAX_EVENT_TEXT + 64];
	int skip = sprintf(pattern, "/proc/self/fd/%d/", events->dir), err;

	sprintf(pattern + skip, "%s/%s/id", resolver->text.head, resolver->text.tracepoint);
	globfree(&resolver->matches);
	resolver->matches = (glob_t){ 0 };
	err = glob(pattern, 0, NULL, &resolver->matches);
	if (err)
		return err == GLOB_NOSPACE ? -ENOMEM : -ENOENT;
	for (size_t i = 0; !err && i < resolver->matches.gl_pathc; i++) {
		char *path = resolver->matches.gl_pathv[i], *slash;

		*strrchr(path, '/') = '\0';
		memmove(path, path + skip, strlen(path + skip) + 1);
		slash = strchr(path, '/');
		*slash = '\0';
		err = add_tracepoint(resolver, events, path, slash + 1);
		*slash = ':';
	}
	return err;
}

static int add_tracepoints(struct pmutab__resolver *resolver, struct pmutab_error *error)
{
	const struct pmutab__event_text *text = &resolver->text;
	struct pmutab__sysfs events;
	struct pmutab__entry entry;
	int err = open_events(&events, resolver->catalog->sysroot);

	if (!err)
		err = pmutab__is_pattern(text)
			      ? add_matches(resolver, &events)
			      : add_tracepoint(resolver, &events, text->head, text->tracepoint);
	pmutab__sysfs_close(&events);
	if (!err)
		return 0;
	if (!pmutab__entry_find(resolver->catalog, MODEL_EVENTS, text->head, NULL, &entry, NULL))
		return pmutab__fail(error, -EINVAL, NOT_MODIFIERS, (int)strlen(text->tracepoint),
				    text->tracepoint);
	if (err == -ENODEV)
		return pmutab__fail(error, err, "tracepoints need tracefs, which is not mounted");
	if (err == -ENOENT)
		return pmutab__fail(error, err, "unknown tracepoint '%s:%s'", text->head,
				    text->tracepoint);
	return pmutab__fail_errno(error, err, "cannot read tracefs");
}

int pmutab__resolve_point(struct pmutab__resolver *resolver, struct pmutab_error *error)
{
	const struct pmutab__terms *terms = &resolver->text.terms;

	for (unsigned int i = 0; i < terms->count; i++) {
		if (!pmutab__term_is_for_reports(&terms->items[i]))
			return pmutab__fail(error, -EINVAL,
					    "a tracepoint or breakpoint has no term '%s'",
					    terms->items[i].name);
	}
	return resolver->text.tracepoint ? add_tracepoints(resolver, error)
					 : add_breakpoint(resolver, error);
}
