// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Random requests and releases on random machines of up to 512 CPUs, under every policy. */
#include "tests/unit/alloc/heap.h"
#include "tests/unit/alloc/machines.h"
#include "tests/unit/alloc/rank.h"
#include "tests/unit/unit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define CPUS 512
#define WORDS PMUTAB_CPUSET_WORDS(2 * CPUS)

#define holds(condition)                                                                 \
	do {                                                                             \
		if (!(condition))                                                        \
			fail_msg("machine %lu, step %u: %s", trial->number, trial->step, \
				 #condition);                                            \
	} while (0)

struct trial {
	unsigned long number;
	unsigned int step, features;
	uint64_t seed;
	const struct pmutab_topology *topology;
	struct pmutab_request request;
	struct pmutab_cpuset pool, busy, reuse, nodes, answer;
	struct pmutab_cpuset free; /* within all constraints, and at last of the answer's kind */
	struct pmutab_cpuset group;
};

static void pick(struct trial *trial, struct pmutab_cpuset *set, unsigned int sixteenths)
{
	const struct pmutab_cpu *cpu;

	pmutab_cpuset_clear(set);
	for (unsigned int i = 0; (cpu = pmutab_topology_cpu(trial->topology, i)); i++)
		if (random_below(&trial->seed, 16) < sixteenths)
			pmutab_cpuset_add(set, cpu->id);
}

/* How many of @set are in a group, which is left in @trial->group. */
static unsigned int share(struct trial *trial, enum pmutab_level level, unsigned int index,
			  const struct pmutab_cpuset *set)
{
	unsigned int count = 0;
	int cpu;

	assert_int_equal(pmutab_topology_group(trial->topology, level, index, &trial->group), 0);
	pmutab_cpuset_for_each(cpu, &trial->group)
		count += pmutab_cpuset_has(set, cpu);
	return count;
}

static unsigned int groups(const struct trial *trial, enum pmutab_level level)
{
	return pmutab_topology_count(trial->topology, level);
}

static void make_request(struct trial *trial)
{
	static char scratch[PMUTAB_ALLOC_SCRATCH(CPUS, CPUS) + 8];
	uint64_t *seed = &trial->seed;
	struct pmutab_request *request = &trial->request;
	unsigned int left = pmutab_cpuset_count(&trial->pool) - pmutab_cpuset_count(&trial->busy);

	*request = (struct pmutab_request){
		.size = sizeof(*request),
		.pool = &trial->pool,
		.busy = &trial->busy,
		.scratch_size = pmutab_alloc_scratch_size(trial->topology),
	};
	holds(request->scratch_size <=
	      PMUTAB_ALLOC_SCRATCH(pmutab_topology_nr_cpus(trial->topology),
				   groups(trial, PMUTAB_NODE)));
	/* Dirty, of any alignment, and flush with the end, where a sanitizer sees an overrun. */
	request->scratch =
		scratch + sizeof(scratch) - request->scratch_size - random_below(seed, 8);
	memset(request->scratch, 0xa5, request->scratch_size);

	request->count = 1 + random_below(seed, random_below(seed, 2) ? left + 2 : left / 4 + 1);
	request->policy = random_below(seed, 2) ? PMUTAB_PACKED : random_below(seed, 4);
	request->flags = random_below(seed, 4) ? 0 : PMUTAB_ALLOC_WHOLE_CORES;
	request->kind = random_below(seed, 4) ? NULL : "any";
	if (!random_below(seed, 5)) {
		pick(trial, &trial->reuse, 1 + random_below(seed, 4));
		request->reuse = &trial->reuse;
	}
	if (!random_below(seed, 5)) {
		pmutab_cpuset_clear(&trial->nodes);
		for (int i = 0; i < 2; i++)
			pmutab_cpuset_add(&trial->nodes,
					  pmutab_topology_node_id(
						  trial->topology,
						  random_below(seed, groups(trial, PMUTAB_NODE))));
		request->nodes = &trial->nodes;
	}
}

static void find_free(struct trial *trial)
{
	pmutab_cpuset_copy(&trial->free, &trial->pool);
	pmutab_cpuset_subtract(&trial->free, &trial->busy);
	for (unsigned int core = 0; trial->request.flags && core < groups(trial, PMUTAB_CORE);
	     core++)
		if (share(trial, PMUTAB_CORE, core, &trial->free) <
		    pmutab_cpuset_count(&trial->group))
			pmutab_cpuset_subtract(&trial->free, &trial->group);
}

/* Of the free CPUs of @kind, or of all for PMUTAB_NONE. */
static bool answer_exists(struct trial *trial, uint32_t kind)
{
	bool possible[CPUS + 16] = { true };
	unsigned int total = 0;

	for (unsigned int core = 0; core < groups(trial, PMUTAB_CORE); core++) {
		unsigned int width = share(trial, PMUTAB_CORE, core, &trial->free);
		int first = pmutab_cpuset_next(&trial->group, -1);

		if (kind != PMUTAB_NONE &&
		    kind != pmutab_topology_find_cpu(trial->topology, first)->group[PMUTAB_KIND])
			continue;
		for (unsigned int sum = total + 1; width && sum--;)
			possible[sum + width] |= possible[sum];
		total += width;
	}
	return trial->request.flags ? possible[trial->request.count]
				    : total >= trial->request.count;
}

static void check_kinds(struct trial *trial)
{
	for (unsigned int kind = groups(trial, PMUTAB_KIND); !trial->request.kind && kind--;) {
		if (!answer_exists(trial, kind))
			continue;
		if (trial->request.reuse || trial->request.nodes)
			kind = pmutab_topology_find_cpu(trial->topology,
							pmutab_cpuset_last(&trial->answer))
				       ->group[PMUTAB_KIND];
		holds(share(trial, PMUTAB_KIND, kind, &trial->answer) == trial->request.count);
		pmutab_cpuset_and(&trial->free, &trial->group);
		return;
	}
}

/* Reused first, then on a preferred node, then on any node. Returns how many ranks are free. */
static unsigned int check_precedence(struct trial *trial)
{
	const struct pmutab_request *request = &trial->request;
	unsigned int taken = 0, left = 0;
	int id;

	pmutab_cpuset_for_each(id, &trial->free) {
		uint32_t node = pmutab_topology_find_cpu(trial->topology, id)->group[PMUTAB_NODE];
		unsigned int rank = request->reuse && pmutab_cpuset_has(request->reuse, id) ? 0 : 3;

		if (node == PMUTAB_NONE)
			rank += 2;
		else if (request->nodes)
			rank += !pmutab_cpuset_has(request->nodes,
						   pmutab_topology_node_id(trial->topology, node));
		*(pmutab_cpuset_has(&trial->answer, id) ? &taken : &left) |= 1U << rank;
	}
	holds(request->flags || !left || 31 - __builtin_clz(taken) <= __builtin_ctz(left));
	return __builtin_popcount(taken | left);
}

static int falling(const void *a, const void *b)
{
	return *(const int *)b - *(const int *)a;
}

static void find_node_rooms(struct trial *trial, int *rooms)
{
	for (unsigned int node = 0; node < groups(trial, PMUTAB_NODE); node++)
		rooms[node] = share(trial, PMUTAB_NODE, node, &trial->free);
	qsort(rooms, groups(trial, PMUTAB_NODE), sizeof(*rooms), falling);
}

static void check_packed(struct trial *trial)
{
	int rooms[CPUS + 1] = { 0 }, fewest = 0, need = trial->request.count;

	find_node_rooms(trial, rooms);
	while (need > 0 && rooms[fewest])
		need -= rooms[fewest++];
	holds(need > 0 ||
	      rank_answer(trial->topology, &trial->free, &trial->answer).of[NODES] == fewest);
}

static void check_spread(struct trial *trial)
{
	unsigned int most = 0, least_with_room = CPUS;

	for (unsigned int core = 0; core < groups(trial, PMUTAB_CORE); core++) {
		unsigned int taken = share(trial, PMUTAB_CORE, core, &trial->answer);

		most = taken > most ? taken : most;
		if (taken < share(trial, PMUTAB_CORE, core, &trial->free) &&
		    taken < least_with_room)
			least_with_room = taken;
	}
	holds(most <= least_with_room + 1);
}

static bool lies_in(struct trial *trial, unsigned int package, const struct pmutab_cpuset *cpus)
{
	return share(trial, PMUTAB_PACKAGE, package, cpus) == pmutab_cpuset_count(cpus);
}

/* Whether some package has @count nodes to itself that can give equal shares. */
static bool one_package_can_balance(struct trial *trial, unsigned int count)
{
	unsigned int each = trial->request.count / count, extra = trial->request.count % count;
	struct pmutab_cpuset cpus = PMUTAB_CPUSET_INIT;
	bool can = false;

	for (unsigned int package = 0; package < groups(trial, PMUTAB_PACKAGE); package++) {
		unsigned int enough = 0, more = 0;

		for (unsigned int node = 0; node < groups(trial, PMUTAB_NODE); node++) {
			unsigned int room = share(trial, PMUTAB_NODE, node, &trial->free);

			pmutab_cpuset_copy(&cpus, &trial->group);
			if (!lies_in(trial, package, &cpus))
				continue;
			enough += room >= each;
			more += room > each;
		}
		can |= enough >= count && more >= extra;
	}
	pmutab_cpuset_release(&cpus);
	return can;
}

static void check_balanced(struct trial *trial)
{
	int rooms[CPUS + 1] = { 0 }, need = trial->request.count;

	find_node_rooms(trial, rooms);
	/* Named nodes are all used, not the fewest. */
	for (int count = 1; !trial->request.nodes && rooms[count - 1]; count++) {
		int each = need / count, extra = need % count, used = 0;

		if (rooms[count - 1] < each || (extra && rooms[extra - 1] == each))
			continue;
		for (unsigned int node = 0; node < groups(trial, PMUTAB_NODE); node++) {
			int taken = share(trial, PMUTAB_NODE, node, &trial->answer);

			holds(!taken || taken == each || taken == each + 1);
			used += taken != 0;
		}
		holds(used == count);
		if (count > 1 && !(trial->features & RANDOM_TANGLED) &&
		    one_package_can_balance(trial, count))
			holds(rank_answer(trial->topology, &trial->free, &trial->answer)
				      .of[PACKAGES] == 1);
		return;
	}
}

/*
 * The policy as it is told: try each length from the need downwards, and each place from the top.
 */
static void check_contiguous(struct trial *trial)
{
	struct pmutab_cpuset *left = &trial->group;
	int need = trial->request.count;

	pmutab_cpuset_copy(left, &trial->free);
	for (int length = need; need; length = length < need ? length : need) {
		int cpu = pmutab_cpuset_last(left) + 1, run = 0;

		while (run < length && cpu--)
			run = pmutab_cpuset_has(left, cpu) ? run + 1 : 0;
		if (run < length) {
			length--;
			continue;
		}
		for (need -= length; run--; cpu++) {
			holds(pmutab_cpuset_has(&trial->answer, cpu));
			pmutab_cpuset_remove(left, cpu);
		}
	}
}

static void check_answer(struct trial *trial)
{
	static void (*const checks[])(struct trial *) = {
		[PMUTAB_PACKED] = check_packed,
		[PMUTAB_SPREAD] = check_spread,
		[PMUTAB_BALANCED] = check_balanced,
		[PMUTAB_CONTIGUOUS] = check_contiguous,
	};

	holds(pmutab_cpuset_count(&trial->answer) == trial->request.count);
	holds(pmutab_cpuset_is_subset(&trial->answer, &trial->free));
	holds(!pmutab_cpuset_intersects(&trial->answer, &trial->busy));
	check_kinds(trial);
	if (trial->request.flags)
		holds(!rank_answer(trial->topology, &trial->free, &trial->answer).of[SPLIT_CORES]);
	else if (check_precedence(trial) == 1)
		checks[trial->request.policy](trial);
}

static void take_step(struct trial *trial)
{
	unsigned long words[WORDS] = { 0 }, calls;
	struct pmutab_cpuset again = PMUTAB_CPUSET_ON(words);
	int err;

	make_request(trial);
	find_free(trial);
	calls = heap_calls;
	err = pmutab_alloc(trial->topology, &trial->request, &again, NULL);
	holds(heap_calls == calls);
	holds(err == (answer_exists(trial, PMUTAB_NONE) ? 0 : -ENOSPC));
	if (err) {
		holds(pmutab_cpuset_is_empty(&again));
		return;
	}
	trial->request.scratch = NULL;
	holds(!pmutab_alloc(trial->topology, &trial->request, &trial->answer, NULL));
	holds(heap_calls > calls && pmutab_cpuset_equal(&trial->answer, &again));
	check_answer(trial);
	pmutab_cpuset_or(&trial->busy, &trial->answer);
}

/* MACHINES in the environment asks for a longer run. */
static void run_sequences(unsigned int features)
{
	unsigned long machines = strtoul(getenv("MACHINES") ?: "300", NULL, 10);
	struct trial trial = { .features = features };
	struct pmutab_cpuset *sets[] = { &trial.pool,	&trial.busy, &trial.reuse, &trial.nodes,
					 &trial.answer, &trial.free, &trial.group };

	for (; trial.number < machines; trial.number++) {
		struct pmutab_topology *topology;

		trial.seed = trial.number;
		topology = random_machine(&trial.seed, CPUS >> trial.number % 8, features);
		trial.topology = topology;
		pick(&trial, &trial.pool, 16 - random_below(&trial.seed, 2));
		pmutab_cpuset_clear(&trial.busy);
		for (trial.step = 0; trial.step < 16; trial.step++) {
			take_step(&trial);
			/* Others give back scattered CPUs, or all of the last answer. */
			if (random_below(&trial.seed, 2))
				pick(&trial, &trial.answer, 8);
			if (random_below(&trial.seed, 3))
				pmutab_cpuset_subtract(&trial.busy, &trial.answer);
		}
		pmutab_topology_free(topology);
	}
	for (size_t i = 0; i < sizeof(sets) / sizeof(*sets); i++)
		pmutab_cpuset_release(sets[i]);
}

static void every_promise_holds_on_plain_machines(void **state)
{
	run_sequences(0);
}

static void every_promise_holds_on_hybrids(void **state)
{
	run_sequences(RANDOM_KINDS);
}

static void every_promise_holds_where_groups_do_not_nest(void **state)
{
	run_sequences(RANDOM_KINDS | RANDOM_TANGLED);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_promise_holds_on_plain_machines),
		cmocka_unit_test(every_promise_holds_on_hybrids),
		cmocka_unit_test(every_promise_holds_where_groups_do_not_nest),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
