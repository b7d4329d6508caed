// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What the allocator answers, case by case, and how it treats a malformed call. */
#include "tests/unit/alloc/machines.h"
#include "tests/unit/unit.h"
#include "tools/lib/topology/layout.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof(*(array)))
#define WHOLE .flags = PMUTAB_ALLOC_WHOLE_CORES
#define ISOLATED .flags = PMUTAB_ALLOC_ISOLATED
#define SPREAD .policy = PMUTAB_SPREAD
#define BALANCED .policy = PMUTAB_BALANCED
#define CONTIGUOUS .policy = PMUTAB_CONTIGUOUS

static const struct sketch laptop = { "0-7", .cores = "0,4|1,5|2,6|3,7" };
static const struct sketch no_smt = { "0-15", .llcs = "0-3|4-7|8-11|12-15" };
static const struct sketch smt4 = { "0-11", .cores = "0-3|4-7|8-11" };
static const struct sketch hybrid = { "0-11", .cores = "0-1|2-3", .kinds = "4-11|0-3" };
static const struct sketch lopsided = { "0-7", .nodes = "0-3|4-7", .kinds = "4-7|0-3" };
static const struct sketch guest = { "0-7", .cores = "0-1|2-3|4-5|6-7", .isolated = "1,4-5",
				     .allowed = "0-6" };
/* Node 0 is nearest to 3, then 2. Node 4 has only memory. CPUs 16-17 are on no node. */
static const struct sketch numa = {
	"0-17",
	.cores = "0-1|2-3|4-5|6-7|8-9|10-11|12-13|14-15|16-17",
	.nodes = "0-3|4-7|8-11|12-15|",
	.distances =
		"10 40 30 20 50  40 10 20 30 15  30 20 10 40 50  20 30 40 10 50  50 15 50 50 10",
};
static const struct sketch half_fed = { "0-15", .nodes = "0-3|4-7|8-11|12-15",
					.memoryless = "0,2" };
static const struct sketch split = { "0-23", .packages = "0-7|8-15|16-23",
				     .nodes = "0-3|4-7|8-11|12-15|16-19|20-23" };
/* Stands for regular_machine(256). */
static const struct sketch server;

