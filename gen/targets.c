// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/targets.h"

#include <unistd.h>

#include "gen/emit/header.h"
#include "gen/emit/perf.h"
#include "gen/native/native.h"

#define PERF_STEPS perf_take_model, NULL, perf_emit, perf_release

const struct target targets[] = {
	{ "perf-7.3", ERA_7_3, "templates/perf/perf-7.3.c", PERF_STEPS },
	{ "perf-6.12", ERA_6_12, "templates/perf/perf-6.12.c", PERF_STEPS },
	{ "perf-6.1", ERA_6_1, "templates/perf/perf-6.1.c", PERF_STEPS },
	{ "native", ERA_7_3, "templates/native/tables.c", NULL, native_prepare, native_emit,
	  native_release },
	{ 0 },
};

static void take_model(const struct model *model, void *context)
{
	struct emit_request *request = context;

	request->target->take_model(request, model);
}

void target_load(struct emit_request *request, const struct tree_request *wanted)
{
	struct tree_request hooked = *wanted;

	hooked.era = request->target->era;
	hooked.take_model = request->target->take_model ? take_model : NULL;
	hooked.interns_more = request->target->prepare;
	hooked.context = request;
	tree_load(request->tree, &hooked);
	if (request->target->prepare)
		request->target->prepare(request);
}

const struct target *target_named(const char *name)
{
	for (const struct target *target = targets; target->name; target++) {
		if (!strcmp(target->name, name))
			return target;
	}
	return NULL;
}

/* With O=, perf's build reads a copy of the tree, and runs in tools/perf. */
static const char *find_header(const char *folder)
{
	static const char in_build[] = "./pmu-events/pmu-events.h";
	struct buffer beside = { 0 };
	const char *path;

	buffer_printf(&beside, "%s/../pmu-events.h", folder);
	path = store_copy(beside.data, beside.size);
	buffer_free(&beside);
	if (!access(path, F_OK))
		return path;
	return access(in_build, F_OK) ? NULL : in_build;
}

const struct target *target_detect(const char *folder, const char **header, struct diags *diags)
{
	struct source source = { 0 };
	const char *name = "native";

	*header = find_header(folder);
	if (*header)
		name = source_read(&source, *header, diags) ? header_target(&source, diags) : NULL;
	source_free(&source);
	return name ? target_named(name) : NULL;
}
