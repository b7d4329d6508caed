// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Reading /sys/bus/event_source/devices. */
#include "tools/lib/events/pmu.h"

#include "tools/lib/cpuid/cpuid.h"
#include "tools/lib/tables/layout.h"

#include <fnmatch.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

int pmutab__devices_open(struct pmutab__sysfs *devices, const char *sysroot,
			 struct pmutab_error *error)
{
	char path[PATH_MAX];
	int err = -ENAMETOOLONG;

	*devices = (struct pmutab__sysfs){ .dir = -1 };
	if (snprintf(path, sizeof(path), "%s/sys/bus/event_source/devices", sysroot ?: "") <
	    (int)sizeof(path))
		err = pmutab__sysfs_open(devices, path, NULL);
	if (err && err != -ENOENT)
		return pmutab__fail_errno(error, err, "cannot open %s", path);
	return 0;
}

static int append(struct pmutab__pmus *pmus, const struct pmutab__pmu *pmu)
{
	/* The room doubles whenever the count is a power of two. */
	if (!(pmus->count & (pmus->count - 1))) {
		void *items = realloc(pmus->items, (2 * pmus->count + 1) * sizeof(*pmu));

		if (!items) {
			free(pmu->cpus);
			return -ENOMEM;
		}
		pmus->items = items;
	}
	pmus->items[pmus->count++] = *pmu;
	return 0;
}

/* x86, POWER and RISC-V without kinds, and s390, have one core PMU, which lists no CPUs. */
static bool is_sole_core(const char *name)
{
	return !strcmp(name, "cpu") || !strcmp(name, "cpum_cf");
}

/* Asking sysfs about these would be most of the cost of finding the cores. */
static bool is_surely_no_core(const char *name)
{
	static const char starts[][12] = { "uncore_", "software", "tracepoint", "breakpoint",
					   "kprobe",  "uprobe",	  "msr" };

	for (size_t i = 0; i < sizeof(starts) / sizeof(*starts); i++) {
		if (!strncmp(name, starts[i], strlen(starts[i])))
			return true;
	}
	return false;
}

/* Adds the PMU called @name, if it exists and is a core's just when @core is set. */
static int add_pmu(struct pmutab__pmus *pmus, struct pmutab__sysfs *devices, const char *name,
		   bool core)
{
	struct pmutab__pmu pmu = { .is_core = core };
	bool sole = is_sole_core(name), has_cpus;
	long long type;

	if (name[0] == '.' || strlen(name) >= sizeof(pmu.name))
		return 0;
	has_cpus =
		!sole && !is_surely_no_core(name) && !pmutab__sysfs_read(devices, "%s/cpus", name);
	if (core != (sole || has_cpus))
		return devices->failure;
	if (has_cpus || (!core && !pmutab__sysfs_read(devices, "%s/cpumask", name))) {
		/* With every CPU of a kind offline, its PMU counts nothing. */
		if (!*devices->text)
			return 0;
		pmu.cpus = strdup(devices->text);
		if (!pmu.cpus)
			return -ENOMEM;
	}
	if (pmutab__sysfs_number(devices, &type, "%s/type", name)) {
		free(pmu.cpus);
		return devices->failure;
	}
	pmu.type = type;
	memcpy(pmu.name, name, strlen(name));
	return append(pmus, &pmu);
}

/* The kind that has CPU 0 comes first, which on Intel is the fast one. */
static int compare_pmus(const void *left, const void *right)
{
	const struct pmutab__pmu *a = left, *b = right;

	if (a->is_core && a->cpus && b->cpus)
		return strverscmp(a->cpus, b->cpus);
	return strverscmp(a->name, b->name);
}

static int scan(struct pmutab__pmus *pmus, struct pmutab__sysfs *devices, bool cores)
{
	DIR *dir = pmutab__sysfs_dir(devices, ".");
	const struct dirent *entry;
	int err = 0;

	if (!dir)
		return devices->failure;
	while (!err && (entry = readdir(dir)))
		err = add_pmu(pmus, devices, entry->d_name, cores);
	closedir(dir);
	if (pmus->count)
		qsort(pmus->items, pmus->count, sizeof(*pmus->items), compare_pmus);
	return err;
}

int pmutab__pmus_read_cores(struct pmutab__pmus *pmus, struct pmutab__sysfs *devices)
{
	static const struct pmutab__pmu absent = { "cpu", PERF_TYPE_RAW, NULL, true, true };
	int err = add_pmu(pmus, devices, "cpu", true);

	if (!err && !pmus->count)
		err = scan(pmus, devices, true);
	if (!err && !pmus->count)
		err = append(pmus, &absent);
	return err;
}

