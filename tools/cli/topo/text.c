// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A machine in the terminal: a line for each cache, with its CPUs by number and a map of its
 * cores. Colour repeats what the letters say, so nothing is lost without it.
 */
#include "tools/lib/base/text.h"
#include "tools/cli/cpusets.h"
#include "tools/cli/machine.h"
#include "tools/cli/topo/views.h"
#include "tools/common/terminal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* A larger table of distances is no longer read at a glance; --json has it. */
#define DISTANCE_LIMIT 16
#define LIST_LIMIT 32

enum {
	PACKAGE,
	NODE,
	CACHE,
	LIST,
	COLUMNS
};

struct cells {
	char of[COLUMNS][LIST_LIMIT + 8];
};

struct page {
	FILE *out;
	const struct pmutab_topology *topology;
	struct pmutab_cpuset set;
	int widths[COLUMNS];
	bool has_siblings;
};

/* For text from firmware, a recording or a machine file. Valid until the end of the block. */
#define PRINTABLE(text) printable((char[1024]){ 0 }, 1024, (text))

static const char *printable(char *buffer, size_t size, const char *text)
{
	pmutab__copy_printable(buffer, size, text);
	return buffer;
}

static char kind_letter(const struct pmutab_kind *kind)
{
	return isalnum((unsigned char)*kind->name) ? toupper((unsigned char)*kind->name) : '#';
}

static enum style kind_style(const struct pmutab_topology *topology, unsigned int kind)
{
	static const enum style styles[] = { STYLE_GREEN, STYLE_CYAN, STYLE_BLUE, STYLE_MAGENTA };

	return styles[(pmutab_topology_count(topology, PMUTAB_KIND) - 1 - kind) % 4];
}

static void print_mark(const struct page *page, enum style style, char mark)
{
	fprintf(page->out, "%s%c%s", styled(page->out, style), mark,
		styled(page->out, STYLE_PLAIN));
}

static void print_cpu(const struct page *page, const struct pmutab_cpu *cpu)
{
	unsigned int kind = cpu->group[PMUTAB_KIND];

	if (cpu->flags & PMUTAB_CPU_ISOLATED)
		print_mark(page, STYLE_YELLOW, 'i');
	else if (!(cpu->flags & PMUTAB_CPU_ALLOWED))
		print_mark(page, STYLE_DIM, '.');
	else
		print_mark(page, kind_style(page->topology, kind),
			   kind_letter(pmutab_topology_kind(page->topology, kind)));
}

/* Numbers that alternate between packages are written as taskset takes them: "0-54:2". */
static void shorten_list(const struct pmutab_cpuset *set, char *text, size_t size)
{
	size_t length = 0;
	int cpu;

	if (pmutab_cpuset_format(set, text, size) <= LIST_LIMIT)
		return;
	pmutab_cpuset_for_each(cpu, set) {
		int first = cpu, step = pmutab_cpuset_next(set, cpu) - cpu;
		char item[40];

		while (step > 0 && pmutab_cpuset_next(set, cpu) == cpu + step)
			cpu += step;
		if (step > 1 && cpu == first + step)
			cpu = first;
		if (cpu == first)
			snprintf(item, sizeof(item), "%d", first);
		else if (step == 1)
			snprintf(item, sizeof(item), "%d-%d", first, cpu);
		else
			snprintf(item, sizeof(item), "%d-%d:%d", first, cpu, step);
		if (length + strlen(item) >= LIST_LIMIT) {
			snprintf(text + length, size - length, ",...");
			return;
		}
		length += snprintf(text + length, size - length, "%s%s", length ? "," : "", item);
	}
}

/* A package or node is named only on its first line. */
static void fill_cells(struct page *page, const struct rows *rows, unsigned int index,
		       struct cells *cells)
{
	const struct row *row = &rows->at[index];
	bool new_package = !index || row[-1].package != row->package;
	size_t size = sizeof(*cells->of);

