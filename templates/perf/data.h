/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The data. It holds offsets and indices, never pointers, so that it needs no relocations. The
 * bulk is in string literals, which compile far quicker than arrays of numbers.
 */
#ifndef PMUTAB_TEMPLATES_PERF_DATA_H
#define PMUTAB_TEMPLATES_PERF_DATA_H

#include <stddef.h>
#include <stdint.h>

/* slot settings */
#define PMUTAB_PACKED 1
#define PMUTAB_OFFSET_BYTES 3
#define PMUTAB_INDEX_BYTES 2
#define PMUTAB_CELL_FLIP 0x40404040U
#define PMUTAB_COMMON_MODEL (pmutab_models + 0)
/* end of slot */

#define PMUTAB_COUNT(array) (sizeof(array) / sizeof((array)[0]))

struct pmutab_range {
	uint32_t first, count;
};

/* The entries of one PMU in a table: a range of the event list, or of the metric list. */
struct pmutab_group {
	uint32_t pmu;
	struct pmutab_range entries;
};

struct pmu_events_table {
	struct pmutab_range groups;
};

struct pmu_metrics_table {
	struct pmutab_range groups;
	uint32_t name; /* 0 if the table is empty */
};

struct pmutab_model {
	struct pmu_events_table events;
	struct pmu_metrics_table metrics;
};

/* A row of the map, named by its architecture, or a sys table, which has no CPU id. */
struct pmutab_link {
	uint32_t name, cpuid, model;
};

/*
 * Where the events, or the metrics, lie among the cells. The list gives the row of each entry of
 * each table. A row holds a record's own strings, its name first, and then the index of its
 * "rest": the fields that many records have in common, strings and then numbers.
 */
struct pmutab_kind {
	uint32_t list, rows, rests;
	unsigned char own, strings, columns; /* how many columns there are up to each point */
	struct {
		unsigned char offset, size; /* of the member in perf's struct */
	} column[24];
};

/* clang-format off */
#define PMUTAB_MEMBER(type, name) { offsetof(struct type, name), sizeof(((struct type *)0)->name) }

/* Events, and then metrics. */
static const struct pmutab_kind pmutab_kinds[2] = {
	/* slot kinds */
	{ 0, 0, 0, 1, 2, 2, { PMUTAB_MEMBER(pmu_event, name), PMUTAB_MEMBER(pmu_event, topic) } },
	/* end of slot */
};

/* Little-endian numbers, with some bits flipped so that most of their bytes are printable. */
static const unsigned char pmutab_cells[] =
	/* slot cells */
	"@@@@@@@@@@@@"
	/* end of slot */
	;

/* Each of these arrays ends with zeros. */
static const struct pmutab_group pmutab_groups[] = {
	/* slot groups */
	{ 0, { 0, 1 } },
	/* end of slot */
	{ 0, { 0, 0 } },
};

/* The map's models come first, in the order of their first rows, and then the sys tables. */
static const struct pmutab_model pmutab_models[] = {
	/* slot models */
	{ { { 0, 1 } }, { { 0, 1 }, 0 } },
	/* end of slot */
	{ { { 0, 0 } }, { { 0, 0 }, 0 } },
};

static const struct pmutab_link pmutab_map[] = {
	/* slot map */
	{ 1, 1, 0 },
	/* end of slot */
	{ 0, 0, 0 },
};

static const struct pmutab_link pmutab_sys_tables[] = {
	/* slot sys */
	{ 1, 0, 0 },
	/* end of slot */
	{ 0, 0, 0 },
};
/* clang-format on */

#endif
