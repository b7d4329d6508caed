/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The ways in which one release of perf differs from another. releases.c says which has which. */
#ifndef PMUTAB_GEN_RELEASE_TRAITS_H
#define PMUTAB_GEN_RELEASE_TRAITS_H

#include <stdint.h>

/* What pmu-events.h declares, and how its functions answer. Templates see PMUTAB_HAS_<name>. */
#define INTERFACE_TRAITS(X)                                                                     \
	X(METRIC_TABLES) /* metrics have tables of their own, and entries are grouped by PMU */ \
	X(NOT_FOUND_MACRO) /* the header names the result of a search that finds nothing */     \
	X(CPUID_BY_CPU) /* a CPU id is asked of a CPU, not of a PMU */                          \
	X(LATENCIES) /* events have retirement latencies */                                     \
	X(FIND_METRIC) /* a metric can be searched by name */                                   \
	X(THRESHOLD_GROUPING) /* the constraint NO_THRESHOLD_AND_NMI has a constant */          \
	X(SHOW_EVENTS) /* metrics have default_show_events */                                   \
	X(DEFAULT_TABLES) /* functions give the tables of "common" */                           \
	X(TABLE_NAMES) /* metric tables have names, and can be listed */                        \
	X(FIRST_GROUP_ONLY) /* a loop over a PMU's events ends with the first matching group */ \
	X(CPUID_CACHE) /* the last CPU id's row is remembered */                                \
	X(METRICS_MATCH_PMU) /* a PMU gets a metric table only if it matches a group of it */   \
	X(WILDCARD_MATCH) /* perf_pmu__name_wildcard_match() matches PMUs to groups */          \
	X(COMMON_PMUS) /* a PMU that "common" has events for gets that table */

/* What jevents.py and metric.py make of the JSON. */
#define VALUE_TRAITS(X)                                                                        \
	X(DEFAULT_CORE) /* an entry with no Unit is for the PMU "default_core" */              \
	X(UNIT_IN_DESC) /* a description ends with the name of the PMU */                      \
	X(PARSED_FORMULAS) /* MetricExpr is simplified and printed anew */                     \
	X(GROUP_FILE) /* metricgroups.json describes metric groups */                          \
	X(ANY_GROUP_FILE) /* so does every file whose name ends so */                          \
	X(EVENTID_CODE) /* the key EventidCode is read */                                      \
	X(LEGACY_CODES) /* the keys LegacyConfigCode and LegacyCacheCode are read */           \
	X(SHORT_NUMBERS) /* terms are respelt, as in umask=1, and zero ones are left out */    \
	X(UNIQUE_EVENTS) /* an event that is defined twice is an error */                      \
	X(UNIQUE_METRICS) /* of a metric that is defined twice, the first stays */             \
	X(BARE_METRICS_FIRST) /* metrics with no description come before the others */         \
	X(METRICS_BY_FORMULA) /* metrics of one name are ordered by formula and description */ \
	X(COMMON_EVENTS) /* the folder "common" gives events to every architecture */          \
	X(COMMON_METRICS) /* and metrics */                                                    \
	X(DISTINCT_LONG_DESC) /* a long description that repeats the short one is left out */  \
	X(LOOSE_FORMULAS) /* a name may hold a bare comma, and an exponent a sign */           \
	X(AGGR_NR) /* formulas have the function aggr_nr() */

/* What perf itself accepts in a formula. Only "check" asks. */
#define RUNTIME_TRAITS(X)                                                    \
	X(MACHINE_LITERALS) /* #num_cpus_online, #has_pmem and #slots */     \
	X(TARGET_CPU_LITERAL) /* #target_cpu */                              \
	X(ANY_CASE_LITERALS) /* every literal but #core_wide ignores case */ \
	X(ANY_CASE_CORE_WIDE) /* and so does that one */                     \
	X(SINGLE_MODIFIERS) /* only 'p' may be repeated */                   \
	X(MODIFIER_R)                                                        \
	X(MODIFIER_X)                                                        \
	X(EXACT_METRIC_NAMES) /* a formula must name a metric in its own case */

enum trait {
#define X(name) TRAIT_##name,
	INTERFACE_TRAITS(X)
	VALUE_TRAITS(X) RUNTIME_TRAITS(X)
#undef X
		TRAIT_COUNT
};

typedef uint64_t trait_set;
#define TRAIT(name) ((trait_set)1 << TRAIT_##name)

_Static_assert(TRAIT_COUNT <= 64, "a trait_set has a bit for each trait");

/* For a table's row that holds where the release has all of these; 0 holds everywhere. */
#define traits_include(traits, needed) (((traits) & (needed)) == (needed))

#endif
