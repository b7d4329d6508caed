// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A sample of the host in the Prometheus text format. What is not known has no sample. */
#include "tools/cli/host/views.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static void declare(const char *name, const char *help)
{
	printf("# HELP pmutab_%s %s\n# TYPE pmutab_%s gauge\n", name, help, name);
}

static void print_gauge(const char *name, const char *help, uint64_t value)
{
	declare(name, help);
	printf("pmutab_%s %" PRIu64 "\n", name, value);
}

static void print_escaped(const char *text)
{
	for (; *text; text++) {
		if (*text == '"' || *text == '\\' || *text == '\n')
			putchar('\\');
		putchar(*text == '\n' ? 'n' : *text);
	}
}

static void print_machine(const struct pmutab_host *host)
{
	static const char *const periods[] = { "1m", "5m", "15m" };
	const struct pmutab_topology *topology = pmutab_host_topology(host);
	const struct pmutab_memory *memory = pmutab_host_memory(host);
	const struct pmutab_load *load = pmutab_host_load(host);

	declare("load", "Load average.");
	for (int i = 0; load && i < 3; i++)
		printf("pmutab_load{period=\"%s\"} %g\n", periods[i], load->average[i]);
	if (memory) {
		print_gauge("memory_total_bytes", "Memory of the machine.", memory->total_bytes);
		print_gauge("memory_available_bytes", "Memory to be had without swapping.",
			    memory->available_bytes);
	}
	if (topology) {
		print_gauge("cpus", "Online CPUs.", pmutab_topology_nr_cpus(topology));
		print_gauge("cores", "Online cores.", pmutab_topology_count(topology, PMUTAB_CORE));
	}
	if (topology && pmutab_topology_cpu_quota(topology)) {
		declare("cpu_quota", "CPUs' worth of time that the cgroup may use.");
		printf("pmutab_cpu_quota %.10g\n", pmutab_topology_cpu_quota(topology));
	}
}

static void print_use(const struct pmutab_host *host, bool in_hertz)
{
	const char *name = in_hertz ? "cpu_use_hertz" : "cpu_use_ratio";
	const struct pmutab_cpu_use *use;

	declare(name, in_hertz ? "Busy share of a CPU, times the speed of its kind."
			       : "Busy share of a CPU since the sample before.");
	for (size_t i = 0; (use = pmutab_host_cpu(host, i)); i++) {
		double value = in_hertz ? use->mhz * 1e6 : use->percent / 100;

		if (isnan(value))
			continue;
		printf("pmutab_%s{cpu=\"%" PRIu32 "\",kind=\"", name, use->cpu);
		print_escaped(use->kind);
		printf("\"} %.*f\n", in_hertz ? 0 : 4, value);
	}
}

/* The configuration allows nothing in a queue's name that would need escaping. */
static void print_queues(const struct pmutab_host *host)
{
	const struct pmutab_queue_status *queue;

	declare("queue_cpus", "CPUs of a queue: its pool, and the parts of that.");
	for (size_t i = 0; (queue = pmutab_host_queue(host, i)); i++)
		for (int set = 0; set < NR_QUEUE_SETS; set++)
			printf("pmutab_queue_cpus{queue=\"%s\",set=\"%s\"} %u\n", queue->name,
			       queue_set(queue, set).name,
			       pmutab_cpuset_count(queue_set(queue, set).cpus));
	declare("queue_waiting", "Requests that wait in a queue.");
	for (size_t i = 0; (queue = pmutab_host_queue(host, i)); i++)
		printf("pmutab_queue_waiting{queue=\"%s\"} %" PRIu32 "\n", queue->name,
		       queue->waiting);
}

static void print_health(const struct pmutab_host *host)
{
	const struct pmutab_pmu_status *pmu = pmutab_host_pmu(host);
	const struct pmutab_source_status *source;

	if (pmu) {
		print_gauge("hardware_counters_usable", "Whether this user can count.",
			    pmu->state == PMUTAB_PMU_USABLE);
		print_gauge("hardware_counters_held", "Whether another has them machine-wide.",
			    pmu->state == PMUTAB_PMU_HELD);
	}
	declare("source_up", "Whether a source answered for this sample.");
	for (int i = 0; (source = pmutab_host_source(host, i)); i++)
		printf("pmutab_source_up{source=\"%s\"} %d\n", source->name, !*source->failure);
	declare("source_stale", "Whether a source's values are from an earlier sample.");
	for (int i = 0; (source = pmutab_host_source(host, i)); i++)
		printf("pmutab_source_stale{source=\"%s\"} %d\n", source->name, source->stale);
}

void host_print_prometheus(const struct pmutab_host *host)
{
	print_machine(host);
	print_use(host, false);
	print_use(host, true);
	print_queues(host);
	print_health(host);
}
