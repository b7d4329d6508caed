// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The promises of the event, metric and counter interfaces, on packed tables. */
#include "tests/unit/alloc/heap.h"
#include "tests/unit/unit.h"
#include "tools/lib/events/pmu.h"
#include "tools/lib/tables/layout.h"

#include <linux/perf_event.h>
#include <pmutab/pmutab.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#define THREADS 8

/* A machine with no sysfs at all, and the CPU of tests/events/tree. */
static struct pmutab_catalog *new_catalog(struct pmutab_error *error)
{
	static const struct pmutab_catalog_options options = { .size = sizeof(options),
							       .cpuid = "GenuineIntel-6-6A-6",
							       .sysroot = "/dev" };

	return pmutab_catalog_new(pmutab_builtin_tables(), &options, error);
}

static int hash_event(const struct pmutab_event *event, void *hash)
{
	for (const char *at = event->description; *at; at++)
		*(uint32_t *)hash = hash_byte(*(uint32_t *)hash, *at);
	return 0;
}

struct reader {
	pthread_t thread;
	pthread_barrier_t *start;
	struct pmutab_catalog *catalog;
	uint32_t hash;
};

static void *read_all(void *data)
{
	struct reader *reader = data;

	pthread_barrier_wait(reader->start);
	pmutab_event_for_each(reader->catalog, hash_event, &reader->hash);
	return NULL;
}

/* First, while nothing has been unpacked. */
static void threads_unpack_the_same_text_at_once(void **state)
{
	struct reader readers[THREADS] = { 0 };
	pthread_barrier_t start;
	uint32_t hash = 0;

	pthread_barrier_init(&start, NULL, THREADS);
	for (int i = 0; i < THREADS; i++) {
		readers[i].start = &start;
		readers[i].catalog = i % 2 ? readers[0].catalog : new_catalog(NULL);
		assert_int_equal(pthread_create(&readers[i].thread, NULL, read_all, &readers[i]),
				 0);
	}
	for (int i = 0; i < THREADS; i++)
		pthread_join(readers[i].thread, NULL);
	pmutab_event_for_each(readers[0].catalog, hash_event, &hash);
	assert_int_not_equal(hash, 0);
	for (int i = 0; i < THREADS; i++) {
		assert_int_equal(readers[i].hash, hash);
		pmutab_catalog_free(i % 2 ? NULL : readers[i].catalog);
	}
}

static void strings_outlive_their_catalog(void **state)
{
	struct pmutab_event first = { .size = sizeof(first) }, second = first;
	struct pmutab_catalog *catalog = new_catalog(NULL);

	assert_int_equal(pmutab_event_find(catalog, "Task-Clock", NULL, &first, NULL), 0);
	pmutab_catalog_free(catalog);
	catalog = new_catalog(NULL);
	assert_int_equal(pmutab_event_find(catalog, "task-clock", "software", &second, NULL), 0);
	assert_int_equal(pmutab_event_find(catalog, "task-clock", "cpu", &second, NULL), -ENOENT);
	pmutab_catalog_free(catalog);
	assert_string_equal(first.name, "task-clock");
	assert_string_equal(first.unit, "msec");
	assert_ptr_equal(first.description, second.description);
}

static int find_again(const struct pmutab_event *event, void *catalog)
{
	struct pmutab_event found = { .size = sizeof(found) };

	assert_int_equal(pmutab_event_find(catalog, event->name, event->pmu, &found, NULL), 0);
	assert_string_equal(found.terms, event->terms);
	return !strcmp(event->name, "user_time") ? 42 : 0;
}

static void every_listed_event_is_found_and_a_callback_can_stop(void **state)
{
	struct pmutab_catalog *catalog = new_catalog(NULL);

	assert_int_equal(pmutab_event_for_each(catalog, find_again, catalog), 42);
	pmutab_catalog_free(catalog);
}

