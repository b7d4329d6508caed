// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A machine as a picture: packages hold nodes, nodes hold caches, caches hold cores, and a core is
 * a stack of its threads. Each box is laid out twice, first only to learn its size.
 */
#include "tools/cli/machine.h"
#include "tools/cli/topo/views.h"
#include "tools/common/text.h"

#include <string.h>

/* In pixels. */
#define PAGE_WIDTH 1200
#define MARGIN 16
#define PAD 6
#define LINE 18
#define CPU_WIDTH 32
#define CPU_HEIGHT 18
#define CORE_GAP 3
#define LETTER_WIDTH 7 /* a generous mean, at 12 pixels */
#define LEAST_BOX_WIDTH 72 /* room for its label */

enum depth {
	PACKAGE,
	NODE,
	CACHE,
	CORES
};

struct size {
	int width, height;
};

struct canvas {
	FILE *out; /* NULL while measuring */
	const struct pmutab_topology *topology;
	const struct rows *rows;
};

#define ISOLATED_FILL "#ffd479"
#define FORBIDDEN_FILL "#d9d9d9"

static int larger(int a, int b)
{
	return a > b ? a : b;
}

static const char *kind_fill(const struct pmutab_topology *topology, unsigned int kind)
{
	static const char *const fills[] = { "#9fd8a8", "#a5d3f2", "#cdbdf0", "#f2b8d2" };

	return fills[(pmutab_topology_count(topology, PMUTAB_KIND) - 1 - kind) % 4];
}

/* Returns where the line ends. */
static int draw_text(const struct canvas *canvas, int x, int y, const char *attributes,
		     const char *text)
{
	if (canvas->out) {
		fprintf(canvas->out, "<text x=\"%d\" y=\"%d\"%s>", x, y + 13, attributes);
		put_escaped(canvas->out, text);
		fputs("</text>\n", canvas->out);
	}
	return x + LETTER_WIDTH * (int)strlen(text);
}

static void draw_rect(const struct canvas *canvas, int x, int y, struct size size, const char *fill)
{
	if (canvas->out)
		fprintf(canvas->out,
			"<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"3\" fill=\"%s\" stroke=\"#8a94a0\"/>\n",
			x, y, size.width, size.height, fill);
}

static void draw_cpu(const struct canvas *canvas, int x, int y, const struct pmutab_cpu *cpu)
{
	const char *fill = kind_fill(canvas->topology, cpu->group[PMUTAB_KIND]);
	char number[16];

	if (cpu->flags & PMUTAB_CPU_ISOLATED)
		fill = ISOLATED_FILL;
	else if (!(cpu->flags & PMUTAB_CPU_ALLOWED))
		fill = FORBIDDEN_FILL;
	snprintf(number, sizeof(number), "%u", cpu->id);
	draw_rect(canvas, x, y, (struct size){ CPU_WIDTH, CPU_HEIGHT }, fill);
	draw_text(canvas, x + CPU_WIDTH / 2, y, " text-anchor=\"middle\" font-size=\"11\"", number);
}

static struct size draw_cores(const struct canvas *canvas, const struct row *row, int x, int y)
{
	unsigned int per_line = row->nr_cores > 64 ? 32 : 16;
	struct size size = { 0, 0 };
	int top = 0;

	for (unsigned int i = 0, core = 0; i < row->nr_cpus; core++) {
		int left = core % per_line * (CPU_WIDTH + CORE_GAP);
		int threads = row_core_width(row, i);

		if (core && !left)
			top = size.height + 2 * CORE_GAP;
		for (int thread = 0; thread < threads; thread++)
			draw_cpu(canvas, x + left, y + top + thread * CPU_HEIGHT, row->cpus[i++]);
		size.width = larger(size.width, left + CPU_WIDTH);
		size.height = larger(size.height, top + threads * CPU_HEIGHT);
	}
	return size;
}

static uint32_t group_at(const struct row *row, enum depth depth)
{
	return depth == PACKAGE ? row->package : depth == NODE ? row->node : row->llc;
}

/* Leaves @label empty for a box that is not drawn. */
static void label_box(const struct canvas *canvas, const struct row *row, enum depth depth,
		      char label[static 32])
{
	*label = '\0';
	if (depth == PACKAGE && canvas->rows->shows_packages)
		sprintf(label, "package %u", row->package);
	else if (depth == NODE && row->node == PMUTAB_NONE)
		sprintf(label, "no node");
	else if (depth == NODE)
		sprintf(label, "node %d", pmutab_topology_node_id(canvas->topology, row->node));
	else if (depth == CACHE && row->llc != PMUTAB_NONE)
		sprintf(label, "L%u #%u", pmutab_topology_llc_level(canvas->topology), row->llc);
}

