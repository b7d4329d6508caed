// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Choosing the models that describe a machine. */
#include "tools/lib/events/catalog.h"

#include "tools/lib/base/sized.h"
#include "tools/lib/cpuid/cpuid.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct selection {
	char ids[MAX_CORE_PMUS][PMUTAB_CPUID_SIZE];
	const char *arch; /* of the first row that matched, or guessed from the id */
	uint32_t layer;
	uint32_t unmatched; /* the cores that have no row in this layer yet */
};

/* Arm's kinds of core differ in id. A PMU lists its offline CPUs too, whose ids cannot be read. */
static void identify_core(const char *sysroot, const struct pmutab__pmu *pmu, char *id)
{
	struct pmutab_cpuset cpus = PMUTAB_CPUSET_INIT;
	int cpu;

	pmutab_cpuset_parse(&cpus, pmu->cpus ?: "", NULL);
	cpu = pmutab_cpuset_next(&cpus, -1);
	*id = '\0';
	while (pmutab_cpuid(sysroot, cpu, id, PMUTAB_CPUID_SIZE) &&
	       (cpu = pmutab_cpuset_next(&cpus, cpu)) >= 0)
		;
	pmutab_cpuset_release(&cpus);
}

static void identify_cores(struct pmutab_catalog *catalog, const char *cpuid,
			   struct selection *selection)
{
	for (size_t i = 0; i < catalog->cores.count; i++) {
		char *id = selection->ids[i];

		if (cpuid)
			snprintf(id, PMUTAB_CPUID_SIZE, "%s", cpuid);
		else
			identify_core(catalog->sysroot, &catalog->cores.items[i], id);
		if (!*catalog->cpuid)
			memcpy(catalog->cpuid, id, strlen(id) + 1);
	}
}

static uint32_t cores_of_cpu_row(const struct pmutab_catalog *catalog,
				 const struct pmutab__record *row, struct selection *selection)
{
	const char *arch = pmutab__field(catalog, row, ROW_ARCH);
	const char *pattern = pmutab__field(catalog, row, ROW_PATTERN);
	uint32_t cores = 0;

	if (row->field[ROW_LAYER] != selection->layer) {
		selection->layer = row->field[ROW_LAYER];
		selection->unmatched = ALL_CORES;
	}
	/* Tables store a string once. */
	if (selection->arch && selection->arch != arch)
		return 0;
	for (size_t i = 0; i < catalog->cores.count; i++) {
		if (selection->unmatched >> i & 1 && *selection->ids[i] &&
		    pmutab__cpuid_match(arch, pattern, NULL, selection->ids[i]))
			cores |= 1U << i;
	}
	selection->unmatched &= ~cores;
	if (cores && !selection->arch)
		selection->arch = arch;
	return cores;
}

static uint32_t cores_of_row(const struct pmutab_catalog *catalog, const struct pmutab__record *row,
			     struct selection *selection)
{
	if (row->field[ROW_ROLE] == ROLE_CPU)
		return cores_of_cpu_row(catalog, row, selection);
	if (row->field[ROW_ROLE] == ROLE_COMMON)
		return ALL_CORES;
	if (!selection->arch)
		selection->arch = pmutab__cpuid_arch(catalog->cpuid);
	return strcmp(selection->arch, pmutab__field(catalog, row, ROW_ARCH)) ? 0 : ALL_CORES;
}

static int select_models(struct pmutab_catalog *catalog, const char *cpuid)
{
	struct pmutab__list rows = pmutab__list(&catalog->image, catalog->image.tables->rows);
	struct selection selection;

	selection.arch = NULL;
	selection.layer = 0;
	selection.unmatched = ALL_CORES;
	identify_cores(catalog, cpuid, &selection);

	catalog->models = malloc((rows.count + 1) * sizeof(*catalog->models));
	if (!catalog->models)
		return -ENOMEM;
	for (uint32_t i = 0; i < rows.count; i++) {
		struct pmutab__record row =
			pmutab__record(&catalog->image, pmutab__list_get(&rows, i), ROW_FIELDS);
		struct pmutab__model model = { row.field[ROW_MODEL], row.field[ROW_ROLE],
					       row.field[ROW_LAYER],
					       cores_of_row(catalog, &row, &selection) };

		if (model.cores)
			catalog->models[catalog->nr_models++] = model;
	}
	return 0;
}

