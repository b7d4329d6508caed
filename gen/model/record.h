/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A record: the finished values of one JSON object, which is an event, a metric or both. */
#ifndef PMUTAB_GEN_MODEL_RECORD_H
#define PMUTAB_GEN_MODEL_RECORD_H

#include "gen/base/intern.h"

enum field {
	FIELD_EVENT,
	FIELD_NAME,
	FIELD_PMU,
	FIELD_METRIC_NAME,
	FIELD_DESC,
	FIELD_LONG_DESC,
	FIELD_TOPIC,
	FIELD_UNIT,
	FIELD_COMPAT,
	FIELD_PERPKG,
	FIELD_DEPRECATED,
	FIELD_LATENCY_MEAN,
	FIELD_LATENCY_MIN,
	FIELD_LATENCY_MAX,
	FIELD_METRIC_GROUP,
	FIELD_METRIC_EXPR,
	FIELD_THRESHOLD,
	FIELD_NO_GROUP,
	FIELD_DEFAULT_GROUP,
	FIELD_AGGR_MODE,
	FIELD_GROUPING,
	FIELD_SHOW_EVENTS,
	FIELD_COUNT,
};

/* Every field is text, 0 if it is absent. Flags and enumerations are one digit. */
struct record {
	intern_id field[FIELD_COUNT];
};

/* Records are interned, so equal ones share an id. */
static inline const struct record *record_of(intern_id id)
{
	return (const struct record *)text_of(id);
}

/* The value of a flag or an enumeration. */
static inline unsigned int record_number(const struct record *record, enum field field)
{
	return record->field[field] ? *text_of(record->field[field]) - '0' : 0;
}

/* A record where it stands. */
struct entry {
	intern_id record;
	uint32_t file; /* index in the tree */
	uint32_t offset; /* of the opening brace */
	uint32_t name_offset; /* of the key that names it, else of the brace */
};

static inline intern_id entry_field(const struct entry *entry, enum field field)
{
	return record_of(entry->record)->field[field];
}

#endif
