// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/base/store.h"
#include "tests/gen/scan-oracle.h"
#include "tests/unit/unit.h"

#define PICK(seed, array) (array)[random_below(seed, ARRAY_SIZE(array))]

/* Half of the rounds keep mostly to Linux's layout, for which the scanner has a short path. */
static bool tidy;

static void add_space(struct buffer *text, uint64_t *seed, const char *usual)
{
	static const char *const spaces[] = { "", "", " ", "\n        ", "\r\n\t", "\n          " };

	buffer_add_string(text, tidy && random_below(seed, 16) ? usual : PICK(seed, spaces));
}

static void add_string(struct buffer *text, uint64_t *seed)
{
	static const char *const pieces[] = {
		"a",
		"EventName",
		"0x1f",
		" ",
		"}",
		",",
		": ",
		"\\\"",
		"\\\\",
		"\\/",
		"\\n",
		"\\u0041",
		"\\u00e9",
		"\\ud83d\\ude00",
		"\xc2\xb5",
		"\xe2\x80\x94",
		"\xf0\x9f\x98\x80",
		"\x7f",
		"a span of text that is long enough to cross from one block to the next",
	};

	buffer_add_char(text, '"');
	for (int i = random_below(seed, 5); i; i--)
		buffer_add_string(text, PICK(seed, pieces));
	buffer_add_char(text, '"');
}

static void add_object(struct buffer *text, uint64_t *seed)
{
	static const char *const others[] = {
		"0",	"-1",	 "5.50", "1e3", "-0.1E-2", "18446744073709551615",
		"true", "false", "null", "[]",	"{}",	   "[1, \"]\\\"\", {\"a\": [null]}]",
	};

	buffer_add_char(text, '{');
	for (int i = random_below(seed, 5); add_space(text, seed, "\n        "), i; i--) {
		add_string(text, seed);
		add_space(text, seed, "");
		buffer_add_char(text, ':');
		add_space(text, seed, " ");
		if (random_below(seed, 4))
			add_string(text, seed);
		else
			buffer_add_string(text, PICK(seed, others));
		add_space(text, seed, "");
		buffer_add_string(text, i > 1 ? "," : "");
	}
	buffer_add_char(text, '}');
}

static void damage(struct buffer *text, uint64_t *seed)
{
	static const char bytes[] = "\"\\{}[],: \n0-.eut\x80\xc0\xed\xff\x01";
	size_t at = random_below(seed, text->size);

	if (random_below(seed, 2))
		text->data[at] = PICK(seed, bytes);
	else if (random_below(seed, 4))
		memmove(text->data + at, text->data + at + 1, --text->size - at);
	else
		text->size = at;
}

static void agrees_with_jansson_on_random_and_damaged_text(void **state)
{
	struct buffer text = { 0 };
	size_t accepted = 0;

	for (uint64_t round = 0; round < 40000; round++) {
		uint64_t seed = round;
		const char *verdict;

		tidy = round % 2;
		text.size = 0;
		buffer_add_char(&text, '[');
		for (int i = random_below(&seed, 4); add_space(&text, &seed, "\n    "), i; i--) {
			add_object(&text, &seed);
			buffer_add_string(&text, i > 1 ? "," : "");
		}
		buffer_add_char(&text, ']');
		for (int i = round % 3; i && text.size; i--)
			damage(&text, &seed);
		verdict = scan_disagreement(text.data, text.size, &accepted);
		if (verdict)
			fail_msg("%s: %s", verdict, buffer_string(&text));
	}
	assert_in_range(accepted, 14000, 30000);
	buffer_free(&text);
}

static void errors_point_at_their_cause(void **state)
{
	/* The '^' stands just before the place, and is no part of the text. */
	static const char *const cases[][2] = {
		{ "^", "empty" },
		{ "^{}", "array of objects" },
		{ "[{}, ^1]", "must be an object" },
		{ "[{}^,\n]", "comma" },
		{ "[{\"a\": \"b\"^, }]", "comma" },
		{ "[{\"a\": \"b\" ^\"c\": 1}]", "'}' expected" },
		{ "[{\"a\" ^\"b\"}]", "':' expected" },
		{ "[{\"a\": \"b^\n\"}]", "newline" },
		{ "[{\"a\": \"b^\\q\"}]", "escape" },
		{ "[{\"a\": \"b^\\u0000\"}]", "\\u0000" },
		{ "[{\"a\": \"b^\\ud800\"}]", "Unicode" },
		{ "[{\"a\": \"b^\xe9\"}]", "not UTF-8" },
		{ "[{\"a\": ^1e999}]", "overflow" },
		{ "[^// none\n]", "comments" },
		{ "[{\"a\": \"b^", "premature end" },
		{ "[] ^[]", "end of file" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const char *caret = strchr(cases[i][0], '^');
		struct source source = { 0 };
		struct diags diags = { 0 };
		char text[100];

		snprintf(text, sizeof(text), "%.*s%s", (int)(caret - cases[i][0]), cases[i][0],
			 caret + 1);
		assert_true(source_set(&source, "text", text, strlen(text), &diags));
		assert_null(scanned_array(&source, &diags));
		if (diags.first->place.offset != caret - cases[i][0] ||
		    !strstr(diags.first->message, cases[i][1]))
			fail_msg("%s: at %u: %s", cases[i][0], diags.first->place.offset,
				 diags.first->message);
		source_free(&source);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(agrees_with_jansson_on_random_and_damaged_text),
		cmocka_unit_test(errors_point_at_their_cause),
	};

	store_open(false);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
