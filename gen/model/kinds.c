// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/kinds.h"

#include <fnmatch.h>

#include "gen/base/bytes.h"
#include "gen/model/tree.h"
#include "gen/os/files.h"

struct sign {
	const char *text, *kind;
};

/* Shell patterns for a mapfile's first column. The first that fits decides. */
static const struct sign id_signs[] = {
	{ "*GenuineIntel*", "x86" }, { "*AuthenticAMD*", "x86" },      { "*HygonGenuine*", "x86" },
	{ "*CentaurHauls*", "x86" }, { "0x*-0x*", "riscv" },	       { "0x000000*", "arm64" },
	{ "*IBM*", "s390" },	     { "*00[48]*xdigit*", "powerpc" },
};

/* Text that only one architecture's JSON has. */
static const struct sign json_signs[] = {
	{ "\"UMask\"", "x86" },
	{ "\"SampleAfterValue\"", "x86" },
	{ "\"Counter\"", "x86" },
	{ "\"tma_", "x86" },
	{ "msr@tsc@", "x86" },
	{ "#slots", "arm64" },
	{ "\"ArchStdEvent\": \"FW_", "riscv" },
	{ "\"ArchStdEvent\"", "arm64" },
};

const char *kind_of_mapfile(const struct source *mapfile)
{
	struct csv_row row;

	for (size_t offset = 0; csv_next(mapfile, &offset, &row);) {
		for (size_t i = 0; i < ARRAY_SIZE(id_signs); i++) {
			if (!fnmatch(id_signs[i].text, row.fields[0].text, 0))
				return id_signs[i].kind;
		}
	}
	return NULL;
}

const char *kind_of_file(const char *path)
{
	struct source source = { 0 };
	struct diags ignored = { 0 };
	const char *kind = NULL;

	if (source_read(&source, path, &ignored)) {
		for (size_t i = 0; !kind && i < ARRAY_SIZE(json_signs); i++)
			kind = strstr(source.text, json_signs[i].text) ? json_signs[i].kind : NULL;
	}
	source_free(&source);
	return kind;
}

static const char *kind_of_files(const char *path, int depth)
{
	struct folder_listing listing;
	const char *kind = NULL;

	folder_list(path, &listing);
	for (size_t i = 0; !kind && i < listing.items.count; i++) {
		const struct folder_item *item = &listing.items.at[i];

		if (item->is_folder && depth < TREE_DEEPEST_FOLDER)
			kind = kind_of_files(path_join(path, item->name), depth + 1);
		else if (ends_with(item->name, ".json"))
			kind = kind_of_file(path_join(path, item->name));
	}
	free(listing.items.at);
	return kind;
}

const char *kind_of_folder(const char *path)
{
	struct source mapfile = { 0 };
	struct diags ignored = { 0 };
	const char *kind;

	if (source_read(&mapfile, path_join(path, "mapfile.csv"), &ignored))
		kind = kind_of_mapfile(&mapfile);
	else
		kind = kind_of_files(path, 0);
	source_free(&mapfile);
	return kind;
}
