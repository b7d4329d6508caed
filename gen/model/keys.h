/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The JSON keys that mean something, and one object's members sorted by them. */
#ifndef PMUTAB_GEN_MODEL_KEYS_H
#define PMUTAB_GEN_MODEL_KEYS_H

#include "gen/model/era.h"
#include "gen/model/record.h"
#include "gen/read/scan.h"

/*
 * X(constant, spelling, first era, use, field or term). The uses:
 *   TEXT  is copied to the field       FLAG  sets the field to "0" or "1"
 *   CODE  opens the event string       TERM  is added to the event string
 *   OWN   has code of its own
 * The first CODE present wins, and TERMs come in this order.
 */
#define KEYS(X)                                                                              \
	X(CONFIG_CODE, "ConfigCode", 6_1, CODE, .term = "config=")                           \
	X(EVENTID_CODE, "EventidCode", 6_12, CODE, .term = "eventid=")                       \
	X(LEGACY_CONFIG, "LegacyConfigCode", 7_3, CODE, .term = "legacy-hardware-config=")   \
	X(LEGACY_CACHE, "LegacyCacheCode", 7_3, CODE, .term = "legacy-cache-config=")        \
	X(EVENT_CODE, "EventCode", 6_1, CODE, .term = "event=")                              \
	X(ANY_THREAD, "AnyThread", 6_1, TERM, .term = "any=")                                \
	X(PORT_MASK, "PortMask", 6_1, TERM, .term = "ch_mask=")                              \
	X(COUNTER_MASK, "CounterMask", 6_1, TERM, .term = "cmask=")                          \
	X(EDGE_DETECT, "EdgeDetect", 6_1, TERM, .term = "edge=")                             \
	X(FC_MASK, "FCMask", 6_1, TERM, .term = "fc_mask=")                                  \
	X(INVERT, "Invert", 6_1, TERM, .term = "inv=")                                       \
	X(SAMPLE_AFTER, "SampleAfterValue", 6_1, TERM, .term = "period=")                    \
	X(UMASK, "UMask", 6_1, TERM, .term = "umask=")                                       \
	X(NODE_TYPE, "NodeType", 6_12, TERM, .term = "type=")                                \
	X(RD_WR_MASK, "RdWrMask", 6_12, TERM, .term = "rdwrmask=")                           \
	X(EN_ALL_CORES, "EnAllCores", 6_12, TERM, .term = "enallcores=")                     \
	X(EN_ALL_SLICES, "EnAllSlices", 6_12, TERM, .term = "enallslices=")                  \
	X(SLICE_ID, "SliceId", 6_12, TERM, .term = "sliceid=")                               \
	X(THREAD_MASK, "ThreadMask", 6_12, TERM, .term = "threadmask=")                      \
	X(EXT_SEL, "ExtSel", 6_1, OWN, .field = FIELD_EVENT)                                 \
	X(FILTER, "Filter", 6_1, OWN, .field = FIELD_EVENT)                                  \
	X(MSR_INDEX, "MSRIndex", 6_1, OWN, .field = FIELD_EVENT)                             \
	X(MSR_VALUE, "MSRValue", 6_1, OWN, .field = FIELD_EVENT)                             \
	X(EVENT_NAME, "EventName", 6_1, OWN, .field = FIELD_NAME)                            \
	X(ARCH_STD_EVENT, "ArchStdEvent", 6_1, OWN, .field = FIELD_NAME)                     \
	X(BRIEF, "BriefDescription", 6_1, OWN, .field = FIELD_DESC)                          \
	X(PUBLIC, "PublicDescription", 6_1, OWN, .field = FIELD_LONG_DESC)                   \
	X(DATA_LA, "Data_LA", 6_1, OWN, .field = FIELD_DESC)                                 \
	X(ERRATA, "Errata", 6_1, OWN, .field = FIELD_DESC)                                   \
	X(PEBS, "PEBS", 6_1, OWN, .field = FIELD_DESC)                                       \
	X(UNIT, "Unit", 6_1, OWN, .field = FIELD_PMU)                                        \
	X(SCALE_UNIT, "ScaleUnit", 6_1, TEXT, .field = FIELD_UNIT)                           \
	X(COMPAT, "Compat", 6_1, TEXT, .field = FIELD_COMPAT)                                \
	X(PER_PKG, "PerPkg", 6_1, FLAG, .field = FIELD_PERPKG)                               \
	X(DEPRECATED, "Deprecated", 6_1, FLAG, .field = FIELD_DEPRECATED)                    \
	X(SHOW_EVENTS, "DefaultShowEvents", 7_3, FLAG, .field = FIELD_SHOW_EVENTS)           \
	X(LATENCY_MEAN, "RetirementLatencyMean", 7_3, OWN, .field = FIELD_LATENCY_MEAN)      \
	X(LATENCY_MIN, "RetirementLatencyMin", 7_3, OWN, .field = FIELD_LATENCY_MIN)         \
	X(LATENCY_MAX, "RetirementLatencyMax", 7_3, OWN, .field = FIELD_LATENCY_MAX)         \
	X(METRIC_NAME, "MetricName", 6_1, TEXT, .field = FIELD_METRIC_NAME)                  \
	X(METRIC_GROUP, "MetricGroup", 6_1, TEXT, .field = FIELD_METRIC_GROUP)               \
	X(NO_GROUP, "MetricgroupNoGroup", 6_12, TEXT, .field = FIELD_NO_GROUP)               \
	X(DEFAULT_GROUP, "DefaultMetricgroupName", 6_12, TEXT, .field = FIELD_DEFAULT_GROUP) \
	X(METRIC_EXPR, "MetricExpr", 6_1, OWN, .field = FIELD_METRIC_EXPR)                   \
	X(THRESHOLD, "MetricThreshold", 6_12, TEXT, .field = FIELD_THRESHOLD)                \
	X(AGGREGATION, "AggregationMode", 6_1, OWN, .field = FIELD_AGGR_MODE)                \
	X(CONSTRAINT, "MetricConstraint", 6_1, OWN, .field = FIELD_GROUPING)

enum key {
#define X(constant, ...) KEY_##constant,
	KEYS(X)
#undef X
	KEY_COUNT,
	KEY_UNKNOWN = KEY_COUNT,
};

enum key_use {
	USE_TEXT,
	USE_FLAG,
	USE_CODE,
	USE_TERM,
	USE_OWN,
	USE_COUNT
};

extern const struct key_info {
	const char *name;
	enum era since;
	enum key_use use;
	enum field field; /* that the key goes into */
	const char *term;
} keys[KEY_COUNT];

typedef uint64_t key_set;
#define KEY_BIT(key) ((key_set)1 << (key))

static inline enum key key_set_first(key_set set)
{
	return (enum key)__builtin_ctzll(set);
}

/* The keys that have that use. */
key_set keys_used_as(enum key_use use);

/* KEY_UNKNOWN for a key that no era knows. */
enum key key_of(const struct member *member);

struct keyed {
	key_set present; /* the era's keys, less those whose last value is null */
	const struct member *member[KEY_COUNT + 1]; /* the last of each that is present */
};

void keyed_fill(struct keyed *keyed, const struct scanner *scanner, enum era era);

/* The member, or NULL. */
static inline const struct member *keyed_get(const struct keyed *keyed, enum key key)
{
	return keyed->present & KEY_BIT(key) ? keyed->member[key] : NULL;
}

#endif
