// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/base/intern.h"

#include <stdio.h>

#include "tests/unit/unit.h"

/* Enough to overflow the smallest index several times. */
#define VALUES 50000

static intern_id ids[VALUES];

static size_t spell(char text[static 16], unsigned int number)
{
	return sprintf(text, "value %u", number);
}

static void assert_all_are_found(void)
{
	char text[16];

	for (unsigned int i = 0; i < VALUES; i++) {
		assert_int_equal(intern_find(INTERN_TEXT, text, spell(text, i)), ids[i]);
		assert_string_equal(text_of(ids[i]), text);
		assert_int_equal(intern_string(text), ids[i]);
		assert_int_equal(intern_find(INTERN_ROW, text, strlen(text)), 0);
	}
	assert_int_equal(intern_find(INTERN_TEXT, text, spell(text, VALUES)), 0);
}

static void ids_last_when_the_index_overflows_and_when_it_grows(void **state)
{
	static struct intern_queue queue;
	char text[16];

	store_open(false);
	for (unsigned int i = 0; i < VALUES; i++)
		intern_text_later(&queue, text, spell(text, i), false, &ids[i]);
	intern_flush(&queue);
	assert_all_are_found();
	intern_expect(1 << 20); /* still too small */
	assert_all_are_found();
	intern_expect(64 << 20);
	assert_all_are_found();
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(ids_last_when_the_index_overflows_and_when_it_grows),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
