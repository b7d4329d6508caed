// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Discovery on this machine: short of memory or descriptors, and from many threads. */
#include "tests/unit/alloc/heap.h"
#include "tests/unit/unit.h"
#include "tools/lib/topology/layout.h"

#include <errno.h>
#include <pmutab/alloc.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/resource.h>

static struct pmutab_topology *reference;

static int discover_reference(void **state)
{
	reference = pmutab_topology_discover(NULL, NULL);
	return !reference;
}

static bool is_reference(const struct pmutab_topology *topology)
{
	return topology && topology->size == reference->size &&
	       !memcmp(topology, reference, reference->size);
}

static void the_cpu_that_runs_us_is_allowed(void **state)
{
	const struct pmutab_cpu *cpu = pmutab_topology_find_cpu(reference, sched_getcpu());

	assert_non_null(cpu);
	assert_true(cpu->flags & PMUTAB_CPU_ALLOWED);
}

static void want_of_memory_fails_and_never_gives_another_machine(void **state)
{
	unsigned long calls = heap_calls, failures = 0;

	pmutab_topology_free(pmutab_topology_discover(NULL, NULL));
	for (calls = heap_calls - calls; calls; calls--) {
		struct pmutab_topology *topology;
		struct pmutab_error error;

		heap_failing_call = heap_calls + calls;
		topology = pmutab_topology_discover(NULL, &error);
		heap_failing_call = 0;
		assert_true(topology ? is_reference(topology) : error.code == -ENOMEM);
		failures += !topology;
		pmutab_topology_free(topology);
	}
	assert_true(failures > 5);
}

static void want_of_descriptors_fails_and_never_gives_another_machine(void **state)
{
	struct pmutab_topology *topology = NULL;
	struct rlimit usual, tight;
	struct pmutab_error error;

	assert_int_equal(getrlimit(RLIMIT_NOFILE, &usual), 0);
	tight = usual;
	for (tight.rlim_cur = 0; !topology; tight.rlim_cur++) {
		assert_int_equal(setrlimit(RLIMIT_NOFILE, &tight), 0);
		topology = pmutab_topology_discover(NULL, &error);
		assert_int_equal(setrlimit(RLIMIT_NOFILE, &usual), 0);
		assert_true(topology ? is_reference(topology) : error.code == -EMFILE);
	}
	pmutab_topology_free(topology);
}

/* Each thread pins itself, which must not narrow what it discovers. */
static void *discover_and_allocate(void *agreed)
{
	struct pmutab_request request = { sizeof(request), 1 };
	struct pmutab_cpuset cpus = PMUTAB_CPUSET_INIT;
	bool same = true;

	if (!pmutab_alloc(reference, &request, &cpus, NULL))
		sched_setaffinity(0, cpus.nr_words * sizeof(long), (cpu_set_t *)cpus.words);
	for (int i = 0; i < 20; i++) {
		struct pmutab_topology *topology = pmutab_topology_discover(NULL, NULL);

		same &= is_reference(topology);
		pmutab_topology_free(topology);
	}
	pmutab_cpuset_release(&cpus);
	*(bool *)agreed = same;
	return NULL;
}

static void pinned_threads_discover_the_same_machine(void **state)
{
	pthread_t threads[4];
	bool agreed[4];

	for (int i = 0; i < 4; i++)
		assert_int_equal(
			pthread_create(&threads[i], NULL, discover_and_allocate, &agreed[i]), 0);
	for (int i = 0; i < 4; i++) {
		pthread_join(threads[i], NULL);
		assert_true(agreed[i]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_cpu_that_runs_us_is_allowed),
		cmocka_unit_test(want_of_memory_fails_and_never_gives_another_machine),
		cmocka_unit_test(want_of_descriptors_fails_and_never_gives_another_machine),
		cmocka_unit_test(pinned_threads_discover_the_same_machine),
	};

	return cmocka_run_group_tests(tests, discover_reference, NULL);
}
