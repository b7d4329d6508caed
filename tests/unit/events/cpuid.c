// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Matching CPU ids, and the facts that they lead to. */
#include "tools/lib/cpuid/cpuid.h"
#include "tests/unit/alloc/heap.h"
#include "tests/unit/unit.h"

#include <errno.h>
#include <pmutab/pmutab.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

static void each_architecture_has_its_rule(void **state)
{
	static const struct {
		const char *arch, *pattern, *id;
		bool matches;
	} cases[] = {
		{ "x86", "GenuineIntel-6-(97|9A)", "GenuineIntel-6-9A-3", true },
		{ "x86", "GenuineIntel-6-9", "GenuineIntel-6-9A-3", false },
		{ "x86", "GenuineIntel-6-55-[01234]", "GenuineIntel-6-55-4", true },
		{ "x86", "GenuineIntel-6-55-[01234]", "GenuineIntel-6-55-7", false },
		{ "x86", "GenuineIntel-6-55-[01234]", "GenuineIntel-6-55", false },
		/* perf counts the dash in the brackets, so this row never matches. */
		{ "x86", "GenuineIntel-6-55-[0-4]", "GenuineIntel-6-55-4", false },
		{ "x86", "AuthenticAMD-23-([12][0-9A-F]|[0-9A-F])", "AuthenticAMD-23-18-1", true },
		{ "x86", "AuthenticAMD-23-([12][0-9A-F]|[0-9A-F])", "AuthenticAMD-23-31-0", false },
		{ "x86", "Genuine(", "Genuine(", false },
		{ "arm64", "0x00000000410fd0c0", "0x00000000413fd0c1", true },
		{ "arm64", "0x00000000411fd0c2", "0x00000000412fd0c0", true },
		{ "arm64", "0x00000000411fd0c2", "0x00000000411fd0c1", false },
		{ "arm64", "0x00000000410fd0c0", "0x00000000410fd0d0", false },
		{ "arm64", "0x0", "GenuineIntel-6-55-4", false },
		{ "powerpc", "0x004[bcd][[:xdigit:]]{4}", "0x004b0201", true },
		{ "s390", "^IBM.856[12].*3\\.6.[[:xdigit:]]+$", "IBM,8561,703,T01,3.6,002f", true },
		{ "riscv", "0x5b7-0x0-0x0", "0x5b7-0x0-0x01", false },
		{ "riscv", "(ab)+", "ababab", true },
	};

	for (size_t i = 0; i < COUNT(cases); i++) {
		if (pmutab__cpuid_match(cases[i].arch, cases[i].pattern, NULL, cases[i].id) !=
		    cases[i].matches)
			fail_msg("%s against %s", cases[i].pattern, cases[i].id);
	}
}

static void no_pattern_that_matches_is_ruled_out_unread(void **state)
{
	static const char *const pieces[] = {
		"a",	  "b",
		"1",	  "-",
		".",	  "*",
		"+",	  "?",
		"(",	  ")",
		"|",	  "^",
		"$",	  "[ab]",
		"[^a]",	  "[0-9a]",
		"{2}",	  "{1,2}",
		"{0,}",	  "\\.",
		"(a|ab)", "[[:xdigit:]]",
		"[",	  "]",
		"[b-a]",
	};
	unsigned int tried = 0, matched = 0;
	uint64_t seed = 1;

	for (int round = 0; round < 30000; round++) {
		char pattern[128] = "", *end = pattern;
		regex_t compiled;

		for (unsigned int n = 1 + random_below(&seed, 6); n--;)
			end = stpcpy(end, pieces[random_below(&seed, COUNT(pieces))]);
		if (!pmutab__pattern_compile(&compiled, pattern, 0, NULL))
			continue;
		for (int i = 0; i < 20; i++) {
			const char *arch = i % 2 ? "x86" : "riscv";
			char text[12] = "";
			bool matches;

			for (unsigned int n = random_below(&seed, 4); n--;)
				text[n] = "aab1-."[random_below(&seed, 6)];
			if (i % 2)
				memcpy(text + strlen(text), i % 4 == 1 ? "---a" : "-1--", 5);
			matches = pmutab__cpuid_match(arch, pattern, &compiled, text);
			if (matches != pmutab__cpuid_match(arch, pattern, NULL, text))
				fail_msg("'%s' on '%s'", pattern, text);
			tried++;
			matched += matches;
		}
		regfree(&compiled);
	}
	assert_true(tried > 100000 && matched > 1000);
}

