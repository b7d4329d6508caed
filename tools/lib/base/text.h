/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Users' text: as editors save it and as UTF-8. */
#ifndef PMUTAB_BASE_TEXT_H
#define PMUTAB_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * Sets @bytes to the file's, followed by a NUL, for the caller to free. Returns 0, -EFBIG for more
 * than @limit bytes, or another negative errno. A pipe is read to its end.
 */
int pmutab__file_read(const char *path, size_t limit, char **bytes, size_t *size);

struct pmutab__mark {
	const char *bytes;
	size_t size; /* 0 if the text has no byte order mark */
	const char *encoding; /* as iconv names it; NULL for UTF-8 */
};

const struct pmutab__mark *pmutab__text_mark(const char *bytes, size_t size);

/*
 * Returns the text as UTF-8 without a mark, followed by a NUL, for the caller to free. UTF-8 is
 * copied unchecked, and line ends are left alone. Fails with errno ENOMEM, or EILSEQ.
 */
char *pmutab__text_decode(const char *bytes, size_t size, size_t *decoded_size);

/* What to say of EILSEQ, and of a NUL in the text. */
#define UNDECODABLE_TEXT \
	"the file is marked as UTF-16 or UTF-32, but cannot be converted; save it as UTF-8"
#define NUL_IN_TEXT "a NUL byte, as in UTF-16 without a byte order mark; save the file as UTF-8"

/* The length of the well-formed UTF-8 character at text, or 0. A NUL must follow the text. */
size_t pmutab__utf8_length(const char *text);

/* How many bytes at the start of @text are well-formed UTF-8, up to a NUL or @size. */
size_t pmutab__utf8_span(const char *text, size_t size);

/* Whether the character at @text could steer a terminal. */
bool pmutab__is_control(const char *text);

/* Copies as much of @text as fits, with '?' for control characters and for what is not UTF-8. */
void pmutab__copy_printable(char *out, size_t size, const char *text);
#define SET_TEXT(array, text) pmutab__copy_printable((array), sizeof(array), (text))

/* Cuts the white space off both ends, in place, and returns the new start. */
char *pmutab__trim(char *text);

/*
 * For "did you mean": how many letters must be added, lost, changed or swapped, whatever their
 * case. Any result over @limit means "too far", which a word of over 127 bytes always is.
 */
unsigned int pmutab__edit_distance(const char *a, size_t a_size, const char *b, unsigned int limit);

#endif
