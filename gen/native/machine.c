// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* From a machine file, as "pmutab topo --json" writes it, to the block that the allocator reads. */
#include <stdio.h>

#include "gen/native/document.h"
#include "gen/native/topology.h"
#include "tools/common/memory.h"
#include "tools/lib/topology/draft.h"

/* Eight times what Linux can be built for. Each group costs a pass over a set of this size. */
#define MOST_CPUS 65536
#define LONGEST_NOTE 1000

struct describer {
	struct pmutab__draft draft;
	struct pmutab_cpuset cpus; /* the last list that was read */
};

static void must(int err)
{
	if (err == -ENOMEM)
		fatal("out of memory");
}

static bool read_list(const struct element *element, struct pmutab_cpuset *set)
{
	const char *list = element_string(element, SIZE_MAX);
	struct pmutab_error error;
	int err = list ? pmutab_cpuset_parse(set, list, &error) : 0;

	must(err);
	if (err)
		element_error(element, "is not a list such as 0-3,8: %s",
			      diag_quote(error.message, strlen(error.message)));
	else if (list && pmutab_cpuset_last(set) >= MOST_CPUS)
		element_error(element, "goes past the limit of %d", MOST_CPUS - 1);
	return list && !err && pmutab_cpuset_last(set) < MOST_CPUS;
}

/* Reads into describer->cpus a list that must be given, of online CPUs only. */
static bool read_members(struct describer *describer, const struct element *element,
			 bool may_be_empty)
{
	int cpu;

	if (!element_require(element) || !read_list(element, &describer->cpus))
		return false;
	pmutab_cpuset_for_each(cpu, &describer->cpus) {
		if (!pmutab_cpuset_has(&describer->draft.online, cpu)) {
			element_error(element, "has CPU %d, which is not in \"online\"", cpu);
			return false;
		}
	}
	if (may_be_empty || !pmutab_cpuset_is_empty(&describer->cpus))
		return true;
	element_error(element, "has no CPUs");
	return false;
}

static void check_added(const struct element *element, int err)
{
	must(err);
	if (err == -EEXIST)
		element_error(element, "has a CPU that an earlier one has too");
	else if (err)
		element_error(element, "is there twice, or is past the limit of %d nodes",
			      PMUTAB__NODE_LIMIT);
}

static void read_groups(struct describer *describer, const struct element *root, const char *key,
			enum pmutab_level level)
{
	struct element groups = element_member(root, key);
	size_t count = element_length(&groups);

	for (size_t i = 0; i < count; i++) {
		struct element group = element_item(&groups, i);

		if (read_members(describer, &group, false))
			check_added(&group, pmutab__draft_group(&describer->draft, level,
								&describer->cpus));
	}
}

static bool read_node_id(const struct element *node, unsigned int *id)
{
	size_t digits = strspn(node->key, "0123456789");
	bool valid = digits && digits <= 5 && !node->key[digits];

	*id = valid ? strtoul(node->key, NULL, 10) : 0;
	if (!valid)
		element_error(node, "is not the number of a node");
	return valid;
}

static void read_nodes(struct describer *describer, const struct element *nodes)
{
	const char *key;
	json_t *value;

	json_object_foreach(nodes->value, key, value) {
		struct element node = element_member(nodes, key);
		unsigned int id;

		if (read_node_id(&node, &id) && read_members(describer, &node, true))
			check_added(&node,
				    pmutab__draft_node(&describer->draft, id, &describer->cpus));
	}
}

static void read_distance_row(struct pmutab__draft *draft, const struct element *row,
			      unsigned int id)
{
	unsigned int count = pmutab_cpuset_count(&draft->nodes), from = 0;
	int node;

	if (!pmutab_cpuset_has(&draft->nodes, id)) {
		element_error(row, "is not a node of \"numa_nodes\"");
		return;
	}
	if (json_array_size(row->value) != count) {
		element_error(row, "must be an array of %u distances, one for each node", count);
		return;
	}
	pmutab_cpuset_for_each(node, &draft->nodes)
		from += (unsigned int)node < id;
	for (unsigned int to = 0; to < count; to++) {
		struct element distance = element_item(row, to);

		must(pmutab__draft_distance(draft, from, to,
					    element_number(&distance, UINT16_MAX)));
	}
}

static void read_distances(struct pmutab__draft *draft, const struct element *rows)
{
	const char *key;
	json_t *value;

	json_object_foreach(rows->value, key, value) {
		struct element row = element_member(rows, key);
		unsigned int id;

		if (read_node_id(&row, &id))
			read_distance_row(draft, &row, id);
	}
}

/* Leaves the field as it is if the member is absent. */
static void copy_string(const struct element *object, const char *key, char *field, size_t size)
{
	struct element member = element_member(object, key);
	/* The model is whatever text the firmware gave. */
	const char *text =
		(strcmp(key, "model") ? element_name : element_string)(&member, size - 1);

	if (text)
		memcpy(memset(field, 0, size), text, strlen(text) + 1);
}

static uint32_t member_number(const struct element *object, const char *key, uint32_t largest)
{
	struct element member = element_member(object, key);

	return element_number(&member, largest);
}

