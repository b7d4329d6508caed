/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The data, and how to read it. It holds offsets and indices, never pointers, so that it needs no
 * relocations. The bulk is in string literals, which compile far quicker than arrays of numbers.
 */
#ifndef PMUTAB_TEMPLATES_PERF_TABLES_H
#define PMUTAB_TEMPLATES_PERF_TABLES_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* slot settings */
#define PMUTAB_PACKED 1
#define PMUTAB_OFFSET_BYTES 3
#define PMUTAB_INDEX_BYTES 2
#define PMUTAB_COMMON_MODEL (pmutab_models + 0)
/* end of slot */

#define PMUTAB_INLINE static inline __attribute__((__always_inline__, __unused__))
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

struct pmutab_map_row {
	uint32_t arch, cpuid, model;
};

struct pmutab_sys_table {
	uint32_t name, model;
};

/* clang-format off */
static const char pmutab_text[] =
	/* slot text */
	""
	/* end of slot */
	;

/* For each entry of each table, its row. */
static const unsigned char pmutab_event_list[] =
	/* slot event_list */
	"\0\0\0\0"
	/* end of slot */
	;

/* For each distinct event, the offsets of its own strings and the index of its rest. */
static const unsigned char pmutab_event_rows[] =
	/* slot event_rows */
	"\0\0\0\0\0\0\0\0"
	/* end of slot */
	;

enum { PMUTAB_EVENT_ROW_SIZE =
	/* slot event_row_size */
	5
	/* end of slot */
};

/* The fields that many events have in common. */
static const unsigned char pmutab_event_rests[] =
	/* slot event_rests */
	"\0\0\0\0"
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

static const struct pmutab_map_row pmutab_map[] = {
	/* slot map */
	{ 1, 1, 0 },
	/* end of slot */
	{ 0, 0, 0 },
};

static const struct pmutab_sys_table pmutab_sys_tables[] = {
	/* slot sys */
	{ 1, 0 },
	/* end of slot */
	{ 0, 0 },
};
/* clang-format on */

#if PMUTAB_PACKED
#include <stdio.h>

#include "tools/lib/base/unpack.h"

static const struct {
	uint32_t start, size;
} pmutab_blocks[] = {
	/* slot blocks */
	{ 0, 1 },
	/* end of slot */
};

static char *pmutab_unpacked[PMUTAB_COUNT(pmutab_blocks)];

/* perf's interface has no way to say that a string is missing, and a wrong one would be worse. */
static __attribute__((__noinline__)) const char *pmutab_unpack_block(uint32_t block)
{
	const unsigned char *packed =
		(const unsigned char *)pmutab_text + pmutab_blocks[block].start;
	const char *text =
		pmutab_unpack_once(&pmutab_unpacked[block], packed, pmutab_blocks[block].size);

	if (!text) {
		fputs("out of memory while unpacking the PMU event tables\n", stderr);
		abort();
	}
	return text;
}

PMUTAB_INLINE const char *pmutab_string(uint32_t offset)
{
	const char *text =
		__atomic_load_n(&pmutab_unpacked[offset / PMUTAB_BLOCK_SIZE], __ATOMIC_ACQUIRE);

	if (!text)
		text = pmutab_unpack_block(offset / PMUTAB_BLOCK_SIZE);
	return text + offset % PMUTAB_BLOCK_SIZE;
}
#else
PMUTAB_INLINE const char *pmutab_string(uint32_t offset)
{
	return pmutab_text + offset;
}
#endif

PMUTAB_INLINE const char *pmutab_string_or_null(uint32_t offset)
{
	return offset ? pmutab_string(offset) : NULL;
}

/* Cells are little-endian on every machine. Their arrays leave room to read four bytes. */
PMUTAB_INLINE uint32_t pmutab_cell(const unsigned char *cell, unsigned int bytes)
{
	uint32_t word;

	memcpy(&word, cell, sizeof(word));
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	word = __builtin_bswap32(word);
#endif
	return word & UINT32_MAX >> 8 * (4 - bytes);
}

