// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Intel's and Arm's lists, on to Linux's format. Form feeds cut the input into the files below. */
#include <jansson.h>

#include "gen/vendor/vendor.h"
#include "gen/vendor/writer.h"
#include "tests/fuzz/gen.h"
#include "tests/fuzz/scratch.h"

static const char *const paths[] = {
	"mapfile.csv", "M/m_a.json", "M/m_b.json", "scripts/config/perf-uncore-events-m.csv",
	"pmu/a.json",  "pmu/b.json",
};

/* Whatever a list holds, its text stays text: the result is JSON. */
static void convert(const struct vendor_file *file)
{
	struct buffer text = { 0 };
	struct diags diags = { 0 };
	struct vendor_writer writer = { &text, &diags, file->origin, .keeps_marks = true };
	json_t *entries;

	buffer_add_char(&text, '[');
	file->convert(&writer, file);
	buffer_add_char(&text, ']');
	require_clear_errors(&diags);
	entries = json_loadb(text.data, text.size, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
	require(entries || diags.count);
	json_decref(entries);
	free(writer.marks.at);
	buffer_free(&text);
}

static void read_with(bool (*read)(struct vendor_list *list))
{
	struct vendor_list list = { .folder = scratch };

	read(&list);
	require_clear_errors(&list.diags);
	array_for_each(model, &list.models) {
		require(!strchr(model->name, '.'));
		array_for_each(file, &model->files)
			convert(*file);
		free(model->ids.at);
		free(model->files.at);
		free(model->revisions.at);
	}
	free(list.models.at);
	free(list.inputs.at);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *input = strndup((const char *)data, size), *rest = input;

	if (!scratch) {
		scratch_open();
		for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
			scratch_make_folders_for(paths[i]);
	}
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		const char *text = strsep(&rest, "\f");

		scratch_put(paths[i], text && *text ? text : NULL);
	}
	start_afresh();
	read_with(intel_read);
	read_with(arm_read);
	free(input);
	return 0;
}