int pmutab__pmus_read_others(struct pmutab__pmus *pmus, struct pmutab__sysfs *devices)
{
	return scan(pmus, devices, false);
}

void pmutab__pmus_release(struct pmutab__pmus *pmus)
{
	for (size_t i = 0; i < pmus->count; i++)
		free(pmus->items[i].cpus);
	free(pmus->items);
	*pmus = (struct pmutab__pmus){ 0 };
}

static const char *without_uncore(const char *name)
{
	return strncmp(name, "uncore_", strlen("uncore_")) ? name : name + strlen("uncore_");
}

/* Boxes are numbered, or named by an address; "cf" in cpum_cf is too short to be one. */
static bool is_box_suffix(const char *suffix)
{
	size_t digits = 0, length = 0;

	for (const char *at = suffix; *at; at++) {
		if (*at == '_' && at[1])
			continue;
		if (!strchr(DIGITS "abcdef", *at))
			return false;
		digits += *at <= '9';
		length++;
	}
	return digits == length || length > 2;
}

static bool matches_parts(const char *pattern, const char *name)
{
	while (*pattern) {
		size_t length = strcspn(pattern, ",");

		if (strncmp(name, pattern, length))
			return false;
		name += length + strspn(name + length, DIGITS);
		name += *name == '_';
		pattern += length + (pattern[length] == ',');
	}
	return !name[strspn(name, DIGITS "_")];
}

bool pmutab__pmu_matches(const char *pattern, const char *name, bool is_core)
{
	size_t length;

	if (!strcmp(pattern, ANY_CORE_PMU) || !strcmp(pattern, "cpu"))
		return is_core;
	/* A hybrid design sold without its small cores has one PMU, under the usual name. */
	if (!strcmp(pattern, "cpu_core") && !strcmp(name, "cpu"))
		return true;
	if (strchr(pattern, '*'))
		return !fnmatch(pattern, name, 0) || !fnmatch(pattern, without_uncore(name), 0);

	pattern = without_uncore(pattern);
	name = without_uncore(name);
	if (strchr(pattern, ','))
		return matches_parts(pattern, name);
	length = strlen(pattern);
	if (!length || strncmp(name, pattern, length))
		return false;
	/* cha_1 is not the start of cha_10. */
	if (strchr(DIGITS, pattern[length - 1]) && name[length] && name[length] != '_')
		return false;
	return is_box_suffix(name + length);
}

bool pmutab__pmu_is_compatible(struct pmutab__sysfs *devices, const char *name, const char *compat)
{
	return !pmutab__sysfs_read(devices, "%s/identifier", name) &&
	       pmutab__pattern_match(compat, devices->text);
}

double pmutab__parse_real(const char *text, char **end)
{
	locale_t locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
	double real;

	if (!locale)
		return NAN;
	real = strtod_l(text, end, locale);
	freelocale(locale);
	return real;
}

bool pmutab__is_event_file(const char *name)
{
	static const char remarks[][12] = { ".scale", ".unit", ".per-pkg", ".snapshot" };
	const char *dot = strrchr(name, '.');

	for (size_t i = 0; dot && i < sizeof(remarks) / sizeof(*remarks); i++) {
		if (!strcmp(dot, remarks[i]))
			return false;
	}
	return name[0] != '.';
}

bool pmutab__pmu_find_event_file(struct pmutab__sysfs *devices, const char *pmu, const char *event,
				 char file[NAME_MAX + 1])
{
	DIR *dir = pmutab__sysfs_dir(devices, "%s/events", pmu);
	const struct dirent *entry;

	*file = '\0';
	if (!dir)
		return false;
	while (!*file && (entry = readdir(dir))) {
		if (!compare_folded(entry->d_name, event) && pmutab__is_event_file(entry->d_name))
			snprintf(file, NAME_MAX + 1, "%s", entry->d_name);
	}
	closedir(dir);
	return *file;
}

int pmutab__pmu_read_event_file(struct pmutab__sysfs *devices, const char *pmu, const char *file,
				double *scale, char *unit, size_t unit_size)
{
	*scale = 1;
	*unit = '\0';
	if (!pmutab__sysfs_read(devices, "%s/events/%s.scale", pmu, file))
		*scale = pmutab__parse_real(devices->text, NULL);
	if (!pmutab__sysfs_read(devices, "%s/events/%s.unit", pmu, file))
		snprintf(unit, unit_size, "%s", devices->text);
	return pmutab__sysfs_read(devices, "%s/events/%s", pmu, file) ?: devices->failure;
}
