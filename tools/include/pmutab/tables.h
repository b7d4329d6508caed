/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The tables that "pmutab-gen --target native" compiles, and what they know about a CPU.
 * libpmutab holds no tables: a program links libpmutab-tables.a, or a file that it generated.
 */
#ifndef PMUTAB_TABLES_H
#define PMUTAB_TABLES_H

#include <pmutab/error.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct pmutab_topology;

/* Constant data without pointers. Every string taken from it lasts as long as the process. */
struct pmutab_tables;

/* The layout that this release writes and reads. Tables carry the number of theirs. */
#define PMUTAB_TABLES_LAYOUT 1

/* Room for any CPU id, with its terminator. */
#define PMUTAB_CPUID_SIZE 128

/*
 * Defined by the generated file, not by the library. To link several sets of tables, compile
 * each file with -DPMUTAB_TABLES=another_name.
 */
const struct pmutab_tables *pmutab_builtin_tables(void);

/*
 * Returns 0 if this library can read @tables, -EPROTO if their layout is another, and -EINVAL if
 * they are not tables. Every function that takes tables makes this check.
 */
int pmutab_tables_check(const struct pmutab_tables *tables, struct pmutab_error *error);

/*
 * Writes the id of @cpu as mapfile.csv spells it: "GenuineIntel-6-97-2", "0x00000000410fd0c1".
 * @cpu matters where cores differ in id; -1 is the first CPU. @sysroot is a recorded machine's
 * folder, or NULL for this machine. Returns 0, -ENOENT if the machine does not say, or -ERANGE
 * if @size is too small. Allocates nothing.
 */
int pmutab_cpuid(const char *sysroot, int cpu, char *id, size_t size);

/* What sysfs does not tell about a core. What is not known is NULL or 0. */
struct pmutab_core_facts {
	size_t size; /* set by the caller to sizeof(struct pmutab_core_facts) */
	const char *processor; /* "Apple M2 Pro" */
	const char *core; /* "Avalanche" */
	const char *kind; /* "performance" or "efficiency", when it sits beside other cores */
	const char *pmu; /* "cpu_atom" */
	unsigned int nominal_mhz;
};

/*
 * Looks a core up by its CPU id. The cores of an Intel hybrid share one id: @pmu, the name of the
 * PMU that lists the CPU, tells them apart. If @pmu is NULL or no row has it, the first row that
 * matches is taken. Returns 0, -ENOENT (also for NULL @tables), or as pmutab_tables_check().
 */
int pmutab_core_facts_find(const struct pmutab_tables *tables, const char *cpuid, const char *pmu,
			   struct pmutab_core_facts *facts);

/*
 * The name of the @index-th machine that was compiled in from a machine file; NULL past the last.
 */
const char *pmutab_machine_name(const struct pmutab_tables *tables, size_t index);

/*
 * That machine's topology, ready for the allocator: no file is read and nothing is allocated, so
 * it must not be freed. Returns NULL and sets errno to ENOENT, or as pmutab_tables_check() fails.
 */
const struct pmutab_topology *pmutab_machine_find(const struct pmutab_tables *tables,
						  const char *name, struct pmutab_error *error);

#ifdef __cplusplus
}
#endif

#endif
