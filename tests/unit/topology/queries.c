// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Building a topology, and what it then answers. */
#include "tests/unit/alloc/machines.h"
#include "tests/unit/unit.h"
#include "tools/lib/topology/draft.h"

#include <string.h>

static const struct sketch ragged = {
	"1-6,100",	     .cores = "5-6|1-2",       .llcs = "5-6|1-4",
	.nodes = "5-6|1-4|", .kinds = "3-4|1-2,5-100", .isolated = "2",
	.allowed = "0-5",
};

static void assert_list(const struct pmutab_cpuset *set, const char *expected)
{
	char list[64];

	pmutab_cpuset_format(set, list, sizeof(list));
	assert_string_equal(list, expected);
}

static void groups_are_numbered_by_their_lowest_cpu_and_nodes_by_id(void **state)
{
	static const char *const cores[] = { "1-2", "3", "4", "5-6", "100" };
	struct pmutab_topology *topology = sketched_machine(&ragged);
	struct pmutab_cpuset set = PMUTAB_CPUSET_INIT;

	for (unsigned int i = 0; i < 5; i++) {
		assert_int_equal(pmutab_topology_group(topology, PMUTAB_CORE, i, &set), 0);
		assert_list(&set, cores[i]);
	}
	assert_int_equal(pmutab_topology_group(topology, PMUTAB_CORE, 5, &set), -ENOENT);
	assert_int_equal(pmutab_topology_find_cpu(topology, 5)->group[PMUTAB_LLC], 1);
	assert_int_equal(pmutab_topology_find_cpu(topology, 5)->group[PMUTAB_NODE], 0);
	assert_int_equal(pmutab_topology_find_cpu(topology, 100)->group[PMUTAB_NODE], PMUTAB_NONE);
	assert_null(pmutab_topology_find_cpu(topology, 0));
	assert_null(pmutab_topology_find_cpu(topology, 7));
	assert_int_equal(pmutab_topology_count(topology, PMUTAB_NODE), 3);
	assert_int_equal(pmutab_topology_distance(topology, 2, 2), 10);
	assert_int_equal(pmutab_topology_distance(topology, 2, 0), 20);
	assert_int_equal(pmutab_topology_distance(topology, 3, 0), 0);
	pmutab_cpuset_release(&set);
	pmutab_topology_free(topology);
}

static void sets_widen_to_their_groups_and_name_their_nodes(void **state)
{
	struct pmutab_topology *topology = sketched_machine(&ragged);
	struct pmutab_cpuset set = PMUTAB_CPUSET_INIT, nodes = PMUTAB_CPUSET_INIT;

	parse_or_abort(&set, "2,100");
	assert_int_equal(pmutab_topology_widen(topology, PMUTAB_CORE, &set), 0);
	assert_list(&set, "1-2,100");
	assert_int_equal(pmutab_topology_widen(topology, PMUTAB_LLC, &set), 0);
	assert_list(&set, "1-4,100");
	assert_int_equal(pmutab_topology_nodes_of(topology, &set, &nodes), 0);
	assert_list(&nodes, "1");
	assert_int_equal(pmutab_topology_set(topology, PMUTAB_RESERVABLE, &set), 0);
	assert_list(&set, "1,3-5");
	assert_int_equal(pmutab_topology_fingerprint(topology)->reservable_cores, 2);
	assert_int_equal(pmutab_topology_fingerprint(topology)->reservable_mhz,
			 2 * 2424 + 2 * 3504);
	pmutab_cpuset_release(&set);
	pmutab_cpuset_release(&nodes);
	pmutab_topology_free(topology);
}

static void compute_converts_to_cpus_and_back(void **state)
{
	struct pmutab_topology *topology =
		sketched_machine(&(struct sketch){ "0-11", .kinds = "0-3|4-11" });
	const struct pmutab_kind *fast =
		pmutab_topology_kind(topology, pmutab_topology_find_kind(topology, "Performance"));

	assert_int_equal(pmutab_topology_fingerprint(topology)->total_mhz, 37728);
	assert_int_equal(pmutab_kind_cpus_for_mhz(fast, 0), 0);
	assert_int_equal(pmutab_kind_cpus_for_mhz(fast, 7008), 2);
	assert_int_equal(pmutab_kind_cpus_for_mhz(fast, 7009), 3);
	assert_int_equal(pmutab_kind_mhz_of_cpus(fast, 3), 10512);
	assert_int_equal(pmutab_kind_cpus_for_mhz(&(struct pmutab_kind){ .mhz = 0 }, 1), -ENODATA);
	assert_int_equal(pmutab_topology_find_kind(topology, ""), -ENOENT);
	pmutab_topology_free(topology);
}

static void the_order_of_telling_changes_no_byte(void **state)
{
	struct sketch other = ragged;
	struct pmutab_topology *a = sketched_machine(&ragged), *b;

	other.cores = "100|1-2|4|5-6";
	other.llcs = "1-4|5-6";
	b = sketched_machine(&other);
	assert_int_equal(a->size, b->size);
	assert_memory_equal(a, b, a->size);
	pmutab_topology_free(a);
	pmutab_topology_free(b);
}

/* Every number of this machine is small or all ones; text shows by its letters. */
static void the_generator_is_told_text_from_numbers(void **state)
{
	struct pmutab_topology *topology = sketched_machine(&ragged);
	unsigned int words_of_text = 0;

	for (size_t offset = 0; offset < topology->size; offset += 4) {
		const char *bytes = (const char *)topology + offset;
		uint32_t word;

		memcpy(&word, bytes, 4);
		if (!pmutab__topology_is_text(topology, offset)) {
			assert_true(word < 65536 || word == PMUTAB_NONE);
		} else if (word) {
			assert_in_range(*bytes, ' ', '~');
			words_of_text++;
		}
	}
	assert_true(words_of_text > 10);
	pmutab_topology_free(topology);
}

static void a_block_whose_head_ends_before_the_quota_has_none(void **state)
{
	struct pmutab_topology block = { .cpus = sizeof(block), .quota = 1500 };

	assert_true(pmutab_topology_cpu_quota(&block) == 1.5);
	block.cpus = offsetof(struct pmutab_topology, quota);
	assert_true(pmutab_topology_cpu_quota(&block) == 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_block_whose_head_ends_before_the_quota_has_none),
		cmocka_unit_test(groups_are_numbered_by_their_lowest_cpu_and_nodes_by_id),
		cmocka_unit_test(sets_widen_to_their_groups_and_name_their_nodes),
		cmocka_unit_test(compute_converts_to_cpus_and_back),
		cmocka_unit_test(the_order_of_telling_changes_no_byte),
		cmocka_unit_test(the_generator_is_told_text_from_numbers),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
