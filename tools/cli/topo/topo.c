// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab topo: shows a machine's packages, nodes, caches, cores and kinds. */
#include "tools/cli/commands.h"
#include "tools/cli/machine.h"
#include "tools/cli/report.h"
#include "tools/cli/topo/views.h"

static const struct usage usage = {
	.synopsis = "[--sysroot DIR | --machine NAME] [--devices] [--json | --svg]",
	.about =
		"Draws the machine's packages, NUMA nodes, caches, cores and kinds, with each node's\n"
		"memory and devices.",
	.statuses = "0 shown, 1 there is no such machine, 2 wrong usage or a system failure.",
};

int cmd_topo(int argc, char **argv)
{
	struct machine machine = { 0 };
	bool json = false, svg = false, devices = false;
	const struct option_row rows[] = {
		MACHINE_OPTIONS(&machine),
		{ 0, "devices", NULL, "list only the nodes' memory and devices, in full",
		  .flag = &devices },
		{ 0, "json", NULL, "write a machine file, which the generator can compile",
		  .flag = &json },
		{ 0, "svg", NULL, "write a picture", .flag = &svg },
		{ 0 },
	};
	int status;

	options_parse(&usage, rows, argc, argv);
	if (json && svg)
		usage_error("--json and --svg exclude each other");
	if (devices && (svg || machine.name))
		usage_error("--devices and %s exclude each other", svg ? "--svg" : "--machine");

	status = machine_open(&machine);
	if (status)
		return status;
	if (devices && json)
		topo_print_devices_json(stdout, machine.topology, machine.sysroot);
	else if (devices)
		topo_print_devices(stdout, machine.topology, machine.sysroot, true);
	else if (json)
		topo_print_json(stdout, machine.topology);
	else if (svg)
		topo_print_svg(stdout, machine.topology);
	else
		topo_print_text(stdout, &machine);
	machine_close(&machine);
	return 0;
}
