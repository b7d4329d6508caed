// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A mapfile, whose first line also serves as the MODEL argument. */
#include "gen/model/mapfile.h"
#include "tests/fuzz/gen.h"

static void read_with(const char *path, const char *models)
{
	struct model known[] = { { .name = "a" },
				 { .name = "a/sys", .sys = true },
				 { .name = "v/b" } };
	struct arch arch = { .name = "arch" };
	struct diags ignored = { 0 };
	struct tree tree = { 0 };
	struct filter filter;

	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		*array_push(&arch.models) = &known[i];
	filter_parse(&filter, models);
	mapfile_read(&tree, &arch, path, &filter);
	filter_finish(&filter, &ignored);

	for (size_t i = 0; i < tree.map.count; i++) {
		const struct map_row *row = &tree.map.at[i];

		require(*row->cpuid && !strpbrk(row->cpuid, "\r\n") && !row->model->sys);
		require(!i || row->place.offset > row[-1].place.offset);
	}
	require_clear_errors(&tree.diags);
	free(arch.models.at);
	free(arch.rows.at);
	tree_free(&tree);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *path = file_holding(data, size);
	char *models;

	start_afresh();
	models = store_copy(data, size);
	models[strcspn(models, "\n")] = '\0';
	read_with(path, "all");
	read_with(path, models);
	return 0;
}
