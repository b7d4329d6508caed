// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Which failures count as the same, and how figures are read from a task's output. */
#include "tools/sweep/runner/output.h"

#include <string.h>

#include "tests/unit/unit.h"

/* Feeds a byte at a time, since a pipe may cut a line anywhere. */
static struct result read_output(const char *text, enum stream stream, int status,
				 const char *pattern)
{
	struct output *output = output_new(pattern, "/repo/.git/work/1");
	struct result result = { .status = status };

	for (; *text; text++)
		output_feed(output, stream, text, 1);
	output_finish(output, &result);
	return result;
}

static uint64_t sign(const char *text, enum stream stream, int status, const char *pattern)
{
	struct result result = read_output(text, stream, status, pattern);

	assert_int_equal(result.state, RUN_FAILED);
	result_free(&result);
	return result.signature;
}

static void chance_details_make_no_new_failure(void **state)
{
	static const char *const pairs[][2] = {
		{ "error: boom after 1.25s", "error: boom after 13 s" },
		{ "FAIL a (12 ms)", "FAIL a (7 ms)" },
		{ "2025-01-02T03:04:05Z error: x", "2026-11-12T13:14:15Z error: x" },
		{ "Mon Jan  5 01:02:03 UTC 2026 error: x",
		  "Tue Feb 17 11:12:13 UTC 2026 error: x" },
		{ "[ 12.345] BUG: x", "[ 99.1] BUG: x" },
		{ "error: cannot open /tmp/tmp.Ab3/x", "error: cannot open /var/tmp/zz9/x" },
		{ "a.c:10:4: error: no b", "a.c:212:9: error: no b" },
		{ "/repo/.git/work/1/a.c:1: error: x", "a.c:1: error: x" },
		{ "==41==ERROR: at 0x7ffd12345678", "==907==ERROR: at 0x55aa00112233" },
		{ "fatal: pid 12 at 1a2b3c4d5e", "fatal: pid 4000 at 9f8e7d6c5b" },
		{ "error: a\nerror: b\n", "error: b\nerror: a\nerror: b\n" },
		{ "\033[31merror:\033[m a\r\n", "error: a" },
		{ "1 failed, 20 passed", "1 failed, 21 passed" },
		{ "1 error, 303 in the baseline", "1 error, 4 warnings, 279 in the baseline" },
		{ "Tests: 2 failed; 7 slow", "Tests: 2 failed; 8 slow" },
		{ "CC error.o\ncc -Werror x\nerror: a", "error: a" },
		{ "a.c:1: warning: bad name\nok 3 - reports an error\n0 errors\nerror: a",
		  "error: a" },
		{ "building version 1", "building version 2" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++)
		if (sign(pairs[i][0], STREAM_OUT, 1, "") != sign(pairs[i][1], STREAM_OUT, 1, ""))
			fail_msg("'%s' differs from '%s'", pairs[i][0], pairs[i][1]);
}

static void other_errors_make_a_new_failure(void **state)
{
	static const char *const pairs[][2] = {
		{ "error: a", "error: b" },
		{ "error: a", "error: a\nerror: b" },
		{ "test 3 failed", "test 4 failed" },
		{ "9 passed, 1 failed", "8 passed, 2 failed" },
		{ "10:20:30 error in a", "10:20:30 error in b" },
		{ "not ok 1 - a", "not ok 1 - b" },
		{ "x86/a/x.json:1: error: e", "x86/b/x.json:1: error: e" },
		{ "error: mask 0x40", "error: mask 0x80" },
		{ "KeyError: 'a'", "KeyError: 'b'" },
		{ "no such widget", "no such gadget" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++)
		if (sign(pairs[i][0], STREAM_ERROR, 1, "") ==
		    sign(pairs[i][1], STREAM_ERROR, 1, ""))
			fail_msg("'%s' is the same as '%s'", pairs[i][0], pairs[i][1]);
	assert_int_not_equal(sign("error: a", STREAM_OUT, 1, ""),
			     sign("error: a", STREAM_OUT, 2, ""));
}

static void a_pattern_chooses_the_error_lines(void **state)
{
	assert_int_equal(sign("E a\nerror: x", STREAM_ERROR, 1, "^E"),
			 sign("E a\nerror: y", STREAM_ERROR, 1, "^E"));
	assert_int_not_equal(sign("E a", STREAM_OUT, 1, "^E"), sign("E b", STREAM_OUT, 1, "^E"));
}

static void figures_are_read_with_unit_and_direction(void **state)
{
	struct result result =
		read_output("pmutab-figure a 3 ms\npmutab-figure a 100 ms\r\npmutab-figure a 1 ms\n"
			    "50%\rpmutab-figure b 2e3 ops/s\npmutab-figure c -1 higher",
			    STREAM_OUT, 0, "");
	const struct reading *readings = result.readings.at;

	assert_int_equal(result.state, RUN_PASSED);
	assert_int_equal(result.readings.count, 3);
	assert_true(readings[0].value == 3 && !readings[0].higher_is_better);
	assert_true(readings[1].value == 2000 && readings[1].higher_is_better);
	assert_true(readings[2].value == -1 && readings[2].higher_is_better);
	assert_string_equal(readings[0].unit, "ms");
	assert_string_equal(readings[2].unit, "");
	result_free(&result);
}

static void a_malformed_figure_fails_the_run(void **state)
{
	static const char *const lines[] = { "pmutab-figure a 1,5", "pmutab-figure a nan",
					     "pmutab-figure a", "pmutab-figure a 1 b c" };

	for (size_t i = 0; i < ARRAY_SIZE(lines); i++) {
		struct result result = read_output(lines[i], STREAM_OUT, 0, "");

		assert_int_equal(result.state, RUN_FAILED);
		assert_non_null(strstr(result.message, lines[i]));
		result_free(&result);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(chance_details_make_no_new_failure),
		cmocka_unit_test(other_errors_make_a_new_failure),
		cmocka_unit_test(a_pattern_chooses_the_error_lines),
		cmocka_unit_test(figures_are_read_with_unit_and_direction),
		cmocka_unit_test(a_malformed_figure_fails_the_run),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
