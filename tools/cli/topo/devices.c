// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Each node's memory and devices. They are no part of a machine file, so are read from sysfs here.
 */
#include "tools/cli/devices.h"
#include "tools/cli/cpusets.h"
#include "tools/cli/json.h"
#include "tools/cli/quantity.h"
#include "tools/cli/sysfs.h"
#include "tools/cli/topo/views.h"
#include "tools/common/text.h"

#include <math.h>

#define MOST_IN_BRIEF 8
#define ANY_NODE (-1)

/* In bytes, or NaN. A kernel without NUMA has no folders for nodes. */
static double memory_of(const struct pmutab_topology *topology, const char *sysroot, int node)
{
	char *text =
		read_small_file("%s/sys/devices/system/node/node%d/meminfo", sysroot ?: "", node);
	const char *total;
	double bytes;

	if (!text && pmutab_topology_count(topology, PMUTAB_NODE) == 1)
		text = read_small_file("%s/proc/meminfo", sysroot ?: "");
	total = text ? strstr(text, "MemTotal:") : NULL;
	bytes = total ? 1024.0 * strtoull(total + strlen("MemTotal:"), NULL, 10) : NAN;
	free(text);
	return bytes;
}

/* The firmware of a machine with one node seldom names it. */
static void list(struct devices *devices, const struct pmutab_topology *topology,
		 const char *sysroot)
{
	devices_list(devices, sysroot);
	array_for_each(device, devices)
		if (pmutab_topology_count(topology, PMUTAB_NODE) == 1 &&
		    pmutab_cpuset_is_empty(&device->nodes))
			must(pmutab_cpuset_add(&device->nodes,
					       pmutab_topology_node_id(topology, 0)));
}

static void print_node(FILE *out, const struct devices *devices, int node, double bytes,
		       bool in_full)
{
	struct quantity memory = in_bytes(bytes, bytes);
	struct buffer line = { 0 };
	size_t count = 0;
	char name[24];

	if (!isnan(bytes))
		buffer_printf(&line, "%s %s", memory.number, memory.unit);
	array_for_each(device, devices) {
		if (node == ANY_NODE ? !pmutab_cpuset_is_empty(&device->nodes)
				     : !pmutab_cpuset_has(&device->nodes, node))
			continue;
		if (count++ < MOST_IN_BRIEF || in_full)
			buffer_printf(&line, "%s%s",
				      count > 1	  ? ", "
				      : line.size ? "; "
						  : "",
				      device->name);
		if (in_full && *device->pci)
			buffer_printf(&line, " (%s)", device->pci);
	}
	if (count > MOST_IN_BRIEF && !in_full)
		buffer_printf(&line, " and %zu more", count - MOST_IN_BRIEF);
	snprintf(name, sizeof(name), "node %d", node);
	if (line.size) {
		fprintf(out, "%-14s ", node == ANY_NODE ? "node unknown" : name);
		put_text(out, line.data);
		fputc('\n', out);
	}
	buffer_free(&line);
}

void topo_print_devices(FILE *out, const struct pmutab_topology *topology, const char *sysroot,
			bool in_full)
{
	struct devices devices = { 0 };

	list(&devices, topology, sysroot);
	for (unsigned int i = 0; i < pmutab_topology_count(topology, PMUTAB_NODE); i++) {
		int node = pmutab_topology_node_id(topology, i);

		print_node(out, &devices, node, memory_of(topology, sysroot, node), in_full);
	}
	print_node(out, &devices, ANY_NODE, NAN, in_full);
	devices_release(&devices);
}

void topo_print_devices_json(FILE *out, const struct pmutab_topology *topology, const char *sysroot)
{
	struct pmutab_cpuset cpus = PMUTAB_CPUSET_INIT;
	struct json json = { .out = out };
	struct devices devices = { 0 };

	list(&devices, topology, sysroot);
	json_open_object(&json, NULL);
	json_open_array(&json, "nodes");
	for (unsigned int i = 0; !pmutab_topology_group(topology, PMUTAB_NODE, i, &cpus); i++) {
		int node = pmutab_topology_node_id(topology, i);

		json_open_object(&json, NULL);
		json_put_int(&json, "id", node);
		json_put_cpuset(&json, "cpus", &cpus);
		json_put_double(&json, "memory_bytes", memory_of(topology, sysroot, node));
		json_close(&json);
	}
	json_close(&json);
	json_open_array(&json, "devices");
	array_for_each(device, &devices) {
		json_open_object(&json, NULL);
		json_put_string(&json, "name", device->name);
		json_put_string(&json, "class", device->class);
		json_put_optional(&json, "pci", device->pci);
		json_put_cpuset(&json, "numa_nodes", &device->nodes);
		json_close(&json);
	}
	json_close(&json);
	json_close(&json);
	devices_release(&devices);
	pmutab_cpuset_release(&cpus);
}
