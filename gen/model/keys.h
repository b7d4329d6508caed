/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The JSON keys that mean something, and one object's members sorted by them. */
#ifndef PMUTAB_GEN_MODEL_KEYS_H
#define PMUTAB_GEN_MODEL_KEYS_H

#include "gen/model/record.h"
#include "gen/read/scan.h"
#include "gen/release/traits.h"

/*
 * X(constant, spelling, use, the rest of its key_info). The uses:
 *   TEXT  is copied to the field       FLAG  sets the field to "0" or "1"
 *   CODE  opens the event string       TERM  is added to the event string
 *   OWN   has code of its own
 * The first CODE present wins. The dialect says which TERMs count, and their names and order.
 */
#define KEYS(X)                                                                                \
	X(CONFIG_CODE, "ConfigCode", CODE, .term = "config=")                                  \
	X(EVENTID_CODE, "EventidCode", CODE, .term = "eventid=", .needs = TRAIT(EVENTID_CODE)) \
	X(LEGACY_CONFIG, "LegacyConfigCode", CODE,                                             \
	  .term = "legacy-hardware-config=", .needs = TRAIT(LEGACY_CODES))                     \
	X(LEGACY_CACHE, "LegacyCacheCode", CODE,                                               \
	  .term = "legacy-cache-config=", .needs = TRAIT(LEGACY_CODES))                        \
	X(EVENT_CODE, "EventCode", CODE, .term = "event=")                                     \
	X(ANY_THREAD, "AnyThread", TERM, .field = FIELD_EVENT)                                 \
	X(PORT_MASK, "PortMask", TERM, .field = FIELD_EVENT)                                   \
	X(COUNTER_MASK, "CounterMask", TERM, .field = FIELD_EVENT)                             \
	X(EDGE_DETECT, "EdgeDetect", TERM, .field = FIELD_EVENT)                               \
	X(FC_MASK, "FCMask", TERM, .field = FIELD_EVENT)                                       \
	X(INVERT, "Invert", TERM, .field = FIELD_EVENT)                                        \
	X(SAMPLE_AFTER, "SampleAfterValue", TERM, .field = FIELD_EVENT)                        \
	X(UMASK, "UMask", TERM, .field = FIELD_EVENT)                                          \
	X(NODE_TYPE, "NodeType", TERM, .field = FIELD_EVENT)                                   \
	X(RD_WR_MASK, "RdWrMask", TERM, .field = FIELD_EVENT)                                  \
	X(EN_ALL_CORES, "EnAllCores", TERM, .field = FIELD_EVENT)                              \
	X(EN_ALL_SLICES, "EnAllSlices", TERM, .field = FIELD_EVENT)                            \
	X(SLICE_ID, "SliceId", TERM, .field = FIELD_EVENT)                                     \
	X(THREAD_MASK, "ThreadMask", TERM, .field = FIELD_EVENT)                               \
	X(EXT_SEL, "ExtSel", OWN, .field = FIELD_EVENT)                                        \
	X(FILTER, "Filter", OWN, .field = FIELD_EVENT)                                         \
	X(MSR_INDEX, "MSRIndex", OWN, .field = FIELD_EVENT)                                    \
	X(MSR_VALUE, "MSRValue", OWN, .field = FIELD_EVENT)                                    \
	X(EVENT_NAME, "EventName", OWN, .field = FIELD_NAME)                                   \
	X(ARCH_STD_EVENT, "ArchStdEvent", OWN, .field = FIELD_NAME)                            \
	X(BRIEF, "BriefDescription", OWN, .field = FIELD_DESC)                                 \
	X(PUBLIC, "PublicDescription", OWN, .field = FIELD_LONG_DESC)                          \
	X(DATA_LA, "Data_LA", OWN, .field = FIELD_DESC)                                        \
	X(ERRATA, "Errata", OWN, .field = FIELD_DESC)                                          \
	X(PEBS, "PEBS", OWN, .field = FIELD_DESC)                                              \
	X(UNIT, "Unit", OWN, .field = FIELD_PMU)                                               \
	X(SCALE_UNIT, "ScaleUnit", TEXT, .field = FIELD_UNIT)                                  \
	X(COMPAT, "Compat", TEXT, .field = FIELD_COMPAT)                                       \
	X(PER_PKG, "PerPkg", FLAG, .field = FIELD_PERPKG)                                      \
	X(DEPRECATED, "Deprecated", FLAG, .field = FIELD_DEPRECATED)                           \
	X(SHOW_EVENTS, "DefaultShowEvents", FLAG, .field = FIELD_SHOW_EVENTS,                  \
	  .needs = TRAIT(SHOW_EVENTS))                                                         \
	X(LATENCY_MEAN, "RetirementLatencyMean", OWN, .field = FIELD_LATENCY_MEAN,             \
	  .needs = TRAIT(LATENCIES))                                                           \
	X(LATENCY_MIN, "RetirementLatencyMin", OWN, .field = FIELD_LATENCY_MIN,                \
	  .needs = TRAIT(LATENCIES))                                                           \
	X(LATENCY_MAX, "RetirementLatencyMax", OWN, .field = FIELD_LATENCY_MAX,                \
	  .needs = TRAIT(LATENCIES))                                                           \
	X(METRIC_NAME, "MetricName", TEXT, .field = FIELD_METRIC_NAME)                         \
	X(METRIC_GROUP, "MetricGroup", TEXT, .field = FIELD_METRIC_GROUP)                      \
	X(NO_GROUP, "MetricgroupNoGroup", TEXT, .field = FIELD_NO_GROUP,                       \
	  .needs = TRAIT(METRIC_TABLES))                                                       \
	X(DEFAULT_GROUP, "DefaultMetricgroupName", TEXT, .field = FIELD_DEFAULT_GROUP,         \
	  .needs = TRAIT(METRIC_TABLES))                                                       \
	X(METRIC_EXPR, "MetricExpr", OWN, .field = FIELD_METRIC_EXPR)                          \
	X(THRESHOLD, "MetricThreshold", TEXT, .field = FIELD_THRESHOLD,                        \
	  .needs = TRAIT(METRIC_TABLES))                                                       \
	X(AGGREGATION, "AggregationMode", OWN, .field = FIELD_AGGR_MODE)                       \
	X(CONSTRAINT, "MetricConstraint", OWN, .field = FIELD_GROUPING)

