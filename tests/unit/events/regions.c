// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Regions, with the software events of the real kernel. tests/pmu has those of the hardware. */
#include "tests/unit/unit.h"
#include "tools/lib/counters/direct.h"

#include <pmutab/pmutab.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static struct pmutab_catalog *catalog;
static struct pmutab_regions *regions;

static int open_regions(void **state)
{
	const struct pmutab_counters_options options = { sizeof(options),
							 "{page-faults,minor-faults},duration_time",
							 .metrics = "cpus_utilized" };

	(void)state;
	catalog = pmutab_catalog_new(pmutab_builtin_tables(), NULL, NULL);
	regions = catalog ? pmutab_regions_new(catalog, &options, NULL) : NULL;
	return !regions;
}

static int close_regions(void **state)
{
	(void)state;
	pmutab_regions_free(regions);
	pmutab_catalog_free(catalog);
	return 0;
}

static void touch_pages(size_t count)
{
	size_t page = sysconf(_SC_PAGESIZE);
	volatile char *memory = mmap(NULL, count * page, PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise((void *)memory, count * page, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < count; i++)
		memory[i * page] = 1;
	munmap((void *)memory, count * page);
}

static void expect_faults(struct pmutab_region *region, unsigned int least)
{
	assert_in_range(pmutab_region_find(region, "Page-Faults")->value, least, least + 50);
	assert_in_range(pmutab_region_result(region, 1)->value, least, least + 50);
}

static void regions_nest_add_up_and_are_reset(void **state)
{
	struct pmutab_region *outer = pmutab_regions_get(regions, "outer", NULL);
	struct pmutab_region *inner = pmutab_regions_get(regions, "inner", NULL);
	const struct pmutab_result *faults = pmutab_region_find(outer, "page-faults");

	(void)state;
	if (faults->status) {
		print_message("# %s\n", faults->reason);
		skip();
	}
	expect_faults(outer, 0);
	pmutab_region_start(outer, NULL);
	for (int i = 0; i < 3; i++) {
		touch_pages(100);
		assert_int_equal(pmutab_region_start(inner, NULL), 0);
		touch_pages(200);
		assert_int_equal(pmutab_region_stop(inner, NULL), 0);
	}
	pmutab_region_stop(outer, NULL);
	touch_pages(100);
	expect_faults(inner, 600);
	expect_faults(outer, 900);
	assert_int_equal(pmutab_region_calls(inner), 3);
	assert_true(pmutab_region_find(outer, "duration_time")->value >
		    pmutab_region_find(inner, "duration_time")->value);
	assert_true(pmutab_region_find(outer, "cpus_utilized")->value > 0);

	pmutab_region_reset(inner);
	expect_faults(inner, 0);
	expect_faults(outer, 900);
	assert_int_equal(pmutab_region_calls(inner), 0);
}

static void regions_and_results_are_found_by_name(void **state)
{
	struct pmutab_region *first = pmutab_regions_get(regions, "first", NULL);
	struct pmutab_error error;
	char name[16];

	(void)state;
	for (int i = 1; i < PMUTAB_REGION_LIMIT; i++) {
		snprintf(name, sizeof(name), "%d", i);
		assert_non_null(pmutab_regions_get(regions, name, NULL));
	}
	assert_null(pmutab_regions_get(regions, "too many", &error));
	assert_int_equal(error.code, -E2BIG);
	assert_ptr_equal(pmutab_regions_get(regions, "first", NULL), first);
	assert_string_equal(pmutab_region_name(pmutab_regions_at(regions, 7)), "7");
	assert_null(pmutab_regions_at(regions, PMUTAB_REGION_LIMIT));
	assert_true(pmutab_region_find(first, "cpus_utilized")->is_metric);
	assert_null(pmutab_region_find(first, "cycles"));
	assert_null(pmutab_region_result(first, 4));
}

static void *start_elsewhere(void *region)
{
	return pmutab_region_start(region, NULL) == -EPERM ? region : NULL;
}

static void *make_set(void *unused)
{
	open_regions(NULL);
	return unused;
}

static void a_later_thread_is_not_taken_for_the_owner(void **state)
{
	pthread_t thread;
	void *refused;

	(void)state;
	pthread_create(&thread, NULL, make_set, NULL);
	pthread_join(thread, NULL);
	pthread_create(&thread, NULL, start_elsewhere, pmutab_regions_get(regions, "theirs", NULL));
	pthread_join(thread, &refused);
	assert_non_null(refused);
}

static void *do_nothing(void *unused)
{
	return unused;
}

static void threads_that_end_during_an_attach_cost_no_group(void **state)
{
	const struct pmutab_counters_options options = { sizeof(options),
							 "{task-clock,page-faults,minor-faults}",
							 .start_at_once = true };
	struct pmutab_counters *counters = pmutab_counters_new(catalog, &options, NULL);
	unsigned int lost = 0;

	(void)state;
	for (int i = 0; i < 100; i++) {
		pthread_t threads[4];

		for (int k = 0; k < 4; k++)
			pthread_create(&threads[k], NULL, do_nothing, NULL);
		assert_int_equal(pmutab_counters_attach(counters, getpid(), NULL), 0);
		pmutab_counters_read(counters, NULL, NULL);
		lost += pmutab_counters_find(counters, "minor-faults")->status ==
			PMUTAB_RESULT_NOT_COUNTED;
		for (int k = 0; k < 4; k++)
			pthread_join(threads[k], NULL);
	}
	pmutab_counters_free(counters);
	assert_int_equal(lost, 0);
}

static void misuse_is_refused(void **state)
{
	struct pmutab_region *region = pmutab_regions_get(regions, "mine", NULL);
	struct pmutab_error error;
	pthread_t thread;
	void *refused;
	int status;

	(void)state;
	assert_int_equal(pmutab_region_stop(region, &error), -EINVAL);
	assert_string_equal(error.message, "region 'mine' is stopped already");
	pthread_create(&thread, NULL, start_elsewhere, region);
	pthread_join(thread, &refused);
	assert_non_null(refused);
	if (!fork())
		_exit(!start_elsewhere(region));
	wait(&status);
	/* qemu-user does not wipe memory at a fork. */
	assert_true(!status || getenv("EMULATED"));
	assert_int_equal(pmutab_region_start(region, NULL), 0);
	assert_int_equal(pmutab_region_start(region, NULL), -EINVAL);
}

static void a_direct_read_is_trusted_only_if_the_kernels_lies_between_two(void **state)
{
	static const uint64_t before[] = { 1, 100000, 100000, 10, 500 },
			      after[] = { 1, 200000, 200000, 20, 500 };
	static const struct {
		uint64_t kernel[5];
		bool agrees;
	} cases[] = {
		{ { 1, 150000, 150000, 15, 500 }, true },
		{ { 1, 99000, 201000, 20, 500 }, true },
		{ { 1, 150000, 150000, 9, 500 }, false },
		{ { 1, 150000, 150000, 15, 501 }, false },
		{ { 1, 900000, 150000, 15, 500 }, false },
		{ { 0, 150000, 150000, 15, 500 }, false },
	};

	(void)state;
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++)
		assert_int_equal(pmutab__direct_agrees(before, cases[i].kernel, after, 2),
				 cases[i].agrees);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(regions_nest_add_up_and_are_reset, open_regions,
						close_regions),
		cmocka_unit_test_setup_teardown(regions_and_results_are_found_by_name, open_regions,
						close_regions),
		cmocka_unit_test_setup_teardown(misuse_is_refused, open_regions, close_regions),
		cmocka_unit_test_teardown(a_later_thread_is_not_taken_for_the_owner, close_regions),
		cmocka_unit_test_setup_teardown(threads_that_end_during_an_attach_cost_no_group,
						open_regions, close_regions),
		cmocka_unit_test(a_direct_read_is_trusted_only_if_the_kernels_lies_between_two),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
