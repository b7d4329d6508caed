// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Getting the topology that the options name. */
#include "tools/cli/machine.h"
#include "tools/cli/report.h"
#include "tools/common/options.h"

#include <errno.h>
#include <fcntl.h>
#include <pmutab/tables.h>
#include <unistd.h>

void take_sysroot(void *sysroot, const char *option, const char *value)
{
	if (!*value)
		usage_error("%s is empty", option);
	*(const char **)sysroot = value;
}

void check_sysroot(const char *sysroot)
{
	int folder = open(sysroot ?: "/", O_PATH | O_DIRECTORY);

	if (folder < 0)
		die(errno == ENOENT || errno == ENOTDIR ? STATUS_REFUSED : STATUS_TROUBLE,
		    "cannot open %s: %s", sysroot, strerror(errno));
	close(folder);
}

static int find_compiled(struct machine *machine)
{
	const struct pmutab_tables *tables = pmutab_builtin_tables();
	struct pmutab_error error;
	const char *name;
	int status;

	machine->topology = pmutab_machine_find(tables, machine->name, &error);
	if (machine->topology)
		return 0;
	status = report_failure(&error);
	for (size_t i = 0; (name = pmutab_machine_name(tables, i)); i++)
		fprintf(stderr, "%s  %s\n", i ? "" : "These are:\n", name);
	return status;
}

int machine_open(struct machine *machine)
{
	struct pmutab_topology_options options = {
		.size = sizeof(options),
		.sysroot = machine->sysroot,
		.tables = pmutab_builtin_tables(),
	};
	struct pmutab_error error;

	if (machine->sysroot && machine->name)
		usage_error("--sysroot and --machine exclude each other");
	check_sysroot(machine->sysroot);
	if (machine->name)
		return find_compiled(machine);
	machine->topology = machine->discovered = pmutab_topology_discover(&options, &error);
	return machine->topology ? 0 : report_failure(&error);
}

void machine_close(struct machine *machine)
{
	pmutab_topology_free(machine->discovered);
}