enum key {
#define X(constant, ...) KEY_##constant,
	KEYS(X)
#undef X
	KEY_BUILT_IN, /* key_named() adds the others */
	KEY_MOST = 63,
	KEY_UNKNOWN = KEY_MOST,
};

#define KEY_LONGEST 23 /* bytes */

enum key_use {
	USE_TEXT,
	USE_FLAG,
	USE_CODE,
	USE_TERM,
	USE_OWN,
	USE_COUNT
};

extern struct key_info {
	const char *name;
	trait_set needs;
	enum key_use use;
	enum field field; /* that the key goes into */
	const char *term; /* of a CODE */
} keys[KEY_MOST];

extern enum key key_count;

typedef uint64_t key_set;
#define KEY_BIT(key) ((key_set)1 << (key))

static inline enum key key_set_first(key_set set)
{
	return (enum key)__builtin_ctzll(set);
}

/* The keys that have that use. */
key_set keys_used_as(enum key_use use);

/* Adds the key as a TERM if it is new. KEY_UNKNOWN if it is too long, or there is no room. */
enum key key_named(const char *name);

/* KEY_UNKNOWN for a key that is not among the keys. */
enum key key_of(const struct member *member);

struct keyed {
	key_set present; /* the wanted keys, less those whose last value is null */
	const struct member *member[KEY_MOST + 1]; /* the last of each that is present */
};

void keyed_fill(struct keyed *keyed, const struct scanner *scanner, key_set wanted);

/* The member, or NULL. */
static inline const struct member *keyed_get(const struct keyed *keyed, enum key key)
{
	return keyed->present & KEY_BIT(key) ? keyed->member[key] : NULL;
}

#endif
