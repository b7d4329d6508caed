// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/emit/literal.h"

#include "gen/base/bytes.h"

/* Compilers spend time on each piece, and editors dislike very long lines. */
#define PIECE 1000

/* '?' could begin a trigraph. */
static bool is_plain(unsigned char c)
{
	return c >= ' ' && c < 0x7f && c != '"' && c != '\\' && c != '?';
}

typedef unsigned char sixteen_bytes __attribute__((vector_size(16)));
typedef signed char sixteen_signs __attribute__((vector_size(16)));

static inline bool all_plain(const char *text)
{
	sixteen_bytes c;
	sixteen_signs odd;

	memcpy(&c, text, sizeof(c));
	/* One more than DEL, or than anything beyond ASCII, is not positive. */
	odd = ((sixteen_signs)(c + 1) <= ' ') | (c == '"') | (c == '\\') | (c == '?');
	return !(load64(&odd) | load64((char *)&odd + 8));
}

static inline char *put_byte(char *out, unsigned char c)
{
	if (!is_plain(c))
		*out++ = '\\';
	if (c >= ' ' && c < 0x7f) {
		*out++ = (char)c;
		return out;
	}
	/* Three digits, since a digit may follow. */
	*out++ = (char)('0' + (c >> 6));
	*out++ = (char)('0' + (c >> 3 & 7));
	*out++ = (char)('0' + (c & 7));
	return out;
}

void literal_begin(struct literal *literal, struct output *output)
{
	*literal = (struct literal){ .output = output };
	buffer_add_string(&output->text, "\t\"");
}

void literal_end(struct literal *literal)
{
	buffer_add_string(&literal->output->text, "\"\n");
}

/* Returns room for so many bytes of data, in a new piece if this one is full. */
static char *make_room(struct literal *literal, size_t size)
{
	if (literal->column >= PIECE) {
		literal_end(literal);
		output_drain(literal->output);
		literal_begin(literal, literal->output);
	}
	return buffer_room(&literal->output->text, 4 * size);
}

static void keep(struct literal *literal, const char *end)
{
	struct buffer *text = &literal->output->text;

	literal->column += end - text->data - text->size;
	text->size = end - text->data;
}

void literal_add_string(struct literal *literal, const char *text, size_t size)
{
	char *out = make_room(literal, size + 1);
	const char *at = text, *end = text + size;

	while (at < end) {
		const char *stop;

		for (; end - at >= 16 && all_plain(at); at += 16)
			out = mempcpy(out, at, 16);
		if (end - at < 16 && size >= 16 && all_plain(end - 16)) {
			/* These overlap bytes that are written already, and just so. */
			out = mempcpy(out + (end - at) - 16, end - 16, 16);
			break;
		}
		for (stop = end - at > 16 ? at + 16 : end; at < stop; at++)
			out = put_byte(out, *at);
	}
	keep(literal, mempcpy(out, "\\000", 4));
}

void literal_add_bytes(struct literal *literal, const void *bytes, size_t size)
{
	/* Binary data defeats branch prediction, so each byte's spelling is looked up. */
	static char spellings[256][4], sizes[256];
	const unsigned char *at = bytes, *end = at + size;

	for (int byte = sizes[0] ? 256 : 0; byte < 256; byte++)
		sizes[byte] = (char)(put_byte(spellings[byte], byte) - spellings[byte]);
	while (at < end) {
		const unsigned char *stop = end - at > PIECE / 4 ? at + PIECE / 4 : end;
		char *out = make_room(literal, stop - at);

#pragma GCC unroll 4
		for (; at < stop; at++) {
			size_t byte = *at;

			memcpy(out, spellings[byte], 4);
			out += (unsigned char)sizes[byte];
		}
		keep(literal, out);
	}
}

void literal_write(struct output *output, const void *bytes, size_t size)
{
	struct literal literal;

	literal_begin(&literal, output);
	literal_add_bytes(&literal, size ? bytes : "", size);
	literal_end(&literal);
}
