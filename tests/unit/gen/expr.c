// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/expr/expr.h"

#include "gen/base/store.h"
#include "tests/unit/unit.h"

static struct expr_parser parser;
static struct buffer printed;

/* NULL for an error. */
static const char *rewrite(const char *text)
{
	const struct expr *expr = expr_parse(&parser, text, strlen(text));

	printed.size = 0;
	if (expr)
		expr = expr_simplify(expr, &parser.error);
	if (expr)
		expr_print(expr, &printed);
	return expr ? buffer_string(&printed) : NULL;
}

/* A row without a second text prints as it is written. */
static void expect_rewritten(const char *const (*cases)[2], size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const char *got = rewrite(cases[i][0]);

		if (!got || strcmp(got, cases[i][1] ? cases[i][1] : cases[i][0]))
			fail_msg("%s gave %s", cases[i][0], got ? got : parser.error.message);
	}
}

#define EXPECT_REWRITTEN(...)                                  \
	static const char *const cases[][2] = { __VA_ARGS__ }; \
	expect_rewritten(cases, ARRAY_SIZE(cases))

/* clang-format off */
static void names_keep_their_escapes_and_gain_missing_ones(void **state)
{
	EXPECT_REWRITTEN(
		{ "topdown\\-fe\\-bound" },
		{ "X@umask=0xFF,name=Y@", "X@umask\\=0xFF\\,name\\=Y@" },
		{ "min(a@x\\,y=1@,b)", "min(a@x\\,y\\=1@, b)" },
		{ "min(a@b,c)", "min(a@b, c)" },
		{ "hv_24x7@PM_X\\,chip\\=?@:k" },
		{ "#SMT_on*a\t+\nb", "#SMT_on * a + b" },
		{ "strcmp_cpuid_str(0X410Fd493)", "strcmp_cpuid_str(0x410Fd493)" },
		{ "0x10 * 0x10" },
		{ "iffy + minimum + elsewhere" });
}

static void brackets_stay_only_where_the_tree_needs_them(void **state)
{
	EXPECT_REWRITTEN(
		{ "((a + b)) + c", "a + b + c" },
		{ "a + (b + c)" },
		{ "a * (b / c)" },
		{ "(a + b) * c" },
		{ "(a<b) * c", "(a < b) * c" },
		{ "a < b < c" },
		{ "a < b & c > d" },
		{ "a | b ^ c & d" },
		{ "a if b else c if d else e", "(a if b else (c if d else e))" },
		{ "max(a if b else c, d)", "max((a if b else c), d)" },
		{ "-a - -(b * c)" },
		{ "a - -1" });
}

static void numbers_print_in_their_shortest_form(void **state)
{
	EXPECT_REWRITTEN(
		{ "64.0", "64" }, { "100" }, { "1000", "1e3" }, { "1024" }, { "1500", "1.5e3" },
		{ "10000", "10e3" }, { "1000000000", "1e9" }, { ".5", "0.5" }, { "5.", "5" },
		{ "1e-6", "0.000001" }, { "0.00000015", "150e-9" }, { "1E+2", "100" }, { "007", "7" },
		{ "2.3283064365386963e-10", "232.83064365386963e-12" }, { "0.0", "0" },
		{ "0.10000000000000000555", "0.1" }, { "5.9604644775390625e-8", "59.60464477539063e-9" },
		{ "18446744073709551615" }, { "1e-400", "0" }, { "4.9e-324", "5e-324" },
		{ "123456789012345678925", "123.45678901234567892e18" },
		{ "999999999999999999995", "1e21" });
}

static void two_numbers_are_computed_and_nothing_is_regrouped(void **state)
{
	EXPECT_REWRITTEN(
		{ "2 * 8 * a", "16 * a" }, { "a * 2 * 8" }, { "(1 + 2) * (3 - 7)", "-12" },
		{ "1 / 3", "0.3333333333333333" }, { "0.1 + 0.2", "0.30000000000000004" },
		{ "9007199254740993 + 2", "9007199254740995" },
		{ "4294967297 * -4294967297", "-18446744082299486209" },
		{ "9007199254740993 > 9007199254740992", "1" }, { "2 < 1.5", "0" },
		{ "1 < a", "a > 1" }, { "7 % 2" }, { "1 ^ 3" }, { "min(1, 2)" });
}