static void tables_of_another_layout_are_refused(void **state)
{
	struct pmutab_core_facts facts = { .size = sizeof(facts) };
	struct pmutab_tables tables = *pmutab_builtin_tables();
	struct pmutab_error error;

	tables.layout++;
	assert_null(pmutab_catalog_new(&tables, NULL, &error));
	assert_int_equal(errno, EPROTO);
	assert_non_null(strstr(error.message, "generate them again"));
	assert_int_equal(pmutab_core_facts_find(&tables, "x", NULL, &facts), -EPROTO);
	assert_null(pmutab_machine_find(&tables, "example-hybrid", NULL));
	tables.magic++;
	assert_int_equal(pmutab_tables_check(&tables, NULL), -EINVAL);
	assert_int_equal(pmutab_tables_check(NULL, NULL), -EINVAL);
}

static void structs_of_other_releases_are_filled_to_their_own_size(void **state)
{
	struct pmutab_event older = { .size = offsetof(struct pmutab_event, unit), .scale = -1 };
	struct pmutab_catalog *catalog = new_catalog(NULL);
	struct {
		struct pmutab_event event;
		int novelty;
	} newer = { .event.size = sizeof(newer), .novelty = 7 };
	struct perf_event_attr attr = { .config2 = 99 };

	assert_int_equal(pmutab_event_find(catalog, "c", NULL, &older, NULL), 0);
	assert_true(older.scale == -1);
	assert_int_equal(pmutab_event_find(catalog, "c", NULL, &newer.event, NULL), 0);
	assert_true(newer.event.deprecated && !newer.novelty);
	older.size = 0;
	assert_int_equal(pmutab_event_find(catalog, "c", NULL, &older, NULL), -EINVAL);

	assert_int_equal(
		pmutab_event_encode(catalog, "faults:upp", &attr, PERF_ATTR_SIZE_VER0, NULL), 0);
	assert_true(attr.size == PERF_ATTR_SIZE_VER0 && attr.config2 == 99);
	assert_true(attr.exclude_kernel && attr.precise_ip == 2);
	assert_int_equal(
		pmutab_event_encode(catalog, "cpu/config2=1/", &attr, PERF_ATTR_SIZE_VER0, NULL),
		-E2BIG);
	pmutab_catalog_free(catalog);
}

static void a_pattern_covers_the_boxes_of_a_pmu_and_no_others(void **state)
{
	static const struct {
		const char *pattern, *name;
		bool matches;
	} cases[] = {
		{ "uncore_imc", "uncore_imc_12", true },
		{ "imc", "uncore_imc_free_running_0", false },
		{ "cha_1", "uncore_cha_10", false },
		{ "uncore_m2", "uncore_m2m_0", false },
		{ "ali_drw", "ali_drw_23080", true },
		{ "arm_cmn", "arm_cmn_0", true },
		{ "cpum", "cpum_cf", false },
		{ "hisi_sccl,ddrc", "hisi_sccl3_ddrc2", true },
		{ "hisi_sccl,ddrc", "hisi_sccl3_l3c2", false },
		{ "uncore_cpu_lowpower", "cpu_lowpower", true },
		{ "cstate_*", "cstate_pkg", true },
		{ "default_core", "msr", false },
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		if (pmutab__pmu_matches(cases[i].pattern, cases[i].name, false) != cases[i].matches)
			fail_msg("%s against %s", cases[i].pattern, cases[i].name);
	}
}

static void any_allocation_may_fail(void **state)
{
	const struct pmutab_counters_options options = { .size = sizeof(options),
							 .events = "{cs,faults},cycles,cs/cpu=0/,a",
							 .metrics = "System,arithmetic" };
	bool done = false;

	for (unsigned long failing = 1; !done; failing++) {
		struct pmutab_counters *counters = NULL;
		struct pmutab_error error = { 0 };
		struct pmutab_catalog *catalog;

		heap_failing_call = heap_calls + failing;
		catalog = new_catalog(&error);
		if (catalog)
			counters = pmutab_counters_new(catalog, &options, &error);
		if (!counters || pmutab_counters_attach(counters, 0, &error) ||
		    pmutab_counters_read(counters, NULL, &error))
			assert_int_equal(error.code, -ENOMEM);
		done = heap_calls < heap_failing_call;
		heap_failing_call = 0;
		pmutab_counters_free(counters);
		pmutab_catalog_free(catalog);
	}
}

#define THREAD_FAULTS 300

