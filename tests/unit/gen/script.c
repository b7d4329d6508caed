// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/release/script.h"

#include "gen/base/store.h"
#include "tests/unit/unit.h"

static struct script script_of(const char *text)
{
	struct source source = { 0 };
	struct diags diags = { 0 };
	struct script script;

	assert_true(source_set(&source, "text", text, strlen(text), &diags));
	script_read(&script, &source);
	source_free(&source);
	return script;
}

static void expect_digests(const char *const (*pairs)[2], size_t count, bool equal)
{
	for (size_t i = 0; i < count; i++) {
		if ((script_of(pairs[i][0]).digest == script_of(pairs[i][1]).digest) != equal)
			fail_msg("\"%s\" and \"%s\"", pairs[i][0], pairs[i][1]);
	}
}

static void comments_layout_and_rows_leave_the_digest(void **state)
{
	static const char *const pairs[][2] = {
		{ "a = f(b)\n", "#!/bin/python\n\na=f( b )  # it's (so\n\n" },
		{ "if a:\n  b\nc\n", "if a:\r\n\tb\r\n   # no block\r\nc" },
		{ "a = [b, c]\n", "a = [\n  b,  # first\n c,\n]\n" },
		{ "f(a, (b, c))\n", "f(a, (b, c,),)\n" },
		{ "a = b + c\n", "a = b + \\\n      c\n" },
		{ "a = 'b'\n", "a = \"b\"\n" },
		{ "a = '''b\nc'''\n", "a = \"\"\"b\r\nc\"\"\"\r\n" },
		{ "def f():\n  a\n", "def f():\n  \"\"\"It's \"so\".\n\nYes.\"\"\"\n  a\n" },
		{ "table = {'a': 'b'}\nc\n", "table = {\n'd' : 'e', 'f': 'g',\n}\nc\n" },
		{ "event_fields = []\n", "event_fields = [('A', 'a='), ('B', 'b=',),]\n" },
	};

	expect_digests(pairs, ARRAY_SIZE(pairs), true);
}

static void any_other_change_alters_the_digest(void **state)
{
	static const char *const pairs[][2] = {
		{ "if a:\n  b\nc\n", "if a:\n  b\n  c\n" },
		{ "if a:\n    b\nc\n", "if a:\n    b\n  c\n" },
		{ "a = '#b'\n", "a = '#c'\n" },
		{ "a = 'b c'\n", "a = 'b  c'\n" },
		{ "a = '{b}'\n", "a = f'{b}'\n" },
		{ "a = b\n", "a = 'b'\n" },
		{ "a = (b)\n", "a = (b,)\n" },
		{ "f(a, (b))\n", "f(a, (b,))\n" },
		{ "a = b\n(c)\n", "a = b(c)\n" },
		{ "not a\n", "nota\n" },
		{ "a\n", "a\n'b'.c()\n" },
		{ "a\n", "a\nf'{b()}'\n" },
		{ "a\n", "a\n'open\n" },
		{ "a = 1 # b\n", "a = 1 # b\rc\n" },
		{ "table = {}\n", "fixed = {}\n" },
		{ "table = {}\n", "table = {} or more\n" },
		{ "table = {}\ntable = {}\n", "table = {}\ntable = {'a': 'b'}\n" },
	};

	expect_digests(pairs, ARRAY_SIZE(pairs), false);
}

static void a_table_that_is_not_plain_is_code(void **state)
{
	static const char *const texts[] = {
		"table = {'a': f'b'}",
		"table = {'a': 'b' 'c'}",
		"table = {'a': 'b\\n'}",
		"table = {'a': ''}",
		"table = {**more}",
		"table = {'a': 'b'}; table.clear()",
		"table = {'a': None}",
		"msrmap = {0: 'a='}",
		"msrmap = {0b1: 'a='}",
		"msrmap = {1 + 1: 'a='}",
		"event_fields = [('A', 'a=', 1)]",
		"metric_constraint_to_enum = {'A': '5'}",
	};

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		struct script script = script_of(texts[i]);

		for (enum lookup_kind kind = 0; kind < LOOKUP_COUNT; kind++) {
			if (script.has[kind])
				fail_msg("%s", texts[i]);
		}
	}
}

static void the_last_row_of_a_number_wins_however_it_is_spelt(void **state)
{
	struct script script = script_of("msrmap = {0X3f6: 'a=', 1014: 'b='}");

	assert_string_equal(lookup_find(&script.lookups[LOOKUP_MSRS], "0x3f6", 5)->to, "b=");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(comments_layout_and_rows_leave_the_digest),
		cmocka_unit_test(any_other_change_alters_the_digest),
		cmocka_unit_test(a_table_that_is_not_plain_is_code),
		cmocka_unit_test(the_last_row_of_a_number_wins_however_it_is_spelt),
	};

	store_open(false);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
