// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Task files: what they mean, and where their errors are. */
#include "tools/sweep/task/taskfile.h"

#include <string.h>

#include "tests/unit/unit.h"

#define TASK "[task \"t\"]\n"

static struct taskfile *parse(const char *text)
{
	return taskfile_parse(text, strlen(text));
}

static void every_key_is_read(void **state)
{
	struct taskfile *file = parse(
		"[sweep]\nversion = 1\n"
		"[task \"b \\\"x\\\"\"]\n command = make # builds\n output = ./out//\n"
		"[Task \"t\"]\n\tCommand = \"a; b\" \\\n c\n needs = b \\\"x\\\"\n input = src\n"
		" input = my docs\n cpus = 4\n dimension = os:linux, cc:gcc\n"
		" priority = 0.5\n timeout = 1.5m\n attempts = 2\n threshold = 5%\n"
		" errors = ^E\n time\n clean = yes");
	const struct spec *spec;

	assert_null(file->error);
	assert_int_equal(file->specs.count, 2);
	assert_string_equal(file->specs.at[0]->name, "b \"x\"");
	assert_string_equal(file->specs.at[0]->command, "make");
	assert_string_equal(file->specs.at[0]->outputs.at[0], "out");
	spec = file->specs.at[1];
	assert_string_equal(spec->command, "a; b  c");
	assert_ptr_equal(spec->needs.at[0], file->specs.at[0]);
	assert_string_equal(spec->inputs.at[1], "my docs");
	assert_string_equal(spec->dimensions.at[1], "cc:gcc");
	assert_string_equal(spec->errors, "^E");
	assert_true(spec->cpus == 4 && spec->attempts == 2 && spec->timed && spec->clean);
	assert_float_equal(spec->priority, 0.5, 1e-9);
	assert_float_equal(spec->timeout, 90, 1e-9);
	assert_float_equal(spec->threshold, 0.05, 1e-9);
	taskfile_free(file);
}

static void tasks_follow_what_they_need(void **state)
{
	struct taskfile *file =
		parse("[task \"c\"]\ncommand=c\nneeds = b, a\n"
		      "[task \"b\"]\ncommand=b\nneeds=a\n[task \"a\"]\ncommand=a\n");

	assert_int_equal(file->specs.count, 3);
	for (size_t i = 0; i < 3; i++)
		assert_int_equal(file->specs.at[i]->name[0], 'a' + i);
	taskfile_free(file);
}

static void errors_have_a_place_and_a_cause(void **state)
{
	static const struct {
		const char *text;
		unsigned int line, column;
		const char *words;
	} cases[] = {
		{ TASK "command = a\n needs = t\n", 3, 2, "cycle: t -> t" },
		{ TASK "command=a\nneeds=u\n[task \"u\"]\ncommand=b\nneeds=t", 6, 1,
		  "t -> u -> t" },
		{ TASK "command = a\r\nneeds = nope\r\n", 3, 1, "unknown task 'nope'" },
		{ "\n" TASK "cpus = 2\n", 2, 1, "has no command" },
		{ TASK "comand = a\n", 2, 1, "unknown key 'comand'" },
		{ TASK "command = make; ./test\n", 2, 1, "double quotes" },
		{ TASK "command = echo $#\n", 2, 1, "double quotes" },
		{ TASK "command = a\ncommand = b\n", 3, 1, "already has a command" },
		{ TASK "command = \"a\n", 2, 13, "closing quote" },
		{ TASK "command = grep a\\.b\n", 2, 18, "unknown escape" },
		{ TASK "command =\xc2\xa0make\n", 2, 10, "no-break space" },
		{ TASK "command: a\n", 2, 8, "expected '='" },
		{ TASK "command\n", 2, 1, "no value" },
		{ TASK "cpus = 0\n", 2, 1, "whole number" },
		{ TASK "timeout = soon\n", 2, 1, "not 'soon'" },
		{ TASK "priority = 1,5\n", 2, 1, "not '1,5'" },
		{ TASK "threshold = 0.05\n", 2, 1, "percentage" },
		{ TASK "input = *.c\n", 2, 1, "wildcards" },
		{ TASK "output = ../x\n", 2, 1, "inside the tree" },
		{ TASK "output = .\n", 2, 1, "inside the tree" },
		{ TASK "errors = “^E”\n", 2, 10, "a curly quote" },
		{ "[task “a”]\n", 1, 7, "a curly quote" },
		{ TASK "errors = \\berror\n", 2, 1, "as \\\\b" },
		{ TASK "errors = (\n", 2, 1, "regular expression" },
		{ TASK "errors = (a*)+\n", 2, 1, "repeats what can match nothing, at byte 5" },
		{ "command = a\n", 1, 1, "before any" },
		{ "[task]\n", 1, 1, "needs a name" },
		{ "[task t]\n", 1, 7, "expected a header" },
		{ "[job \"t\"]\n", 1, 1, "unknown section 'job'" },
		{ "[sweep]\nversion = 2\n", 2, 1, "version 2" },
		{ "<<<<<<< HEAD\n", 1, 1, "expected a key" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct taskfile *file = parse(cases[i].text);

		if (!file->error || !strstr(file->error, cases[i].words) ||
		    file->line != cases[i].line || file->column != cases[i].column ||
		    file->specs.count)
			fail_msg("%s gave %u:%u: %s", cases[i].text, file->line, file->column,
				 file->error ? file->error : "no error");
		taskfile_free(file);
	}
}

static void a_file_reads_the_same_however_it_was_saved(void **state)
{
	static const char text[] = "[task \"t\"]\r\n\r\n  command = a b  \r\n";
	char wide[2 * sizeof(text)] = "\xff\xfe";
	struct taskfile *files[3];

	for (size_t i = 0; text[i]; i++)
		wide[2 + 2 * i] = text[i];
	files[0] = taskfile_parse(wide, sizeof(wide));
	files[1] = parse("\xef\xbb\xbf[task \"t\"]\ncommand=a b");
	files[2] = parse("[task \"t\"]\rcommand = a b\r");
	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		assert_null(files[i]->error);
		assert_string_equal(files[i]->specs.at[0]->command, "a b");
		taskfile_free(files[i]);
	}
}

