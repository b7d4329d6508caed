// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Reading a CPU's id. The running processor is asked directly where it can be; otherwise, and for
 * a recorded machine, whatever architecture's lines turn up in /proc decide.
 */
#include "tools/lib/cpuid/cpuid.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#elif defined(__powerpc__)
#include <sys/auxv.h>
#endif

#include <pmutab/tables.h>

#define VALUE_SIZE 80

enum field {
	VENDOR,
	FAMILY,
	MODEL,
	STEPPING,
	IMPLEMENTER,
	VARIANT,
	PART,
	ARM_REVISION,
	MVENDORID,
	MARCHID,
	MIMPID,
	POWER_REVISION,
	MANUFACTURER,
	MACHINE_TYPE,
	MACHINE_MODEL,
	COUNTER_FACILITY,
	FIELD_COUNT
};

static const char keys[FIELD_COUNT][16] = {
	[VENDOR] = "vendor_id",
	[FAMILY] = "cpu family",
	[MODEL] = "model",
	[STEPPING] = "stepping",
	[IMPLEMENTER] = "CPU implementer",
	[VARIANT] = "CPU variant",
	[PART] = "CPU part",
	[ARM_REVISION] = "CPU revision",
	[MVENDORID] = "mvendorid",
	[MARCHID] = "marchid",
	[MIMPID] = "mimpid",
	[POWER_REVISION] = "revision",
	[MANUFACTURER] = "Manufacturer",
	[MACHINE_TYPE] = "Type",
	[MACHINE_MODEL] = "Model",
	[COUNTER_FACILITY] = "CPU-MF",
};

struct survey {
	int wanted_cpu; /* -1 for the first */
	int current_cpu; /* whose block is being read; -1 before any */
	bool done;
	bool is_bare; /* the block has no Arm id so far */
	bool has_bare_block;
	char values[FIELD_COUNT][VALUE_SIZE];
};

