// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* From command-line options to a request. */
#include "tools/cli/alloc-options.h"
#include "tools/cli/options.h"
#include "tools/cli/report.h"

#include <stdio.h>
#include <string.h>

void alloc_options_init(struct alloc_options *options)
{
	*options = (struct alloc_options){ .request.size = sizeof(options->request) };
}

void alloc_options_release(struct alloc_options *options)
{
	pmutab_cpuset_release(&options->pool);
	pmutab_cpuset_release(&options->nodes);
	pmutab_cpuset_release(&options->reuse);
}

static int take_list(const char *name, struct pmutab_cpuset *set,
		     const struct pmutab_cpuset **field)
{
	struct pmutab_error error;

	if (pmutab_cpuset_parse(set, optarg, &error))
		return report_usage("%s must be a list: %s", name, error.message);
	*field = set;
	return 0;
}

static int take_policy(struct pmutab_request *request)
{
	const char *name;

	for (int policy = 0; (name = pmutab_policy_name(policy)); policy++) {
		if (!strcmp(name, optarg)) {
			request->policy = policy;
			return 0;
		}
	}
	return report_usage("--policy must be packed, spread, balanced or contiguous, not '%s'",
			    optarg);
}

static void print_reason(void *context, const char *reason)
{
	fprintf(context, "%s\n", reason);
}

int alloc_options_take(struct alloc_options *options, int option, char **argv)
{
	struct pmutab_request *request = &options->request;

	switch (option) {
	case OPTION_FROM:
		return take_list("--from", &options->pool, &request->pool);
	case OPTION_NUMA:
		return take_list("--numa", &options->nodes, &request->nodes);
	case OPTION_REUSE:
		return take_list("--reuse", &options->reuse, &request->reuse);
	case OPTION_POLICY:
		return take_policy(request);
	case OPTION_KIND:
		request->kind = optarg;
		return 0;
	case OPTION_WHOLE_CORES:
		request->flags |= PMUTAB_ALLOC_WHOLE_CORES;
		return 0;
	case OPTION_ISOLATED:
		request->flags |= PMUTAB_ALLOC_ISOLATED;
		return 0;
	case OPTION_EXPLAIN:
		request->explain = print_reason;
		request->context = stderr;
		return 0;
	default:
		return report_odd_option(option, argv);
	}
}

int alloc_options_count(struct alloc_options *options, const char *name, const char *text)
{
	return take_count(name, text, PMUTAB_CPU_LIMIT, &options->request.count);
}
