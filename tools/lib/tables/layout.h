/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The native tables, as the generator writes them and the library reads them. Any change here
 * needs a new PMUTAB_TABLES_LAYOUT.
 *
 * Three parts follow each other, with no pointer in any:
 *
 *   words    the header, then each machine's topology; in the target's byte order
 *   records  numbers, each 7 bits a byte from the lowest, the top bit saying that more follow
 *   text     strings, each with its terminator; or blocks of them, packed as unpack.h says
 *
 * A record is a fixed run of numbers, named by one of the enums below, and is referred to by its
 * offset. A string is referred to by twice its offset, plus 1 if it is in the text: the few that
 * must be read without unpacking lie among the records. Equal records and strings are stored once.
 * 0 refers to a record of zeros, which is also the empty list, and to the empty string.
 */
#ifndef PMUTAB_TABLES_LAYOUT_H
#define PMUTAB_TABLES_LAYOUT_H

#include <pmutab/tables.h>
#include <stdint.h>
#include <string.h>

#include "tools/lib/tables/unpack.h"

#define TABLES_MAGIC 0x706d7574U

/* No record has more fields; the records start with this many zeros. */
#define RECORD_MAX_FIELDS 12

struct pmutab_tables {
	uint32_t magic; /* these two stay as they are in every layout */
	uint32_t layout;

	uint32_t records; /* in bytes from the start of this struct */
	uint32_t text;
	uint32_t blocks; /* a list of records, by block number; empty unless the text is packed */
	uint32_t checksum; /* of the packed text, to tell one set of tables from another */

	uint32_t rows; /* lists of records */
	uint32_t cores;
	uint32_t groups; /* an index */
	uint32_t machines;
};

/* A list is these two numbers, then COUNT entries of WIDTH bytes, the lowest byte first. */
enum {
	LIST_COUNT,
	LIST_WIDTH,
	LIST_FIELDS
};

/* Rows come by role, then by layer (the tree that they are from), then as in mapfile.csv. */
enum {
	ROW_ROLE,
	ROW_LAYER,
	ROW_ARCH,
	ROW_PATTERN,
	ROW_MODEL,
	ROW_FIELDS
};
enum row_role {
	ROLE_CPU, /* of each layer, the first that matches a core's id */
	ROLE_SYSTEM, /* entries count where a PMU's identifier matches their TRAITS_COMPAT */
	ROLE_COMMON, /* for every machine */
};

enum {
	MODEL_NAME,
	MODEL_EVENTS,
	MODEL_METRICS,
	MODEL_FIELDS
};

/*
 * ENTRIES lists events or metrics by name in lower case, so that equal names are neighbours. SLOTS
 * is a hash table, probed linearly from a name's hash modulo its size. A slot is 0, or the
 * slot_value() of the place of a name's first entry.
 */
enum {
	INDEX_ENTRIES,
	INDEX_SLOTS,
	INDEX_FIELDS
};

/* Events and metrics start alike. */
enum {
	ENTRY_NAME,
	ENTRY_TRAITS,
	ENTRY_DESCRIPTION,
	ENTRY_LONG_DESCRIPTION,
	ENTRY_FIELDS
};
enum {
	EVENT_TERMS = ENTRY_FIELDS,
	EVENT_FIELDS
};
enum {
	METRIC_GROUPS = ENTRY_FIELDS,
	METRIC_EXPRESSION,
	METRIC_THRESHOLD,
	METRIC_PROGRAM,
	METRIC_THRESHOLD_PROGRAM,
	METRIC_FIELDS
};

/* What many entries have in common. SCALE and LATENCY are reals, and 0 where there is none. */
enum {
	TRAITS_PMU,
	TRAITS_TOPIC,
	TRAITS_COMPAT,
	TRAITS_UNIT,
	TRAITS_SCALE,
	TRAITS_LATENCY,
	TRAITS_FLAGS,
	TRAITS_GROUPING,
	TRAITS_LOOSE_GROUPS, /* asked for through one of these, a metric's events are not grouped */
	TRAITS_FIELDS
};
enum {
	FLAG_DEPRECATED = 1 << 0,
	FLAG_PER_PACKAGE = 1 << 1,
	FLAG_PER_CHIP = 1 << 2, /* what a '?' in a metric counts through; else cores */
};
enum grouping {
	GROUP_ALWAYS,
	GROUP_NEVER,
	GROUP_WITHOUT_WATCHDOG,
	GROUP_WITHOUT_SMT,
	GROUP_WITHOUT_THRESHOLD_OR_WATCHDOG,
};

