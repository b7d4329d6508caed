// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A sample of the host for people: a few lines, the queues, and a bar for each CPU. */
#include "tools/cli/cpusets.h"
#include "tools/cli/host/views.h"
#include "tools/cli/machine.h"
#include "tools/cli/quantity.h"
#include "tools/common/terminal.h"

#include <math.h>
#include <string.h>

#define BAR_WIDTH 10
#define WIDE_CELL 36
#define NARROW_CELL 11

static void start_line(const char *label)
{
	printf("%s%-9s%s", styled(stdout, STYLE_BOLD), label, styled(stdout, STYLE_PLAIN));
}

static void end_line(const struct pmutab_host *host, enum pmutab_source source)
{
	if (pmutab_host_source(host, source)->stale)
		printf("  %s(stale)%s", styled(stdout, STYLE_YELLOW), styled(stdout, STYLE_PLAIN));
	putchar('\n');
}

static void print_count(const char *separator, unsigned int count, const char *noun)
{
	printf("%s%u %s%s", separator, count, noun, count == 1 ? "" : "s");
}

/* This and the next two return how many lines they took. */
static unsigned int print_summary(const struct pmutab_host *host)
{
	const struct pmutab_topology *topology = pmutab_host_topology(host);
	const struct pmutab_memory *memory = pmutab_host_memory(host);
	const struct pmutab_pmu_status *pmu = pmutab_host_pmu(host);
	const struct pmutab_load *load = pmutab_host_load(host);
	double quota = topology ? pmutab_topology_cpu_quota(topology) : 0;

	if (load) {
		start_line("load");
		printf("%.2f %.2f %.2f", load->average[0], load->average[1], load->average[2]);
		end_line(host, PMUTAB_SOURCE_LOAD);
	}
	if (memory) {
		struct quantity total = in_bytes(memory->total_bytes, memory->total_bytes);

		start_line("memory");
		printf("%s of %s %s available",
		       in_bytes(memory->available_bytes, memory->total_bytes).number, total.number,
		       total.unit);
		end_line(host, PMUTAB_SOURCE_MEMORY);
	}
	if (topology) {
		start_line("machine");
		print_count("", pmutab_topology_nr_cpus(topology), "CPU");
		print_count(", ", pmutab_topology_count(topology, PMUTAB_CORE), "core");
		print_count(", ", pmutab_topology_count(topology, PMUTAB_PACKAGE), "package");
		print_count(", ", pmutab_topology_count(topology, PMUTAB_NODE), "node");
		end_line(host, PMUTAB_SOURCE_TOPOLOGY);
	}
	if (quota) {
		start_line("quota");
		printf(QUOTA_FORMAT, quota);
		end_line(host, PMUTAB_SOURCE_TOPOLOGY);
	}
	if (pmu) {
		start_line("counters");
		printf("%s%s%s", pmu->name, *pmu->detail ? ": " : "", pmu->detail);
		end_line(host, PMUTAB_SOURCE_COUNTERS);
	}
	return !!load + !!memory + !!topology + !!quota + !!pmu;
}

static unsigned int print_queues(const struct pmutab_host *host)
{
	const struct pmutab_queue_status *queue;
	unsigned int count;

	for (count = 0; (queue = pmutab_host_queue(host, count)); count++) {
		start_line("queue");
		printf("%s (%s): available %s", queue->name, list_of(&queue->pool),
		       pmutab_cpuset_is_empty(&queue->available) ? "none"
								 : list_of(&queue->available));
		for (int index = 0; index < NR_QUEUE_SETS; index++) {
			struct queue_set set = queue_set(queue, index);

			if (set.cpus != &queue->pool && set.cpus != &queue->available &&
			    !pmutab_cpuset_is_empty(set.cpus))
				printf("; %s %s", set.name, list_of(set.cpus));
		}
		if (queue->waiting)
			printf("; %u waiting", queue->waiting);
		end_line(host, PMUTAB_SOURCE_QUEUES);
	}
	return count;
}

static unsigned int print_failures(const struct pmutab_host *host)
{
	const struct pmutab_source_status *source;
	unsigned int count = 0;

	for (int i = 0; (source = pmutab_host_source(host, i)); i++) {
		if (!*source->failure)
			continue;
		start_line("failed");
		printf("%s%s: %s%s\n", styled(stdout, STYLE_RED), source->name, source->failure,
		       styled(stdout, STYLE_PLAIN));
		count++;
	}
	return count;
}

/* Letters as well as colours, for a terminal without them. */
static char mark_of(const struct pmutab_host *host, unsigned int cpu, enum style *style)
{
	const struct pmutab_queue_status *queue;

	for (size_t i = 0; (queue = pmutab_host_queue(host, i)); i++) {
		if (pmutab_cpuset_has(&queue->stuck, cpu)) {
			*style = STYLE_RED;
			return 'S';
		}
		if (pmutab_cpuset_has(&queue->leased, cpu)) {
			*style = STYLE_CYAN;
			return 'L';
		}
	}
	*style = STYLE_GREEN;
	return ' ';
}

static void print_cell(const struct pmutab_host *host, const struct pmutab_cpu_use *use,
		       bool is_wide)
{
	char bar[BAR_WIDTH + 1] = "", percent[16] = "?", mhz[32] = "";
	enum style style;
	char mark = mark_of(host, use->cpu, &style);

	if (!isnan(use->percent)) {
		memset(bar, '|', lround(use->percent * BAR_WIDTH / 100));
		snprintf(percent, sizeof(percent), "%.0f%%", use->percent);
	}
	if (!isnan(use->mhz))
		snprintf(mhz, sizeof(mhz), "%.0f MHz", use->mhz);
	printf("%s%5u%c", styled(stdout, mark == ' ' ? STYLE_PLAIN : style), use->cpu, mark);
	if (is_wide)
		printf(" [%s%-*s%s]", styled(stdout, style), BAR_WIDTH, bar,
		       styled(stdout, STYLE_PLAIN));
	printf("%5s%s", percent, styled(stdout, STYLE_PLAIN));
	if (is_wide)
		printf("%10s  ", mhz);
}

/* With @rows other than 0, drops the bars and then CPUs to fit. */
static void print_cpus(const struct pmutab_host *host, unsigned int rows)
{
	size_t width = terminal_width(stdout), columns = width / WIDE_CELL ?: 1, count = 0, shown;
	bool is_wide;

	while (pmutab_host_cpu(host, count))
		count++;
	if (!count)
		return;
	is_wide = !rows || count <= rows * columns;
	if (!is_wide)
		columns = width / NARROW_CELL ?: 1;
	shown = rows && count > rows * columns ? rows * columns : count;
	putchar('\n');
	start_line("use");
	printf("L: leased, S: stuck");
	if (shown < count)
		printf("; the window has room for %zu of %zu CPUs", shown, count);
	end_line(host, PMUTAB_SOURCE_USAGE);
	for (size_t i = 0; i < shown; i++) {
		print_cell(host, pmutab_host_cpu(host, i), is_wide);
		if ((i + 1) % columns == 0 || i + 1 == shown)
			putchar('\n');
	}
}

void host_print_text(const struct pmutab_host *host, unsigned int rows)
{
	unsigned int used = print_summary(host);

	used += print_queues(host);
	used += print_failures(host);
	used += 3; /* above the CPUs, and the cursor's */
	print_cpus(host, !rows ? 0 : rows > used ? rows - used : 1);
}
