// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Finding the topology files, and reading the facts about cores. */
#include "gen/native/topology.h"

#include <errno.h>

#include "gen/base/bytes.h"
#include "gen/native/document.h"
#include "gen/os/files.h"
#include "tools/lib/cpuid/cpuid.h"

#define LONGEST_PATTERN 255
#define FASTEST_MHZ 100000
#define MEMBER_SIZE(type, member) sizeof(((type *)0)->member)

/* Each string must fit where the library will put it. */
static const char *stored_string(const struct element *object, const char *key, size_t room)
{
	struct element member = element_member(object, key);
	const char *text = element_name(&member, room - 1);

	return text ? store_copy(text, strlen(text)) : NULL;
}

static bool is_midr(const char *text)
{
	return !strncmp(text, "0x", 2) && text[2] && strlen(text) <= 18 &&
	       !text[2 + strspn(text + 2, "0123456789abcdefABCDEF")];
}

static void check_id(const struct element *id, const char *arch, const char *pattern)
{
	struct pattern_fault fault;

	if (!strcmp(arch, "arm64")) {
		if (!is_midr(pattern))
			element_error(id, "must be a MIDR such as 0x00000000410fd0c0");
	} else if (!pmutab__pattern_is_valid(pattern, &fault)) {
		element_error(id, "must be a POSIX extended pattern, as in mapfile.csv: %s",
			      fault.text);
	}
}

static void read_core(struct topology_files *files, const struct element *row, const char *arch)
{
	struct element id = element_member(row, "CpuId"), name = element_member(row, "Core");
	struct element kind = element_member(row, "Kind"), mhz = element_member(row, "NominalMHz");
	struct core_facts core = { .arch = arch };

	element_allow(row, "CpuId Processor Core Kind Pmu NominalMHz");
	element_require(&id);
	element_require(&name);
	core.pattern = stored_string(row, "CpuId", LONGEST_PATTERN + 1);
	core.processor =
		stored_string(row, "Processor", MEMBER_SIZE(struct pmutab_fingerprint, model));
	core.name = stored_string(row, "Core", MEMBER_SIZE(struct pmutab_kind, core_name));
	core.kind = stored_string(row, "Kind", MEMBER_SIZE(struct pmutab_kind, name));
	core.pmu = stored_string(row, "Pmu", MEMBER_SIZE(struct pmutab_kind, pmu));
	core.mhz = element_number(&mhz, FASTEST_MHZ);

	if (core.pattern)
		check_id(&id, arch, core.pattern);
	if (core.kind && strcmp(core.kind, "performance") && strcmp(core.kind, "efficiency"))
		element_error(&kind, "must be \"performance\" or \"efficiency\"");
	*array_push(&files->cores) = core;
}

void core_facts_read(struct topology_files *files, const struct source *source, const char *arch,
		     struct diags *diags)
{
	struct document document;

	if (document_open(&document, source, "Version", CORE_FACTS_VERSION, diags)) {
		struct element root = element_root(&document),
			       rows = element_member(&root, "Cores");
		size_t count = element_require(&rows) ? element_length(&rows) : 0;

		element_allow(&root, "Version Cores");
		for (size_t i = 0; i < count; i++) {
			struct element row = element_item(&rows, i);

			if (element_require(&row) && element_is_object(&row))
				read_core(files, &row, arch);
		}
	}
	document_close(&document);
}

static bool exists(const char *path)
{
	return file_probe(path) != ENOENT || path_is_dead_link(path);
}

static bool read_input(struct tree *tree, struct source *source, const char *path)
{
	tree_add_input(tree, path, 0);
	return source_read(source, path, &tree->diags);
}

static void read_machines(struct topology_files *files, struct tree *tree, struct source *source)
{
	const char *folder = path_join(tree->request.folder, "machines");
	struct folder_listing listing;
	int error = folder_list(folder, &listing);

	if (!error)
		tree_add_input(tree, folder, listing.inode);
	else if (error != ENOTDIR && exists(folder))
		diag_unreadable(&tree->diags, folder, error);
	for (size_t i = 0; !error && i < listing.items.count; i++) {
		const struct folder_item *item = &listing.items.at[i];
		struct machine machine;

		if (item->is_folder || item_is_lock(item) || !ends_with(item->name, ".json") ||
		    !read_input(tree, source, path_join(folder, item->name)))
			continue;
		machine.name = store_copy(item->name, strlen(item->name) - strlen(".json"));
		machine.topology = machine_read(source, &tree->diags);
		if (machine.topology)
			*array_push(&files->machines) = machine;
	}
	free(listing.items.at);
}

void topology_files_read(struct topology_files *files, struct tree *tree)
{
	struct source source = { 0 };

	for (size_t i = 0; i < tree->archs.count; i++) {
		const struct arch *arch = tree->archs.at[i];
		const char *path = path_join(arch->path, "topology.json");

		if (exists(path) && read_input(tree, &source, path))
			core_facts_read(files, &source, arch->kind, &tree->diags);
	}
	read_machines(files, tree, &source);
	source_free(&source);
}

void topology_files_free(struct topology_files *files)
{
	free(files->cores.at);
	free(files->machines.at);
}

void topology_files_check(struct tree *tree)
{
	struct topology_files files = { 0 };

	topology_files_read(&files, tree);
	topology_files_free(&files);
}
