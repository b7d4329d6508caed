/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Finding, listing and encoding events. A catalog joins tables to one machine: its CPU id selects
 * the tables, and its sysfs says which PMUs exist and where each term's bits go.
 *
 * Functions return 0 or a negative errno, and describe a failure in @error unless that is NULL.
 * A struct that the caller provides starts with its size; one that the library passes to a
 * callback lasts for that call, and may grow at its end in later releases.
 */
#ifndef PMUTAB_EVENTS_H
#define PMUTAB_EVENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <pmutab/tables.h>

#ifdef __cplusplus
extern "C" {
#endif

struct perf_event_attr;

/* Never changes once made, so any number of threads may use it at once. */
struct pmutab_catalog;

struct pmutab_catalog_options {
	size_t size; /* sizeof(struct pmutab_catalog_options) */
	const char *cpuid; /* in place of the machine's own */
	const char *sysroot; /* a folder with sys/ and proc/, in place of "/" */
};

/*
 * @options may be NULL. A CPU that the tables do not know is no failure: it has the generic
 * events and those that the kernel lists. Returns NULL and sets errno on failure.
 */
struct pmutab_catalog *pmutab_catalog_new(const struct pmutab_tables *tables,
					  const struct pmutab_catalog_options *options,
					  struct pmutab_error *error);
void pmutab_catalog_free(struct pmutab_catalog *catalog);

/* The id of the first CPU, or "" if the machine does not say. The catalog owns it. */
const char *pmutab_catalog_cpuid(const struct pmutab_catalog *catalog);

/* The @index-th model that the CPU id selected, as its folder ("x86/zen3"); NULL past the last. */
const char *pmutab_catalog_model(const struct pmutab_catalog *catalog, size_t index);

/* The @index-th PMU that counts on the cores; NULL past the last. The catalog owns it. */
const char *pmutab_catalog_core_pmu(const struct pmutab_catalog *catalog, size_t index);

/* Room for the text of an event's terms; longer text is cut. */
#define PMUTAB_TERMS_SIZE 256

/* No string is NULL: what is absent is "". Pointers last as long as the process. */
struct pmutab_event {
	size_t size;
	const char *name; /* in lower case */
	const char *pmu; /* "default_core" stands for any core PMU */
	const char *topic;
	const char *description;
	const char *long_description;
	const char *unit; /* of the count times @scale */
	double scale;
	bool deprecated;
	bool per_package;
	char terms[PMUTAB_TERMS_SIZE]; /* "event=0x2e,umask=0x41" */
};

/*
 * Finds an event of the tables by @name in any case, in constant time. @pmu may be NULL; it
 * chooses where several PMUs have the name. Fails with -ENOENT.
 */
int pmutab_event_find(const struct pmutab_catalog *catalog, const char *name, const char *pmu,
		      struct pmutab_event *event, struct pmutab_error *error);

/* A result other than 0 ends the loop, which returns it. */
typedef int (*pmutab_event_fn)(const struct pmutab_event *event, void *data);

/* The tables' events for this CPU, once for each name and PMU; table by table, in name order. */
int pmutab_event_for_each(const struct pmutab_catalog *catalog, pmutab_event_fn visit, void *data);

/* The events that the kernel lists in sysfs. Their strings last only for the call. */
int pmutab_kernel_event_for_each(const struct pmutab_catalog *catalog, pmutab_event_fn visit,
				 void *data);

/*
 * Encodes @event, written as for "perf stat -e":
 *
 *	cycles    br_misp_retired.all_branches:u    r01c2    sched:sched_switch
 *	cpu_atom/cycles/k    cpu/event=0xd1,umask=0x20/    uops_issued.any/cmask=1,inv/
 *
 * @attr, of @attr_size bytes, is zeroed and gets its size, type, config words and what the
 * modifiers ask for. Fails with -EINVAL if the text is wrong, -ENOENT for an unknown name, -ENODEV
 * if the machine lacks the PMU, -EOPNOTSUPP if the PMU lacks the event, -ERANGE for a value that
 * its field cannot hold, -E2BIG if @attr is too small for it, and -ENOTUNIQ if several PMUs count
 * the event: then name one, or use pmutab_event_for_each_encoding().
 */
int pmutab_event_encode(const struct pmutab_catalog *catalog, const char *event,
			struct perf_event_attr *attr, size_t attr_size, struct pmutab_error *error);

struct pmutab_encoding {
	const struct perf_event_attr *attr; /* attr->size bytes */
	const char *pmu; /* as sysfs names it */
	const char *cpus; /* a list of the CPUs to open it on; "" for any */
	const char *unit;
	double scale;
	bool machine_wide; /* the PMU cannot follow a task: open it with pid -1 on each of @cpus */
};

typedef int (*pmutab_encoding_fn)(const struct pmutab_encoding *encoding, void *data);

/*
 * Encodes @event for every PMU that counts it: each kind of core, or each box of an uncore.
 * Fails as pmutab_event_encode() does, and then before any call.
 */
int pmutab_event_for_each_encoding(const struct pmutab_catalog *catalog, const char *event,
				   pmutab_encoding_fn visit, void *data,
				   struct pmutab_error *error);

#ifdef __cplusplus
}
#endif

#endif
