/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The machine whose files the sysfs target spoils: two nodes, and two cores of two threads. */
#ifndef PMUTAB_TESTS_FUZZ_SYSFS_MACHINE_H
#define PMUTAB_TESTS_FUZZ_SYSFS_MACHINE_H

#define CPU "sys/devices/system/cpu/"
#define NODE "sys/devices/system/node/"

/* clang-format off */
#define FILES_OF_CPU(n, core, mhz)                                   \
	{ CPU "cpu" #n "/online", "1" },                             \
	{ CPU "cpu" #n "/topology/core_cpus_list", core },           \
	{ CPU "cpu" #n "/topology/thread_siblings" },                \
	{ CPU "cpu" #n "/topology/package_cpus_list", "0-3" },       \
	{ CPU "cpu" #n "/topology/physical_package_id", "0" },       \
	{ CPU "cpu" #n "/cache/index0/level", "3" },                 \
	{ CPU "cpu" #n "/cache/index0/type", "Unified" },            \
	{ CPU "cpu" #n "/cache/index0/shared_cpu_list", core },      \
	{ CPU "cpu" #n "/cpufreq/cpuinfo_max_freq", mhz "000" },     \
	{ CPU "cpu" #n "/cpufreq/base_frequency" },                  \
	{ CPU "cpu" #n "/acpi_cppc/nominal_freq" },                  \
	{ CPU "cpu" #n "/cpu_capacity" },                            \
	{ CPU "cpu" #n "/regs/identification/midr_el1" }

/* A file without text is absent, until an input gives it some. */
static const struct machine_file {
	const char *path, *text;
} machine_files[] = {
	FILES_OF_CPU(0, "0-1", "4000"), FILES_OF_CPU(1, "0-1", "4000"),
	FILES_OF_CPU(2, "2-3", "2500"), FILES_OF_CPU(3, "2-3", "2500"),
	{ CPU "online", "0-3" }, { CPU "isolated", "" },
	{ NODE "online", "0-1" },
	{ NODE "node0/cpulist", "0-1" }, { NODE "node0/cpumap" }, { NODE "node0/distance", "10 21" },
	{ NODE "node1/cpulist", "2-3" }, { NODE "node1/cpumap" }, { NODE "node1/distance", "21 10" },
	{ "sys/bus/event_source/devices/cpu_core/cpus" },
	{ "sys/bus/event_source/devices/cpu_atom/cpus" },
	{ "sys/fs/cgroup/job/cpuset.cpus.effective", "0-3" },
	{ "sys/fs/cgroup/job/cpuset.mems.effective", "0-1" },
	{ "proc/cpuinfo" }, { "proc/cmdline" }, { "proc/mounts" }, { "proc/sysinfo" },
	{ "proc/service_levels" }, { "proc/sys/kernel/arch" }, { "proc/self/cpuset" },
	{ "proc/self/cgroup" }, { "proc/self/mountinfo" }, { "proc/self/status" },
};
/* clang-format on */

#endif