static void patterns_that_would_stall_regcomp_are_refused(void **state)
{
	static const struct {
		const char *start, *repeated;
		unsigned int times;
		const char *fault;
	} cases[] = {
		{ "", "a", 1025, "longer than the limit of 1024 bytes, at byte 1025" },
		{ "", "(", 17, "deeper than the limit of 16, at byte 17" },
		{ "a", "*", 100, "repeats what can match nothing, at byte 3" },
		{ "a", "+", 100, "limit of 256 choices" },
		{ "a", "?", 100, "limit of 6 anchors or empty choices in a row" },
		{ "((a|b?)c*)", "{2}", 1, "repeats what can match nothing, at byte 13" },
		{ "a", "{200}", 4, "multiply to over the limit of 2048 items, at byte 11" },
		{ "a", "{99999999999999999999}", 1, "count is over the limit of 255" },
		{ "a", "{1\\,200}", 4, "starts no count" },
		{ "", "a?", 300, "limit of 256 choices" },
		{ "(a*)", "\\1", 1, "back-reference, at byte 6" },
		{ "", "^", 7, "in a row, at byte 7" },
		{ "", "\\b.*", 40, "in a row" },
		{ "^", "(a*|b*)", 40, "in a row" },
		{ "(\\b\\ba\\b\\b)", "*", 1, "in a row" },
		{ "", "a$|", 65, "limit of 64 anchors" },
		{ "[[:alpha:]]", "**", 1, "at byte 13" },
		{ ")", "**", 1, "at byte 3" },
	};

	for (size_t i = 0; i < COUNT(cases); i++) {
		char pattern[2048], *end = stpcpy(pattern, cases[i].start);
		struct pattern_fault fault = { "accepted" };

		for (unsigned int n = 0; n < cases[i].times; n++)
			end = stpcpy(end, cases[i].repeated);
		if (pmutab__pattern_is_valid(pattern, &fault) ||
		    !strstr(fault.text, cases[i].fault))
			fail_msg("case %zu: %s", i, fault.text);
	}
	assert_false(pmutab__pattern_match("(a*)*", "aa"));
}

static void ordinary_patterns_pass_the_guard(void **state)
{
	static const char *const patterns[] = {
		"^IBM.209[78].*[13]\\.[1-5].[[:xdigit:]]+$",
		"(434|436|43c|43a).*",
		"^\\s*\\b(error|FAIL(ED|URE)?)\\b.*\\bat\\b.*$",
		"^([^:]+:)+[0-9]{1,6}: (fatal )?error",
		"([0-9]{1,3}\\.){3}[0-9]{1,3} [0-9a-f]{40}",
		"^E |^F |^not ok|: failed$|^\\*\\*\\* ",
		"[]**{(] [^]**] [[:alpha:]**] \\{",
		"(a.*)?b",
	};

	for (size_t i = 0; i < COUNT(patterns); i++) {
		struct pattern_fault fault;

		if (!pmutab__pattern_is_valid(patterns[i], &fault))
			fail_msg("%s: %s", patterns[i], fault.text);
	}
}

static void facts_tell_cores_apart_by_id_or_by_pmu(void **state)
{
	const struct pmutab_tables *tables = pmutab_builtin_tables();
	struct pmutab_core_facts small = { .size = sizeof(small) }, big = small;
	unsigned long calls = heap_calls;

	assert_int_equal(pmutab_core_facts_find(tables, "0x00000000611f0340", NULL, &small), 0);
	assert_int_equal(pmutab_core_facts_find(tables, "0x00000000611f0350", NULL, &big), 0);
	assert_string_equal(big.processor, "Apple M2 Pro");
	assert_string_equal(small.kind, "efficiency");
	assert_int_equal(4 * small.nominal_mhz + 8 * big.nominal_mhz, 37728);

	assert_int_equal(pmutab_core_facts_find(tables, "GenuineIntel-6-97-2", "cpu_atom", &small),
			 0);
	assert_int_equal(pmutab_core_facts_find(tables, "GenuineIntel-6-97-2", "cpu", &big), 0);
	assert_string_equal(small.core, "Gracemont");
	assert_string_equal(big.core, "Golden Cove");
	assert_null(big.processor);

	assert_int_equal(pmutab_core_facts_find(tables, "Unheard-1-2-3", NULL, &big), -ENOENT);
	assert_int_equal(pmutab_core_facts_find(NULL, "GenuineIntel-6-97-2", NULL, &big), -ENOENT);
	assert_int_equal(heap_calls, calls);
}

static void a_compiled_machine_takes_no_heap(void **state)
{
	const struct pmutab_tables *tables = pmutab_builtin_tables();
	unsigned long calls = heap_calls;
	const struct pmutab_topology *board = pmutab_machine_find(tables, "example-hybrid", NULL);

	assert_int_equal(pmutab_topology_nr_cpus(board), 24);
	assert_string_equal(pmutab_topology_kind(board, 0)->name, "efficiency");
	assert_int_equal(pmutab_topology_distance(board, 0, 1), 21);
	assert_string_equal(pmutab_machine_name(tables, 0), "example-hybrid");
	assert_null(pmutab_machine_find(tables, "none", NULL));
	assert_int_equal(errno, ENOENT);
	assert_int_equal(heap_calls, calls);
}

static void the_processor_and_cpuinfo_give_one_id(void **state)
{
	char asked[PMUTAB_CPUID_SIZE], read[PMUTAB_CPUID_SIZE];

	if (pmutab_cpuid(NULL, -1, asked, sizeof(asked)) ||
	    pmutab_cpuid("/.", -1, read, sizeof(read)))
		skip();
	assert_string_equal(asked, read);
	assert_int_equal(pmutab_cpuid(NULL, -1, asked, 3), -ERANGE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_architecture_has_its_rule),
		cmocka_unit_test(no_pattern_that_matches_is_ruled_out_unread),
		cmocka_unit_test(patterns_that_would_stall_regcomp_are_refused),
		cmocka_unit_test(ordinary_patterns_pass_the_guard),
		cmocka_unit_test(facts_tell_cores_apart_by_id_or_by_pmu),
		cmocka_unit_test(a_compiled_machine_takes_no_heap),
		cmocka_unit_test(the_processor_and_cpuinfo_give_one_id),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