static void limits_are_refused(void **state)
{
	struct buffer text = { 0 };
	struct taskfile *file;

	for (int i = 0; i <= TASKFILE_MAX_TASKS; i++) {
		char task[64];

		buffer_add(&text, task,
			   snprintf(task, sizeof(task), "[task \"%d\"] command = a\n", i));
	}
	file = parse(text.data);
	assert_string_equal(file->error, "more than 256 tasks");
	taskfile_free(file);
	file = taskfile_parse(NULL, TASKFILE_MAX_SIZE + 1);
	assert_string_equal(file->error, "larger than 1 MiB");
	taskfile_free(file);
	free(text.data);
}

static uint64_t digest_of_task(const char *text)
{
	struct taskfile *file = parse(text);
	uint64_t number = digest_number(spec_digest(file->specs.at[0]));

	taskfile_free(file);
	return number;
}

static void only_what_can_change_a_result_changes_the_key(void **state)
{
	uint64_t plain = digest_of_task(TASK "command = a");

	assert_int_equal(plain,
			 digest_of_task(TASK "command=a\npriority=2\nattempts=3\nthreshold=9%"));
	assert_int_not_equal(plain, digest_of_task(TASK "command = b"));
	assert_int_not_equal(plain, digest_of_task(TASK "command = a\ntimeout = 1"));
	assert_int_not_equal(plain, digest_of_task(TASK "command = a\ndimension = cc:gcc"));
	assert_int_not_equal(plain, digest_of_task(TASK "command = a\noutput = o"));
}

/* Stored results are lost if these ever change. They are SipHash's published test vectors. */
static void digests_are_siphash_128(void **state)
{
	assert_memory_equal(digest_of("", 0).bytes,
			    "\xa3\x81\x7f\x04\xba\x25\xa8\xe6\x6d\xf6\x72\x14\xc7\x55\x02\x93", 16);
	assert_memory_equal(digest_of("", 1).bytes,
			    "\xda\x87\xc1\xd8\x6b\x99\xaf\x44\x34\x76\x59\x11\x9b\x22\xfc\x45", 16);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_key_is_read),
		cmocka_unit_test(tasks_follow_what_they_need),
		cmocka_unit_test(errors_have_a_place_and_a_cause),
		cmocka_unit_test(a_file_reads_the_same_however_it_was_saved),
		cmocka_unit_test(limits_are_refused),
		cmocka_unit_test(only_what_can_change_a_result_changes_the_key),
		cmocka_unit_test(digests_are_siphash_128),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
