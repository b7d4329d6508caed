// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * All rules. The input is a mapfile, a form feed, and an event file; three architectures have them.
 * Trying every CPU id on a pattern takes a thousand times as long as the rest. So only arm64, which
 * has no patterns, always gets the mapfile; the others get it with the first inputs, and then
 * seldom.
 */
#include <errno.h>

#include "gen/check/findings.h"
#include "gen/check/inspect.h"
#include "gen/os/files.h"
#include "tests/fuzz/gen.h"

static struct value mapfile, events, no_rows = { "", 0 };
static unsigned long inputs;

static bool all_get_the_mapfile(void)
{
	return inputs <= 8 || !(inputs % 512);
}

static int read_file(struct overlay *overlay, const char *path, size_t limit, struct buffer *text)
{
	const struct value *file = strstr(path, "mapfile.csv") ? &mapfile : &events;

	(void)overlay;
	if (file == &mapfile && !strstr(path, "arm64") && !all_get_the_mapfile())
		file = &no_rows;
	text->size = 0;
	buffer_add(text, file->text, file->size);
	return file->size > limit ? EFBIG : 0;
}

static int list_folder(struct overlay *overlay, const char *path, struct folder_listing *listing)
{
	const char *below = path + strlen(overlay->prefix);

	if (!*below) {
		*array_push(&listing->items) = (struct folder_item){ "arm64", .is_folder = true };
		*array_push(&listing->items) = (struct folder_item){ "x86", .is_folder = true };
		*array_push(&listing->items) = (struct folder_item){ "riscv", .is_folder = true };
	} else if (strrchr(below, '/') == below) {
		*array_push(&listing->items) = (struct folder_item){ "m", .is_folder = true };
	} else {
		*array_push(&listing->items) =
			(struct folder_item){ "a.json", .size = events.size };
	}
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct overlay overlay = { NULL, read_file, list_folder, NULL };
	const char *text = (const char *)data, *split = size ? memchr(text, '\f', size) : NULL;
	struct pmu_facts facts = { .target = release_for(size)->name };
	struct tree tree;

	if (!split)
		return 0;
	if (!overlay.prefix) {
		overlay.prefix = "input:";
		files_add_overlay(&overlay);
	}
	mapfile = (struct value){ text, split - text };
	events = (struct value){ split + 1, size - mapfile.size - 1 };
	inputs++;
	start_afresh();
	if (all_get_the_mapfile())
		pmu_facts_add_built_in(&facts);
	inspect_tree(&tree,
		     &(struct tree_request){ .folder = "input:",
					     .arch = "all",
					     .models = "all",
					     .dialect = dialect_new(release_for(size), NULL) },
		     &facts);
	for (const struct diag *diag = tree.diags.first; diag; diag = diag->next) {
		require(!diag->message || !strpbrk(diag->message, "\n\r\033"));
		require(!diag->rule || rule_named(diag->rule));
		for (const struct repair *repair = diag->repairs; repair; repair = repair->next)
			require(repair->offset + repair->size <= 3 * size);
	}
	tree_free(&tree);
	free(facts.machines.at);
	return 0;
}