static int open_below(const char *sysroot, const char *path)
{
	char full[PATH_MAX];

	if (snprintf(full, sizeof(full), "%s/%s", sysroot ?: "", path) >= (int)sizeof(full))
		return -1;
	return open(full, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

static void take_line(struct survey *survey, char *line)
{
	char *value = strchr(line, ':'), *end = value;

	if (!value)
		return;
	while (end > line && (end[-1] == ' ' || end[-1] == '\t'))
		end--;
	*end = '\0';
	value += 1 + strspn(value + 1, " \t");

	if (!strcmp(line, keys[IMPLEMENTER]))
		survey->is_bare = false;
	if (!strcmp(line, "processor")) {
		survey->has_bare_block |= survey->is_bare;
		survey->is_bare = true;
		survey->done =
			survey->current_cpu >= 0 && survey->current_cpu == survey->wanted_cpu;
		survey->current_cpu = strtol(value, NULL, 10);
		if (survey->wanted_cpu < 0)
			survey->wanted_cpu = survey->current_cpu;
	}
	if (survey->current_cpu >= 0 && survey->current_cpu != survey->wanted_cpu)
		return;
	for (int field = 0; field < FIELD_COUNT; field++) {
		if (!strcmp(line, keys[field]) && !survey->values[field][0])
			snprintf(survey->values[field], VALUE_SIZE, "%.*s",
				 (int)strcspn(value, "\r"), value);
	}
}

/* Reads "key : value" lines, of which only the start matters, and no more of them than needed. */
static void survey_file(struct survey *survey, const char *sysroot, const char *path)
{
	int fd = open_below(sysroot, path);
	char block[2048], line[128] = "";
	size_t length = 0;
	ssize_t size;

	if (fd < 0)
		return;
	survey->done = false;
	survey->current_cpu = -1;
	while (!survey->done && (size = read(fd, block, sizeof(block))) > 0) {
		for (ssize_t i = 0; i < size && !survey->done; i++) {
			if (block[i] == '\n') {
				line[length] = '\0';
				take_line(survey, line);
				length = 0;
			} else if (length < sizeof(line) - 1) {
				line[length++] = block[i];
			}
		}
	}
	close(fd);
}

static unsigned int number(const struct survey *survey, enum field field)
{
	return strtoul(survey->values[field], NULL, 0);
}

/* "IBM,3931,704,A01,3.7,002f" */
static int spell_s390(struct survey *survey, const char *sysroot, char *id)
{
	char maker[17], capacity[17], model[17] = "", version[8], authorization[8];
	int length;

	survey_file(survey, sysroot, "proc/sysinfo");
	survey_file(survey, sysroot, "proc/service_levels");
	if (sscanf(survey->values[MANUFACTURER], "%16s", maker) < 1 ||
	    sscanf(survey->values[MACHINE_MODEL], "%16s %16s", capacity, model) < 1)
		return -ENOENT;
	length = sprintf(id, "%s,%.4s,%s%s%s", maker, survey->values[MACHINE_TYPE], capacity,
			 *model ? "," : "", model);
	if (sscanf(survey->values[COUNTER_FACILITY],
		   "Counter facility: version=%7s authorization=%7s", version, authorization) == 2)
		sprintf(id + length, ",%s,%s", version, authorization);
	return 0;
}

/* A partition that runs as an older POWER has only the events that all generations share. */
static bool in_compatibility_mode(void)
{
#ifdef __powerpc__
	const char *platform = (const char *)getauxval(AT_PLATFORM);
	const char *base = (const char *)getauxval(AT_BASE_PLATFORM);

	return platform && base && strcmp(platform, base);
#else
	return false;
#endif
}

static int read_cpuinfo(const char *sysroot, int cpu, char *id)
{
	struct survey survey = { .wanted_cpu = cpu };
	char(*values)[VALUE_SIZE] = survey.values;
	const char *pvr;

	survey_file(&survey, sysroot, "proc/cpuinfo");
	/* Old Arm kernels end the file with the id of whichever CPU read it. */
	if (survey.has_bare_block)
		*values[IMPLEMENTER] = '\0';
	pvr = strstr(values[POWER_REVISION], "(pvr ");
	if (*values[VENDOR] && *values[FAMILY])
		sprintf(id, "%s-%u-%X-%X", values[VENDOR], number(&survey, FAMILY),
			number(&survey, MODEL), number(&survey, STEPPING));
	else if (*values[IMPLEMENTER] && *values[PART])
		sprintf(id, "0x%016x",
			number(&survey, IMPLEMENTER) << 24 | number(&survey, VARIANT) << 20 |
				0xf << 16 | number(&survey, PART) << 4 |
				number(&survey, ARM_REVISION));
	else if (*values[MVENDORID])
		sprintf(id, "%.18s-%.18s-%.18s", values[MVENDORID], values[MARCHID],
			values[MIMPID]);
	else if (pvr && !sysroot && in_compatibility_mode())
		sprintf(id, "0x00ffffff");
	else if (pvr && strlen(pvr) >= strlen("(pvr 004e 1202)"))
		sprintf(id, "0x%.4s%.4s", pvr + 5, pvr + 10);
	else if (!strcmp(values[VENDOR], "IBM/S390"))
		return spell_s390(&survey, sysroot, id);
	else
		return -ENOENT;
	return 0;
}

static int read_midr(const char *sysroot, int cpu, char *id)
{
	char path[96];
	ssize_t length;
	int fd;

	sprintf(path, "sys/devices/system/cpu/cpu%d/regs/identification/midr_el1",
		cpu < 0 ? 0 : cpu);
	fd = open_below(sysroot, path);
	if (fd < 0)
		return -ENOENT;
	length = read(fd, id, PMUTAB_CPUID_SIZE - 1);
	close(fd);
	id[length < 0 ? 0 : length] = '\0';
	id[strcspn(id, "\r\n")] = '\0';
	return *id ? 0 : -ENOENT;
}

static int ask_processor(char *id)
{
#if defined(__x86_64__) || defined(__i386__)
	unsigned int vendor[4] = { 0 }, highest, signature, unused[3], family, model;

	__cpuid(0, highest, vendor[0], vendor[2], vendor[1]);
	if (!highest)
		return -ENOENT;
	__cpuid(1, signature, unused[0], unused[1], unused[2]);
	family = signature >> 8 & 0xf;
	model = signature >> 4 & 0xf;
	if (family == 0xf)
		family += signature >> 20 & 0xff;
	if (family >= 6)
		model |= signature >> 12 & 0xf0;
	sprintf(id, "%s-%u-%X-%X", (const char *)vendor, family, model, signature & 0xf);
	return 0;
#else
	(void)id;
	return -ENOENT;
#endif
}

int pmutab__cpuid_read(const char *sysroot, int cpu, int processor, char *id)
{
	if (sysroot && (!*sysroot || !strcmp(sysroot, "/")))
		sysroot = NULL;
	if ((sysroot || ask_processor(id)) && read_midr(sysroot, cpu, id) &&
	    read_cpuinfo(sysroot, processor, id))
		return -ENOENT;
	return 0;
}

int pmutab_cpuid(const char *sysroot, int cpu, char *id, size_t size)
{
	char found[PMUTAB_CPUID_SIZE];

	if (pmutab__cpuid_read(sysroot, cpu, cpu, found))
		return -ENOENT;
	if (strlen(found) >= size)
		return -ERANGE;
	memcpy(id, found, strlen(found) + 1);
	return 0;
}
