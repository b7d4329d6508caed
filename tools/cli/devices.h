/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Which NUMA nodes the network interfaces, disks and other devices are on. */
#ifndef PMUTAB_CLI_DEVICES_H
#define PMUTAB_CLI_DEVICES_H

#include <pmutab/cpuset.h>

#include "tools/common/memory.h"

struct device {
	char *name;
	const char *class; /* as in /sys/class, or "pci" */
	char pci[20]; /* the address of its function, or of its first member's; or "" */
	struct pmutab_cpuset
		nodes; /* several for a RAID or a bond; none if the firmware does not say */
	bool is_hardware; /* or is made of some, unlike "lo" */
};

struct devices {
	struct device *at;
	size_t count, capacity;
};

/* By its name, its path in /dev or its PCI address. @sysroot may be NULL. False if there is none.
 */
bool device_find(struct device *device, const char *sysroot, const char *name);
void device_release(struct device *device);

/* All that are hardware, class by class, without partitions. */
void devices_list(struct devices *devices, const char *sysroot);
void devices_release(struct devices *devices);

#endif
