// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/emit/target.h"

#include <unistd.h>

#include "gen/emit/header.h"
#include "gen/emit/perf.h"
#include "gen/native/native.h"

const struct target targets[] = {
	{ "perf-7.3", ERA_7_3, "templates/perf/perf-7.3.c", .emit = emit_perf },
	{ "perf-6.12", ERA_6_12, "templates/perf/perf-6.12.c", .emit = emit_perf },
	{ "perf-6.1", ERA_6_1, "templates/perf/perf-6.1.c", .emit = emit_perf },
	{ "native", ERA_7_3, "templates/native/tables.c", native_emit, native_prepare,
	  native_release },
	{ 0 },
};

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
