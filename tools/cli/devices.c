// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/cli/devices.h"
#include "tools/cli/cpusets.h"
#include "tools/cli/sysfs.h"

#include <ctype.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#define PCI_PATTERN "*[0-9a-f]:[0-9a-f][0-9a-f]:[0-9a-f][0-9a-f].[0-7]"
#define MOST_VISITS 4096 /* for one device, however its members link to each other */
#define DEEPEST_STACK 16

static const struct {
	const char *name;
	const char *listed; /* a pattern of the names that "topo" shows */
} classes[] = {
	{ "net", "*" },		{ "block", "*" }, { "infiniband", "*" },
	{ "drm", "card[0-9]" }, { "accel", "*" }, { "nvme", "" },
};

/* Where a device that is made of others links to them. */
static const struct {
	const char *folder, *pattern;
} members[] = {
	{ ".", "lower_*" }, /* a bond, a bridge or a VLAN */
	{ "slaves", "*" }, /* a RAID or a volume */
	{ "../slaves", "*" }, /* a partition of one */
	{ "..", "nvme*" }, /* an NVMe namespace with several controllers */
};

struct search {
	struct device *device;
	unsigned int visits;
};

/* A device is on the node of the nearest of its parents that names one. It cuts @path. */
static void climb(struct device *device, char *path)
{
	long node = -1;

	device->is_hardware = true;
	for (char *slash; (slash = strrchr(path, '/')) && strcmp(slash, "/devices");
	     *slash = '\0') {
		char *text = node < 0 ? read_small_file("%s/numa_node", path) : NULL;

		if (text && isdigit((unsigned char)*text))
			node = strtol(text, NULL, 10);
		free(text);
		if (!*device->pci && !fnmatch(PCI_PATTERN, slash + 1, 0))
			snprintf(device->pci, sizeof(device->pci), "%s", slash + 1);
	}
	if (node >= 0 && node < PMUTAB_CPU_LIMIT)
		must(pmutab_cpuset_add(&device->nodes, node));
}

static bool visit(struct search *search, const char *path, unsigned int depth);

static void visit_members(struct search *search, const char *path, unsigned int depth)
{
	for (size_t i = 0; i < ARRAY_SIZE(members); i++) {
		char *folder = xasprintf("%s/%s", path, members[i].folder);
		struct string_list names = { 0 };

		list_folder(&names, folder, members[i].pattern);
		array_for_each(name, &names) {
			char *link = xasprintf("%s/%s", folder, *name);
			struct stat status;

			if (!lstat(link, &status) && S_ISLNK(status.st_mode))
				visit(search, link, depth + 1);
			free(link);
		}
		strings_free(&names);
		free(folder);
	}
}

/* Returns whether there is such a device. */
static bool visit(struct search *search, const char *path, unsigned int depth)
{
	char *real = depth < DEEPEST_STACK && search->visits++ < MOST_VISITS ? realpath(path, NULL)
									     : NULL;

	if (!real)
		return false;
	if (strstr(real, "/sys/devices/virtual/"))
		visit_members(search, real, depth);
	else if (strstr(real, "/sys/devices/"))
		climb(search->device, real);
	free(real);
	return true;
}

/* Frees @path. */
static bool locate(struct device *device, const char *class, const char *name, char *path)
{
	bool exists;

	*device = (struct device){ .class = class };
	exists = visit(&(struct search){ device, 0 }, path, 0);
	if (exists)
		device->name = xstrdup(name);
	free(path);
	return exists;
}

static bool find_by_file(struct device *device, const char *name)
{
	struct stat file;
	dev_t number;

	if (stat(name, &file) || !(S_ISBLK(file.st_mode) || S_ISCHR(file.st_mode)))
		return false;
	number = file.st_rdev;
	return locate(device, "block", name,
		      xasprintf("/sys/dev/%s/%u:%u", S_ISBLK(file.st_mode) ? "block" : "char",
				major(number), minor(number)));
}

static bool find_by_address(struct device *device, const char *sysroot, const char *name)
{
	bool has_domain = strchr(name, ':') != strrchr(name, ':');
	char *path =
		xasprintf("%s/sys/bus/pci/devices/%s%s", sysroot, has_domain ? "" : "0000:", name);

	for (char *at = strrchr(path, '/'); *at; at++)
		*at = tolower((unsigned char)*at);
	return locate(device, "pci", name, path);
}

bool device_find(struct device *device, const char *sysroot, const char *name)
{
	if (!sysroot && strchr(name, '/'))
		return find_by_file(device, name);
	sysroot = sysroot ?: "";
	if (!strncmp(name, "/dev/", strlen("/dev/")))
		name += strlen("/dev/");
	if (!*name || *name == '.' || strchr(name, '/'))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(classes); i++) {
		if (locate(device, classes[i].name, name,
			   xasprintf("%s/sys/class/%s/%s", sysroot, classes[i].name, name)))
			return true;
	}
	return find_by_address(device, sysroot, name);
}

void device_release(struct device *device)
{
	free(device->name);
	pmutab_cpuset_release(&device->nodes);
}

static void add_class(struct devices *devices, const char *folder, size_t class)
{
	struct string_list names = { 0 };

	list_folder(&names, folder, classes[class].listed);
	array_for_each(name, &names) {
		char *partition = read_small_file("%s/%s/partition", folder, *name);
		char *hidden = read_small_file("%s/%s/hidden", folder, *name);
		struct device device = { 0 };

		if (!partition && !(hidden && *hidden == '1') &&
		    locate(&device, classes[class].name, *name,
			   xasprintf("%s/%s", folder, *name)) &&
		    device.is_hardware)
			*array_push(devices) = device;
		else
			device_release(&device);
		free(partition);
		free(hidden);
	}
	strings_free(&names);
}

void devices_list(struct devices *devices, const char *sysroot)
{
	for (size_t i = 0; i < ARRAY_SIZE(classes); i++) {
		char *folder = xasprintf("%s/sys/class/%s", sysroot ?: "", classes[i].name);

		add_class(devices, folder, i);
		free(folder);
	}
}

void devices_release(struct devices *devices)
{
	array_for_each(device, devices)
		device_release(device);
	free(devices->at);
}
