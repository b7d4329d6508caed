// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab topo: shows a machine's packages, nodes, caches, cores and kinds. */
#include "tools/cli/commands.h"
#include "tools/cli/machine.h"
#include "tools/cli/report.h"
#include "tools/cli/topo/views.h"

#include <getopt.h>

static const char help[] =
	"usage: pmutab topo [--sysroot DIR | --machine NAME] [--json | --svg]\n"
	"\n"
	"Draws the machine's packages, NUMA nodes, caches, cores and kinds.\n"
	"\n" MACHINE_OPTIONS_HELP
	"  --json            write a machine file, which the generator can compile\n"
	"  --svg             write a picture\n"
	"\n"
	"Exit status: 0 shown, 1 there is no such machine, 2 wrong usage or a system failure.\n";

int cmd_topo(int argc, char **argv)
{
	enum {
		SYSROOT = 256,
		MACHINE,
		JSON,
		SVG
	};
	static const struct option options[] = {
		{ "sysroot", required_argument, NULL, SYSROOT },
		{ "machine", required_argument, NULL, MACHINE },
		{ "json", no_argument, NULL, JSON },
		{ "svg", no_argument, NULL, SVG },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	struct machine machine = { 0 };
	bool json = false, svg = false;
	int option, status;

	while ((option = getopt_long(argc, argv, ":h", options, NULL)) != -1) {
		if (option == 'h')
			return fputs(help, stdout) < 0;
		if (option == SYSROOT)
			machine.sysroot = optarg;
		else if (option == MACHINE)
			machine.name = optarg;
		else if (option == JSON)
			json = true;
		else if (option == SVG)
			svg = true;
		else
			return report_odd_option(option, argv);
	}
	if (optind < argc)
		return report_usage("unexpected argument '%s'", argv[optind]);
	if (json && svg)
		return report_usage("--json and --svg exclude each other");

	status = machine_open(&machine);
	if (status)
		return status;
	if (json)
		topo_print_json(stdout, machine.topology);
	else if (svg)
		topo_print_svg(stdout, machine.topology);
	else
		topo_print_text(stdout, machine.topology);
	machine_close(&machine);
	return 0;
}
