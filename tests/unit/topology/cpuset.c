// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* CPU sets, their lists and masks, and the wording of errors. */
#include "tools/lib/cpuset/cpuset.h"
#include "tests/unit/unit.h"
#include "tools/lib/base/error.h"

#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

static void assert_list(const struct pmutab_cpuset *set, const char *expected)
{
	char *list = pmutab_cpuset_string(set);

	assert_string_equal(list, expected);
	free(list);
}

static void lists_are_read_as_the_kernel_and_taskset_write_them(void **state)
{
	static const char *const cases[][2] = {
		{ "", "" },
		{ "\n", "" },
		{ "0-3,8", "0-3,8" },
		{ "8,3,2,2-2,007", "2-3,7-8" },
		{ " 1, 2\t4,\r\n", "1-2,4" },
		{ "0-7:2", "0,2,4,6" },
		{ "0-8:2/4", "0-1,4-5,8" },
		{ "31-32,63-64,100000", "31-32,63-64,100000" },
		{ "0-4194303", "0-4194303" },
	};
	struct pmutab_cpuset set = PMUTAB_CPUSET_INIT;

	for (size_t i = 0; i < COUNT(cases); i++) {
		assert_int_equal(pmutab_cpuset_parse(&set, cases[i][0], NULL), 0);
		assert_list(&set, cases[i][1]);
	}
	pmutab_cpuset_release(&set);
}

static void a_bad_list_is_named_and_changes_nothing(void **state)
{
	static const char *const cases[][2] = {
		{ "1,x", "'x' is not a number or a range such as 0-3" },
		{ "-1", "'-1' is not a number or a range such as 0-3" },
		{ "1-", "'1-' is not a number or a range such as 0-3" },
		{ "1 - 3", "'-' is half a range; write 0-3 without spaces" },
		{ "1–3",
		  "'1–3' has a character outside ASCII, perhaps a long dash or a no-break space" },
		{ "0x3", "'0x3' is not a number or a range such as 0-3" },
		{ "1-2-3", "'1-2-3' is not a number or a range such as 0-3" },
		{ "3-1", "'3-1' runs backwards" },
		{ "0-7:0", "'0-7:0' has an impossible stride" },
		{ "0-7:3/2", "'0-7:3/2' has an impossible stride" },
		{ "4194304", "'4194304' is too large" },
		{ "0-18446744073709551617", "'0-18446744073709551617' is too large" },
		{ "0-4000000,0-4000000,0-4000000,0-4000000,0-4000000",
		  "the list repeats itself too often" },
	};
	struct pmutab_cpuset set = PMUTAB_CPUSET_INIT;
	struct pmutab_error error;

	pmutab_cpuset_add(&set, 5);
	for (size_t i = 0; i < COUNT(cases); i++) {
		assert_true(pmutab_cpuset_parse(&set, cases[i][0], &error) < 0);
		assert_string_equal(error.message, cases[i][1]);
		assert_list(&set, "5");
	}
	pmutab_cpuset_release(&set);
}

static void masks_are_read_from_the_right(void **state)
{
	struct pmutab_cpuset set = PMUTAB_CPUSET_INIT;

	assert_int_equal(pmutab__cpuset_parse_mask(&set, "A,80000000,0000010f"), 0);
	assert_list(&set, "0-3,8,63,65,67");
	assert_int_equal(pmutab__cpuset_parse_mask(&set, "0-3"), -EINVAL);
	assert_int_equal(pmutab__cpuset_parse_mask(&set, ""), -EINVAL);
	pmutab_cpuset_release(&set);
}

static void a_set_in_an_array_never_grows(void **state)
{
	unsigned long words[PMUTAB_CPUSET_WORDS(128)] = { 0 };
	struct pmutab_cpuset set = PMUTAB_CPUSET_ON(words), large = PMUTAB_CPUSET_INIT;

	assert_int_equal(pmutab_cpuset_add(&set, 127), 0);
	assert_int_equal(pmutab_cpuset_add_range(&set, 0, 128), -ERANGE);
	assert_int_equal(pmutab_cpuset_add_range(&large, 1, 128), 0);
	assert_int_equal(pmutab_cpuset_or(&set, &large), -ERANGE);
	assert_list(&set, "127");
	pmutab_cpuset_remove(&large, 128);
	assert_int_equal(pmutab_cpuset_copy(&set, &large), 0);
	assert_list(&set, "1-127");
	pmutab_cpuset_release(&large);
	pmutab_cpuset_release(&set);
	assert_ptr_equal(set.words, words);
}

