// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab alloc: prints the CPUs that the allocator would choose, and holds nothing. */
#include "tools/cli/alloc-options.h"
#include "tools/cli/commands.h"
#include "tools/cli/cpusets.h"
#include "tools/cli/json.h"
#include "tools/cli/machine.h"
#include "tools/cli/report.h"

static const struct usage usage = {
	.synopsis = "N [OPTION...]",
	.about =
		"Prints the best N free CPUs as a list, as in: taskset -c \"$(pmutab alloc 4)\" COMMAND\n"
		"It holds nothing; 'pmutab run' does.",
	.statuses = "0 chosen, 1 the request cannot be met, 2 wrong usage or a system failure.",
	.most_operands = 1,
};

struct query {
	struct alloc_options options;
	struct machine machine;
	bool json;
};

static void parse(struct query *query, int argc, char **argv)
{
	const struct option_row rows[] = {
		ALLOC_OPTIONS(&query->options),
		MACHINE_OPTIONS(&query->machine),
		{ 0, "json", NULL, "print the answer, where it lies and the reasons as JSON",
		  .flag = &query->json },
		{ 0 },
	};
	const char *count = *options_parse(&usage, rows, argc, argv);

	if (!count)
		usage_error("expected N, a number of CPUs");
	query->options.request.count = options_count("N", count, 1, PMUTAB_CPU_LIMIT);
	alloc_options_finish(&query->options);
}

/* It is easy to expect --reuse to add to the pool. */
static void warn_of_reuse_outside_pool(const struct alloc_options *options)
{
	struct pmutab_cpuset outside = PMUTAB_CPUSET_INIT;

	must(pmutab_cpuset_copy(&outside, &options->reuse.set));
	pmutab_cpuset_subtract(&outside, &options->pool.set);
	if (options->request.pool && !pmutab_cpuset_is_empty(&outside))
		report_warning("--reuse names %s, which --from leaves out", list_of(&outside));
	pmutab_cpuset_release(&outside);
}

static void put_reason(void *json, const char *reason)
{
	json_put_string(json, NULL, reason);
}

static void put_kinds(struct json *json, const struct pmutab_topology *topology,
		      const struct pmutab_cpuset *cpus)
{
	struct pmutab_cpuset members = PMUTAB_CPUSET_INIT;
	const struct pmutab_kind *kind;
	uint64_t mhz = 0;
	bool known = true;

	json_open_row(json, "kinds");
	for (unsigned int i = 0; (kind = pmutab_topology_kind(topology, i)); i++) {
		must(pmutab_topology_group(topology, PMUTAB_KIND, i, &members));
		pmutab_cpuset_and(&members, cpus);
		if (pmutab_cpuset_is_empty(&members))
			continue;
		json_put_string(json, NULL, kind->name);
		mhz += pmutab_kind_mhz_of_cpus(kind, pmutab_cpuset_count(&members));
		known &= kind->mhz != 0;
	}
	json_close(json);
	if (known)
		json_put_uint(json, "mhz", mhz);
	else
		json_put_null(json, "mhz");
	pmutab_cpuset_release(&members);
}

static void print_json(const struct pmutab_topology *topology, struct pmutab_request request,
		       struct pmutab_cpuset *cpus)
{
	struct pmutab_cpuset nodes = PMUTAB_CPUSET_INIT;
	struct json json = { .out = stdout };

	json_open_object(&json, NULL);
	json_put_cpuset(&json, "cpus", cpus);
	json_put_uint(&json, "count", request.count);
	json_put_string(&json, "policy", pmutab_policy_name(request.policy));
	must(pmutab_topology_nodes_of(topology, cpus, &nodes));
	json_put_cpuset(&json, "numa_nodes", &nodes);
	put_kinds(&json, topology, cpus);

	/* The same question has the same answer, so it can be asked again for its reasons. */
	json_open_array(&json, "reasons");
	request.explain = put_reason;
	request.context = &json;
	must(pmutab_alloc(topology, &request, cpus, NULL));
	json_close(&json);
	json_close(&json);
	pmutab_cpuset_release(&nodes);
}

static int answer(const struct query *query)
{
	const struct pmutab_topology *topology = query->machine.topology;
	struct pmutab_cpuset cpus = PMUTAB_CPUSET_INIT;
	struct pmutab_error error;

	warn_of_reuse_outside_pool(&query->options);
	if (pmutab_alloc(topology, &query->options.request, &cpus, &error))
		return report_failure(&error);
	if (query->json)
		print_json(topology, query->options.request, &cpus);
	else
		puts(list_of(&cpus));
	pmutab_cpuset_release(&cpus);
	return 0;
}

int cmd_alloc(int argc, char **argv)
{
	struct query query = { 0 };
	int status;

	parse(&query, argc, argv);
	status = machine_open(&query.machine) ?: answer(&query);
	machine_close(&query.machine);
	alloc_options_release(&query.options);
	return status;
}
