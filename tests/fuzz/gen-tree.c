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

static void generate(struct tree_request *wanted, const char *name, bool pack)
{
	struct output output = { 0 };
	struct tree tree;
	struct emit_request request = {
		.name = name, .tree = &tree, .output = &output, .pack = pack
	};
	const struct target *target;
	struct choice choice;

	start_afresh();
	target_choose(&choice, name, wanted->folder);
	request.target = target = choice.target;
	wanted->dialect = choice.dialect;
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

	if (!scratch) {
		pool_prepare(1);
		scratch_open();
		scratch_make_folders_for(files[ARRAY_SIZE(files) - 1].path);
	}
	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		scratch_put(files[i].path, strsep(&rest, "\f") ?: files[i].otherwise);
	request.folder = scratch;
	generate(&request, size % 5 ? release_for(size / 5)->name : NATIVE_TARGET, size & 4);
	free(input);
	return 0;
}
