/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Users' text: as editors save it (with a byte order mark, in UTF-16 or UTF-32), and as UTF-8. */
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

struct pmutab__encoding {
	unsigned int unit; /* bytes in a code unit: 1, 2 or 4 */
	unsigned int mark; /* bytes in the byte order mark, 0 without one */
	bool big_endian;
};

/* Without a mark, the zero bytes of a first ASCII character give a wide encoding away. */
struct pmutab__encoding pmutab__text_encoding(const char *bytes, size_t size);

/*
 * Returns the text as UTF-8 without a mark, followed by a NUL, for the caller to free. UTF-8 is
 * copied unchecked, and line ends are left alone. Fails with errno ENOMEM, or EILSEQ for a wide
 * encoding that is cut short or holds half a surrogate pair.
 */
char *pmutab__text_decode(const char *bytes, size_t size, size_t *decoded_size);

/* Writes a code point as UTF-8, and returns the end of its one to four bytes. */
char *pmutab__utf8_put(char *out, uint32_t code);

/* The length of the well-formed UTF-8 character at text, or 0. A NUL must follow the text. */
size_t pmutab__utf8_length(const char *text);

/* Whether the character at @text could steer a terminal. */
bool pmutab__is_control(const char *text);

/* Copies as much of @text as fits, with '?' for control characters and for what is not UTF-8. */
void pmutab__copy_printable(char *out, size_t size, const char *text);
#define SET_TEXT(array, text) pmutab__copy_printable((array), sizeof(array), (text))

/* Cuts the white space off both ends, in place, and returns the new start. */
char *pmutab__trim(char *text);

#endif
