// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A small tree, on to each target's C. Form feeds cut the input into the files below. */
#include "gen/os/pool.h"
#include "gen/targets.h"
#include "tests/fuzz/gen.h"
#include "tests/fuzz/scratch.h"

static const struct {
	const char *path, *otherwise;
} files[] = {
	{ "x86/m/events.json", "[]" },	   { "x86/mapfile.csv", "GenuineIntel-6-55,v1,m,core" },
	{ "x86/standard.json", "[]" },	   { "x86/m/metricgroups.json", "{}" },
	{ "x86/m/sys/events.json", "[]" },
};

static void generate(const struct tree_request *wanted, const struct target *target, bool pack)
{
	struct output output = { 0 };
	struct tree tree;
	struct emit_request request = { target, &tree, &output, .pack = pack };

	start_afresh();
	target_load(&request, wanted);
	require_clear_errors(&tree.diags);
	if (!tree.diags.count) {
		output_open_late(&output, "/dev/null");
		target->emit(&request);
		output_finish(&output);
		output_commit(&output);
	} else {
		output_abandon(&output);
	}
	target->release(&request);
	tree_free(&tree);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *input = strndup((const char *)data, size), *rest = input;
	struct tree_request request = { .arch = "all", .models = "all" };
	const struct target *target = targets;

	if (!scratch) {
		pool_prepare(1);
		scratch_open();
		scratch_make_folders_for(files[ARRAY_SIZE(files) - 1].path);
	}
	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		scratch_put(files[i].path, strsep(&rest, "\f") ?: files[i].otherwise);
	/* The size picks the target, so that any input is a space away from the next. */
	for (size_t i = 0; i < size % 8; i++)
		target = target[1].name ? target + 1 : targets;
	request.folder = scratch;
	request.era = target->era;
	generate(&request, target, size & 4);
	free(input);
	return 0;
}
