// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The host sampler, on a machine whose files change between samples. */
#include "tests/unit/lease/scratch.h"
#include "tools/lib/host/sources.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#define CPUS "sys/devices/system/cpu"

static int warnings;

static void count_warning(enum pmutab_log_level level, const char *message)
{
	warnings += level == PMUTAB_LOG_WARNING && !strncmp(message, "memory: ", 8);
}

static struct pmutab_host *make_host(void)
{
	static const char *const folders[] = { "proc",
					       "sys",
					       "sys/devices",
					       "sys/devices/system",
					       (CPUS),
					       (CPUS "/cpu0"),
					       (CPUS "/cpu0/cpufreq"),
					       (CPUS "/cpu1"),
					       (CPUS "/cpu1/cpufreq") };
	struct pmutab_host_options options = { sizeof(options), ".", .timeout_ms = 60000 };

	for (size_t i = 0; i < sizeof(folders) / sizeof(*folders); i++)
		assert_int_equal(mkdir(folders[i], 0755), 0);
	write_file(CPUS "/online", "0-1\n");
	write_file(CPUS "/cpu0/cpufreq/cpuinfo_max_freq", "2000000\n");
	write_file(CPUS "/cpu1/cpufreq/cpuinfo_max_freq", "4000000\n");
	write_file("proc/meminfo", "MemTotal: 8 kB\nMemAvailable: 2 kB\n");
	return pmutab_host_new(&options, NULL);
}

static void sample_with(struct pmutab_host *host, const char *stat)
{
	write_file("proc/stat", stat);
	assert_int_equal(pmutab_host_sample(host, NULL), 0);
}

static void expect_use(const struct pmutab_host *host, size_t index, long percent, long mhz)
{
	assert_int_equal(lround(pmutab_host_cpu(host, index)->percent), percent);
	assert_int_equal(lround(pmutab_host_cpu(host, index)->mhz), mhz);
}

static void use_is_in_percent_and_in_mhz_of_the_kind(void **state)
{
	struct pmutab_host *host = make_host();

	(void)state;
	sample_with(host, "cpu 0 0 0 0\ncpu0 0 0 0 0 0 0 0 0 0 0\ncpu1 0 0 0 0\n");
	assert_true(isnan(pmutab_host_cpu(host, 0)->percent));
	/* A guest's time is in the user's already, and stolen time is not use. */
	sample_with(host, "cpu0 10 5 5 50 15 3 2 10 9 4\ncpu1 25 0 0 75\n");
	expect_use(host, 0, 25, 500);
	expect_use(host, 1, 25, 1000);
	pmutab_host_free(host);
}

static void a_counter_that_runs_backwards_counts_as_zero(void **state)
{
	struct pmutab_host *host = make_host();

	(void)state;
	sample_with(host, "cpu0 100 0 0 100 900\ncpu1 500 0 500 500 0\n");
	sample_with(host, "cpu0 110 0 0 190 810\ncpu1 1 0 1 1 0\n");
	expect_use(host, 0, 10, 200);
	expect_use(host, 1, 0, 0);
	/* CPU 0 goes offline, and on its return has nothing to be compared with. */
	sample_with(host, "cpu1 2 0 1 1 0\n");
	expect_use(host, 0, 100, 4000);
	sample_with(host, "cpu0 999 0 0 190 810\ncpu1 2 0 1 2 0\n");
	assert_true(isnan(pmutab_host_cpu(host, 0)->percent));
	pmutab_host_free(host);
}

static void a_failed_source_is_stale_and_logged_once_for_each_outage(void **state)
{
	struct pmutab_host *host = make_host();
	const struct pmutab_source_status *memory = pmutab_host_source(host, PMUTAB_SOURCE_MEMORY);

	(void)state;
	pmutab_set_log(count_warning);
	for (int outage = 1; outage <= 2; outage++) {
		write_file("proc/meminfo", "MemTotal: 8 kB\nMemAvailable: 2 kB\n");
		sample_with(host, "cpu0 0 0 0 0\ncpu1 0 0 0 0\n");
		assert_false(memory->stale || *memory->failure);
		write_file("proc/meminfo", "MemTotal: 4 kB\n");
		sample_with(host, "cpu0 0 0 0 0\ncpu1 0 0 0 0\n");
		sample_with(host, "cpu0 1 0 0 1\ncpu1 0 0 0 0\n");
		assert_true(memory->stale);
		assert_int_equal(pmutab_host_memory(host)->total_bytes, 8192);
		assert_int_equal(warnings, outage);
		expect_use(host, 0, 50, 1000);
	}
	assert_null(pmutab_host_load(host));
	pmutab_host_free(host);
}

static void the_counters_state_follows_from_the_probe(void **state)
{
	static const struct {
		const char *usable, *held, *absent;
		bool is_forbidden;
		unsigned int taken;
		const char *name, *detail;
	} cases[] = {
		{ "0-3", "", "", false, 0, "usable", "" },
		{ "0-3", "", "", false, 1, "usable", "others take 1 of the 7 machine-wide" },
		{ "0-1", "", "2-3", false, 0, "usable", "CPUs 2-3 have none" },
		{ "0-1", "2-3", "", false, 0, "held",
		  "others take them machine-wide, on CPUs 2-3" },
		{ "", "", "0", true, 0, "forbidden",
		  "perf_event_open is refused; kernel.perf_event_paranoid is 3" },
		{ "", "", "0-3", false, 0, "absent", "the kernel offers no hardware counters" },
	};
	struct pmutab__pmu_probe probe = { .paranoia = 3, .all = 7 };
	struct pmutab_pmu_status status;

	(void)state;
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		pmutab_cpuset_parse(&probe.usable, cases[i].usable, NULL);
		pmutab_cpuset_parse(&probe.held, cases[i].held, NULL);
		pmutab_cpuset_parse(&probe.absent, cases[i].absent, NULL);
		probe.is_forbidden = cases[i].is_forbidden;
		probe.taken = cases[i].taken;
		pmutab__pmu_judge(&probe, &status);
		assert_string_equal(status.name, cases[i].name);
		assert_string_equal(status.detail, cases[i].detail);
	}
	pmutab_cpuset_release(&probe.usable);
	pmutab_cpuset_release(&probe.held);
	pmutab_cpuset_release(&probe.absent);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(use_is_in_percent_and_in_mhz_of_the_kind),
		scratch_test(a_counter_that_runs_backwards_counts_as_zero),
		scratch_test(a_failed_source_is_stale_and_logged_once_for_each_outage),
		cmocka_unit_test(the_counters_state_follows_from_the_probe),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
