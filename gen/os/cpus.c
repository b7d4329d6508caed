// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/os/cpus.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>

#include "gen/base/buffer.h"
#include "gen/os/files.h"

#define MOST_CPUS (1 << 20)
#define LARGEST_PROC_FILE (16 << 20)

static unsigned int cpus_in_mask(void)
{
	for (size_t cpus = 1024; cpus <= MOST_CPUS; cpus *= 4) {
		cpu_set_t *mask = CPU_ALLOC(cpus);
		size_t size = CPU_ALLOC_SIZE(cpus);
		int count = -1;

		if (mask && !sched_getaffinity(0, size, mask))
			count = CPU_COUNT_S(size, mask);
		CPU_FREE(mask);
		if (count > 0)
			return count;
		if (errno != EINVAL) /* which says that the mask was too small */
			break;
	}
	return 1;
}

/* The file's text, or "". */
static char *slurp(struct buffer *text, const char *folder, const char *name)
{
	char path[PATH_MAX];

	if (snprintf(path, sizeof(path), "%s/%s", folder, name) >= (int)sizeof(path) ||
	    file_read(path, LARGEST_PROC_FILE, text))
		text->size = 0;
	return buffer_string(text);
}

static unsigned int quota_of_folder(const char *folder, bool version_2)
{
	struct buffer text = { 0 };
	long long quota, period;
	char *rest;

	/* "max" reads as 0, and version 1 has -1 for it. */
	quota = strtoll(slurp(&text, folder, version_2 ? "cpu.max" : "cpu.cfs_quota_us"), &rest,
			10);
	if (!version_2 && quota > 0)
		rest = slurp(&text, folder, "cpu.cfs_period_us");
	period = strtoll(rest, NULL, 10);
	buffer_free(&text);
	if (quota <= 0 || period <= 0 || quota / period >= MOST_CPUS)
		return UINT_MAX;
	return (quota - 1) / period + 1;
}

static bool lists_cpu(char *names)
{
	while (names) {
		if (!strcmp(strsep(&names, ","), "cpu"))
			return true;
	}
	return false;
}

/* Undoes the \040 that mountinfo writes for a space, and its like. */
static void unescape(char *path)
{
	char *out = path;

	for (; *path; path++) {
		if (*path == '\\' && strspn(path + 1, "01234567") >= 3) {
			*out++ = (char)((path[1] & 3) << 6 | (path[2] & 7) << 3 | (path[3] & 7));
			path += 3;
		} else {
			*out++ = *path;
		}
	}
	*out = '\0';
}

/* One line of mountinfo. own[0] and own[1] are our cgroups of version 1 and 2, or NULL. */
static unsigned int quota_of_mount(const char *root, char *line, char *const own[2])
{
	char *tail = strstr(line, " - cgroup"), *field[5], *type, *path;
	unsigned int least = UINT_MAX;
	struct buffer folder = { 0 };
	size_t top, shown;
	bool version_2;

	if (!tail)
		return least;
	tail += strlen(" - ");
	type = strsep(&tail, " ");
	strsep(&tail, " ");
	version_2 = !strcmp(type, "cgroup2");
	path = own[version_2];
	for (size_t i = 0; i < ARRAY_SIZE(field); i++)
		field[i] = strsep(&line, " ");
	if (!path || !field[4] || (!version_2 && !lists_cpu(tail)))
		return least;

	/* A container's mount shows only the part of the hierarchy below field[3]. */
	unescape(field[3]);
	unescape(field[4]);
	shown = strcmp(field[3], "/") ? strlen(field[3]) : 0;
	if (strncmp(path, field[3], shown) || (path[shown] && path[shown] != '/'))
		return least;
	buffer_printf(&folder, "%s%s", root, field[4]);
	top = folder.size;
	buffer_add_string(&folder, strcmp(path, "/") ? path + shown : "");
	for (;;) {
		unsigned int quota = quota_of_folder(buffer_string(&folder), version_2);

		least = quota < least ? quota : least;
		if (folder.size == top)
			break;
		while (--folder.size > top && folder.data[folder.size] != '/')
			;
	}
	buffer_free(&folder);
	return least;
}

unsigned int cpus_quota(const char *root)
{
	struct buffer cgroups = { 0 }, mounts = { 0 };
	unsigned int least = UINT_MAX;
	char *own[2] = { NULL, NULL };

	for (char *rest = slurp(&cgroups, root, "proc/self/cgroup"); rest;) {
		char *path = strsep(&rest, "\n"), *controllers;

		strsep(&path, ":");
		controllers = strsep(&path, ":");
		if (path && !*controllers)
			own[1] = path;
		else if (path && lists_cpu(controllers))
			own[0] = path;
	}
	for (char *rest = slurp(&mounts, root, "proc/self/mountinfo"); rest;) {
		unsigned int quota = quota_of_mount(root, strsep(&rest, "\n"), own);

		least = quota < least ? quota : least;
	}
	buffer_free(&cgroups);
	buffer_free(&mounts);
	return least;
}

unsigned int cpus_usable(void)
{
	unsigned int mask = cpus_in_mask(), quota = mask > 1 ? cpus_quota("") : 1;

	return quota < mask ? quota : mask;
}
