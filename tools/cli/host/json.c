// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A sample of the host as JSON. What was never read is null. */
#include "tools/cli/json.h"
#include "tools/cli/host/views.h"

#include <math.h>

static void put_stale(struct json *json, const struct pmutab_host *host, enum pmutab_source source)
{
	json_put_bool(json, "stale", pmutab_host_source(host, source)->stale);
}

/* Opens the object and returns true, or puts null. */
static bool open_source(struct json *json, const char *key, const void *value)
{
	if (value)
		json_open_object(json, key);
	else
		json_put_null(json, key);
	return value;
}

static void put_load(struct json *json, const struct pmutab_host *host)
{
	const struct pmutab_load *load = pmutab_host_load(host);

	if (!open_source(json, "load", load))
		return;
	json_put_double(json, "1m", load->average[0]);
	json_put_double(json, "5m", load->average[1]);
	json_put_double(json, "15m", load->average[2]);
	put_stale(json, host, PMUTAB_SOURCE_LOAD);
	json_close(json);
}

static void put_memory(struct json *json, const struct pmutab_host *host)
{
	const struct pmutab_memory *memory = pmutab_host_memory(host);

	if (!open_source(json, "memory", memory))
		return;
	json_put_uint(json, "total_bytes", memory->total_bytes);
	json_put_uint(json, "available_bytes", memory->available_bytes);
	put_stale(json, host, PMUTAB_SOURCE_MEMORY);
	json_close(json);
}

static void put_machine(struct json *json, const struct pmutab_host *host)
{
	const struct pmutab_topology *topology = pmutab_host_topology(host);
	const struct pmutab_fingerprint *counts;

	if (!open_source(json, "machine", topology))
		return;
	counts = pmutab_topology_fingerprint(topology);
	json_put_uint(json, "cpus", counts->nr_cpus);
	json_put_uint(json, "cores", counts->nr_cores);
	json_put_uint(json, "packages", pmutab_topology_count(topology, PMUTAB_PACKAGE));
	json_put_uint(json, "numa_nodes", pmutab_topology_count(topology, PMUTAB_NODE));
	json_put_double(json, "total_mhz", counts->total_mhz ? (double)counts->total_mhz : NAN);
	json_put_double(json, "cpu_quota", pmutab_topology_cpu_quota(topology) ?: NAN);
	put_stale(json, host, PMUTAB_SOURCE_TOPOLOGY);
	json_close(json);
}

static void put_cpus(struct json *json, const struct pmutab_host *host)
{
	const struct pmutab_cpu_use *use;

	json_open_array(json, "cpus");
	for (size_t i = 0; (use = pmutab_host_cpu(host, i)); i++) {
		json_open_object(json, NULL);
		json_put_uint(json, "cpu", use->cpu);
		json_put_optional(json, "kind", use->kind);
		json_put_double(json, "percent", round(100 * use->percent) / 100);
		json_put_double(json, "mhz", round(use->mhz));
		put_stale(json, host, PMUTAB_SOURCE_USAGE);
		json_close(json);
	}
	json_close(json);
}

static void put_queues(struct json *json, const struct pmutab_host *host)
{
	const struct pmutab_queue_status *queue;

	json_open_array(json, "queues");
	for (size_t i = 0; (queue = pmutab_host_queue(host, i)); i++) {
		json_open_object(json, NULL);
		json_put_string(json, "name", queue->name);
		for (int set = 0; set < NR_QUEUE_SETS; set++)
			json_put_cpuset(json, queue_set(queue, set).name,
					queue_set(queue, set).cpus);
		json_put_uint(json, "waiting", queue->waiting);
		put_stale(json, host, PMUTAB_SOURCE_QUEUES);
		json_close(json);
	}
	json_close(json);
}

static void put_counters(struct json *json, const struct pmutab_host *host)
{
	const struct pmutab_pmu_status *pmu = pmutab_host_pmu(host);

	if (!open_source(json, "counters", pmu))
		return;
	json_put_string(json, "state", pmu->name);
	json_put_optional(json, "detail", pmu->detail);
	put_stale(json, host, PMUTAB_SOURCE_COUNTERS);
	json_close(json);
}

static void put_errors(struct json *json, const struct pmutab_host *host)
{
	const struct pmutab_source_status *source;

	json_open_array(json, "errors");
	for (int i = 0; (source = pmutab_host_source(host, i)); i++) {
		if (!*source->failure)
			continue;
		json_open_object(json, NULL);
		json_put_string(json, "source", source->name);
		json_put_string(json, "message", source->failure);
		json_close(json);
	}
	json_close(json);
}

void host_print_json(const struct pmutab_host *host, bool one_line)
{
	struct json json = { .out = stdout, .one_line = one_line };

	json_open_object(&json, NULL);
	put_load(&json, host);
	put_memory(&json, host);
	put_machine(&json, host);
	put_cpus(&json, host);
	put_queues(&json, host);
	put_counters(&json, host);
	put_errors(&json, host);
	json_close(&json);
}
