// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/release/releases.h"

#include <string.h>

#include "tools/common/memory.h"

/* clang-format off */
#define ROWS(...) .rows = (const struct new_row[]){ __VA_ARGS__, { 0 } }
#define TERM(key, term) { LOOKUP_TERMS, key, term }
#define UNIT(unit, pmu) { LOOKUP_UNITS, unit, pmu }
#define PMU(name) UNIT(name, name)
#define MSR(index, term) { LOOKUP_MSRS, #index, term }
#define FIXED(name, event) { LOOKUP_FIXED, name, event ",period=2000003" }
#define AGGREGATION(word, digit) { LOOKUP_AGGREGATIONS, word, #digit }
#define CONSTRAINT(word, digit) { LOOKUP_CONSTRAINTS, word, #digit }

const struct release releases[] = {
	{ "perf-6.1", 0x5756955a544233f1, 0,
	  .gains = TRAIT(UNIT_IN_DESC),
	  ROWS(TERM("AnyThread", "any="), TERM("PortMask", "ch_mask="),
	       TERM("CounterMask", "cmask="), TERM("EdgeDetect", "edge="),
	       TERM("FCMask", "fc_mask="), TERM("Invert", "inv="),
	       TERM("SampleAfterValue", "period="), TERM("UMask", "umask="),
	       UNIT("CBO", "uncore_cbox"), UNIT("SBO", "uncore_sbox"), UNIT("QPI LL", "uncore_qpi"),
	       UNIT("UPI LL", "uncore_upi"), UNIT("iMPH-U", "uncore_arb"),
	       UNIT("CPU-M-CF", "cpum_cf"), UNIT("CPU-M-SF", "cpum_sf"),
	       UNIT("PAI-CRYPTO", "pai_crypto"), UNIT("L3PMC", "amd_l3"), UNIT("DFPMC", "amd_df"),
	       PMU("hisi_sicl,cpa"), PMU("hisi_sccl,ddrc"), PMU("hisi_sccl,hha"),
	       PMU("hisi_sccl,l3c"), PMU("imx8_ddr"), PMU("cpu_core"), PMU("cpu_atom"),
	       MSR(0x1a6, "offcore_rsp="), MSR(0x1a7, "offcore_rsp="), MSR(0x3f6, "ldlat="),
	       MSR(0x3f7, "frontend="),
	       FIXED("inst_retired.any", "event=0xc0"), FIXED("inst_retired.any_p", "event=0xc0"),
	       FIXED("cpu_clk_unhalted.thread", "event=0x3c"),
	       FIXED("cpu_clk_unhalted.core", "event=0x3c"),
	       FIXED("cpu_clk_unhalted.thread_any", "event=0x3c,any=1"),
	       FIXED("cpu_clk_unhalted.ref", "event=0x0,umask=0x03"),
	       AGGREGATION("PerChip", 1), AGGREGATION("PerCore", 2)) },

	{ "perf-6.6", 0x49337fa765127abb, 0xac4870a063fa29c2,
	  .gains = TRAIT(METRIC_TABLES) | TRAIT(FIRST_GROUP_ONLY) | TRAIT(DEFAULT_CORE) |
		   TRAIT(PARSED_FORMULAS) | TRAIT(GROUP_FILE) | TRAIT(BARE_METRICS_FIRST) |
		   TRAIT(MACHINE_LITERALS),
	  .loses = TRAIT(UNIT_IN_DESC),
	  ROWS(UNIT("PAI-EXT", "pai_ext"), PMU("ali_drw"),
	       CONSTRAINT("NO_GROUP_EVENTS", 1), CONSTRAINT("NO_GROUP_EVENTS_NMI", 2),
	       CONSTRAINT("NO_NMI_WATCHDOG", 2), CONSTRAINT("NO_GROUP_EVENTS_SMT", 3)) },

	{ "perf-6.8", 0xcfb336b62adf0a29, 0x68efeda20d3eed75,
	  .gains = TRAIT(CPUID_CACHE) | TRAIT(METRICS_MATCH_PMU) | TRAIT(EVENTID_CODE),
	  ROWS(TERM("NodeType", "type="), TERM("RdWrMask", "rdwrmask="),
	       UNIT("UMCPMC", "amd_umc"), PMU("arm_cmn")) },

	{ "perf-6.9", 0xadb9d34d97720643, 0x68efeda20d3eed75,
	  .gains = TRAIT(SHORT_NUMBERS),
	  ROWS(TERM("EnAllCores", "enallcores="), TERM("EnAllSlices", "enallslices="),
	       TERM("SliceId", "sliceid="), TERM("ThreadMask", "threadmask=")) },

	{ "perf-6.11", 0xadb9d34d97720643, 0x68efeda20d3eed75,
	  .gains = TRAIT(SINGLE_MODIFIERS),
	  ROWS(PMU("imx9_ddr")) },

	/* 6.12 as released, and its stable series at least up to this one. */
	{ "perf-6.12.8", 0x28e7543313bc0a99, 0x68efeda20d3eed75,
	  .gains = TRAIT(NOT_FOUND_MACRO) | TRAIT(UNIQUE_EVENTS) | TRAIT(MODIFIER_R),
	  .loses = TRAIT(FIRST_GROUP_ONLY) | TRAIT(METRICS_MATCH_PMU) },

	/* The later stable series, which has the order of metrics from 7.2. */
	{ "perf-6.12", 0x18a9a5872e73f478, 0x120cf0f0d9237a1b,
	  .gains = TRAIT(METRICS_BY_FORMULA),
	  .loses = TRAIT(BARE_METRICS_FIRST) },

	{ "perf-6.13", 0xf9bce8f7fc50fc35, 0x68efeda20d3eed75,
	  .gains = TRAIT(CPUID_BY_CPU) | TRAIT(COMMON_EVENTS) | TRAIT(BARE_METRICS_FIRST) |
		   TRAIT(ANY_CASE_LITERALS),
	  .loses = TRAIT(METRICS_BY_FORMULA),
	  ROWS(PMU("tool")) },

	{ "perf-6.14", 0x968a9f042d73a356, 0x68efeda20d3eed75, .gains = 0 },

	{ "perf-6.15", 0xb5358e2e5553d7d2, 0x68efeda20d3eed75,
	  .gains = TRAIT(WILDCARD_MATCH) },

	{ "perf-6.16", 0x168b942238c4816d, 0x68efeda20d3eed75,
	  .gains = TRAIT(LATENCIES) | TRAIT(FIND_METRIC) | TRAIT(EXACT_METRIC_NAMES) },

	{ "perf-6.17", 0x64322cce5bd1659c, 0x68efeda20d3eed75,
	  .gains = TRAIT(THRESHOLD_GROUPING) | TRAIT(COMMON_PMUS) | TRAIT(DISTINCT_LONG_DESC),
	  ROWS(PMU("software"), CONSTRAINT("NO_THRESHOLD_AND_NMI", 4)) },

	{ "perf-6.18", 0x64322cce5bd1659c, 0x68efeda20d3eed75,
	  .gains = TRAIT(MODIFIER_X) },

	{ "perf-6.19", 0x43e53145bb71de59, 0x572fc7a2cec6281d,
	  .gains = TRAIT(SHOW_EVENTS) | TRAIT(DEFAULT_TABLES) | TRAIT(LEGACY_CODES) |
		   TRAIT(UNIQUE_METRICS) | TRAIT(ANY_GROUP_FILE) | TRAIT(COMMON_METRICS) |
		   TRAIT(LOOSE_FORMULAS) | TRAIT(TARGET_CPU_LITERAL) | TRAIT(ANY_CASE_CORE_WIDE) },

	{ "perf-7.0", 0x43e53145bb71de59, 0x268dd28c77124e83, .gains = 0 },

	{ "perf-7.1", 0x43e53145bb71de59, 0x5c797c35f562380c, .gains = 0 },

	{ "perf-7.2", 0xda75b28fbcf2bd41, 0xe84dc18d21bee02c,
	  .gains = TRAIT(TABLE_NAMES) | TRAIT(AGGR_NR) | TRAIT(METRICS_BY_FORMULA),
	  .loses = TRAIT(BARE_METRICS_FIRST) },

	{ "perf-7.3", 0x625187c8684cf1bc, 0x81cba027ece28061,
	  ROWS(MSR(0x3e0, "offcore_rsp="), MSR(0x3e1, "offcore_rsp="), MSR(0x3e2, "offcore_rsp="),
	       MSR(0x3e3, "offcore_rsp=")) },

	{ 0 },
};
/* clang-format on */

const struct release *release_newest(void)
{
	return &releases[ARRAY_SIZE(releases) - 2];
}

const struct release *release_named(const char *name)
{
	for (const struct release *release = releases; release->name; release++) {
		if (!strcmp(release->name, name))
			return release;
	}
	return NULL;
}

trait_set release_traits(const struct release *release)
{
	trait_set traits = 0;

	for (const struct release *step = releases; step <= release; step++)
		traits = (traits | step->gains) & ~step->loses;
	return traits;
}

void release_lookups(const struct release *release, struct lookup lookups[LOOKUP_COUNT])
{
	memset(lookups, 0, LOOKUP_COUNT * sizeof(*lookups));
	for (const struct release *step = releases; step <= release; step++) {
		for (const struct new_row *row = step->rows; row && row->from; row++)
			lookup_append(&lookups[row->kind], row->from, row->to);
	}
}