static const struct example {
	const char *name;
	const struct sketch *machine;
	unsigned int count;
	const char *expected; /* the answer, or the refusal */
	const char *pool, *reuse, *nodes, *kind;
	enum pmutab_policy policy;
	unsigned long flags;
} examples[] = {
	{ "nothing asked, nothing given", &laptop, 0, .expected = "" },
	{ "siblings stay together", &laptop, 4, .expected = "0-1,4-5" },
	{ "a whole core beats two lone threads", &laptop, 2, "3,7", .pool = "0-1,3,7" },
	{ "an odd request takes the lone thread", &laptop, 3, "0,3-4", .pool = "0-6" },
	{ "a dented core is split before a whole one", &smt4, 2, "5-6", .pool = "0-3,5-7" },
	{ "the core that fits is finished", &smt4, 1, "11", .pool = "0-2,11" },
	{ "without SMT one cache is enough", &no_smt, 3, "4-6", .pool = "2-15" },
	{ "the smallest hole that fits is used", &no_smt, 2, "10-11", .pool = "0-6,10-11" },
	{ "one node beats whole cores", &numa, 3, "0-2", .pool = "0-2,4-5" },
	{ "the last part goes to the smallest node", &numa, 6, "0-3,14-15", .pool = "0-11,14-15" },

	{ "reuse comes first", &numa, 4, "0-1,14-15", .reuse = "14-15", .nodes = "0" },
	{ "a reused thread draws its sibling", &laptop, 2, "2,6", .reuse = "6" },
	{ "a reused CPU draws its node", &numa, 4, "8-11", .reuse = "8-9" },
	{ "reuse does not widen the pool", &laptop, 2, "0,4", .pool = "0,4", .reuse = "1,5" },
	{ "reuse on a preferred node is first", &numa, 2, "8-9", .reuse = "0-1,8-9", .nodes = "2" },
	{ "the nearest node follows the preferred", &numa, 10, "0-3,8-9,12-15", .nodes = "0" },
	{ "a node of only memory has neighbours", &numa, 2, "4-5", .nodes = "4" },
	{ "CPUs on no node come last", &numa, 2, "0,4", .pool = "0,4,16-17" },

	{ "a node with memory is the default", &half_fed, 2, .expected = "4-5" },
	{ "memory beats fewer nodes", &half_fed, 4, "4-5,12-13", .pool = "0-5,12-13" },
	{ "nodes without memory give the rest", &half_fed, 10, .expected = "0-1,4-7,12-15" },
	{ "a named node needs no memory", &half_fed, 2, "8-9", .nodes = "2" },
	{ "reuse beats memory", &half_fed, 2, "0,4", .reuse = "0" },
	{ "balanced keeps to nodes with memory", &half_fed, 6, "4-6,12-14", BALANCED },
	{ "balanced stays equal beyond them", &half_fed, 9, "0-2,4-6,8-10", .pool = "0-11",
	  BALANCED },
	{ "contiguous keeps to nodes with memory", &half_fed, 2, "6-7", .pool = "0-11",
	  CONTIGUOUS },

	{ "the fastest kind serves", &hybrid, 4, .expected = "0-3" },
	{ "a slower kind serves rather than a mix", &hybrid, 5, .expected = "4-8" },
	{ "a mix leans to the fastest", &hybrid, 9, .expected = "0-8" },
	{ "any kind lets them mix", &hybrid, 5, "0-4", .kind = "any" },
	{ "a kind goes by its PMU too", &hybrid, 1, "4", .kind = "little" },
	{ "a kind goes by its core too", &hybrid, 1, "4", .kind = "blizzard" },
	{ "reuse chooses the kind", &hybrid, 2, "4,9", .reuse = "9" },
	{ "a preferred node chooses the kind", &lopsided, 2, "4-5", .nodes = "1" },

	{ "the default pool is allowed and not isolated", &guest, 4, .expected = "0,2-3,6" },
	{ "a pool may name any online CPU", &guest, 3, "4-5,7", .pool = "4-5,7-99" },
	{ "isolated CPUs are given on request", &guest, 2, "4-5", ISOLATED },
	{ "isolated narrows a pool", &guest, 1, "1", .pool = "0-3", ISOLATED },
	{ "whole cores skip dented ones", &laptop, 2, "3,7", .pool = "0-3,7", WHOLE },
	{ "whole cores choose a kind that adds up", &hybrid, 3, "4-6", WHOLE },
	{ "whole cores reuse the sibling too", &laptop, 2, "2,6", .reuse = "6", WHOLE },

	{ "spread gives each core one", &laptop, 4, "0-3", SPREAD },
	{ "spread then goes round again", &smt4, 7, "0-2,4-5,8-9", SPREAD },
	{ "spread takes idle cores first", &laptop, 2, "2-3", .pool = "0-3,6-7", SPREAD },
	{ "spread counts reused threads", &laptop, 4, "0,2-3,5", .reuse = "5", SPREAD },

	{ "balanced uses one node if it can", &numa, 4, "0-3", BALANCED },
	{ "balanced halves", &numa, 6, "0-2,4-6", BALANCED },
	{ "balanced adds a node to be equal", &numa, 6, "0-1,4-5,8-9", .pool = "0-5,8-9",
	  BALANCED },
	{ "balanced uses each named node", &numa, 4, "4-5,12-13", .nodes = "1,3", BALANCED },
	{ "balanced comes as near as it can", &numa, 5, "0-4", .pool = "0-4", BALANCED },
	{ "balanced shares whole cores", &numa, 6, "0-5", BALANCED, WHOLE },
	{ "balanced counts reused CPUs", &numa, 4, "0-1,4-5", .reuse = "0-1", .nodes = "0-1",
	  BALANCED },
	{ "balanced stays in a package", &split, 6, "0-2,4-6", .pool = "0-6,8-14", BALANCED },
	{ "balanced finds the package that can", &split, 6, "8-10,12-14", .pool = "0-5,8-10,12-14",
	  BALANCED },
	{ "balanced finds the package with room for the odd one", &split, 7, "8-14",
	  .pool = "0-2,4-6,8-14,16-19", BALANCED },
	{ "balanced adds no node to stay in a package", &split, 8, "0-3,8-11", .pool = "0-5,8-11",
	  BALANCED },
	{ "balanced stays in the package of reused CPUs", &split, 6, "8-10,12-14",
	  .pool = "0-10,12-14", .reuse = "8", BALANCED },
	{ "balanced takes two packages and not three", &split, 12, "0-2,4-6,16-18,20-22",
	  .pool = "0-2,4-6,8-11,16-18,20-22", BALANCED },

	{ "contiguous starts at the top", &no_smt, 3, "13-15", CONTIGUOUS },
	{ "contiguous finds a run that is enough", &no_smt, 3, "8-10", .pool = "0-5,8-10,14-15",
	  CONTIGUOUS },
	{ "contiguous takes the longest first", &no_smt, 8, "0-5,14-15", .pool = "0-5,8-10,14-15",
	  CONTIGUOUS },
	{ "contiguous runs over whole cores", &laptop, 4, "2-3,6-7", CONTIGUOUS, WHOLE },

	{ "a large request fills caches", &server, 48, .expected = "0-23,128-151" },
	{ "a large request stays in a package", &server, 100, "64-113,192-241",
	  .pool = "32-127,160-255" },
	{ "a large request takes the node that fits", &server, 40, "44-63,172-191",
	  .pool = "0-31,44-159,172-255" },
	{ "a large request avoids lone threads", &server, 40, "32-51,160-179",
	  .pool = "0-63,128-139,160-191" },
	{ "a large odd request splits one core", &server, 65, .expected = "0-32,128-159" },
	{ "a large spread stays on one package", &server, 64, "0-63", SPREAD },

	{ "too many", &laptop, 9, .expected = "asked for 9 CPUs, 8 are free" },
	{ "far too many", &laptop, ~0U, "asked for 4294967295 CPUs in whole cores, 8 are free",
	  WHOLE },
	{ "too many of a kind", &hybrid, 6, "asked for 6 performance CPUs, 4 are free",
	  .kind = "performance" },
	{ "an empty pool", &laptop, 1, "asked for 1 CPU, 0 are free", .pool = "" },
	{ "a cpuset is named", &guest, 5,
	  .expected = "asked for 5 CPUs, 4 are free (the caller's cpuset or affinity excludes 1)" },
	{ "none isolated", &laptop, 1,
	  "asked for 1 isolated CPU, 0 are free (the machine isolates none)", ISOLATED },
	{ "cores that do not add up", &laptop, 3,
	  "asked for 3 CPUs in whole cores, but no set of the free cores has just 3 threads",
	  WHOLE },
	{ "no such kind", &hybrid, 1,
	  "the machine has no kind 'turbo', only: efficiency (Blizzard), performance (Avalanche)",
	  .kind = "turbo" },
	{ "no such node", &numa, 1, "the machine has no NUMA node 5", .nodes = "0,5" },
};

