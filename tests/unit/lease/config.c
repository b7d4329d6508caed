// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The configuration file: how people write it, and where their mistakes are said to be. */
#include "tools/lib/lease/config.h"
#include "tests/unit/unit.h"
#include "tools/lib/process/scoped.h"

#include <stdio.h>
#include <string.h>

static void expect_clean_result(const char *bytes, size_t size)
{
	struct pmutab_error error = { 0 };
	struct pmutab__config config;

	if (pmutab__config_parse(&config, "f", bytes, size, &error))
		fail_msg("%s", error.message);
	assert_string_equal(BRIEF(&config.reserved), "0-1");
	assert_string_equal(config.cgroup, "/bench");
	assert_int_equal(config.nr_queues, 1);
	assert_string_equal(config.queues[0].name, "fast");
	assert_string_equal(BRIEF(&config.queues[0].cpus), "2-5,8");
	pmutab__config_release(&config);
}

static void every_way_of_saving_it_reads_the_same(void **state)
{
	static const char *const texts[] = {
		"version = 1\nreserved = 0-1\ncgroup = /bench\n[queue fast]\ncpus = 2-5,8\n",
		"\xef\xbb\xbfreserved=0,1\r\ncgroup=/bench/\r\n\r\n[queue fast]\r\ncpus=2-5,8",
		"reserved = 0-1\rcgroup = /bench\r[queue fast]\rcpus = 2-5, 8\r",
		"# pools\n; more\n Reserved\t= '0-1' ; why\nCGROUP = \"/bench\"\n"
		"[ Queue \"fast\" ] # here\n\tcpus\xc2\xa0= 8 2-5  \n",
	};
	char wide[256] = "\xff\xfe";

	(void)state;
	for (size_t i = 0; i < sizeof(texts) / sizeof(*texts); i++)
		expect_clean_result(texts[i], strlen(texts[i]));
	for (size_t i = 0; texts[0][i]; i++)
		wide[2 + 2 * i] = texts[0][i];
	expect_clean_result(wide, 2 + 2 * strlen(texts[0]));
}

static void a_mistake_is_named_with_its_place(void **state)
{
	static const char *const cases[][2] = {
		{ "\nreserved 0", "f:2:1: error: expected 'KEY = VALUE'" },
		{ "  reserve = 0", "f:1:3: error: unknown key 'reserve'" },
		{ "reserved = 0;1", "f:1:12: error: " },
		{ "reserved = 0\r\nreserved = 1", "f:2:1: error: 'reserved' is set twice" },
		{ "cpus = 1", "f:1:1: error: 'cpus' belongs under" },
		{ "[queue a]\nreserved = 1", "f:2:1: error: 'reserved' belongs before" },
		{ "[queue a]\n\n[queue b]", "f:1:1: error: queue 'a' has no cpus" },
		{ "[queue a]\ncpus=1\n[queue a]", "f:3:8: error: queue 'a' is defined twice" },
		{ "[queue a b]", "f:1:8: error: a queue's name is" },
		{ "[pool a]", "f:1:2: error: a section is written" },
		{ "[", "f:1:1: error: expected ']'" },
		{ "cgroup = /a/../b", "f:1:10: error: a cgroup is a plain path" },
		{ "version = one", "f:1:11: error: 'one' is not a version" },
		{ "version = 2\nnew = key", "f:1:11: error: version 2 is of a later release" },
	};
	struct pmutab__config config;
	struct pmutab_error error;

	(void)state;
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		assert_int_equal(pmutab__config_parse(&config, "f", cases[i][0],
						      strlen(cases[i][0]), &error),
				 strstr(cases[i][1], "later") ? -EPROTO : -EINVAL);
		error.message[strlen(cases[i][1])] = '\0';
		assert_string_equal(error.message, cases[i][1]);
		pmutab__config_release(&config);
	}
}

static void a_named_file_must_exist_and_be_small(void **state)
{
	struct pmutab__config config;
	struct pmutab_error error;

	(void)state;
	assert_int_equal(pmutab__config_load(&config, "/no/such/file", &error), -ENOENT);
	assert_int_equal(pmutab__config_load(&config, "/dev/zero", &error), -EINVAL);
	assert_non_null(strstr(error.message, "larger than 1 MiB"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_way_of_saving_it_reads_the_same),
		cmocka_unit_test(a_mistake_is_named_with_its_place),
		cmocka_unit_test(a_named_file_must_exist_and_be_small),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
