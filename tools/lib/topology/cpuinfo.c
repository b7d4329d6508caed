// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * What only proc/cpuinfo tells: the model's name, a rated frequency, the architecture of a
 * recording, and on older Arm kernels each core's design. Its "cpu MHz" and "clock" are passing
 * readings, and are never used.
 */
#include "tools/lib/topology/online.h"
#include "tools/lib/topology/survey.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

/* x86 says all that is wanted in its first lines, and takes long to make the rest. */
#define HEAD 512

struct line {
	char *key, *value;
};

/* Lines that give an architecture away. The first row that matches a line decides. */
static const struct {
	char key[20], part[12], architecture[12];
} marks[] = {
	{ "vendor_id", "IBM/S390", "s390x" },
	{ "cpu family", "", "x86_64" },
	{ "CPU architecture", "7", "arm" },
	{ "CPU architecture", "", "aarch64" },
	{ "isa", "rv32", "riscv32" },
	{ "isa", "rv64", "riscv64" },
	{ "isa", "mips", "mips" },
	{ "CPU Family", "Loongson", "loongarch64" },
	{ "revision", "(pvr ", "ppc64" },
	{ "type", "sun4", "sparc64" },
	{ "arch", "IA-64", "ia64" },
};

static const char model_keys[][12] = { "model name", "Model Name", "cpu model", "cpu", "uarch" };

/* Cuts the next "key : value" out of @text. */
static bool next_line(char **text, struct line *line)
{
	while ((line->key = strsep(text, "\n"))) {
		char *end = strchr(line->key, ':');

		if (!end)
			continue;
		line->value = end + 1 + strspn(end + 1, " \t");
		while (end > line->key && isspace((unsigned char)end[-1]))
			end--;
		*end = '\0';
		return true;
	}
	return false;
}

/* "processor : 3", or "processor 3: ..." on s390; -1 for any other line. */
static long processor_of(const struct line *line)
{
	const char *number = line->key + strlen("processor");

	if (strncmp(line->key, "processor", strlen("processor")))
		return -1;
	number = *number ? number + 1 : line->value;
	return isdigit((unsigned char)*number) ? strtol(number, NULL, 10) : -1;
}

void pmutab__cpuinfo_cpus(struct survey *survey, struct pmutab_cpuset *cpus)
{
	struct line line;

	if (pmutab__sysfs_read(&survey->root, "proc/cpuinfo"))
		return;
	for (char *text = survey->root.text; next_line(&text, &line);) {
		long cpu = processor_of(&line);

		if (cpu >= 0 && cpu < PMUTAB_CPU_LIMIT && pmutab_cpuset_add(cpus, cpu))
			survey->root.failure = -ENOMEM;
	}
}

/* Copies with each run of blanks and control characters made one space. */
static void copy_words(char *to, size_t size, const char *from)
{
	size_t length = 0;

	for (; *from && length + 1 < size; from++) {
		if ((unsigned char)*from > ' ' && *from != 0x7f)
			to[length++] = *from;
		else if (length && to[length - 1] != ' ')
			to[length++] = ' ';
	}
	to[length - (length && to[length - 1] == ' ')] = '\0';
}

/* Of "Intel(R) Xeon(R) CPU E5-2680 v3 @ 2.50GHz". strtod() would obey the caller's locale. */
static uint32_t mhz_in_name(const char *name)
{
	const char *end = strstr(name, "GHz"), *digit = end;
	uint32_t mhz;

	while (digit && digit > name && strchr("0123456789.", digit[-1]))
		digit--;
	if (end - digit < 3 || digit[1] != '.' || digit[0] == '.')
		return 0;
	mhz = (digit[0] - '0') * 1000;
	digit += 2;
	for (uint32_t weight = 100; isdigit((unsigned char)*digit); weight /= 10)
		mhz += (*digit++ - '0') * weight;
	return mhz;
}

static void take_identity(struct survey *survey, const struct line *line)
{
	struct pmutab__draft *draft = &survey->draft;

	for (size_t i = 0; !*draft->architecture && i < sizeof(marks) / sizeof(*marks); i++)
		if (!strcmp(line->key, marks[i].key) && strstr(line->value, marks[i].part))
			copy_words(draft->architecture, sizeof(draft->architecture),
				   marks[i].architecture);
	/* "ARMv8 Processor rev 1 (v8l)" names no model. */
	for (size_t i = 0; !*draft->model && i < sizeof(model_keys) / sizeof(*model_keys); i++)
		if (!strcmp(line->key, model_keys[i]) && strncmp(line->value, "ARMv", 4))
			copy_words(draft->model, sizeof(draft->model), line->value);
	if (!*draft->model && !strcmp(line->key, "vendor_id") && !strcmp(line->value, "IBM/S390"))
		copy_words(draft->model, sizeof(draft->model), line->value);
}