static const struct pmutab_cpuset *given(struct pmutab_cpuset *set, const char *list)
{
	parse_or_abort(set, list ?: "");
	return list ? set : NULL;
}

static void check_example(void **state)
{
	const struct example *example = *state;
	struct pmutab_topology *topology = example->machine == &server
						   ? regular_machine(256)
						   : sketched_machine(example->machine);
	struct pmutab_cpuset sets[4] = { PMUTAB_CPUSET_INIT };
	struct pmutab_request request = {
		.size = sizeof(request),
		.count = example->count,
		.policy = example->policy,
		.flags = example->flags,
		.kind = example->kind,
		.pool = given(&sets[1], example->pool),
		.reuse = given(&sets[2], example->reuse),
		.nodes = given(&sets[3], example->nodes),
	};
	struct pmutab_error got;

	if (!pmutab_alloc(topology, &request, &sets[0], &got))
		pmutab_cpuset_format(&sets[0], got.message, sizeof(got.message));
	assert_string_equal(got.message, example->expected);
	for (size_t i = 0; i < COUNT(sets); i++)
		pmutab_cpuset_release(&sets[i]);
	pmutab_topology_free(topology);
}

static void a_malformed_call_leaves_the_answer_alone(void **state)
{
	struct pmutab_topology *topology = regular_machine(256);
	unsigned long word[1] = { 5 };
	struct pmutab_cpuset cpus = PMUTAB_CPUSET_ON(word);
	const struct {
		struct pmutab_request request;
		int code;
	} calls[] = {
		{ { .count = 1 }, -EINVAL },
		{ { sizeof(struct pmutab_request), 1, .policy = 4 }, -EINVAL },
		{ { sizeof(struct pmutab_request), 1, .flags = 4 }, -EINVAL },
		{ { sizeof(struct pmutab_request), 1, .scratch = word, .scratch_size = 4 },
		  -ENOBUFS },
		{ { sizeof(struct pmutab_request), .count = 2 }, -ERANGE },
	};
	struct pmutab_error error;

	for (size_t i = 0; i < COUNT(calls); i++) {
		assert_int_equal(pmutab_alloc(topology, &calls[i].request, &cpus, &error),
				 calls[i].code);
		assert_int_equal(error.code, calls[i].code);
		assert_int_equal(word[0], 5);
	}
	topology->layout++;
	assert_int_equal(pmutab_alloc(topology, &calls[4].request, &cpus, NULL), -EINVAL);
	pmutab_topology_free(topology);
}

