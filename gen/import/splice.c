// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/import/splice.h"

#include <ctype.h>

#include "gen/base/bytes.h"

#define SPACES " \t\r\n"

/* The white space of an object, and before it. */
struct style {
	const char *before_object, *before_first_key, *before_key, *colon, *before_end;
};

/* One object of the new text. */
struct item {
	const struct record *record;
	const struct entry *entry; /* NULL if it is new */
	const struct edit *edit; /* NULL if it stays as it is */
	uint64_t code; /* 0 if names give the order */
	uint32_t offset; /* its own, or that of the object that it follows; 0 before the first */
	size_t rank;
};

struct splicer {
	struct buffer *out;
	const struct source *source;
	struct scanner scanner;
	struct style style;
	size_t done; /* of the source */
};

static const char *space_before(const struct source *source, size_t offset)
{
	size_t start = offset;

	while (start && strchr(SPACES, source->text[start - 1]))
		start--;
	return store_copy(source->text + start, offset - start);
}

/* Also reads the object. Without members it shows too little, and the last style stays. */
static void learn_style(struct splicer *splicer, uint32_t offset)
{
	const struct source *source = splicer->source;
	const struct scanner *scanner = &splicer->scanner;
	struct style *style = &splicer->style;
	const struct member *first;
	size_t key_end;

	if (!scan_object_at(&splicer->scanner, offset) || !scanner->members.count)
		return;
	first = scanner->members.at;
	for (key_end = first->value_offset; source->text[key_end - 1] != '"';)
		key_end--;
	style->before_object = space_before(source, offset);
	style->before_first_key = space_before(source, first->key_offset);
	style->before_key = *style->before_first_key ? style->before_first_key : " ";
	if (scanner->members.count > 1)
		style->before_key = space_before(source, first[1].key_offset);
	style->colon = store_copy(source->text + key_end, first->value_offset - key_end);
	style->before_end = space_before(source, scan_offset(scanner) - 1);
}

static void begin_member(struct splicer *splicer, size_t *written, const char *space)
{
	buffer_add_string(splicer->out, *written ? "," : splicer->style.before_first_key);
	buffer_add_string(splicer->out, (*written)++ ? space : "");
}

static void add_member(struct splicer *splicer, size_t *written, const struct key_change *change)
{
	begin_member(splicer, written, splicer->style.before_key);
	buffer_printf(splicer->out, "\"%s\"%s%s", change->key, splicer->style.colon, change->value);
}

static const struct key_change *change_of(const struct edit *edit, const struct member *member)
{
	for (size_t i = 0; i < edit->change_count; i++) {
		if (bytes_are(member->key, member->key_size, edit->changes[i].key))
			return &edit->changes[i];
	}
	return NULL;
}

/* A new key goes before the first that sorts after it. The scanner has the old members. */
static void write_object(struct splicer *splicer, const struct edit *edit)
{
	const struct key_change *next = edit->changes, *end = next + edit->change_count;
	const struct scanner *scanner = &splicer->scanner;
	const struct source *source = splicer->source;
	size_t written = 0;

	buffer_add_char(splicer->out, '{');
	for (size_t i = 0; edit->entry && i < scanner->members.count; i++) {
		const struct member *member = &scanner->members.at[i];
		const struct key_change *change = change_of(edit, member);

		for (;
		     next < end && strcmp(next->key, store_copy(member->key, member->key_size)) < 0;
		     next++) {
			if (next->value && !scan_member(scanner, next->key))
				add_member(splicer, &written, next);
		}
		if (change && !change->value)
			continue;
		begin_member(splicer, &written,
			     i ? space_before(source, member->key_offset)
			       : splicer->style.before_key);
		buffer_add(splicer->out, source->text + member->key_offset,
			   (change ? member->value_offset : member_end(source, member)) -
				   member->key_offset);
		buffer_add_string(splicer->out, change ? change->value : "");
	}
	for (; next < end; next++) {
		if (next->value && !(edit->entry && scan_member(scanner, next->key)))
			add_member(splicer, &written, next);
	}
	buffer_printf(splicer->out, "%s}", splicer->style.before_end);
}

static void copy_up_to(struct splicer *splicer, size_t offset)
{
	buffer_add(splicer->out, splicer->source->text + splicer->done, offset - splicer->done);
	splicer->done = offset;
}