static int fill(struct pmutab_catalog *catalog, const struct pmutab_catalog_options *options,
		struct pmutab_error *error)
{
	struct pmutab__sysfs devices;
	int err;

	if (options->cpuid && strlen(options->cpuid) >= PMUTAB_CPUID_SIZE)
		return pmutab__fail(error, -EINVAL, "a CPU id has at most %d bytes",
				    PMUTAB_CPUID_SIZE - 1);
	if (options->sysroot && *options->sysroot) {
		const char *path = options->sysroot;

		/* From the root, since the caller may change folder before the next look-up. */
		errno = ENOMEM;
		catalog->sysroot = *path == '/' ? strdup(path) : realpath(path, NULL);
		if (!catalog->sysroot || access(path, X_OK))
			return pmutab__fail_errno(error, -errno, "cannot open %s", path);
	}
	err = pmutab__devices_open(&devices, catalog->sysroot, error);
	if (err)
		return err;
	err = pmutab__pmus_read_cores(&catalog->cores, &devices);
	pmutab__sysfs_close(&devices);
	if (err)
		return pmutab__fail_errno(error, err, "cannot read the PMUs");
	if (catalog->cores.count > MAX_CORE_PMUS)
		return pmutab__fail(error, -E2BIG, "the machine has over %d kinds of core PMU",
				    MAX_CORE_PMUS);
	return select_models(catalog, options->cpuid) ? pmutab__no_memory(error) : 0;
}

struct pmutab_catalog *pmutab_catalog_new(const struct pmutab_tables *tables,
					  const struct pmutab_catalog_options *options,
					  struct pmutab_error *error)
{
	struct pmutab_catalog *catalog = calloc(1, sizeof(*catalog));
	struct pmutab_catalog_options ours;
	int err = catalog ? 0 : pmutab__no_memory(error);

	err = err ?: pmutab__copy_options(&ours, sizeof(ours), options, error);
	err = err ?: pmutab__image_open(&catalog->image, tables, error);
	err = err ?: fill(catalog, &ours, error);
	if (!err)
		return catalog;
	pmutab_catalog_free(catalog);
	errno = -err;
	return NULL;
}

void pmutab_catalog_free(struct pmutab_catalog *catalog)
{
	if (!catalog)
		return;
	pmutab__pmus_release(&catalog->cores);
	free(catalog->models);
	free(catalog->sysroot);
	free(catalog);
}

const char *pmutab_catalog_cpuid(const struct pmutab_catalog *catalog)
{
	return catalog->cpuid;
}

static const char *model_name(const struct pmutab_catalog *catalog, size_t index)
{
	struct pmutab__record model =
		pmutab__record(&catalog->image, catalog->models[index].record, MODEL_FIELDS);

	return pmutab__field(catalog, &model, MODEL_NAME);
}

/* Two kinds of core may share a model, and two trees a model's name. */
const char *pmutab_catalog_model(const struct pmutab_catalog *catalog, size_t index)
{
	for (size_t i = 0; i < catalog->nr_models && catalog->models[i].role == ROLE_CPU; i++) {
		size_t first = 0;

		while (first < i && strcmp(model_name(catalog, first), model_name(catalog, i)))
			first++;
		if (first == i && !index--)
			return model_name(catalog, i);
	}
	return NULL;
}

const char *pmutab_catalog_core_pmu(const struct pmutab_catalog *catalog, size_t index)
{
	if (index >= catalog->cores.count || catalog->cores.items[index].is_absent)
		return NULL;
	return catalog->cores.items[index].name;
}

int pmutab__core_index(const struct pmutab_catalog *catalog, const char *name)
{
	for (size_t i = 0; i < catalog->cores.count; i++) {
		if (!strcmp(catalog->cores.items[i].name, name))
			return i;
	}
	return -1;
}
