// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/inputs.h"

#include <sys/stat.h>

#include "gen/base/bytes.h"
#include "gen/model/walk.h"
#include "gen/os/files.h"

bool inputs_include(const struct tree *tree, const char *name)
{
	struct stat wanted, status;

	if (stat(name, &wanted))
		return false;
	array_for_each(input, &tree->inputs) {
		if ((!input->inode || input->inode == wanted.st_ino) &&
		    !stat(input->path, &status) && same_file(&status, &wanted))
			return true;
	}
	return false;
}

bool belongs_to_tree(const char *folder, const char *name)
{
	const char *path = path_follow(name), *below, *top;

	if (!path || (!ends_with(path, ".json") && strcmp(path_name(path), "mapfile.csv")))
		return false;
	path = path_resolve(path);
	below = path ? path_within(folder, path) : NULL;
	if (!below || !strchr(below, '/'))
		return false;
	top = store_copy(below, strcspn(below, "/"));
	return arch_is_built_in(top) || !strcmp(top, "machines") ||
	       !file_probe(path_join(path_join(folder, top), "mapfile.csv"));
}

static bool is_among(const struct stat *wanted, const struct string_list *names)
{
	struct stat status;

	array_for_each(name, names) {
		if (!stat(*name, &status) && same_file(&status, wanted))
			return true;
	}
	return false;
}

bool inputs_changed_since(const struct tree *tree, struct timespec then,
			  const struct string_list *excepted)
{
	array_for_each(input, &tree->inputs) {
		struct stat status;

		if (stat(input->path, &status) ||
		    (time_is_before(then, status.st_mtim) && !is_among(&status, excepted)))
			return true;
	}
	return false;
}