static void simplifying_happens_once_from_the_leaves_up(void **state)
{
	EXPECT_REWRITTEN(
		{ "0 + a", "a" }, { "0 | a", "a" }, { "1 * a", "a" }, { "0 * a", "0" },
		{ "0 * TOPDOWN.SLOTS" }, { "0 * (slots + a)", "0" }, { "0 * a + b", "0 + b" },
		{ "a + 0 * b", "a" }, { "a * 1.0", "a" }, { "slots * 0", "0" },
		{ "a - 0" }, { "a / 1" }, { "0 / a" },
		{ "a if 0 else b", "b" }, { "a if 2 else b", "a" }, { "a * 1 if c else a", "a" },
		{ "a=1 if c else a\\=1", "a\\=1" }, { "d_ratio(3, 0)", "0" }, { "d_ratio(a, 0)" });
}
/* clang-format on */

static void errors_point_at_their_cause(void **state)
{
	static const struct {
		const char *text;
		size_t offset;
		const char *word;
	} cases[] = {
		{ "a +", 3, "operand" },    { "(a", 2, "')'" },
		{ "a)", 1, "operator" },    { "a b", 2, "before 'b'" },
		{ "a == b", 2, "'=='" },    { "a==b", 1, "'=='" },
		{ "a != b", 2, "'!='" },    { "a <= b", 3, "'<='" },
		{ "a # b", 2, "'#'" },	    { "a && b", 3, "operand" },
		{ "1e400", 0, "range" },    { "1e300 * 1e300", 6, "range" },
		{ "a + 1 / 0", 6, "zero" }, { "min(a)", 5, "second" },
		{ "foo(a)", 0, "'foo'" },   { "a if b", 6, "'else'" },
		{ "12abc", 0, "'12abc'" },  { "a\\", 1, "backslash" },
		{ "if", 0, "operand" },	    { " ", 1, "ends" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		if (rewrite(cases[i].text))
			fail_msg("%s was accepted", cases[i].text);
		if (parser.error.offset != cases[i].offset ||
		    !strstr(parser.error.message, cases[i].word))
			fail_msg("%s: at %zu: %s", cases[i].text, parser.error.offset,
				 parser.error.message);
	}
}

static bool accepts_repeated(const char *before, const char *after, int times)
{
	struct buffer text = { 0 };
	bool accepted;

	for (int i = 0; i < times; i++)
		buffer_add_string(&text, before);
	buffer_add_char(&text, 'a');
	for (int i = 0; i < times; i++)
		buffer_add_string(&text, after);
	accepted = rewrite(buffer_string(&text));
	buffer_free(&text);
	return accepted;
}

static void depth_is_accepted_up_to_its_limits(void **state)
{
	static const char *const nestings[][2] = {
		{ "(", ")" }, { "-", "" }, { "min(b, ", ")" }, { "b if c else ", "" }
	};

	for (size_t i = 0; i < ARRAY_SIZE(nestings); i++) {
		assert_true(accepts_repeated(nestings[i][0], nestings[i][1], EXPR_DEEPEST_NESTING));
		assert_false(
			accepts_repeated(nestings[i][0], nestings[i][1], EXPR_DEEPEST_NESTING + 1));
		assert_non_null(strstr(parser.error.message, "limit of 256"));
	}
	assert_true(accepts_repeated("", " + b", EXPR_GREATEST_HEIGHT));
	assert_false(accepts_repeated("", " + b", 1000000));
	assert_non_null(strstr(parser.error.message, "limit of 4096"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_keep_their_escapes_and_gain_missing_ones),
		cmocka_unit_test(brackets_stay_only_where_the_tree_needs_them),
		cmocka_unit_test(numbers_print_in_their_shortest_form),
		cmocka_unit_test(two_numbers_are_computed_and_nothing_is_regrouped),
		cmocka_unit_test(simplifying_happens_once_from_the_leaves_up),
		cmocka_unit_test(errors_point_at_their_cause),
		cmocka_unit_test(depth_is_accepted_up_to_its_limits),
	};

	store_open(false);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