/* Draws the groups that rows @row to @end have at @depth, as words are set on a page. */
static struct size draw_boxes(const struct canvas *canvas, const struct row *row,
			      const struct row *end, enum depth depth, int x, int y)
{
	static const char *const fills[] = { "#e9edf2", "#f6f8fa", "#ffffff" };
	const struct canvas ruler = { NULL, canvas->topology, canvas->rows };
	struct size all = { 0, 0 };
	int left = 0, top = 0;

	if (depth == CORES)
		return draw_cores(canvas, row, x, y);
	for (const struct row *next = row; row < end; row = next) {
		struct size size;
		char label[32];
		int pad, head;

		while (next < end && group_at(next, depth) == group_at(row, depth))
			next++;
		label_box(canvas, row, depth, label);
		pad = *label ? PAD : 0;
		head = *label ? LINE + 2 : 0;
		size = draw_boxes(&ruler, row, next, depth + 1, 0, 0);
		size.width = larger(size.width, LEAST_BOX_WIDTH) + 2 * pad;
		size.height += head + pad;
		if (left && left + size.width > PAGE_WIDTH - 2 * PAD * (int)depth) {
			left = 0;
			top = all.height + PAD;
		}
		if (canvas->out && *label) {
			draw_rect(canvas, x + left, y + top, size, fills[depth]);
			draw_text(canvas, x + left + pad, y + top + 1, "", label);
		}
		if (canvas->out)
			draw_boxes(canvas, row, next, depth + 1, x + left + pad, y + top + head);
		all.width = larger(all.width, left + size.width);
		all.height = larger(all.height, top + size.height);
		left += size.width + PAD;
	}
	return all;
}

/* Adds a line at the foot of the page, after a swatch if there is a @fill. */
static void add_line(const struct canvas *canvas, struct size *page, const char *fill,
		     const char *attributes, const char *text)
{
	if (fill)
		draw_rect(canvas, MARGIN, page->height + 2, (struct size){ 13, 13 }, fill);
	page->width = larger(page->width, draw_text(canvas, MARGIN + (fill ? LINE : 0),
						    page->height, attributes, text));
	page->height += LINE;
}

static void add_legend(const struct canvas *canvas, struct size *page)
{
	const struct pmutab_topology *topology = canvas->topology;
	double quota = pmutab_topology_cpu_quota(topology);
	bool isolated = false, forbidden = false;
	const struct pmutab_cpu *cpu;
	const char *note;
	char text[384];

	for (unsigned int i = pmutab_topology_count(topology, PMUTAB_KIND); i--;) {
		const struct pmutab_kind *kind = pmutab_topology_kind(topology, i);
		int length = snprintf(text, sizeof(text), "%s: ", kind->name);

		describe_kind(kind, text + length, sizeof(text) - length);
		add_line(canvas, page, kind_fill(topology, i), "", text);
	}
	for (unsigned int i = 0; (cpu = pmutab_topology_cpu(topology, i)); i++) {
		isolated |= cpu->flags & PMUTAB_CPU_ISOLATED;
		forbidden |= !cpu->flags;
	}
	if (isolated)
		add_line(canvas, page, ISOLATED_FILL, "", "isolated");
	if (forbidden)
		add_line(canvas, page, FORBIDDEN_FILL, "", "not allowed");
	if (quota) {
		snprintf(text, sizeof(text), "CPU quota: " QUOTA_FORMAT, quota);
		add_line(canvas, page, NULL, "", text);
	}
	for (unsigned int i = 0; (note = pmutab_topology_note(topology, i)); i++)
		add_line(canvas, page, NULL, " font-style=\"italic\"", note);
}

static struct size draw_page(const struct canvas *canvas)
{
	const struct rows *rows = canvas->rows;
	struct size page = { 0, MARGIN }, boxes;
	char counts[160];

	describe_counts(canvas->topology, counts, sizeof(counts));
	add_line(canvas, &page, NULL, " font-weight=\"bold\"",
		 pmutab_topology_fingerprint(canvas->topology)->model);
	add_line(canvas, &page, NULL, "", counts);
	boxes = draw_boxes(canvas, rows->at, rows->at + rows->count, PACKAGE, MARGIN,
			   page.height + PAD);
	page.width = larger(page.width, MARGIN + boxes.width);
	page.height += boxes.height + 3 * PAD;
	add_legend(canvas, &page);
	return (struct size){ page.width + MARGIN, page.height + MARGIN };
}

void topo_print_svg(FILE *out, const struct pmutab_topology *topology)
{
	struct rows rows;
	struct canvas canvas = { NULL, topology, &rows };
	struct size page;

	rows_make(&rows, topology);
	page = draw_page(&canvas);
	fprintf(out,
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\"\n"
		"     role=\"img\" font-family=\"sans-serif\" font-size=\"12\" fill=\"#1c2128\">\n<title>",
		page.width, page.height, page.width, page.height);
	put_escaped(out, pmutab_topology_fingerprint(topology)->model);
	fputs("</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n", out);
	canvas.out = out;
	draw_page(&canvas);
	fputs("</svg>\n", out);
	rows_release(&rows);
}