	if (rows->shows_packages && new_package)
		snprintf(cells->of[PACKAGE], size, "package %u", row->package);
	if ((new_package || row[-1].node != row->node) && row->node == PMUTAB_NONE)
		snprintf(cells->of[NODE], size, "no node");
	else if (new_package || row[-1].node != row->node)
		snprintf(cells->of[NODE], size, "node %d",
			 pmutab_topology_node_id(page->topology, row->node));
	if (row->llc != PMUTAB_NONE)
		snprintf(cells->of[CACHE], size, "L%u #%u",
			 pmutab_topology_llc_level(page->topology), row->llc);
	pmutab_cpuset_clear(&page->set);
	for (unsigned int i = 0; i < row->nr_cpus; i++)
		must(pmutab_cpuset_add(&page->set, row->cpus[i]->id));
	shorten_list(&page->set, cells->of[LIST], size);

	for (int column = 0; column < COLUMNS; column++)
		if ((int)strlen(cells->of[column]) > page->widths[column])
			page->widths[column] = strlen(cells->of[column]);
}

static void print_row(const struct page *page, const struct row *row, const struct cells *cells)
{
	unsigned int indent = 0, used = 0, room;

	for (int column = 0; column < COLUMNS; column++)
		if (page->widths[column])
			indent += fprintf(page->out, "%-*s  ", page->widths[column],
					  cells->of[column]);
	room = terminal_width(page->out) > indent + 18 ? terminal_width(page->out) - indent : 18;

	for (unsigned int i = 0, core = 0; i < row->nr_cpus; core++) {
		unsigned int width = row_core_width(row, i);
		/* Cores without siblings stand in eights, which can be counted. */
		bool gap = core && (page->has_siblings || core % 8 == 0);

		if (gap && used + 1 + (page->has_siblings ? width : 8) > room) {
			fprintf(page->out, "\n%*s", (int)indent, "");
			used = 0;
		} else if (gap) {
			used += fputc(' ', page->out) != EOF;
		}
		for (used += width; width--; i++)
			print_cpu(page, row->cpus[i]);
	}
	fputc('\n', page->out);
}

static void print_map(struct page *page)
{
	struct cells *cells;
	struct rows rows;

	rows_make(&rows, page->topology);
	cells = xcalloc(rows.count, sizeof(*cells));
	for (unsigned int i = 0; i < rows.count; i++)
		fill_cells(page, &rows, i, &cells[i]);
	for (unsigned int i = 0; i < rows.count; i++)
		print_row(page, &rows.at[i], &cells[i]);
	free(cells);
	rows_release(&rows);
}

static void print_key(struct page *page, enum style style, char mark, const char *name,
		      const char *text)
{
	print_mark(page, style, mark);
	fprintf(page->out, " %-12s %s\n", name, text);
}

static void print_legend(struct page *page)
{
	struct pmutab_cpuset allowed = PMUTAB_CPUSET_INIT;
	const struct pmutab_topology *topology = page->topology;
	char text[320];

	for (unsigned int i = pmutab_topology_count(topology, PMUTAB_KIND); i--;) {
		const struct pmutab_kind *kind = pmutab_topology_kind(topology, i);

		describe_kind(kind, text, sizeof(text));
		print_key(page, kind_style(topology, i), kind_letter(kind), kind->name,
			  PRINTABLE(text));
	}
	must(pmutab_topology_set(topology, PMUTAB_ISOLATED, &page->set));
	if (!pmutab_cpuset_is_empty(&page->set))
		print_key(page, STYLE_YELLOW, 'i', "isolated", list_of(&page->set));
	must(pmutab_topology_set(topology, PMUTAB_ONLINE, &page->set));
	must(pmutab_topology_set(topology, PMUTAB_ALLOWED, &allowed));
	pmutab_cpuset_subtract(&page->set, &allowed);
	if (!pmutab_cpuset_is_empty(&page->set))
		print_key(page, STYLE_DIM, '.', "not allowed", list_of(&page->set));
	pmutab_cpuset_release(&allowed);
}

