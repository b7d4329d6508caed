// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/import/keys.h"

#include "gen/analysis/pairing.h"
#include "gen/analysis/terms.h"
#include "gen/base/bytes.h"
#include "gen/model/encoding.h"
#include "tools/common/json.h"

enum comparison {
	AS_TEXT,
	AS_NUMBER, /* the first of a list; 0 if it is absent */
	AS_NEEDED_NUMBER, /* which 0 and absence tell apart */
	AS_FRACTION
};

/* No other key is touched. The vendors' entries have the last five in other keys. */
static const struct owned_key {
	const char *name;
	unsigned int part;
	enum comparison comparison;
} owned_keys[] = {
	{ "BriefDescription", PART_DETAILS, AS_TEXT },
	{ "PublicDescription", PART_DETAILS, AS_TEXT },
	{ "Counter", PART_DETAILS, AS_TEXT },
	{ "Errata", PART_DETAILS, AS_TEXT },
	{ "Data_LA", PART_DETAILS, AS_NUMBER },
	{ "Deprecated", PART_DETAILS, AS_NUMBER },
	{ "Experimental", PART_DETAILS, AS_NUMBER },
	{ "PEBS", PART_DETAILS, AS_NUMBER },
	{ "PerPkg", PART_DETAILS, AS_NUMBER },
	{ "SampleAfterValue", PART_DETAILS, AS_NUMBER },
	{ "RetirementLatencyMax", PART_DETAILS, AS_FRACTION },
	{ "RetirementLatencyMean", PART_DETAILS, AS_FRACTION },
	{ "RetirementLatencyMin", PART_DETAILS, AS_FRACTION },
	{ "Unit", PART_UNIT, AS_TEXT },
	{ "AnyThread", PART_ENCODING, AS_NUMBER },
	{ "CounterMask", PART_ENCODING, AS_NUMBER },
	{ "EdgeDetect", PART_ENCODING, AS_NUMBER },
	{ "EventCode", PART_ENCODING, AS_NUMBER },
	{ "FCMask", PART_ENCODING, AS_NUMBER },
	{ "Invert", PART_ENCODING, AS_NUMBER },
	{ "MSRIndex", PART_ENCODING, AS_NUMBER },
	{ "MSRValue", PART_ENCODING, AS_NEEDED_NUMBER },
	{ "PortMask", PART_ENCODING, AS_NUMBER },
	{ "UMask", PART_ENCODING, AS_NUMBER },
	{ "ConfigCode", PART_ENCODING, AS_TEXT },
	{ "Equal", PART_ENCODING, AS_NUMBER },
	{ "ExtSel", PART_ENCODING, AS_NUMBER },
	{ "UMask2", PART_ENCODING, AS_NUMBER },
	{ "UMaskExt", PART_ENCODING, AS_NUMBER },
};

static const char *text_of_member(const struct member *member)
{
	return member ? store_copy(member->value, member->value_size) : "";
}

static bool number_of(const struct member *member, uint64_t *number)
{
	const char *comma = member ? memchr(member->value, ',', member->value_size) : NULL;

	*number = 0;
	return !member || !member->value_size ||
	       encoding_parse_number(
		       (struct value){ member->value, comma ? (size_t)(comma - member->value)
							    : member->value_size },
		       number);
}

static bool are_equal(const struct member *a, const struct member *b, enum comparison comparison)
{
	uint64_t left, right;

	if (a && b && a->value_size == b->value_size && !memcmp(a->value, b->value, a->value_size))
		return true;
	if (comparison == AS_TEXT)
		return !(a && a->value_size) && !(b && b->value_size);
	if (comparison == AS_FRACTION)
		return strtod(text_of_member(a), NULL) == strtod(text_of_member(b), NULL);
	if (comparison == AS_NEEDED_NUMBER && b && !(a && a->value_size))
		return false;
	return number_of(a, &left) && number_of(b, &right) && left == right;
}

