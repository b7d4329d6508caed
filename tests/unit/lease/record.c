// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A lease's record: its format, and what torn writes and damage do to it. */
#include "tools/lib/lease/record.h"
#include "tests/unit/unit.h"
#include "tools/lib/base/text.h"
#include "tools/lib/process/scoped.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SLOT ((size_t)2048)
#define ID "66374b3e0d5bb"
#define HEAD "pmutab-lease 1\nsequence 7\nid " ID "\nstate running\n"

static int decode(struct pmutab__record *record, const char *file)
{
	char copy[2 * SLOT];

	pmutab__record_release(record);
	memset(record, 0, sizeof(*record));
	return pmutab__record_decode(record, memcpy(copy, file, sizeof(copy)), sizeof(copy));
}

/* Makes a file whose first slot is @text with a right sum. */
static int decode_text(struct pmutab__record *record, const char *text)
{
	char file[2 * SLOT] = "";

	snprintf(file, SLOT, "%ssum %08x\n", text, pmutab__hash(text, strlen(text)));
	return decode(record, file);
}

static void version_1_reads_and_is_written_as_it_always_was(void **state)
{
	static const char file[2 * SLOT] = HEAD
		"queue fast\nlabel make -j 4\npid 42\ncount 3\ncpus 2-3,70\nenforcement cpuset\n"
		"cgroup /c/pmutab-337a68c6-" ID "\nruns 2\nstatus 143\nwall-ns 5000000000\n"
		"sum 64603f2c\n";
	struct pmutab__record record = { 0 };
	char slot[SLOT];

	(void)state;
	assert_int_equal(decode(&record, file), 0);
	assert_string_equal(record.info.label, "make -j 4");
	assert_string_equal(BRIEF(&record.info.cpus), "2-3,70");
	assert_int_equal(record.info.enforcement, PMUTAB_ENFORCE_CPUSET);
	assert_int_equal(record.outcome.wall_ns, 5000000000);
	assert_int_equal(pmutab__record_encode(&record, slot, SLOT), 0);
	assert_memory_equal(slot, file, SLOT);
	pmutab__record_release(&record);
}

static void what_is_not_to_be_believed_is_refused(void **state)
{
	static const struct {
		const char *text;
		int result;
	} cases[] = {
		{ HEAD "key-of-a-later-release 1\n", 0 },
		{ "pmutab-lease 2\nanything\n", -EPROTO },
		{ HEAD "cgroup /sys/fs/cgroup/system.slice\n", -EBADMSG },
		{ HEAD "cgroup /c/pmutab-337a68c6-0000000000001\n", -EBADMSG },
		{ HEAD "cgroup /c/pmutab-337a68c6-" ID "/..\n", -EBADMSG },
		{ HEAD "cgroup c/pmutab-337a68c6-" ID "\n", -EBADMSG },
		{ HEAD "pid -1\n", -EBADMSG },
		{ HEAD "cpus 0-4000000000\n", -EBADMSG },
		{ HEAD "state ending\n", -EBADMSG },
		{ "pmutab-lease 1\nid ../../etc\n", -EBADMSG },
	};
	struct pmutab__record record = { 0 };

	(void)state;
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++)
		assert_int_equal(decode_text(&record, cases[i].text), cases[i].result);
	assert_int_equal(decode_text(&record, HEAD "label a\033[2J\xc2\x9b\xff\xc3\xa9\n"), 0);
	assert_string_equal(record.info.label, "a?[2J??\xc3\xa9");
	pmutab__record_release(&record);
}

static void encode_with(char *slot, uint64_t sequence, const char *label)
{
	struct pmutab__record record = { .info.id = ID, .sequence = sequence };

	SET_TEXT(record.info.label, label);
	assert_int_equal(pmutab__record_encode(&record, slot, SLOT), 0);
}

static void a_write_that_is_cut_anywhere_leaves_the_last_state(void **state)
{
	struct pmutab__record record = { 0 };
	char file[2 * SLOT], next[SLOT];

	(void)state;
	encode_with(file, 9, "the state before the last");
	encode_with(file + SLOT, 10, "last");
	encode_with(next, 11, "next");
	for (size_t written = 0; written < SLOT; written++) {
		assert_int_equal(decode(&record, file), 0);
		assert_string_equal(record.info.label, strcmp(file, next) ? "last" : "next");
		file[written] = next[written];
	}
	assert_string_equal(record.info.label, "next");
}

static void any_flipped_bit_is_noticed(void **state)
{
	struct pmutab__record record = { 0 };
	char file[2 * SLOT] = "";
	size_t length;

	(void)state;
	encode_with(file, 1, "label");
	length = strlen(file);
	for (size_t bit = 0; bit < 8 * length; bit++) {
		file[bit / 8] ^= 1 << bit % 8;
		assert_int_equal(decode(&record, file), -EBADMSG);
		file[bit / 8] ^= 1 << bit % 8;
	}
}

#define fill(array) memset((array), 'x', sizeof(array) - 1)

static void the_longest_state_fits_the_slot_that_was_made_for_the_first(void **state)
{
	static const unsigned int lasts[] = { 0, 7, 511, 8191, 65535 };

	(void)state;
	for (size_t i = 0; i < sizeof(lasts) / sizeof(*lasts); i++) {
		struct pmutab__record record = { 0 };
		struct pmutab_lease_info *info = &record.info;
		size_t size = pmutab__record_slot_size(&record, lasts[i]);
		char *slot = test_malloc(size);

		fill(info->label), fill(info->fallback), fill(info->broken), fill(info->problem);
		fill(info->id), fill(info->parent), fill(info->queue), fill(record.boot);
		memset(&record.outcome, 0xff, sizeof(record.outcome));
		record.sequence = record.start_ticks = info->started_ms = info->ended_ms =
			UINT64_MAX;
		for (unsigned int cpu = 0; cpu <= lasts[i]; cpu++) {
			if (cpu % 3 == 2)
				continue;
			pmutab_cpuset_add(&info->cpus, cpu);
			pmutab_cpuset_add(&info->idle, cpu);
			pmutab_cpuset_add(&record.pool, cpu);
		}
		assert_int_equal(pmutab__record_encode(&record, slot, size), 0);
		assert_int_equal(pmutab__record_encode(&record, slot, strlen(slot)), -EOVERFLOW);
		test_free(slot);
		pmutab__record_release(&record);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(version_1_reads_and_is_written_as_it_always_was),
		cmocka_unit_test(what_is_not_to_be_believed_is_refused),
		cmocka_unit_test(a_write_that_is_cut_anywhere_leaves_the_last_state),
		cmocka_unit_test(any_flipped_bit_is_noticed),
		cmocka_unit_test(the_longest_state_fits_the_slot_that_was_made_for_the_first),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
