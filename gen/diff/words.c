// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/diff/words.h"

#include "gen/base/bytes.h"
#include "gen/base/dict.h"

#define CONTEXT 24 /* bytes on each side of a change */
/* Past this many pairs of words, all between the first change and the last is one change. */
#define MOST_PAIRS 1000000
/* Changes that are at most this many bytes apart are shown as one. */
#define NEAR 4

struct words {
	ARRAY(const char *) starts; /* and the end of the last */
	size_t count;
};

/* A name or a number, or any other one character. */
static const char *word_end(const char *at)
{
	const char *end = at;

	while (is_letter(*end) || is_digit(*end) || *end & 0x80 || (*end && strchr("_.#", *end)) ||
	       (end[0] == '\\' && end[1] == '-'))
		end += *end == '\\' ? 2 : 1;
	return end > at ? end : at + 1;
}

static struct words split(const char *text)
{
	struct words words = { 0 };

	for (; *text; text = word_end(text), words.count++)
		*array_push(&words.starts) = text;
	*array_push(&words.starts) = text;
	return words;
}

static size_t size_of(const struct words *words, size_t index)
{
	return words->starts.at[index + 1] - words->starts.at[index];
}

static bool are_same(const struct words *a, size_t i, const struct words *b, size_t j)
{
	return size_of(a, i) == size_of(b, j) &&
	       !memcmp(a->starts.at[i], b->starts.at[j], size_of(a, i));
}

struct marker {
	struct buffer *out;
	const char *start; /* of the old text */
	const char *shown; /* how far that has been written */
	const char *old[2], *new[2]; /* the change that is being gathered; NULL at first */
};

/* Adds the unchanged text up to the end, which a change follows unless the text stops there. */
static void add_same(struct marker *marker, const char *end)
{
	const char *head = marker->shown,
		   *tail = *end || marker->old[0] == end ? end - CONTEXT : end;

	if (end - marker->shown > 3 * CONTEXT) {
		while (marker->shown > marker->start && head < marker->shown + CONTEXT)
			head = word_end(head);
		buffer_add(marker->out, marker->shown, head - marker->shown);
		buffer_add_string(marker->out, "...");
		while (head < end && (tail == end || word_end(head) <= tail))
			head = word_end(head);
	}
	buffer_add(marker->out, head, end - head);
}

static void add_change(struct marker *marker)
{
	const char **old = marker->old, **new = marker->new;

	if (!old[0])
		return;
	add_same(marker, old[0]);
	if (old[1] > old[0])
		buffer_printf(marker->out, "[-%.*s-]", (int)(old[1] - old[0]), old[0]);
	if (new[1] > new[0])
		buffer_printf(marker->out, "{+%.*s+}", (int)(new[1] - new[0]), new[0]);
	marker->shown = old[1];
	old[0] = NULL;
}

static void note_change(struct marker *marker, const char *old, const char *old_end,
			const char *new, const char *new_end)
{
	if (marker->old[0] && old - marker->old[1] > NEAR)
		add_change(marker);
	if (!marker->old[0]) {
		marker->old[0] = old;
		marker->new[0] = new;
	}
	marker->old[1] = old_end;
	marker->new[1] = new_end;
}

/* Follows the longest common subsequence of the rows and columns of words from first on. */
static void align(struct marker *marker, const struct words *a, const struct words *b, size_t first,
		  size_t rows, size_t columns)
{
	uint32_t *longest = xcalloc((rows + 1) * (columns + 1), sizeof(*longest));
	const char *const *old = a->starts.at + first, *const *new = b->starts.at + first;

#define LONGEST(i, j) longest[(i) * (columns + 1) + (j)]
	for (size_t i = rows; i--;) {
		for (size_t j = columns; j--;) {
			uint32_t skipping = LONGEST(i + 1, j) > LONGEST(i, j + 1)
						    ? LONGEST(i + 1, j)
						    : LONGEST(i, j + 1);

			LONGEST(i, j) = are_same(a, first + i, b, first + j)
						? LONGEST(i + 1, j + 1) + 1
						: skipping;
		}
	}
	for (size_t i = 0, j = 0; i < rows || j < columns;) {
		if (i < rows && j < columns && are_same(a, first + i, b, first + j)) {
			i++;
			j++;
		} else if (j == columns || (i < rows && LONGEST(i + 1, j) >= LONGEST(i, j + 1))) {
			note_change(marker, old[i], old[i + 1], new[j], new[j]);
			i++;
		} else {
			note_change(marker, old[i], old[i], new[j], new[j + 1]);
			j++;
		}
	}
#undef LONGEST
	free(longest);
}

void words_mark_changes(struct buffer *out, const char *old, const char *new)
{
	struct words a = split(old), b = split(new);
	struct marker marker = { .out = out, .start = old, .shown = old };
	size_t first = 0, rows = a.count, columns = b.count;

	for (; rows && columns && are_same(&a, first, &b, first); first++) {
		rows--;
		columns--;
	}
	while (rows && columns && are_same(&a, first + rows - 1, &b, first + columns - 1)) {
		rows--;
		columns--;
	}
	if ((uint64_t)rows * columns <= MOST_PAIRS)
		align(&marker, &a, &b, first, rows, columns);
	else
		note_change(&marker, a.starts.at[first], a.starts.at[first + rows],
			    b.starts.at[first], b.starts.at[first + columns]);
	add_change(&marker);
	add_same(&marker, a.starts.at[a.count]);
	free(a.starts.at);
	free(b.starts.at);
}

bool words_only_renamed(const char *old, const char *new, const void *renames)
{
	while (*old && *new) {
		size_t old_size = word_end(old) - old, new_size = word_end(new) - new;

		if ((old_size != new_size || memcmp(old, new, old_size)) &&
		    !dict_get(renames, intern_lower(old, old_size), intern_lower(new, new_size)))
			return false;
		old += old_size;
		new += new_size;
	}
	return !*old && !*new;
}