static void *fault_when_told(void *barrier)
{
	const size_t size = sysconf(_SC_PAGESIZE);
	char *memory =
		mmap(NULL, THREAD_FAULTS * size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(memory, THREAD_FAULTS * size, MADV_NOHUGEPAGE);
	pthread_barrier_wait(barrier);
	for (size_t i = 0; i < THREAD_FAULTS; i++)
		memory[i * size] = 1;
	munmap(memory, THREAD_FAULTS * size);
	return NULL;
}

static void a_process_is_counted_with_the_threads_that_it_has(void **state)
{
	const struct pmutab_counters_options options = { .size = sizeof(options),
							 .events = "{task-clock,page-faults}",
							 .start_at_once = true };
	struct pmutab_catalog *catalog = new_catalog(NULL);
	struct pmutab_counters *counters = pmutab_counters_new(catalog, &options, NULL);
	struct pmutab_result faults;
	pthread_barrier_t barrier;
	pthread_t threads[3];

	pthread_barrier_init(&barrier, NULL, 4);
	for (int i = 0; i < 3; i++)
		pthread_create(&threads[i], NULL, fault_when_told, &barrier);
	assert_int_equal(pmutab_counters_attach(counters, getpid(), NULL), 0);
	pthread_barrier_wait(&barrier);
	for (int i = 0; i < 3; i++)
		pthread_join(threads[i], NULL);
	assert_int_equal(pmutab_counters_read(counters, NULL, NULL), 0);
	faults = *pmutab_counters_result(counters, 1);
	pmutab_counters_free(counters);
	pmutab_catalog_free(catalog);
	if (faults.status != PMUTAB_RESULT_OK) {
		print_message("this user cannot count page faults here\n");
		skip();
	}
	assert_in_range(faults.count, 3 * THREAD_FAULTS, 6 * THREAD_FAULTS - 1);
}

static void the_calling_thread_can_count_itself(void **state)
{
	const struct pmutab_counters_options options = { .size = sizeof(options),
							 .events = "page-faults,duration_time",
							 .start_at_once = true };
	const size_t pages = 100, size = sysconf(_SC_PAGESIZE);
	char *memory = mmap(NULL, pages * size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct pmutab_catalog *catalog = new_catalog(NULL);
	struct pmutab_counters *counters = pmutab_counters_new(catalog, &options, NULL);
	struct pmutab_result faults;

	assert_int_equal(pmutab_counters_read(counters, NULL, NULL), -EINVAL);
	assert_int_equal(pmutab_counters_attach(counters, -1, NULL), -ESRCH);
	madvise(memory, pages * size, MADV_NOHUGEPAGE);
	assert_int_equal(pmutab_counters_attach(counters, 0, NULL), 0);
	for (size_t i = 0; i < pages; i++)
		memory[i * size] = 1;
	assert_int_equal(pmutab_counters_read(counters, NULL, NULL), 0);
	assert_int_equal(pmutab_counters_result(counters, 1)->status, PMUTAB_RESULT_NOT_COUNTED);
	assert_null(pmutab_counters_result(counters, 2));
	faults = *pmutab_counters_result(counters, 0);
	pmutab_counters_free(counters);
	pmutab_catalog_free(catalog);
	munmap(memory, pages * size);
	if (faults.status != PMUTAB_RESULT_OK) {
		print_message("# the kernel does not let this user count\n");
		skip();
	}
	assert_in_range(faults.count, pages, 2 * pages);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(threads_unpack_the_same_text_at_once),
		cmocka_unit_test(strings_outlive_their_catalog),
		cmocka_unit_test(every_listed_event_is_found_and_a_callback_can_stop),
		cmocka_unit_test(tables_of_another_layout_are_refused),
		cmocka_unit_test(structs_of_other_releases_are_filled_to_their_own_size),
		cmocka_unit_test(a_pattern_covers_the_boxes_of_a_pmu_and_no_others),
		cmocka_unit_test(any_allocation_may_fail),
		cmocka_unit_test(a_process_is_counted_with_the_threads_that_it_has),
		cmocka_unit_test(the_calling_thread_can_count_itself),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
