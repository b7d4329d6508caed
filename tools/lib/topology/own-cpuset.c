// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Finding the cpuset that the caller is in: under cgroup v2, cgroup v1 or the cpuset filesystem. */
#include "tools/lib/topology/survey.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct mount {
	char *root; /* the cgroup that is mounted */
	char *point, *type, *options;
};

static bool has_word(const char *list, const char *word)
{
	for (const char *at = list; (at = strstr(at, word)); at++)
		if ((at == list || at[-1] == ',') && strchr(",:", at[strlen(word)]))
			return true;
	return false;
}

/* The caller's path in the hierarchy that has the cpuset controller, to be freed; or NULL. */
static char *read_own_path(struct pmutab__sysfs *root)
{
	char *path = NULL, *rest, *line;

	if (!pmutab__sysfs_read(root, "proc/self/cpuset")) {
		path = root->text;
	} else if (!pmutab__sysfs_read(root, "proc/self/cgroup")) {
		/* "3:cpuset,cpu:/path", or "0::/path" if no v1 hierarchy has it. */
		for (rest = root->text; (line = strsep(&rest, "\n"));) {
			char *controllers = strsep(&line, ":") ? strsep(&line, ":") : NULL;

			if (line && (has_word(controllers, "cpuset") || (!*controllers && !path)))
				path = line;
		}
	}
	if (path && !(path = strdup(path)))
		root->failure = -ENOMEM;
	return path;
}

/* The kernel writes a space in a path as \040. */
static char *unescape(char *path)
{
	char *to = path;

	for (const char *from = path; *from; to++) {
		if (*from == '\\' && strspn(from + 1, "01234567") >= 3) {
			*to = (from[1] - '0') << 6 | (from[2] - '0') << 3 | (from[3] - '0');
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

static bool parse_mount(char *line, bool is_mountinfo, struct mount *mount)
{
	mount->root = is_mountinfo ? field_after(&line, 3) : line + strlen(line);
	mount->point = field_after(&line, !is_mountinfo);
	if (is_mountinfo && line && (line = strstr(line, " - ")))
		line += strlen(" - ");
	mount->type = field_after(&line, 0);
	mount->options = field_after(&line, is_mountinfo);
	if (!mount->options)
		return false;
	unescape(mount->root);
	unescape(mount->point);
	return !strcmp(mount->type, "cgroup2") || !strcmp(mount->type, "cpuset") ||
	       (!strcmp(mount->type, "cgroup") && has_word(mount->options, "cpuset"));
}

/* A cgroup without the controller has no such files, and is bound by its nearest ancestor's. */
static int read_upwards(struct pmutab__sysfs *root, const struct mount *mount, const char *path,
			const char *what, struct pmutab_cpuset *set)
{
	static const char names[][2][20] = {
		{ "cpuset.", ".effective" },
		{ "cpuset.effective_", "" },
		{ "effective_", "" },
		{ "cpuset.", "" },
		{ "", "" },
	};
	size_t hidden = strcmp(mount->root, "/") ? strlen(mount->root) : 0;
	int length;

	if (strncmp(path, mount->root, hidden) || !strchr("/", path[hidden]))
		return -ENOENT;
	path += hidden;
	for (length = strnlen(path, 4096);; length--) {
		for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++)
			if (!pmutab__sysfs_list(root, set, "%s/%.*s/%s%s%s", mount->point, length,
						path, names[i][0], what, names[i][1]) &&
			    !pmutab_cpuset_is_empty(set))
				return 0;
		while (length && path[length - 1] != '/')
			length--;
		if (!length)
			return -ENOENT;
	}
}

int pmutab__read_own_cpuset(struct pmutab__sysfs *root, const char *what, struct pmutab_cpuset *set)
{
	char *path = read_own_path(root), *mounts = NULL, *rest, *line;
	bool is_mountinfo = path && !pmutab__sysfs_read(root, "proc/self/mountinfo");
	struct mount mount;
	int err = -ENOENT;

	if (path && (is_mountinfo || !pmutab__sysfs_read(root, "proc/mounts")) &&
	    !(mounts = strdup(root->text)))
		root->failure = -ENOMEM;
	for (rest = mounts; err && (line = strsep(&rest, "\n"));)
		if (parse_mount(line, is_mountinfo, &mount))
			err = read_upwards(root, &mount, path, what, set);
	free(mounts);
	free(path);
	return err;
}
