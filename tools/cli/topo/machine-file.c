// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A topology as JSON. Nothing is left out, so the generator compiles it back to the same bytes. */
#include "tools/cli/cpusets.h"
#include "tools/cli/json.h"
#include "tools/cli/topo/views.h"
#include "tools/lib/topology/draft.h"

struct writer {
	struct json json;
	const struct pmutab_topology *topology;
	struct pmutab_cpuset set;
};

static void put_set(struct writer *writer, const char *key, enum pmutab_set which)
{
	must(pmutab_topology_set(writer->topology, which, &writer->set));
	json_put_cpuset(&writer->json, key, &writer->set);
}

static void put_group(struct writer *writer, const char *key, enum pmutab_level level,
		      unsigned int index)
{
	must(pmutab_topology_group(writer->topology, level, index, &writer->set));
	json_put_cpuset(&writer->json, key, &writer->set);
}

static void put_groups(struct writer *writer, const char *key, enum pmutab_level level)
{
	json_open_row(&writer->json, key);
	for (unsigned int i = 0; i < pmutab_topology_count(writer->topology, level); i++)
		put_group(writer, NULL, level, i);
	json_close(&writer->json);
}

static void put_nodes(struct writer *writer)
{
	unsigned int count = pmutab_topology_count(writer->topology, PMUTAB_NODE);
	struct json *json = &writer->json;
	char id[16];

	json_open_object(json, "numa_nodes");
	for (unsigned int i = 0; i < count; i++) {
		snprintf(id, sizeof(id), "%d", pmutab_topology_node_id(writer->topology, i));
		put_group(writer, id, PMUTAB_NODE, i);
	}
	json_close(json);

	json_open_object(json, "distances");
	for (unsigned int from = 0; from < count; from++) {
		snprintf(id, sizeof(id), "%d", pmutab_topology_node_id(writer->topology, from));
		json_open_row(json, id);
		for (unsigned int to = 0; to < count; to++)
			json_put_uint(json, NULL,
				      pmutab_topology_distance(writer->topology, from, to));
		json_close(json);
	}
	json_close(json);
}

static void put_if_known(struct json *json, const char *key, uint32_t number)
{
	if (number)
		json_put_uint(json, key, number);
}

static void put_or_null(struct json *json, const char *key, uint32_t number, bool known)
{
	if (known)
		json_put_uint(json, key, number);
	else
		json_put_null(json, key);
}

static void put_kinds(struct writer *writer)
{
	struct json *json = &writer->json;
	const struct pmutab_kind *kind;

	json_open_array(json, "kinds");
	for (unsigned int i = 0; (kind = pmutab_topology_kind(writer->topology, i)); i++) {
		json_open_object(json, NULL);
		json_put_string(json, "name", kind->name);
		put_group(writer, "cpus", PMUTAB_KIND, i);
		json_put_uint(json, "cores", kind->nr_cores);
		if (*kind->core_name)
			json_put_string(json, "core_name", kind->core_name);
		if (*kind->pmu)
			json_put_string(json, "pmu", kind->pmu);
		put_if_known(json, "mhz", kind->mhz);
		json_put_string(json, "mhz_source", kind->mhz_source);
		put_if_known(json, "base_mhz", kind->base_mhz);
		put_if_known(json, "max_mhz", kind->max_mhz);
		put_if_known(json, "capacity", kind->capacity);
		json_close(json);
	}
	json_close(json);
}

static void put_fingerprint(struct json *json, const struct pmutab_topology *topology)
{
	const struct pmutab_fingerprint *fingerprint = pmutab_topology_fingerprint(topology);
	const struct pmutab_kind *kind;

	json_open_object(json, "fingerprint");
	json_put_string(json, "architecture", fingerprint->architecture);
	json_put_string(json, "model", fingerprint->model);
	json_put_uint(json, "cores", fingerprint->nr_cores);
	json_put_uint(json, "cpus", fingerprint->nr_cpus);
	json_open_array(json, "kinds");
	for (unsigned int i = 0; (kind = pmutab_topology_kind(topology, i)); i++) {
		json_open_object(json, NULL);
		json_put_string(json, "name", kind->name);
		json_put_uint(json, "cores", kind->nr_cores);
		json_put_uint(json, "cpus", kind->nr_cpus);
		put_or_null(json, "mhz", kind->mhz, kind->mhz);
		json_put_string(json, "mhz_source", kind->mhz_source);
		json_close(json);
	}
	json_close(json);
	json_put_uint(json, "reservable_cores", fingerprint->reservable_cores);
	json_put_uint(json, "reservable_cpus", fingerprint->reservable_cpus);
	put_or_null(json, "total_mhz", fingerprint->total_mhz, fingerprint->total_mhz);
	put_or_null(json, "reservable_mhz", fingerprint->reservable_mhz, fingerprint->total_mhz);
	json_close(json);
}

void topo_print_json(FILE *out, const struct pmutab_topology *topology)
{
	struct writer writer = { .json.out = out, .topology = topology };
	unsigned int llc_level = pmutab_topology_llc_level(topology);
	struct json *json = &writer.json;
	const char *note;

	json_open_object(json, NULL);
	json_put_uint(json, "version", PMUTAB__MACHINE_VERSION);
	put_set(&writer, "online", PMUTAB_ONLINE);
	put_set(&writer, "allowed_cpus", PMUTAB_ALLOWED);
	put_set(&writer, "allowed_nodes", PMUTAB_ALLOWED_NODES);
	must(pmutab_topology_set(topology, PMUTAB_MEMORYLESS_NODES, &writer.set));
	if (!pmutab_cpuset_is_empty(&writer.set))
		json_put_cpuset(json, "memoryless_nodes", &writer.set);
	put_set(&writer, "isolated", PMUTAB_ISOLATED);
	if (pmutab_topology_cpu_quota(topology))
		json_put_double(json, "cpu_quota", pmutab_topology_cpu_quota(topology));
	put_groups(&writer, "packages", PMUTAB_PACKAGE);
	put_nodes(&writer);
	put_or_null(json, "llc_level", llc_level, llc_level);
	put_groups(&writer, "llcs", PMUTAB_LLC);
	put_groups(&writer, "cores", PMUTAB_CORE);
	put_kinds(&writer);
	put_fingerprint(json, topology);
	json_open_array(json, "notes");
	for (unsigned int i = 0; (note = pmutab_topology_note(topology, i)); i++)
		json_put_string(json, NULL, note);
	json_close(json);
	json_close(json);
	pmutab_cpuset_release(&writer.set);
}
