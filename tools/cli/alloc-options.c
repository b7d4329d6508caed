// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/cli/alloc-options.h"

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

void alloc_options_finish(struct alloc_options *options)
{
	struct pmutab_request *request = &options->request;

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