static void print_totals(struct page *page)
{
	const struct pmutab_fingerprint *all = pmutab_topology_fingerprint(page->topology);
	double quota = pmutab_topology_cpu_quota(page->topology);
	struct pmutab_cpuset cpus = PMUTAB_CPUSET_INIT;

	fprintf(page->out, "reservable     %u of %u cores, %u of %u CPUs", all->reservable_cores,
		all->nr_cores, all->reservable_cpus, all->nr_cpus);
	if (all->total_mhz)
		fprintf(page->out, ", %u of %u MHz", all->reservable_mhz, all->total_mhz);
	fputc('\n', page->out);
	if (quota)
		fprintf(page->out, "CPU quota      " QUOTA_FORMAT "\n", quota);

	pmutab_cpuset_clear(&page->set);
	for (unsigned int i = 0; !pmutab_topology_group(page->topology, PMUTAB_NODE, i, &cpus); i++)
		if (pmutab_cpuset_is_empty(&cpus))
			must(pmutab_cpuset_add(&page->set,
					       pmutab_topology_node_id(page->topology, i)));
	if (!pmutab_cpuset_is_empty(&page->set))
		fprintf(page->out, "CPU-less nodes %s\n", list_of(&page->set));
	pmutab_cpuset_release(&cpus);
}

/* Whether any node is nearer to some than to others. */
static bool distances_differ(const struct pmutab_topology *topology, unsigned int count)
{
	for (unsigned int from = 0; from < count; from++)
		for (unsigned int to = 0; to < count; to++)
			if (from != to && pmutab_topology_distance(topology, from, to) !=
						  pmutab_topology_distance(topology, 0, 1))
				return true;
	return false;
}

static void print_distances(const struct page *page)
{
	unsigned int count = pmutab_topology_count(page->topology, PMUTAB_NODE);
	FILE *out = page->out;

	if (count > DISTANCE_LIMIT || !distances_differ(page->topology, count))
		return;
	fprintf(out, "\n%sdistance", styled(out, STYLE_DIM));
	for (unsigned int to = 0; to < count; to++)
		fprintf(out, " %3d", pmutab_topology_node_id(page->topology, to));
	for (unsigned int from = 0; from < count; from++) {
		fprintf(out, "\n%snode %-3d%s", styled(out, STYLE_DIM),
			pmutab_topology_node_id(page->topology, from), styled(out, STYLE_PLAIN));
		for (unsigned int to = 0; to < count; to++)
			fprintf(out, " %3u", pmutab_topology_distance(page->topology, from, to));
	}
	fputc('\n', out);
}

void topo_print_text(FILE *out, const struct machine *machine)
{
	const struct pmutab_topology *topology = machine->topology;
	const struct pmutab_fingerprint *all = pmutab_topology_fingerprint(topology);
	struct page page = { out, topology, .has_siblings = all->nr_cpus > all->nr_cores };
	const char *note;
	char counts[160];

	describe_counts(topology, counts, sizeof(counts));
	fprintf(out, "%s%s%s (%s)\n%s\n\n", styled(out, STYLE_BOLD), PRINTABLE(all->model),
		styled(out, STYLE_PLAIN), PRINTABLE(all->architecture), counts);
	print_map(&page);
	fputc('\n', out);
	print_legend(&page);
	print_totals(&page);
	if (machine->discovered)
		topo_print_devices(out, topology, machine->sysroot, false);
	print_distances(&page);
	for (unsigned int i = 0; (note = pmutab_topology_note(topology, i)); i++)
		fprintf(out, "%s%snote:%s %s\n", i ? "" : "\n", styled(out, STYLE_YELLOW),
			styled(out, STYLE_PLAIN), PRINTABLE(note));
	pmutab_cpuset_release(&page.set);
}