static void a_short_buffer_is_cut_as_snprintf_cuts(void **state)
{
	struct pmutab_cpuset set = PMUTAB_CPUSET_INIT;
	char text[10];

	pmutab_cpuset_parse(&set, "0-3,8,10-12", NULL);
	assert_int_equal(pmutab_cpuset_format(&set, text, 6), 11);
	assert_string_equal(text, "0-3,8");
	assert_string_equal(pmutab__cpuset_brief(&set, text, sizeof(text)), "0-3,8,...");
	pmutab_cpuset_release(&set);
}

#define BITS 200

static void fill(uint64_t *seed, struct pmutab_cpuset *set, bool *plain)
{
	pmutab_cpuset_release(set);
	memset(plain, 0, BITS);
	for (int ranges = random_below(seed, 4); ranges--;) {
		unsigned int first = random_below(seed, BITS);
		unsigned int length = 1 + random_below(seed, BITS - first);

		pmutab_cpuset_add_range(set, first, first + length - 1);
		memset(plain + first, 1, length);
	}
}

static void sets_of_unlike_sizes_behave_as_arrays_of_flags(void **state)
{
	struct pmutab_cpuset a = { 0 }, b = { 0 }, both = { 0 }, either = { 0 }, only = { 0 };
	struct pmutab_cpuset *all[] = { &a, &b, &both, &either, &only };
	bool in_a[BITS], in_b[BITS];

	for (uint64_t round = 0, seed = 1; round < 2000; round++) {
		int count = 0, last = -1;
		char list[64];

		fill(&seed, &a, in_a);
		fill(&seed, &b, in_b);
		for (size_t i = 2; i < COUNT(all); i++)
			pmutab_cpuset_copy(all[i], &a);
		pmutab_cpuset_and(&both, &b);
		pmutab_cpuset_or(&either, &b);
		pmutab_cpuset_subtract(&only, &b);
		for (int cpu = 0; cpu < BITS; cpu++) {
			assert_int_equal(pmutab_cpuset_has(&both, cpu), in_a[cpu] && in_b[cpu]);
			assert_int_equal(pmutab_cpuset_has(&either, cpu), in_a[cpu] || in_b[cpu]);
			assert_int_equal(pmutab_cpuset_has(&only, cpu), in_a[cpu] && !in_b[cpu]);
			if (in_a[cpu]) {
				assert_int_equal(pmutab_cpuset_next(&a, last), cpu);
				last = cpu;
				count++;
			}
		}
		assert_int_equal(pmutab_cpuset_count(&a), count);
		assert_int_equal(pmutab_cpuset_last(&a), last);
		assert_int_equal(pmutab_cpuset_equal(&a, &b), !memcmp(in_a, in_b, BITS));
		assert_int_equal(pmutab_cpuset_intersects(&a, &b), !pmutab_cpuset_is_empty(&both));
		assert_int_equal(pmutab_cpuset_is_subset(&a, &b), pmutab_cpuset_is_empty(&only));
		pmutab_cpuset_format(&a, list, sizeof(list));
		assert_int_equal(pmutab_cpuset_parse(&b, list, NULL), 0);
		assert_true(pmutab_cpuset_equal(&a, &b));
	}
	for (size_t i = 0; i < COUNT(all); i++)
		pmutab_cpuset_release(all[i]);
}

static void a_long_message_is_cut_between_characters(void **state)
{
	struct pmutab_error error;
	char text[1024] = "x";

	for (int i = 1; i < 1001; i += 2)
		memcpy(text + i, "\xc3\xa9", 3);
	assert_int_equal(pmutab__fail_errno(&error, -EIO, "%s", text), -EIO);
	assert_int_equal(errno, EIO);
	assert_string_equal(error.message + strlen(error.message) - 5, "\xc3\xa9...");
	pmutab__fail(&error, -EIO, "inner");
	pmutab__fail_errno(&error, -ENOENT, "outer: %s", error.message);
	assert_string_equal(error.message, "outer: inner: No such file or directory");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(lists_are_read_as_the_kernel_and_taskset_write_them),
		cmocka_unit_test(a_bad_list_is_named_and_changes_nothing),
		cmocka_unit_test(masks_are_read_from_the_right),
		cmocka_unit_test(a_set_in_an_array_never_grows),
		cmocka_unit_test(a_short_buffer_is_cut_as_snprintf_cuts),
		cmocka_unit_test(sets_of_unlike_sizes_behave_as_arrays_of_flags),
		cmocka_unit_test(a_long_message_is_cut_between_characters),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