static void read_kind(struct describer *describer, const struct element *element)
{
	/* So that the sum over all CPUs fits in 32 bits. */
	const uint32_t fastest = UINT32_MAX / MOST_CPUS;
	struct element name = element_member(element, "name"),
		       cpus = element_member(element, "cpus");
	struct pmutab_kind kind = { 0 };

	element_allow(element,
		      "name cpus cores core_name pmu mhz mhz_source base_mhz max_mhz capacity");
	element_require(&name);
	kind.mhz = member_number(element, "mhz", fastest);
	kind.base_mhz = member_number(element, "base_mhz", fastest);
	kind.max_mhz = member_number(element, "max_mhz", fastest);
	kind.capacity = member_number(element, "capacity", UINT32_MAX);
	snprintf(kind.mhz_source, sizeof(kind.mhz_source), "%s",
		 kind.mhz ? "machine file" : "unknown");
	copy_string(element, "name", kind.name, sizeof(kind.name));
	copy_string(element, "core_name", kind.core_name, sizeof(kind.core_name));
	copy_string(element, "pmu", kind.pmu, sizeof(kind.pmu));
	copy_string(element, "mhz_source", kind.mhz_source, sizeof(kind.mhz_source));
	if (read_members(describer, &cpus, false))
		check_added(element,
			    pmutab__draft_kind(&describer->draft, &kind, &describer->cpus));
}

static void read_kinds(struct describer *describer, const struct element *root)
{
	struct element kinds = element_member(root, "kinds");
	size_t count = element_length(&kinds);

	for (size_t i = 0; i < count; i++) {
		struct element kind = element_item(&kinds, i);

		if (element_require(&kind) && element_is_object(&kind))
			read_kind(describer, &kind);
	}
}

static void read_remarks(struct pmutab__draft *draft, const struct element *root)
{
	struct element fingerprint = element_member(root, "fingerprint"),
		       notes = element_member(root, "notes");
	size_t count = element_length(&notes);

	if (element_is_object(&fingerprint)) {
		copy_string(&fingerprint, "architecture", draft->architecture,
			    sizeof(draft->architecture));
		copy_string(&fingerprint, "model", draft->model, sizeof(draft->model));
	}
	for (size_t i = 0; i < count; i++) {
		struct element note = element_item(&notes, i);
		const char *text = element_string(&note, LONGEST_NOTE);

		if (text)
			pmutab__draft_note(draft, "%s", text);
	}
}

static uint32_t read_quota(const struct element *root)
{
	struct element quota = element_member(root, "cpu_quota");
	double cpus = json_number_value(quota.value);

	if (cpus >= 0.001 && cpus <= MOST_CPUS)
		return (uint32_t)(2000 * cpus + 1) / 2; /* rounded, without libm */
	if (quota.value)
		element_error(&quota, "must be a number from 0.001 to %d", MOST_CPUS);
	return 0;
}

static void describe(struct describer *describer, const struct element *root)
{
	struct element allowed = element_member(root, "allowed_cpus"),
		       isolated = element_member(root, "isolated");
	struct element nodes = element_member(root, "numa_nodes"),
		       distances = element_member(root, "distances");
	struct element allowed_nodes = element_member(root, "allowed_nodes"),
		       memoryless = element_member(root, "memoryless_nodes");
	struct pmutab__draft *draft = &describer->draft;

	if (allowed.value && read_members(describer, &allowed, true))
		must(pmutab_cpuset_copy(&draft->allowed, &describer->cpus));
	if (isolated.value && read_members(describer, &isolated, true))
		must(pmutab_cpuset_copy(&draft->isolated, &describer->cpus));
	read_groups(describer, root, "cores", PMUTAB_CORE);
	read_groups(describer, root, "llcs", PMUTAB_LLC);
	read_groups(describer, root, "packages", PMUTAB_PACKAGE);
	draft->quota = read_quota(root);
	draft->llc_level = member_number(root, "llc_level", 9);
	if (element_is_object(&nodes))
		read_nodes(describer, &nodes);
	if (element_is_object(&distances) && !root->document->errors)
		read_distances(draft, &distances);
	read_list(&allowed_nodes, &draft->allowed_nodes);
	read_list(&memoryless, &draft->memoryless_nodes);
	read_kinds(describer, root);
	read_remarks(draft, root);
}

static const struct pmutab_topology *read_document(struct document *document)
{
	struct element root = element_root(document), online = element_member(&root, "online");
	struct pmutab_topology *block, *stored = NULL;
	struct describer describer = { 0 };

	element_allow(
		&root,
		"version online allowed_cpus allowed_nodes isolated packages numa_nodes "
		"distances llc_level llcs cores kinds fingerprint notes cpu_quota memoryless_nodes");
	if (element_require(&online) && read_list(&online, &describer.cpus)) {
		int err = pmutab__draft_init(&describer.draft, &describer.cpus);

		must(err);
		if (err)
			element_error(&online, "has no CPUs");
		else
			describe(&describer, &root);
	}
	if (!document->errors) {
		block = pmutab__draft_finish(&describer.draft);
		if (!block)
			fatal("out of memory");
		stored = store_copy(block, block->size);
		free(block);
	}
	pmutab__draft_release(&describer.draft);
	pmutab_cpuset_release(&describer.cpus);
	return stored;
}

const struct pmutab_topology *machine_read(const struct source *source, struct diags *diags)
{
	const struct pmutab_topology *topology = NULL;
	struct document document;

	if (document_open(&document, source, "version", PMUTAB__MACHINE_VERSION, diags))
		topology = read_document(&document);
	document_close(&document);
	return topology;
}
