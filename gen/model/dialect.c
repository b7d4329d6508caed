// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/dialect.h"

const struct dialect *dialect_new(const struct release *release, const struct script *jevents)
{
	struct dialect *dialect = store_alloc(sizeof(*dialect));
	const struct lookup *terms = &dialect->lookups[LOOKUP_TERMS];

	dialect->traits = release_traits(release);
	release_lookups(release, dialect->lookups);
	for (enum lookup_kind kind = 0; jevents && kind < LOOKUP_COUNT; kind++) {
		if (jevents->has[kind])
			dialect->lookups[kind] = jevents->lookups[kind];
	}

	dialect->key_of_term = store_alloc(terms->count * sizeof(*dialect->key_of_term));
	for (size_t i = 0; i < terms->count; i++) {
		enum key key = key_named(terms->rows[i].from);

		/* Reading the key would also switch on what a later release does with it. */
		if (key == KEY_UNKNOWN || !traits_include(dialect->traits, keys[key].needs))
			return NULL;
		dialect->key_of_term[i] = key;
		dialect->term_keys |= KEY_BIT(key);
	}

	dialect->keys = dialect->term_keys;
	for (enum key key = 0; key < key_count; key++) {
		if (keys[key].use != USE_TERM && traits_include(dialect->traits, keys[key].needs))
			dialect->keys |= KEY_BIT(key);
	}
	return dialect;
}

const struct dialect *dialect_for_vendors(const struct dialect *dialect)
{
	struct dialect *copy = store_copy(dialect, sizeof(*copy));

	copy->shows_lost_msr = true;
	return copy;
}
