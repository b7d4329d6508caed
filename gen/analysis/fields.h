/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A record's fields as perf's structs name them, and when two values of one mean the same. */
#ifndef PMUTAB_GEN_ANALYSIS_FIELDS_H
#define PMUTAB_GEN_ANALYSIS_FIELDS_H

#include "gen/model/record.h"

typedef uint32_t field_set;
#define FIELD_BIT(field) ((field_set)1 << (field))

/* The fields that perf has for an event or a metric, the name and the PMU aside. */
field_set fields_of(bool metric);

static inline enum field name_field(bool metric)
{
	return metric ? FIELD_METRIC_NAME : FIELD_NAME;
}

/* The field that says what is counted. */
static inline enum field defining_field(bool metric)
{
	return metric ? FIELD_METRIC_EXPR : FIELD_EVENT;
}

const char *field_name(enum field field);

/* As a reader wants it: enumerations by their words. NULL if the field is not set. */
const char *field_text(const struct record *record, enum field field);

/* Equal for values that differ only in how they are written. */
intern_id field_meaning(const struct record *record, enum field field);

#endif
