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

typedef signed char sixteen_bytes __attribute__((vector_size(16)));

static inline bool all_plain(const char *text)
{
	sixteen_bytes c, odd;

	memcpy(&c, text, sizeof(c));
	odd = (c < ' ') | (c == 0x7f) | (c == '"') | (c == '\\') | (c == '?');
	return !(load64(&odd) | load64((char *)&odd + 8));
}

/* An octal escape takes up to three digits, so it may be short unless a digit follows. */
static inline char *put_byte(char *out, unsigned char c, bool digit_follows)
{
	if (is_plain(c)) {
		*out++ = (char)c;
		return out;
	}
	*out++ = '\\';
	if (c == '"' || c == '\\' || c == '?') {
		*out++ = (char)c;
		return out;
	}
	if (c >= 0100 || digit_follows)
		*out++ = (char)('0' + (c >> 6));
	if (c >= 010 || digit_follows)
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
	size_t done = 0;

	/* The last sixteen bytes may overlap those before them, if these were plain too. */
	while (size - done >= 16 && all_plain(text + done))
		done += 16;
	if (done && size - done < 16 && all_plain(text + size - 16))
		done = size;
	out = mempcpy(out, text, done);
	for (; done < size; done++)
		out = put_byte(out, text[done], true);
	keep(literal, put_byte(out, '\0', true));
}

/* Binary data defeats branch prediction, so each byte's spelling is looked up. */
static struct spelling {
	char text[7];
	unsigned char size;
} spellings[2][256];

void literal_add_bytes(struct literal *literal, const void *bytes, size_t size)
{
	const unsigned char *at = bytes, *end = at + size;

	for (int i = spellings[0][0].size ? 512 : 0; i < 512; i++) {
		struct spelling *spelling = &spellings[i / 256][i % 256];

		spelling->size = put_byte(spelling->text, i % 256, i / 256) - spelling->text;
	}
	while (at + 1 < end) {
		const unsigned char *stop = end - at > PIECE / 4 ? at + PIECE / 4 : end - 1;
		char *out = make_room(literal, stop - at);

		for (; at < stop; at++) {
			const struct spelling *spelling = &spellings[(at[1] & 0xf8) == '0'][*at];

			memcpy(out, spelling->text, 4);
			out += spelling->size;
		}
		keep(literal, out);
	}
	if (at < end)
		keep(literal, put_byte(make_room(literal, 1), *at, true));
}

void literal_write(struct output *output, const void *bytes, size_t size)
{
	struct literal literal;

	literal_begin(&literal, output);
	literal_add_bytes(&literal, size ? bytes : "", size);
	literal_end(&literal);
}