PMUTAB_INLINE const unsigned char *pmutab_row(const unsigned char *list, const unsigned char *rows,
					      size_t row_size, size_t entry)
{
	return rows + row_size * pmutab_cell(list + entry * PMUTAB_INDEX_BYTES, PMUTAB_INDEX_BYTES);
}

/* These fill *out from row, and from its rest among rests. */
#define PMUTAB_CELL(cells, column) \
	pmutab_cell((cells) + (size_t)(column)*PMUTAB_OFFSET_BYTES, PMUTAB_OFFSET_BYTES)
#define PMUTAB_OWN(member, column) out->member = pmutab_string_or_null(PMUTAB_CELL(row, column))
#define PMUTAB_FIND_REST(own, rest)                   \
	rests += (size_t)(rest)*PMUTAB_OFFSET_BYTES * \
		 pmutab_cell(row + (size_t)(own)*PMUTAB_OFFSET_BYTES, PMUTAB_INDEX_BYTES)
#define PMUTAB_REST_TEXT(member, column) \
	out->member = pmutab_string_or_null(PMUTAB_CELL(rests, column))
#define PMUTAB_REST_NUMBER(member, column) out->member = PMUTAB_CELL(rests, column)

static __attribute__((__noinline__)) void pmutab_get_event(size_t entry, struct pmu_event *out)
{
	const unsigned char *row =
		pmutab_row(pmutab_event_list, pmutab_event_rows, PMUTAB_EVENT_ROW_SIZE, entry);
	const unsigned char *rests = pmutab_event_rests;

	/* slot event_columns */
	PMUTAB_OWN(name, 0);
	PMUTAB_FIND_REST(1, 1);
	PMUTAB_REST_TEXT(topic, 0);
	/* end of slot */
}

static int pmutab_each_event(const struct pmu_events_table *table, const struct pmutab_group *group,
			     pmu_event_iter_fn fn, void *data)
{
	int result = 0;

	for (uint32_t i = 0; !result && i < group->entries.count; i++) {
		struct pmu_event event;

		pmutab_get_event(group->entries.first + i, &event);
		result = fn(&event, table, data);
	}
	return result;
}

/* The first row of the architecture, or of any if that is NULL, whose pattern matches. */
static const struct pmutab_model *pmutab_find_model(const char *arch, const char *cpuid)
{
	for (const struct pmutab_map_row *row = pmutab_map; row->arch; row++) {
		if ((!arch || !strcmp(pmutab_string(row->arch), arch)) &&
		    !strcmp_cpuid_str(pmutab_string(row->cpuid), cpuid))
			return &pmutab_models[row->model];
	}
	return NULL;
}

const struct pmu_events_table *find_core_events_table(const char *arch, const char *cpuid)
{
	const struct pmutab_model *model = pmutab_find_model(arch, cpuid);

	return model ? &model->events : NULL;
}

const struct pmu_events_table *find_sys_events_table(const char *name)
{
	for (const struct pmutab_sys_table *sys = pmutab_sys_tables; sys->name; sys++) {
		if (!strcmp(pmutab_string(sys->name), name))
			return &pmutab_models[sys->model].events;
	}
	return NULL;
}

/* Each target defines it. */
static int pmutab_all_events(const struct pmu_events_table *table, pmu_event_iter_fn fn,
			     void *data);

int pmu_for_each_core_event(pmu_event_iter_fn fn, void *data)
{
	int result = 0;

	for (const struct pmutab_map_row *row = pmutab_map; !result && row->arch; row++)
		result = pmutab_all_events(&pmutab_models[row->model].events, fn, data);
	return result;
}

int pmu_for_each_sys_event(pmu_event_iter_fn fn, void *data)
{
	int result = 0;

	for (const struct pmutab_sys_table *sys = pmutab_sys_tables; !result && sys->name; sys++)
		result = pmutab_all_events(&pmutab_models[sys->model].events, fn, data);
	return result;
}

#endif
