// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Parsing the lists of cgroups and mounts. The callers read the files. */
#include "tools/lib/cgroup/mounts.h"

#include <string.h>

bool pmutab__path_is_within(const char *path, const char *top)
{
	size_t length = strlen(top);

	return !strncmp(path, top, length) && (!path[length] || path[length] == '/');
}

static bool has_word(const char *list, const char *word)
{
	size_t length = strlen(word);

	for (const char *at = list; (at = strstr(at, word)); at++)
		if ((at == list || at[-1] == ',') && (!at[length] || at[length] == ','))
			return true;
	return false;
}

/* Lines are "ID:CONTROLLERS:PATH". A controller that v1 has is not v2's to give. */
const char *pmutab__own_cgroup(char *cgroups, const char *controller, int *version)
{
	const char *unified = NULL;

	for (char *line; (line = strsep(&cgroups, "\n"));) {
		const char *controllers;

		strsep(&line, ":");
		controllers = strsep(&line, ":");
		if (line && has_word(controllers, controller)) {
			*version = 1;
			return line;
		}
		if (line && !*controllers)
			unified = line;
	}
	*version = 2;
	return unified;
}

/* The kernel writes a space in a path as \040. */
static char *unescape(char *path)
{
	char *to = path;

	for (const char *from = path; *from; to++) {
		if (*from == '\\' && strspn(from + 1, "01234567") >= 3) {
			*to = (char)((from[1] & 3) << 6 | (from[2] & 7) << 3 | (from[3] & 7));
			from += 4;
		} else {
			*to = *from++;
		}
	}
	*to = '\0';
	return path;
}

static char *field_after(char **line, int skipped)
{
	while (skipped--)
		strsep(line, " ");
	return strsep(line, " ");
}

/*
 * mountinfo: "ID PARENT DEVICE ROOT POINT FLAGS [TAG...] - TYPE SOURCE OPTIONS"
 * mounts:    "SOURCE POINT TYPE OPTIONS 0 0"
 */
bool pmutab__mount_parse(struct pmutab__mount *mount, char *line, bool is_mountinfo)
{
	char *root = is_mountinfo ? field_after(&line, 3) : NULL;
	char *point = field_after(&line, !is_mountinfo);

	if (is_mountinfo && line && (line = strstr(line, " - ")))
		line += strlen(" - ");
	mount->type = field_after(&line, 0);
	mount->options = field_after(&line, is_mountinfo);
	if (!point || !mount->options)
		return false;
	mount->root = root && strcmp(root, "/") ? unescape(root) : "";
	mount->point = unescape(point);
	return true;
}

int pmutab__mount_cgroup_version(const struct pmutab__mount *mount, const char *controller)
{
	if (!strcmp(mount->type, "cgroup2"))
		return 2;
	return !strcmp(mount->type, "cgroup") && has_word(mount->options, controller) ? 1 : 0;
}

const char *pmutab__mount_path_to(const struct pmutab__mount *mount, const char *cgroup)
{
	if (!strcmp(cgroup, "/"))
		cgroup = "";
	return pmutab__path_is_within(cgroup, mount->root) ? cgroup + strlen(mount->root) : NULL;
}
