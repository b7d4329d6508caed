// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab alloc: prints the CPUs that the allocator would choose, and holds nothing. */
#include "tools/cli/alloc-options.h"
#include "tools/cli/commands.h"
#include "tools/cli/cpusets.h"
#include "tools/cli/json.h"
#include "tools/cli/machine.h"
#include "tools/cli/report.h"

#include <errno.h>
#include <math.h>
#include <pmutab/ledger.h>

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
	struct pmutab_cpuset leased, reserved, busy; /* empty unless the machine is this one */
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
	if (query->options.near && query->machine.name)
		usage_error(
			"--near and --machine exclude each other: a compiled machine has no devices");
	alloc_options_finish(&query->options, query->machine.sysroot);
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

static int find_taken(struct query *query)
{
	struct pmutab_ledger *ledger;
	struct pmutab_error error;
	bool failed;

	if (query->machine.sysroot || query->machine.name)
		return 0;
	ledger = pmutab_ledger_read(NULL, &error);
	failed = !ledger ||
		 pmutab_ledger_taken(ledger, NULL, &query->leased, &query->reserved, &error);
	pmutab_ledger_free(ledger);
	must(pmutab_cpuset_or(&query->busy, &query->leased));
	must(pmutab_cpuset_or(&query->busy, &query->reserved));
	query->options.request.busy = &query->busy;
	return failed ? report_failure(&error) : 0;
}

static void explain_taken(const struct pmutab_request *request, const struct pmutab_cpuset *cpus,
			  const char *why)
{
	char *reason;

	if (!request->explain || pmutab_cpuset_is_empty(cpus))
		return;
	reason = xasprintf("left out: %s, %s", list_of(cpus), why);
	request->explain(request->context, reason);
	free(reason);
}

static void explain_quota(const struct pmutab_request *request, double quota)
{
	char reason[64];

	snprintf(reason, sizeof(reason), "CPU quota: " QUOTA_FORMAT, quota);
	if (request->explain && quota)
		request->explain(request->context, reason);
}

static void warn_of_quota(const struct query *query)
{
	double quota = pmutab_topology_cpu_quota(query->machine.topology);

	if (quota && quota < query->options.request.count)
		report_warning("the cgroup's quota is " QUOTA_FORMAT
			       ", so a job that keeps %u busy is throttled",
			       quota, query->options.request.count);
}

static int choose(const struct query *query, const struct pmutab_request *request,
		  struct pmutab_cpuset *cpus, struct pmutab_error *error)
{
	explain_quota(request, pmutab_topology_cpu_quota(query->machine.topology));
	explain_taken(request, &query->leased, "leased");
	explain_taken(request, &query->reserved, "reserved");
	return pmutab_alloc(query->machine.topology, request, cpus, error);
}

static int refuse(const struct query *query, const struct pmutab_error *error)
{
	int status = report_failure(error);

	if (error->code == -ENOSPC && !pmutab_cpuset_is_empty(&query->leased))
		fprintf(stderr, "Leased: %s. 'pmutab run --wait' queues for them.\n",
			list_of(&query->leased));
	if (error->code == -ENOSPC && !pmutab_cpuset_is_empty(&query->reserved))
		fprintf(stderr, "Reserved: %s.\n", list_of(&query->reserved));
	return status;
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

static void print_json(const struct query *query, struct pmutab_cpuset *cpus)
{
	const struct pmutab_topology *topology = query->machine.topology;
	struct pmutab_request request = query->options.request;
	struct pmutab_cpuset nodes = PMUTAB_CPUSET_INIT;
	struct json json = { .out = stdout };

	json_open_object(&json, NULL);
	json_put_cpuset(&json, "cpus", cpus);
	json_put_uint(&json, "count", request.count);
	json_put_string(&json, "policy", pmutab_policy_name(request.policy));
	must(pmutab_topology_nodes_of(topology, cpus, &nodes));
	json_put_cpuset(&json, "numa_nodes", &nodes);
	put_kinds(&json, topology, cpus);
	json_put_double(&json, "cpu_quota", pmutab_topology_cpu_quota(topology) ?: NAN);

	/* The same question has the same answer, so it can be asked again for its reasons. */
	json_open_array(&json, "reasons");
	request.explain = put_reason;
	request.context = &json;
	must(choose(query, &request, cpus, NULL));
	json_close(&json);
	json_close(&json);
	pmutab_cpuset_release(&nodes);
}

static int answer(const struct query *query)
{
	struct pmutab_cpuset cpus = PMUTAB_CPUSET_INIT;
	struct pmutab_error error;

	warn_of_reuse_outside_pool(&query->options);
	if (choose(query, &query->options.request, &cpus, &error))
		return refuse(query, &error);
	warn_of_quota(query);
	alloc_options_warn_if_far(&query->options, query->machine.topology, &cpus);
	if (query->json)
		print_json(query, &cpus);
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
	status = machine_open(&query.machine) ?: find_taken(&query) ?: answer(&query);
	pmutab_cpuset_release(&query.leased);
	pmutab_cpuset_release(&query.reserved);
	pmutab_cpuset_release(&query.busy);
	machine_close(&query.machine);
	alloc_options_release(&query.options);
	return status;
}
