/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* An event on one PMU, and putting terms into its perf_event_attr. */
#ifndef PMUTAB_EVENTS_TARGET_H
#define PMUTAB_EVENTS_TARGET_H

#include "tools/lib/events/pmu.h"
#include "tools/lib/events/syntax.h"

#include <linux/perf_event.h>

/* The kernel's struct grows: config3 and config4 lie past the end of older headers' one. */
union pmutab__attr {
	struct perf_event_attr fields;
	uint64_t words[24];
};

/* Where a value comes from, if not from the kernel. */
enum pmutab__origin {
	ORIGIN_KERNEL,
	ORIGIN_WALL_TIME,
	ORIGIN_USER_TIME,
	ORIGIN_SYSTEM_TIME,
	ORIGIN_LITERAL, /* the one that the event is called after */
	ORIGIN_CONSTANT,
};

/* Its pointers last as long as the resolver that made it. */
struct pmutab__target {
	union pmutab__attr attr;
	const struct pmutab__pmu *pmu;
	const char *cpus; /* where it counts; NULL for anywhere */
	const char *name; /* in the tables, or NULL */
	bool is_named; /* by the tables, the kernel or perf, and not by a code */
	enum pmutab__origin origin;
	double constant;
	double scale;
	char unit[32];
};

void pmutab__target_init(struct pmutab__target *target, const struct pmutab__pmu *pmu);

/*
 * ORs @value into the bits that the PMU's format gives the term @name, as perf does. Fails with
 * -EOPNOTSUPP if the PMU has no such term, -ENODEV if it is absent, or -ERANGE.
 */
int pmutab__target_set(struct pmutab__target *target, struct pmutab__sysfs *devices,
		       const char *name, uint64_t value, struct pmutab_error *error);

/* The same, given the text of a format file: "config:0-7,32-35". */
int pmutab__attr_pack(union pmutab__attr *attr, const char *format, const char *name,
		      uint64_t value, struct pmutab_error *error);

void pmutab__attr_modify(union pmutab__attr *attr, const struct pmutab__modifiers *modifiers);

#endif