static void take_rating(struct survey *survey, const struct line *line)
{
	unsigned long long mhz = 0;

	if (!strcmp(line->key, "cpu MHz static"))
		mhz = strtoull(line->value, NULL, 10);
	else if (!strncmp(line->key, "Cpu", 3) && strstr(line->key, "ClkTck"))
		mhz = strtoull(line->value, NULL, 16) / 1000000;
	else if (!strcmp(line->key, "model name"))
		mhz = mhz_in_name(line->value);
	if (mhz && mhz < 1000000)
		survey->rated_mhz = mhz;
}

/* Arm's fields go where MIDR_EL1 has them. RISC-V's need only differ where the designs do. */
static uint32_t part_of_design(const struct line *line)
{
	uint64_t number = strtoull(line->value, NULL, 0);
	uint32_t folded = number ^ number >> 32;

	if (!strcmp(line->key, "CPU implementer") || !strcmp(line->key, "mvendorid"))
		return folded << 24;
	if (!strcmp(line->key, "CPU part") || !strcmp(line->key, "marchid"))
		return folded << 4;
	return 0;
}

/* The file's entries, in its order. */
struct listing {
	struct entry *entries;
	uint32_t count, capacity;
};

static void add_entry(struct survey *survey, struct listing *listing, uint32_t processor)
{
	if (listing->count == listing->capacity) {
		uint32_t capacity = 2 * listing->capacity + 16;
		struct entry *entries = reallocarray(listing->entries, capacity, sizeof(*entries));

		if (checked(survey, entries ? 0 : -ENOMEM))
			return;
		listing->entries = entries;
		listing->capacity = capacity;
	}
	listing->entries[listing->count++] = (struct entry){ .processor = processor };
}

/* Gives each CPU its entry. */
static void place_entries(struct survey *survey, const struct listing *listing)
{
	struct pmutab__draft *draft = &survey->draft;
	const struct entry *entries = listing->entries;
	bool is_from_zero = entries[listing->count - 1].processor == listing->count - 1;
	int id = -1;

	survey->may_be_renumbered = !pmutab__sysfs_is_native(&survey->root, "proc/cpuinfo");
	survey->entries = calloc(draft->nr_cpus, sizeof(*survey->entries));
	if (checked(survey, survey->entries ? 0 : -ENOMEM) ||
	    (is_from_zero &&
	     pmutab__online_behind(&survey->root, "proc/cpuinfo", listing->count, &survey->set)))
		return;
	for (uint32_t i = 0; i < listing->count; i++) {
		const struct pmutab_cpu *cpu;

		id = is_from_zero ? pmutab_cpuset_next(&survey->set, id)
				  : (int)entries[i].processor;
		cpu = pmutab__draft_cpu(draft, id);
		if (cpu)
			survey->entries[cpu - draft->cpus] = entries[i];
	}
}

/* Old Arm kernels list all processors and then one design: that of the CPU that read the file. */
static void take_designs(struct survey *survey, const struct listing *listing)
{
	uint32_t first = 0;

	while (first < listing->count && !listing->entries[first].design)
		first++;
	if (first && first + 1 == listing->count)
		pmutab__draft_note(&survey->draft,
				   "proc/cpuinfo has one design, and does not say whose it is");
	else if (first < listing->count)
		place_entries(survey, listing);
}

static void read_architecture(struct survey *survey)
{
	struct pmutab__draft *draft = &survey->draft;
	struct utsname names;

	if (survey->root.live && !uname(&names))
		copy_words(draft->architecture, sizeof(draft->architecture), names.machine);
	else if (!pmutab__sysfs_read(&survey->root, "proc/sys/kernel/arch"))
		copy_words(draft->architecture, sizeof(draft->architecture), survey->root.text);
}

/* Whether the file's head, which is in @text, has an x86's whole "model name" line. */
static bool head_is_enough(const char *text)
{
	const char *name = strstr(text, "\nmodel name");

	return strstr(text, "\ncpu family") && name && strchr(name + 1, '\n');
}

void pmutab__survey_cpuinfo(struct survey *survey)
{
	struct pmutab__sysfs *root = &survey->root;
	struct listing listing = { 0 };
	struct line line;

	read_architecture(survey);
	if (pmutab__sysfs_head(root, HEAD, "proc/cpuinfo") ||
	    (!head_is_enough(root->text) && pmutab__sysfs_read(root, "proc/cpuinfo"))) {
		pmutab__draft_note(&survey->draft, "no proc/cpuinfo: it would name the model");
		return;
	}
	for (char *text = root->text; next_line(&text, &line);) {
		long id = processor_of(&line);

		if (id >= 0 && id < PMUTAB_CPU_LIMIT)
			add_entry(survey, &listing, id);
		take_identity(survey, &line);
		if (!survey->rated_mhz)
			take_rating(survey, &line);
		if (listing.count)
			listing.entries[listing.count - 1].design ^= part_of_design(&line);
	}
	take_designs(survey, &listing);
	free(listing.entries);
}
