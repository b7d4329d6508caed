// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The rule on keys of Intel's lists that belong to the encoding, but do not get there. */
#include "gen/analysis/terms.h"
#include "gen/base/bytes.h"
#include "gen/check/rules.h"
#include "gen/model/encoding.h"

#define MASK_BITS 8
#define WIDEST_CORE_MASK 16

static uint64_t number_of(const struct member *member)
{
	uint64_t number;

	if (!member ||
	    !encoding_parse_number((struct value){ member->value, member->value_size }, &number))
		return 0;
	return number;
}

/* The member, if it is not zero and the tree's generator has no term for it. */
static const struct member *unread(const struct record_view *view, const char *key)
{
	const struct member *member = scan_member(view->scanner, key);

	return number_of(member) && !(view->converter->dialect->keys & KEY_BIT(key_of(member)))
		       ? member
		       : NULL;
}

/* Whether the driver, as far as it is known, would take the event with that term. */
static bool can_fold(const struct record_view *view, const char *term)
{
	const intern_id *field = view->record->field;
	struct drivers drivers = { 0 };
	enum refusal_kind kind;

	if (view->faulty || view->standard || !view->file->model ||
	    encoding_of_name(view->converter->dialect, field[FIELD_NAME]))
		return false;
	drivers_find(&drivers, view->facts, view->tree, view->file->model);
	kind = drivers_judge(&drivers, text_of(field[FIELD_PMU]), term).kind;
	free(drivers.machines.at);
	return kind == NOT_REFUSED || kind == NO_SUCH_PMU;
}

/* Gives the key its value in the lost member's place, or else in its own. */
static void fold(struct record_view *view, struct diag *diag, const struct member *lost,
		 enum key key, const char *value)
{
	const struct member *own = keyed_get(&view->converter->keyed, key);
	const struct source *source = view->converter->source;
	size_t start = lost->key_offset, end = member_end(source, lost);

	if (!own) {
		diag_repair(diag, start, end - start,
			    store_printf("\"%s\": \"%s\"", keys[key].name, value));
		return;
	}
	diag_repair(diag, own->value_offset, member_end(source, own) - own->value_offset,
		    store_printf("\"%s\"", value));
	if (lost > view->members)
		start = member_end(source, lost - 1);
	else
		end = lost[1].key_offset;
	diag_repair(diag, start, end - start, "");
}

/* Beside a PortMask or an FCMask, it only repeats those. */
static void check_mask(struct record_view *view, const struct member *lost)
{
	const struct keyed *keyed = &view->converter->keyed;
	uint64_t high = number_of(lost), low = number_of(keyed_get(keyed, KEY_UMASK));
	struct value own = sound_value(view, KEY_UMASK);
	const char *whole;
	struct diag *diag;

	if (!lost || low >> MASK_BITS == high || number_of(keyed_get(keyed, KEY_PORT_MASK)) ||
	    number_of(keyed_get(keyed, KEY_FC_MASK)))
		return;
	diag = complain_at(
		view, lost, "%s \"%s\" is dropped; perf needs it in UMask, from bit 8 up",
		diag_quote(lost->key, lost->key_size), diag_quote(lost->value, lost->value_size));
	whole = store_printf("%#llx", (unsigned long long)(high << MASK_BITS | low));
	if (!(low >> MASK_BITS) && !memchr(own.text, ',', own.size) &&
	    !(high >> ((pmu_is_core(view->record->field[FIELD_PMU]) ? WIDEST_CORE_MASK : 64) -
		       MASK_BITS)) &&
	    can_fold(view, store_printf("umask=%s", whole)))
		fold(view, diag, lost, KEY_UMASK, whole);
}

static void check_equal(struct record_view *view, const struct member *lost)
{
	const char *terms = text_of(terms_by_value(view->record->field[FIELD_EVENT], false));
	struct diag *diag;

	if (!lost || terms_contain(terms, "eq=1", 4) || terms_contain(terms, "eq", 2))
		return;
	diag = complain_at(view, lost, "Equal \"%s\" is dropped; perf needs it as the Filter eq=1",
			   diag_quote(lost->value, lost->value_size));
	if (number_of(lost) == 1 && !keyed_get(&view->converter->keyed, KEY_FILTER) &&
	    can_fold(view, "eq=1"))
		fold(view, diag, lost, KEY_FILTER, "eq=1");
}

/* It only ever adds to EventCode. Beside ArchStdEvent, another rule speaks. */
static void check_select(struct record_view *view)
{
	const intern_id *field = view->record->field;
	const struct member *lost = keyed_get(&view->converter->keyed, KEY_EXT_SEL);

	if (!number_of(lost) || view->standard || view->faulty & KEY_BIT(KEY_EXT_SEL))
		return;
	if (encoding_of_name(view->converter->dialect, field[FIELD_NAME]) ||
	    !starts_with(text_of(field[FIELD_EVENT]), keys[KEY_EVENT_CODE].term))
		complain(view, KEY_EXT_SEL, "is dropped, since the encoding is %s",
			 quoted(field[FIELD_EVENT]));
}

void check_lost_value(struct record_view *view)
{
	if (!view->record->field[FIELD_NAME])
		return;
	if ((size_t)__builtin_popcountll(view->converter->keyed.present) != view->member_count) {
		check_mask(view, unread(view, "UMaskExt"));
		check_mask(view, unread(view, "UMask2"));
		check_equal(view, unread(view, "Equal"));
	}
	check_select(view);
}
