// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * cpumanager FILE: runs the allocation cases of Kubernetes' CPU manager. Each must give the
 * expected set, or one that ranks at least as well; those that differ are listed.
 */
#include "tests/unit/alloc/machines.h"
#include "tests/unit/alloc/rank.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum verdict {
	SAME,
	AS_GOOD,
	WRONG
};

struct trial {
	const char *name;
	struct pmutab_topology *topology;
	struct pmutab_request request;
	struct pmutab_cpuset pool, reuse, nodes, got, expected;
};

static const char *text_at(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key)) ?: "";
}

/* A row is [cpu, core, socket, numa, llc]. */
static struct pmutab_topology *read_machine(const json_t *rows)
{
	static const enum pmutab_level columns[] = { PMUTAB_CORE, PMUTAB_PACKAGE, PMUTAB_NODE,
						     PMUTAB_LLC };
	static struct pmutab_cpu cpus[1024];
	size_t count = json_array_size(rows);

	if (!count || count > 1024)
		abort();
	for (size_t i = 0; i < count; i++) {
		const json_t *row = json_array_get(rows, i);

		cpus[i].id = json_integer_value(json_array_get(row, 0));
		for (int j = 0; j < 4; j++)
			cpus[i].group[columns[j]] = json_integer_value(json_array_get(row, j + 1));
	}
	return listed_machine(cpus, count);
}

/* The balanced policy first asks for equal shares, and a level machine afterwards. */
static long long unevenness(const struct trial *trial, const struct pmutab_cpuset *answer)
{
	struct pmutab_cpuset cpus = PMUTAB_CPUSET_INIT;
	long long least = INT32_MAX, most = 0, squares = 0;

	for (unsigned int i = 0; !pmutab_topology_group(trial->topology, PMUTAB_NODE, i, &cpus);
	     i++) {
		long long free, left;

		pmutab_cpuset_and(&cpus, &trial->pool);
		free = pmutab_cpuset_count(&cpus);
		pmutab_cpuset_subtract(&cpus, answer);
		left = pmutab_cpuset_count(&cpus);
		squares += left * left;
		if (free > left && free - left < least)
			least = free - left;
		if (free - left > most)
			most = free - left;
	}
	pmutab_cpuset_release(&cpus);
	return (most - least) * (1LL << 32) + squares;
}

static enum verdict compare(const struct trial *trial, const char *expected)
{
	struct rank ours = rank_answer(trial->topology, &trial->pool, &trial->got);
	struct rank theirs = rank_answer(trial->topology, &trial->pool, &trial->expected);
	enum term term = rank_difference(&ours, &theirs);
	long long lead = term < TERMS ? theirs.of[term] - ours.of[term] : 0;
	const char *reason = term < TERMS ? term_names[term] : "no term";
	char got[256];

	if (trial->request.policy == PMUTAB_BALANCED && term != NODES &&
	    unevenness(trial, &trial->got) != unevenness(trial, &trial->expected)) {
		lead = unevenness(trial, &trial->expected) - unevenness(trial, &trial->got);
		reason = "evenness";
	}
	pmutab_cpuset_format(&trial->got, got, sizeof(got));
	printf("%s: %s, not %s: %s on %s\n", trial->name, got, expected,
	       lead < 0 ? "WORSE"
	       : lead	? "better"
			: "differs",
	       reason);
	return lead < 0 ? WRONG : AS_GOOD;
}

static bool is_answer(struct trial *trial, const char *list)
{
	parse_or_abort(&trial->expected, list);
	return pmutab_cpuset_equal(&trial->got, &trial->expected);
}

static enum verdict judge(struct trial *trial, const json_t *expect)
{
	int err = pmutab_alloc(trial->topology, &trial->request, &trial->got, NULL);
	const json_t *any_of = json_object_get(expect, "any_of");

	if (json_object_get(expect, "error"))
		return err == -ENOSPC ? SAME : WRONG;
	if (err || pmutab_cpuset_count(&trial->got) != trial->request.count ||
	    !pmutab_cpuset_is_subset(&trial->got, &trial->pool))
		return WRONG;
	for (size_t i = 0; i < json_array_size(any_of); i++)
		if (is_answer(trial, json_string_value(json_array_get(any_of, i))))
			return SAME;
	/* Where every permitted answer is listed, no other will do. */
	if (any_of)
		return WRONG;
	if (is_answer(trial, text_at(expect, "cpus")))
		return SAME;
	return compare(trial, text_at(expect, "cpus"));
}

static enum verdict run_case(struct trial *trial, const json_t *topologies, const json_t *row)
{
	const json_t *options = json_object_get(row, "options");
	enum verdict verdict;

	trial->name = text_at(row, "name");
	trial->topology = read_machine(json_object_get(topologies, text_at(row, "topology")));
	parse_or_abort(&trial->pool, text_at(row, "available"));
	parse_or_abort(&trial->reuse, text_at(options, "reusable"));
	parse_or_abort(&trial->nodes, text_at(options, "prefer_nodes"));
	pmutab_cpuset_or(&trial->pool, &trial->reuse);
	trial->request = (struct pmutab_request){
		.size = sizeof(trial->request),
		.count = json_integer_value(json_object_get(row, "request")),
		.policy = strcmp(text_at(options, "policy"), "distributed") ? PMUTAB_PACKED
									    : PMUTAB_BALANCED,
		.pool = &trial->pool,
		.reuse = &trial->reuse,
		.nodes = &trial->nodes,
	};
	verdict = judge(trial, json_object_get(row, "expect"));
	if (verdict == WRONG)
		printf("%s: FAILED\n", trial->name);
	pmutab_topology_free(trial->topology);
	return verdict;
}

int main(int argc, char **argv)
{
	json_t *file = argc == 2 ? json_load_file(argv[1], 0, NULL) : NULL, *group, *row;
	unsigned int counts[WRONG + 1] = { 0 };
	static struct trial trial;
	size_t i, j;

	json_array_foreach(json_object_get(file, "groups"), i, group)
		json_array_foreach(json_object_get(group, "cases"), j, row)
			counts[run_case(&trial, json_object_get(file, "topologies"), row)]++;
	printf("%u as expected, %u rank at least as well, %u wrong\n", counts[SAME],
	       counts[AS_GOOD], counts[WRONG]);
	json_decref(file);
	return counts[WRONG] || !counts[SAME];
}
