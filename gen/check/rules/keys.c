// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Rules on the keys that an entry has, and the types of their values. */
#include "gen/base/bytes.h"
#include "gen/base/nearest.h"
#include "gen/check/rules.h"

/* Keys of vendors' lists that perf does not read, the usual ones first. See also lost.c. */
/* clang-format off */
static const char *const idle_keys[] = {
	"Counter", "Experimental", "CountersNumFixed", "CountersNumGeneric", "CollectPEBSRecord",
	"CounterHTOff", "CounterType", "ELLC", "L1_Hit_Indication", "Offcore", "PDIR_COUNTER",
	"PEBScounters", "PRECISE_STORE", "Speculative", "TakenAlone", "UMaskExt", "UMask2", "Equal",
};
/* clang-format on */

static bool is_idle(const struct member *member)
{
	for (size_t i = 0; i < ARRAY_SIZE(idle_keys); i++) {
		if (*member->key == *idle_keys[i] &&
		    bytes_are(member->key, member->key_size, idle_keys[i]))
			return true;
	}
	return false;
}

static void report_unknown_key(struct record_view *view, const struct member *member)
{
	struct nearest nearest = nearest_to(member->key, member->key_size);
	enum key meant = KEY_UNKNOWN;
	struct diag *diag;

	for (enum key key = 0; key < key_count; key++)
		meant = nearest_offer(&nearest, keys[key].name) ? key : meant;
	for (size_t i = 0; i < ARRAY_SIZE(idle_keys); i++)
		meant = nearest_offer(&nearest, idle_keys[i]) ? KEY_UNKNOWN : meant;
	if ((meant == KEY_EVENT_NAME || meant == KEY_METRIC_NAME || meant == KEY_ARCH_STD_EVENT) &&
	    member->type == VALUE_STRING) {
		view->notes.meant = intern_lower(member->value, member->value_size);
		if (!view->notes.spelling)
			view->notes.spelling = intern_text(member->value, member->value_size);
	}
	diag = complain_at(view, member, "unknown key \"%s\" is ignored%s",
			   diag_quote(member->key, member->key_size), did_you_mean(nearest.word));
	if (meant == KEY_UNKNOWN)
		return;
	if (nearest.distance <= 1 && !nearest.tied &&
	    !((view->converter->keyed.present | view->misspelt) & KEY_BIT(meant)) &&
	    member->key == view->converter->source->text + member->key_offset + 1)
		diag_repair(diag, member->key_offset + 1, member->key_size, nearest.word);
	view->misspelt |= KEY_BIT(meant);
}

void check_unknown_key(struct record_view *view)
{
	if ((size_t)__builtin_popcountll(view->converter->keyed.present) == view->member_count)
		return;
	for (size_t i = 0; i < view->member_count; i++) {
		const struct member *member = &view->members[i];
		enum key key = key_of(member);

		if (key == KEY_UNKNOWN && !is_idle(member))
			report_unknown_key(view, member);
		else if (key != KEY_UNKNOWN && !(view->converter->dialect->keys & KEY_BIT(key)) &&
			 !is_idle(member))
			complain_at(view, member,
				    "key \"%s\" is ignored: this release of perf does not read it",
				    keys[key].name);
	}
}

static int compare_keys(const struct member *a, const struct member *b)
{
	if (a->key_size != b->key_size)
		return a->key_size < b->key_size ? -1 : 1;
	return memcmp(a->key, b->key, a->key_size);
}

static int by_key_and_place(const void *left, const void *right)
{
	const struct member *a = *(const struct member *const *)left;
	const struct member *b = *(const struct member *const *)right;
	int order = compare_keys(a, b);

	return order ? order : ORDER(a, b);
}

/* Nearly every entry is cleared here, by a filter of one bit for each key. */
static bool may_repeat_a_key(const struct record_view *view)
{
	uint64_t seen[16] = { 0 };

	for (size_t i = 0; i < view->member_count; i++) {
		const struct member *member = &view->members[i];
		uint32_t size = member->key_size, bit = 0;

		if (size)
			bit = (size << 16 | (member->key[0] & 255) << 8 |
			       (member->key[size - 1] & 255)) *
				      0x9e3779b1U >>
			      22;
		if (seen[bit / 64] >> bit % 64 & 1)
			return true;
		seen[bit / 64] |= (uint64_t)1 << bit % 64;
	}
	return false;
}

static void report_duplicate_key(struct record_view *view, const struct member *first,
				 const struct member *again)
{
	const struct source *source = view->converter->source;
	struct diag *diag =
		complain_at(view, again, "key \"%s\" is given twice, and \"%s\" replaces \"%s\"",
			    diag_quote(again->key, again->key_size),
			    diag_quote(again->value, again->value_size),
			    diag_quote(first->value, first->value_size));
	size_t start = member_end(source, again - 1);

	diag->other = source_place(source, first->key_offset);
	view->faulty |= KEY_BIT(key_of(again));
	if (first->type == again->type && first->value_size == again->value_size &&
	    !memcmp(first->value, again->value, again->value_size))
		diag_repair(diag, start, member_end(source, again) - start, "");
}

void check_duplicate_key(struct record_view *view)
{
	ARRAY(const struct member *) sorted = { 0 };

	if (!may_repeat_a_key(view))
		return;
	for (size_t i = 0; i < view->member_count; i++)
		*array_push(&sorted) = &view->members[i];
	array_sort(&sorted, by_key_and_place);
	for (size_t i = 1; i < sorted.count; i++) {
		if (!compare_keys(sorted.at[i - 1], sorted.at[i]))
			report_duplicate_key(view, sorted.at[i - 1], sorted.at[i]);
	}
	free(sorted.at);
}

static bool takes_numbers(const struct member *member)
{
	enum key key = key_of(member);

	return key == KEY_LATENCY_MEAN || key == KEY_LATENCY_MIN || key == KEY_LATENCY_MAX ||
	       bytes_are(member->key, member->key_size, "CountersNumFixed") ||
	       bytes_are(member->key, member->key_size, "CountersNumGeneric");
}

/* The string that a bare integer or a truth value certainly stands for, or NULL. */
static const char *as_string(const struct member *member)
{
	char *text;

	if (member->type == VALUE_TRUE || member->type == VALUE_FALSE)
		return member->type == VALUE_TRUE ? "\"1\"" : "\"0\"";
	if (member->type != VALUE_NUMBER ||
	    strspn(member->value, "0123456789") != member->value_size)
		return NULL;
	text = store_alloc(member->value_size + 3);
	text[0] = text[member->value_size + 1] = '"';
	memcpy(text + 1, member->value, member->value_size);
	return text;
}

void check_value_type(struct record_view *view)
{
	for (size_t i = 0; i < view->member_count; i++) {
		const struct member *member = &view->members[i];
		struct diag *diag;
		enum key key;

		if (member->type == VALUE_STRING ||
		    (member->type == VALUE_NUMBER && takes_numbers(member)))
			continue;
		key = key_of(member);
		if (key == KEY_UNKNOWN ? !is_idle(member) : view->faulty & KEY_BIT(key))
			continue;
		diag = complain_at(view, member, "%s %s must be a string",
				   diag_quote(member->key, member->key_size),
				   diag_quote(member->value, member->value_size));
		view->faulty |= KEY_BIT(key);
		if (as_string(member))
			diag_repair(diag, member->value_offset, member->value_size,
				    as_string(member));
	}
}