static void requests_of_other_releases_are_understood(void **state)
{
	struct pmutab_topology *topology = sketched_machine(&laptop);
	struct pmutab_cpuset cpus = PMUTAB_CPUSET_INIT;
	struct {
		struct pmutab_request known;
		long newer;
	} call = { { offsetof(struct pmutab_request, kind), 2, .kind = "past the end" }, 0 };

	assert_int_equal(pmutab_alloc(topology, &call.known, &cpus, NULL), 0);
	call.known.kind = NULL;
	call.known.size = sizeof(call);
	assert_int_equal(pmutab_alloc(topology, &call.known, &cpus, NULL), 0);
	call.newer = 1;
	assert_int_equal(pmutab_alloc(topology, &call.known, &cpus, NULL), -EINVAL);
	pmutab_cpuset_release(&cpus);
	pmutab_topology_free(topology);
}

static void the_answer_may_replace_the_pool(void **state)
{
	struct pmutab_topology *topology = sketched_machine(&laptop);
	unsigned long word[1] = { 0xee };
	struct pmutab_cpuset cpus = PMUTAB_CPUSET_ON(word);
	struct pmutab_request request = { sizeof(request), 2, .pool = &cpus };

	assert_int_equal(pmutab_alloc(topology, &request, &cpus, NULL), 0);
	assert_int_equal(word[0], 0x22);
	pmutab_topology_free(topology);
}

int main(void)
{
	struct CMUnitTest tests[3 + COUNT(examples)] = {
		cmocka_unit_test(a_malformed_call_leaves_the_answer_alone),
		cmocka_unit_test(requests_of_other_releases_are_understood),
		cmocka_unit_test(the_answer_may_replace_the_pool),
	};

	for (size_t i = 0; i < COUNT(examples); i++)
		tests[3 + i] = (struct CMUnitTest){ examples[i].name, check_example,
						    .initial_state = (void *)&examples[i] };
	return cmocka_run_group_tests(tests, NULL, NULL);
}
