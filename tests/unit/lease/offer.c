// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What a request is given, on a machine of 2 caches of 2 cores of 2 threads that isolates 6-7. */
#include "tools/lib/lease/offer.h"
#include "tests/unit/alloc/machines.h"
#include "tests/unit/unit.h"
#include "tools/lib/process/scoped.h"

#include <stdio.h>

static const struct offer_case {
	const char *name, *answer; /* "CPUS+IDLE", or NULL for a refusal */
	unsigned int count;
	enum pmutab_quiet quiet;
	unsigned long flags;
	const char *from, *queue, *reserved, *permitted, *foreign, *busy, *parent, *parent_idle;
} cases[] = {
	{ "isolated CPUs are not the default", NULL, 7, .busy = "" },
	{ "the flag gives them", "6-7+", 2, .flags = PMUTAB_ALLOC_ISOLATED },
	{ "so does a queue", "6-7+", 2, .queue = "6-9" },
	{ "so does a parent", "6+", 1, .parent = "6-7" },
	{ "a pool never widens the caller", NULL, 3, .from = "0-7", .permitted = "0-1" },
	{ "nor a queue", "2-3+", 2, .from = "0-3", .queue = "2-5" },
	{ "nor a parent", NULL, 2, .from = "0-3", .parent = "3-4" },
	{ "reserved and foreign CPUs are out", "4-5+", 2, .reserved = "0-1", .foreign = "2-3" },
	{ "a quiet core is a free core", "2+3", 1, PMUTAB_QUIET_CORE, .from = "0-2", .busy = "1" },
	{ "a reserved sibling is not quiet", NULL, 1, PMUTAB_QUIET_CORE, .from = "1",
	  .reserved = "0" },
	{ "nor is one of another queue", "2+3", 1, PMUTAB_QUIET_CORE, .queue = "1-3" },
	{ "a quiet cache", "4-5+6-7", 2, PMUTAB_QUIET_CACHE, .busy = "3" },
	{ "a parent lends its idle CPUs", "2+3", 1, PMUTAB_QUIET_CORE, .parent = "2",
	  .parent_idle = "3" },
	{ "and no others", NULL, 1, PMUTAB_QUIET_CORE, .parent = "2" },
};

static void check_case(const struct pmutab_topology *topology, const struct offer_case *row)
{
	struct pmutab_request request = { sizeof(request), row->count, .flags = row->flags };
	struct pmutab_lease_info parent = { 0 };
	struct pmutab__config config = { 0 };
	struct pmutab__offer offer = { 0 };
	struct pmutab__queue queue = { 0 };
	SCOPED_CPUSET(permitted);
	SCOPED_CPUSET(foreign);
	SCOPED_CPUSET(from);
	SCOPED_CPUSET(busy);
	SCOPED_CPUSET(cpus);
	SCOPED_CPUSET(idle);
	struct pmutab__limits limits = {
		topology,   &config, row->queue ? &queue : NULL, row->parent ? &parent : NULL,
		&permitted, &foreign
	};
	char got[256], wanted[256];
	int err;

	parse_or_abort(&permitted, row->permitted ?: "0-7");
	parse_or_abort(&foreign, row->foreign ?: "");
	parse_or_abort(&from, row->from ?: "");
	parse_or_abort(&busy, row->busy ?: "");
	parse_or_abort(&queue.cpus, row->queue ?: "");
	parse_or_abort(&config.reserved, row->reserved ?: "");
	parse_or_abort(&parent.cpus, row->parent ?: "");
	parse_or_abort(&parent.idle, row->parent_idle ?: "");
	request.pool = row->from ? &from : NULL;

	assert_int_equal(pmutab__offer_make(&offer, &limits, &request, row->quiet), 0);
	err = pmutab__offer_choose(&offer, topology, &request, row->quiet, &busy, &cpus, &idle,
				   NULL);
	snprintf(got, sizeof(got), "%s: %d %s+%s", row->name, err, BRIEF(&cpus), BRIEF(&idle));
	snprintf(wanted, sizeof(wanted), "%s: %d %s", row->name, row->answer ? 0 : -ENOSPC,
		 row->answer ?: "+");
	assert_string_equal(got, wanted);
	assert_true(pmutab_cpuset_is_subset(&cpus, &offer.reach) &&
		    pmutab_cpuset_is_subset(&idle, &offer.reach));

	pmutab__offer_release(&offer);
	pmutab__config_release(&config);
	pmutab_cpuset_release(&queue.cpus);
	pmutab_cpuset_release(&parent.cpus);
	pmutab_cpuset_release(&parent.idle);
}

static void every_limit_binds(void **state)
{
	struct pmutab_topology *topology =
		sketched_machine(&(struct sketch){ .online = "0-7",
						   .cores = "0-1|2-3|4-5|6-7",
						   .llcs = "0-3|4-7",
						   .isolated = "6-7" });

	(void)state;
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++)
		check_case(topology, &cases[i]);
	pmutab_topology_free(topology);
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(every_limit_binds) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
