/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the steps that turn an object into a record share: its values, and a way to report them. */
#ifndef PMUTAB_GEN_MODEL_VALUES_H
#define PMUTAB_GEN_MODEL_VALUES_H

#include "gen/expr/expr.h"
#include "gen/model/dialect.h"

/* Zeroed at first, and reused from object to object. */
struct converter {
	const struct dialect *dialect; /* the same all its life */
	const struct source *source;
	struct diags *diags;
	struct keyed keyed;
	bool keeps_formulas; /* for formula_of() */

	struct buffer text, suffix; /* scratch */
	struct intern_queue queue; /* the fields that are not set yet */
	struct expr_parser parser;
	intern_id digits[2]; /* "0" and "1", once they are needed */
	intern_id last_unit, last_pmu; /* neighbours mostly share their Unit */

	/* The same few codes and masks come again and again: what each adds to an event string. */
	struct known_term {
		uint64_t value; /* up to eight bytes, none of them NUL */
		uint16_t source; /* a CODE key, or KEY_MOST plus a row of the terms */
		unsigned char size;
		char text[21];
	} terms[256];
};

struct value {
	const char *text;
	size_t size; /* 0 if absent, empty or reported */
};

/* Reports at the key, naming the entry, the key and its value before the complaint. */
__attribute__((format(printf, 4, 5), returns_nonnull)) struct diag *
value_error(struct converter *converter, enum key key, const char *rule, const char *format, ...);

struct value value_of_other_type(struct converter *converter, enum key key, bool numeric);

static inline struct value value_of(struct converter *converter, enum key key, bool numeric)
{
	const struct member *member = keyed_get(&converter->keyed, key);

	if (!member)
		return (struct value){ "", 0 };
	if (member->type != VALUE_STRING)
		return value_of_other_type(converter, key, numeric);
	return (struct value){ member->value, member->value_size };
}

/* A value that must be a string. */
static inline struct value value_text(struct converter *converter, enum key key)
{
	return value_of(converter, key, false);
}

/* A value that may also be an integer, or a boolean, which reads as 1 or 0. */
static inline struct value value_numeric(struct converter *converter, enum key key)
{
	return value_of(converter, key, true);
}

/* The keys whose values perf must match exactly. */
#define MATCHED_KEYS                                                         \
	(KEY_BIT(KEY_UNIT) | KEY_BIT(KEY_COMPAT) | KEY_BIT(KEY_EVENT_NAME) | \
	 KEY_BIT(KEY_METRIC_NAME))

/* The value without the white space at its ends, no-break spaces included. */
struct value value_trimmed(struct value value);

bool report_padding(struct converter *converter, enum key key, struct value value);

/* Reports white space around the value of one of the MATCHED_KEYS, and says whether it has. */
static inline bool refuse_padding(struct converter *converter, enum key key, struct value value)
{
	/* Beyond ASCII, a byte is negative here. */
	return MATCHED_KEYS & KEY_BIT(key) && value.size &&
	       ((signed char)value.text[0] <= ' ' ||
		(signed char)value.text[value.size - 1] <= ' ') &&
	       report_padding(converter, key, value);
}

/* The member that names the object, or NULL. */
const struct member *keyed_name(const struct keyed *keyed);

#endif
