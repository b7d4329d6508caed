// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The facts about a machine that formulas write as #name. */
#include "tools/lib/metrics/formula.h"
#include "tools/lib/topology/online.h"

#include <math.h>
#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

#define CPUS "sys/devices/system/cpu"

struct machine {
	const struct pmutab_catalog *catalog;
	struct pmutab__sysfs root;
	struct pmutab_cpuset cpus, group; /* scratch */
	bool cpu_wide;
};

/* How many different lists the online CPUs have in one of their topology files. */
static double count_groups(struct machine *machine, const char *file)
{
	unsigned int count = 0;
	int cpu;

	if (pmutab__online_cpus(&machine->root, &machine->cpus))
		return NAN;
	pmutab_cpuset_for_each(cpu, &machine->cpus) {
		if (pmutab__sysfs_list(&machine->root, &machine->group, CPUS "/cpu%d/topology/%s",
				       cpu, file))
			return NAN;
		pmutab_cpuset_subtract(&machine->cpus, &machine->group);
		count++;
	}
	return count;
}

static double num_cores(struct machine *machine)
{
	return count_groups(machine, "thread_siblings_list");
}

static double num_packages(struct machine *machine)
{
	return count_groups(machine, "core_siblings_list");
}

static double num_dies(struct machine *machine)
{
	double dies = count_groups(machine, "die_cpus_list");

	return isnan(dies) ? num_packages(machine) : dies;
}

static double num_cpus_online(struct machine *machine)
{
	if (pmutab__online_cpus(&machine->root, &machine->cpus))
		return NAN;
	return pmutab_cpuset_count(&machine->cpus);
}

static double num_cpus(struct machine *machine)
{
	if (pmutab__sysfs_list(&machine->root, &machine->cpus, CPUS "/present"))
		return NAN;
	return pmutab_cpuset_last(&machine->cpus) + 1;
}

static double smt_on(struct machine *machine)
{
	long long active;
	double cores;

	if (!pmutab__sysfs_number(&machine->root, &active, CPUS "/smt/active"))
		return active > 0;
	cores = num_cores(machine);
	return isnan(cores) ? NAN : (double)(cores < num_cpus_online(machine));
}

static double has_pmem(struct machine *machine)
{
	return pmutab__sysfs_exists(&machine->root, "sys/firmware/acpi/tables/NFIT");
}

static double slots(struct machine *machine)
{
	long long count;

	if (pmutab__sysfs_number(&machine->root, &count,
				 "sys/bus/event_source/devices/%s/caps/slots",
				 machine->catalog->cores.items[0].name))
		return NAN;
	return count > 0 ? (double)count : NAN;
}

/* The processor gives the ratio to its crystal; older ones have the rate only in their name. */
static double system_tsc_freq(struct machine *machine)
{
	const char *at;
	char *end = NULL;
	double ghz;

#if defined(__x86_64__) || defined(__i386__)
	unsigned int denominator, numerator, crystal, unused;

	if (machine->root.live && __get_cpuid(0x15, &denominator, &numerator, &crystal, &unused) &&
	    denominator && numerator && crystal)
		return floor((double)crystal * numerator / denominator);
#endif
	if (pmutab__sysfs_head(&machine->root, 1024, "proc/cpuinfo"))
		return NAN;
	at = strstr(machine->root.text, " @ ");
	if (!at)
		return NAN;
	ghz = pmutab__parse_real(at + strlen(" @ "), &end);
	return end && !strncmp(end, "GHz", 3) ? round(ghz * 1e9) : NAN;
}

static double cpu_wide(struct machine *machine)
{
	return machine->cpu_wide;
}

static const struct {
	const char *name;
	double (*read)(struct machine *machine);
} literals[] = {
	{ "core_wide", cpu_wide },
	{ "has_pmem", has_pmem },
	{ "num_cores", num_cores },
	{ "num_cpus", num_cpus },
	{ "num_cpus_online", num_cpus_online },
	{ "num_dies", num_dies },
	{ "num_packages", num_packages },
	{ "slots", slots },
	{ "smt_on", smt_on },
	{ "system_tsc_freq", system_tsc_freq },
	{ "target_cpu", cpu_wide },
};

double pmutab__literal(const struct pmutab_catalog *catalog, const char *name, bool is_cpu_wide)
{
	struct machine machine = { .catalog = catalog, .cpu_wide = is_cpu_wide };
	double value = NAN;

	if (pmutab__sysfs_open(&machine.root, catalog->sysroot, NULL))
		return NAN;
	for (size_t i = 0; i < sizeof(literals) / sizeof(*literals); i++) {
		if (!compare_folded(literals[i].name, name))
			value = literals[i].read(&machine);
	}
	pmutab_cpuset_release(&machine.cpus);
	pmutab_cpuset_release(&machine.group);
	pmutab__sysfs_close(&machine.root);
	return value;
}