/* Terms are a name and a value, again and again, up to a name of 0. */

/*
 * A program is the number of its operands; a kind and a name for each, which is its list of events
 * and of all else that it needs; the number of its steps; and those, in postfix order. A step is an
 * enum step. STEP_NUMBER is followed by a real, and STEP_OPERAND + N pushes operand N.
 */
enum operand_kind {
	OPERAND_EVENT, /* spelt as for "perf stat -e" */
	OPERAND_SOURCE_COUNT,
	OPERAND_AGGREGATE_COUNT,
	OPERAND_HAS_EVENT,
	OPERAND_METRIC, /* of the same model */
	OPERAND_LITERAL, /* without its '#' */
	OPERAND_CPUID,
};
enum step {
	STEP_NUMBER,
	STEP_NEGATE,
	STEP_ADD,
	STEP_SUBTRACT,
	STEP_MULTIPLY,
	STEP_DIVIDE,
	STEP_MODULO,
	STEP_LESS,
	STEP_GREATER,
	STEP_AND,
	STEP_OR,
	STEP_XOR,
	STEP_MIN,
	STEP_MAX,
	STEP_RATIO,
	STEP_CHOOSE, /* "A if B else C" is A B C STEP_CHOOSE */
	STEP_OPERAND,
};

/*
 * Topology facts. These strings, and those of rows and machines, are never packed.
 */
enum {
	CORE_ARCH,
	CORE_PATTERN,
	CORE_PROCESSOR,
	CORE_NAME,
	CORE_KIND,
	CORE_PMU,
	CORE_MHZ,
	CORE_FIELDS
};

enum {
	GROUP_NAME,
	GROUP_DESCRIPTION,
	GROUP_FIELDS
};

/* TOPOLOGY is in bytes from the start of the header. */
enum {
	MACHINE_NAME,
	MACHINE_TOPOLOGY,
	MACHINE_FIELDS
};

/* START is in the packed text. SIZE is when unpacked, and 0 where one long string runs on. */
enum {
	BLOCK_START,
	BLOCK_SIZE,
	BLOCK_FIELDS
};

/* A real is a double's bytes in reverse, so that round numbers are short. */
static inline uint64_t real_to_number(double real)
{
	uint64_t bits;

	memcpy(&bits, &real, sizeof(bits));
	return __builtin_bswap64(bits);
}

static inline double number_to_real(uint64_t number)
{
	uint64_t bits = __builtin_bswap64(number);
	double real;

	memcpy(&real, &bits, sizeof(real));
	return real;
}

/* Names fold in ASCII, whatever the locale. */
static inline unsigned char fold_case(unsigned char byte)
{
	return byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte;
}

static inline int compare_folded(const char *a, const char *b)
{
	while (*a && fold_case(*a) == fold_case(*b))
		a++, b++;
	return fold_case(*a) - fold_case(*b);
}

/* FNV-1a. */
#define HASH_START 2166136261U
static inline uint32_t hash_byte(uint32_t hash, unsigned char byte)
{
	return (hash ^ byte) * 16777619U;
}

static inline uint32_t name_hash(const char *name)
{
	uint32_t hash = HASH_START;

	for (; *name; name++)
		hash = hash_byte(hash, fold_case(*name));
	return hash;
}

/*
 * The hash's top bits spare most probes a look at the name, which may be on a cold page or packed.
 */
#define SLOT_TAG_BITS 4

static inline uint32_t slot_value(uint32_t hash, uint32_t place)
{
	return (place + 1) << SLOT_TAG_BITS | hash >> (32 - SLOT_TAG_BITS);
}

#endif