/* Without a member, the key is removed. */
static void take(struct key_changes *changes, const char *key, const struct scanner *scanner,
		 const struct member *member)
{
	const struct source *source = scanner->source;

	*array_push(changes) = (struct key_change){
		key, member ? store_copy(source->text + member->value_offset,
					 member_end(source, member) - member->value_offset)
			    : NULL
	};
}

static bool is_unread(const struct dialect *dialect, const struct member *member)
{
	return member && key_of(member) != KEY_UNKNOWN &&
	       !(dialect->keys & KEY_BIT(key_of(member)));
}

/* The vendor's Filter has at most one term. Ours stay, but for those that the vendor decides. */
static void merge_filter(struct key_changes *changes, const struct dialect *dialect,
			 const char *ours, const char *theirs)
{
	size_t name_size = strcspn(theirs, "=") + 1;
	const char *merged = theirs;
	json_t *string;
	char *quoted;

	for (const char *at = ours, *end; *at; at = end + !!*end) {
		const char *term = at + strspn(at, " ");

		end = strchrnul(at, ',');
		if (!term_is_vendors(dialect, term) && strncmp(term, theirs, name_size))
			merged = store_printf("%s%s%.*s", merged, *merged ? "," : "",
					      (int)(end - at), at);
	}
	if (terms_by_value(intern_string(merged), true) ==
	    terms_by_value(intern_string(ours), true))
		return;
	if (!*merged) {
		*array_push(changes) = (struct key_change){ "Filter", NULL };
		return;
	}
	string = json_text(merged);
	quoted = must_have(json_dumps(string, JSON_ENCODE_ANY));
	*array_push(changes) = (struct key_change){ "Filter", store_copy(quoted, strlen(quoted)) };
	free(quoted);
	json_decref(string);
}

/* Such text may be somebody's own, and keeping it makes no value wrong. */
static bool says_more(const struct member *own, const struct scanner *theirs)
{
	return !strstr(text_of_member(scan_member(theirs, "BriefDescription")),
		       text_of_member(own));
}

void keys_update(struct key_changes *changes, const struct dialect *dialect,
		 const struct scanner *ours, const struct scanner *theirs, unsigned int parts)
{
	for (const struct owned_key *key = owned_keys; key < owned_keys + ARRAY_SIZE(owned_keys);
	     key++) {
		const struct member *own, *wanted;

		if (!(parts & key->part))
			continue;
		own = scan_member(ours, key->name);
		wanted = scan_member(theirs, key->name);
		if (!wanted && key->part == PART_DETAILS &&
		    (!(parts & PART_OLD_DETAILS) ||
		     (key->comparison == AS_TEXT && says_more(own, theirs))))
			continue;
		if (!are_equal(own, wanted, key->comparison) && !is_unread(dialect, wanted))
			take(changes, key->name, theirs, wanted);
	}
	if (parts & PART_ENCODING)
		merge_filter(changes, dialect, text_of_member(scan_member(ours, "Filter")),
			     text_of_member(scan_member(theirs, "Filter")));
}

void keys_copy(struct key_changes *changes, const struct dialect *dialect,
	       const struct scanner *theirs)
{
	array_for_each(member, &theirs->members) {
		if (!is_unread(dialect, member))
			take(changes, store_copy(member->key, member->key_size), theirs, member);
	}
}

void keys_refer(struct key_changes *changes, const struct scanner *theirs)
{
	const struct member *description = scan_member(theirs, "PublicDescription");

	take(changes, "ArchStdEvent", theirs, scan_member(theirs, "EventName"));
	if (description)
		take(changes, "PublicDescription", theirs, description);
}

void keys_detach(struct key_changes *changes, const struct scanner *ours,
		 const struct scanner *theirs)
{
	take(changes, "ArchStdEvent", theirs, NULL);
	take(changes, "EventCode", theirs, scan_member(theirs, "EventCode"));
	if (!scan_member(ours, "EventName"))
		take(changes, "EventName", ours, scan_member(ours, "ArchStdEvent"));
	if (!scan_member(ours, "BriefDescription"))
		take(changes, "BriefDescription", theirs, scan_member(theirs, "BriefDescription"));
}