/* Linux sorts names in upper case, where '_' comes after the letters. */
static int compare_names(const struct record *a, const struct record *b, enum field field)
{
	const char *left = text_of(a->field[field]), *right = text_of(b->field[field]);

	while (*left && *left == *right) {
		left++;
		right++;
	}
	return ORDER(toupper((unsigned char)*left), toupper((unsigned char)*right));
}

static int by_order(const void *left, const void *right)
{
	const struct item *a = left, *b = right;

	return ORDER(a->code, b->code) ?: compare_names(a->record, b->record, FIELD_NAME) ?:
		compare_names(a->record, b->record, FIELD_METRIC_NAME) ?:
		compare_names(a->record, b->record, FIELD_PMU) ?: ORDER(a->rank, b->rank);
}

static int by_place(const void *left, const void *right)
{
	const struct item *a = left, *b = right;

	return ORDER(a->offset, b->offset) ?: ORDER(a->rank, b->rank);
}

static uint64_t code_of(const struct record *record)
{
	const char *equals = strchr(text_of(record->field[FIELD_EVENT]), '=');

	return equals ? strtoull(equals + 1, NULL, 0) : 0;
}

/* Returns them in the order of the new text. A new one follows the old one that sorts before it. */
static struct item *list_items(const struct edit *edits, size_t count, bool by_name, size_t *total)
{
	const struct file_content *content = edits->file ? edits->file->content : NULL;
	size_t old_count = content ? content->count : 0;
	struct item *items = xcalloc(old_count + count, sizeof(*items));
	uint32_t offset = 0;

	for (*total = 0; *total < old_count; ++*total) {
		const struct entry *entry = &content->entries[*total];

		items[*total] = (struct item){ record_of(entry->record), .entry = entry };
	}
	for (const struct edit *edit = edits; edit < edits + count; edit++) {
		if (edit->entry && content)
			items[edit->entry - content->entries].edit = edit;
		else
			items[(*total)++] = (struct item){ edit->record, .edit = edit };
	}
	for (size_t i = 0; i < *total; i++) {
		items[i].code = by_name ? 0 : code_of(items[i].record);
		items[i].rank = i;
	}
	sort(items, *total, sizeof(*items), by_order);
	for (size_t i = 0; i < *total; i++) {
		offset = items[i].entry ? items[i].entry->offset : offset;
		items[i].offset = offset;
		items[i].rank = i;
	}
	sort(items, *total, sizeof(*items), by_place);
	return items;
}

/* Those that come before the first old object, or into an empty array. Returns how many. */
static size_t write_leaders(struct splicer *splicer, const struct item *items, size_t total)
{
	const struct source *source = splicer->source;
	size_t count = 0;

	while (count < total && !items[count].entry)
		count++;
	if (count < total)
		learn_style(splicer, items[count].offset);
	copy_up_to(splicer, strspn(source->text, SPACES) + 1);
	for (size_t i = 0; i < count; i++) {
		buffer_add_string(splicer->out, splicer->style.before_object);
		write_object(splicer, items[i].edit);
		buffer_add_string(splicer->out, i + 1 < total ? "," : "");
	}
	if (count == total) {
		buffer_add_string(splicer->out, source_line_end(source));
		splicer->done += strspn(source->text + splicer->done, SPACES);
	}
	return count;
}

void splice_edits(struct buffer *out, const struct source *source, const struct edit *edits,
		  size_t count, bool by_name)
{
	const char *outer = store_printf("%s    ", source_line_end(source));
	const char *inner = store_printf("%s    ", outer);
	struct splicer splicer = { out, source, .style = { outer, inner, inner, ": ", outer } };
	struct diags ignored = { 0 };
	size_t total;
	struct item *items = list_items(edits, count, by_name, &total);

	scan_start(&splicer.scanner, source, SCAN_ARRAY_OF_OBJECTS, &ignored);
	for (size_t i = write_leaders(&splicer, items, total); i < total; i++) {
		const struct item *item = &items[i];

		if (!item->entry) {
			buffer_printf(out, ",%s", splicer.style.before_object);
			write_object(&splicer, item->edit);
		} else if (item->edit || (i + 1 < total && !item[1].entry)) {
			learn_style(&splicer, item->offset);
			copy_up_to(&splicer,
				   item->edit ? item->offset : scan_offset(&splicer.scanner));
			if (item->edit)
				write_object(&splicer, item->edit);
			splicer.done = scan_offset(&splicer.scanner);
		}
	}
	copy_up_to(&splicer, source->size);
	scan_free(&splicer.scanner);
	free(items);
}
