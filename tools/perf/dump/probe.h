/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Calls a table's look-ups in every way, and prints lines that start with "probe". */
#ifndef PMUTAB_TOOLS_PERF_DUMP_PROBE_H
#define PMUTAB_TOOLS_PERF_DUMP_PROBE_H

#include "mock.h"

/* Searches for every entry, and for near misses. */
void probe_events(const struct pmu_events_table *table);
#if PMUTAB_HAS_METRIC_TABLES
void probe_metrics(const struct pmu_metrics_table *table);
#endif

/* Which tables PMUs get on a CPU of that id, and how often the id is fetched and matched. */
void probe_cpuid(const char *cpuid);

/* That the loops over all tables stop at a callback's first result. */
void probe_loops(void);

#endif
