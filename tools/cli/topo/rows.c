// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Arranging a machine's cores in rows, and the captions that go with them. */
#include "tools/cli/cpusets.h"
#include "tools/cli/report.h"
#include "tools/cli/topo/views.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
	BY_PACKAGE,
	BY_NODE,
	BY_LLC,
	BY_CORE,
	BY_ID,
	KEYS
};

struct entry {
	uint32_t key[KEYS];
	const struct pmutab_cpu *cpu;
};

static int compare_entries(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	for (int i = 0; i < KEYS; i++)
		if (a->key[i] != b->key[i])
			return a->key[i] < b->key[i] ? -1 : 1;
	return 0;
}

/* A level with a group for every core says nothing that the cores do not. */
static bool is_worth_showing(const struct pmutab_topology *topology, enum pmutab_level level)
{
	unsigned int count = pmutab_topology_count(topology, level);

	return count == 1 || count < pmutab_topology_count(topology, PMUTAB_CORE);
}

void rows_make(struct rows *rows, const struct pmutab_topology *topology)
{
	unsigned int count = pmutab_topology_nr_cpus(topology);
	struct entry *entries = xcalloc(count, sizeof(*entries));
	bool shows_caches = is_worth_showing(topology, PMUTAB_LLC);
	struct row *row = NULL;

	*rows = (struct rows){
		.at = xcalloc(count, sizeof(*rows->at)),
		.cpus = xcalloc(count, sizeof(*rows->cpus)),
		.shows_packages = is_worth_showing(topology, PMUTAB_PACKAGE),
	};
	for (unsigned int i = 0; i < count; i++) {
		const struct pmutab_cpu *cpu = pmutab_topology_cpu(topology, i);

		entries[i] = (struct entry){
			{ rows->shows_packages ? cpu->group[PMUTAB_PACKAGE] : 0,
			  cpu->group[PMUTAB_NODE],
			  shows_caches ? cpu->group[PMUTAB_LLC] : PMUTAB_NONE,
			  cpu->group[PMUTAB_CORE], cpu->id },
			cpu,
		};
	}
	qsort(entries, count, sizeof(*entries), compare_entries);
	for (unsigned int i = 0; i < count; i++) {
		const uint32_t *key = entries[i].key;

		if (!row || memcmp(key, entries[i - 1].key, BY_CORE * sizeof(*key))) {
			row = &rows->at[rows->count++];
			*row = (struct row){ &rows->cpus[i], .package = key[BY_PACKAGE],
					     .node = key[BY_NODE], .llc = key[BY_LLC] };
		}
		row->nr_cores += !row->nr_cpus || key[BY_CORE] != entries[i - 1].key[BY_CORE];
		row->cpus[row->nr_cpus++] = entries[i].cpu;
	}
	free(entries);
}

void rows_release(struct rows *rows)
{
	free(rows->at);
	free(rows->cpus);
}

unsigned int row_core_width(const struct row *row, unsigned int index)
{
	unsigned int end = index;

	while (end < row->nr_cpus &&
	       row->cpus[end]->group[PMUTAB_CORE] == row->cpus[index]->group[PMUTAB_CORE])
		end++;
	return end - index;
}

/* Adds an item to a list with commas. */
PRINTF_LIKE(3, 4) static void add_item(char *text, size_t size, const char *format, ...)
{
	size_t length = strlen(text);
	va_list arguments;

	if (length && length + 2 < size)
		length += snprintf(text + length, size - length, ", ");
	va_start(arguments, format);
	vsnprintf(text + length, size - length, format, arguments);
	va_end(arguments);
}

static void add_count(char *text, size_t size, unsigned int count, const char *noun)
{
	if (count)
		add_item(text, size, "%u %s%s", count, noun, count == 1 ? "" : "s");
}

void describe_counts(const struct pmutab_topology *topology, char *text, size_t size)
{
	char cache[32];

	*text = '\0';
	snprintf(cache, sizeof(cache), "L%u cache", pmutab_topology_llc_level(topology));
	add_count(text, size, pmutab_topology_count(topology, PMUTAB_PACKAGE), "package");
	add_count(text, size, pmutab_topology_count(topology, PMUTAB_NODE), "node");
	add_count(text, size, pmutab_topology_count(topology, PMUTAB_LLC), cache);
	add_count(text, size, pmutab_topology_count(topology, PMUTAB_CORE), "core");
	add_count(text, size, pmutab_topology_nr_cpus(topology), "CPU");
}

void describe_kind(const struct pmutab_kind *kind, char *text, size_t size)
{
	*text = '\0';
	add_item(text, size, "%u %s%score%s", kind->nr_cores, kind->core_name,
		 *kind->core_name ? " " : "", kind->nr_cores == 1 ? "" : "s");
	if (kind->mhz)
		add_item(text, size, "%u MHz (%s)", kind->mhz, kind->mhz_source);
	else
		add_item(text, size, "frequency unknown");
	if (kind->max_mhz > kind->mhz)
		add_item(text, size, "up to %u MHz", kind->max_mhz);
	if (*kind->pmu)
		add_item(text, size, "PMU %s", kind->pmu);
}
