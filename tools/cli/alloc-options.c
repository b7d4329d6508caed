// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/cli/alloc-options.h"
#include "tools/cli/cpusets.h"
#include "tools/cli/devices.h"
#include "tools/common/text.h"

void take_cpu_list(void *list, const char *option, const char *value)
{
	struct cpu_list *cpus = list;
	struct pmutab_error error;

	if (pmutab_cpuset_parse(&cpus->set, value, &error))
		usage_error("%s must be a list: %s", option, error.message);
	cpus->given = true;
}

static const struct pmutab_cpuset *if_given(const struct cpu_list *list)
{
	return list->given ? &list->set : NULL;
}

static void print_reason(void *context, const char *reason)
{
	fprintf(context, "%s\n", reason);
}

static void find_near_nodes(struct alloc_options *options, const char *sysroot)
{
	/* The lower statuses of "run" are the command's. */
	int status = this_program.usage_status > STATUS_TROUBLE ? this_program.usage_status
								: STATUS_REFUSED;
	struct device device;

	if (options->nodes.given)
		usage_error("--near and --numa exclude each other");
	if (!device_find(&device, sysroot, options->near))
		die(status, "there is no device '%s'; 'pmutab topo --devices' lists them",
		    options->near);
	if (!device.is_hardware)
		die(status, "'%s' is a virtual device, so no CPU is nearer to it than another",
		    options->near);
	must(pmutab_cpuset_copy(&options->nodes.set, &device.nodes));
	options->nodes.given = !pmutab_cpuset_is_empty(&device.nodes);
	if (options->explain && options->nodes.given)
		put_text_line(stderr, "%s is on node %s", options->near, list_of(&device.nodes));
	device_release(&device);
}

void alloc_options_warn_if_far(const struct alloc_options *options,
			       const struct pmutab_topology *topology,
			       const struct pmutab_cpuset *cpus)
{
	struct pmutab_cpuset far = PMUTAB_CPUSET_INIT;
	int cpu;

	if (!options->near || pmutab_topology_count(topology, PMUTAB_NODE) < 2)
		return;
	if (!options->nodes.given) {
		report_warning("the firmware does not say which node '%s' is on", options->near);
		return;
	}
	pmutab_cpuset_for_each(cpu, cpus) {
		uint32_t node = pmutab_topology_find_cpu(topology, cpu)->group[PMUTAB_NODE];

		if (!pmutab_cpuset_has(&options->nodes.set,
				       pmutab_topology_node_id(topology, node)))
			must(pmutab_cpuset_add(&far, cpu));
	}
	if (!pmutab_cpuset_is_empty(&far))
		report_warning(
			"the node of '%s' has too few free CPUs, so CPU %s came from another",
			options->near, list_of(&far));
	pmutab_cpuset_release(&far);
}

void alloc_options_finish(struct alloc_options *options, const char *sysroot)
{
	struct pmutab_request *request = &options->request;

	if (options->near)
		find_near_nodes(options, sysroot);
	request->size = sizeof(*request);
	request->pool = if_given(&options->pool);
	request->nodes = if_given(&options->nodes);
	request->reuse = if_given(&options->reuse);
	if (options->whole_cores)
		request->flags |= PMUTAB_ALLOC_WHOLE_CORES;
	if (options->isolated)
		request->flags |= PMUTAB_ALLOC_ISOLATED;
	if (options->explain) {
		request->explain = print_reason;
		request->context = stderr;
	}
}

void alloc_options_release(struct alloc_options *options)
{
	pmutab_cpuset_release(&options->pool.set);
	pmutab_cpuset_release(&options->nodes.set);
	pmutab_cpuset_release(&options->reuse.set);
}
