// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab-gen pmus: writes down a running machine's PMUs and their terms, for "check --pmus". */
#include <pmutab/tables.h>

#include "gen/analysis/pmus.h"
#include "gen/base/bytes.h"
#include "gen/base/json-lines.h"
#include "gen/commands.h"
#include "gen/os/files.h"
#include "gen/os/pool.h"

#define LONGEST_LINE 65536

static const struct usage usage = {
	.synopsis = "[--sysroot DIR] >FILE",
	.about =
		"Writes the PMUs of this machine and their terms as JSON. 'check --pmus FILE' then holds\n"
		"the model of this CPU to them.",
	.statuses = "0 done, 2 wrong usage, or the machine cannot be read.",
};

/* The file's first line, in the store. NULL if it cannot be read. */
static const char *read_line(const char *path)
{
	struct buffer text = { 0 };
	const char *line = NULL;

	if (!file_read(path, LONGEST_LINE, &text))
		line = store_copy(buffer_string(&text), strcspn(buffer_string(&text), "\n"));
	buffer_free(&text);
	return line;
}

static json_t *json_words(struct string_list *words)
{
	char *text = strings_join(words, " ");
	json_t *string = json_text(text);

	free(text);
	strings_free(words);
	return string;
}

/* On Arm, each kind of core has its own. */
static json_t *record_ids(const char *root)
{
	struct string_list ids = { 0 };
	struct folder_listing listing;
	char id[PMUTAB_CPUID_SIZE];

	if (pmutab_cpuid(root, -1, id, sizeof(id)))
		fatal("cannot find the CPU's id in %s", root);
	strings_add(&ids, id);
	folder_list(path_join(root, "sys/devices/system/cpu"), &listing);
	array_for_each(item, &listing.items) {
		if (starts_with(item->name, "cpu") && is_digit(item->name[3]) &&
		    !pmutab_cpuid(root, (int)strtol(item->name + 3, NULL, 10), id, sizeof(id)))
			strings_intern(&ids, id);
	}
	free(listing.items.at);
	return json_words(&ids);
}

static json_t *record_terms(const char *folder)
{
	struct string_list terms = { 0 };
	struct folder_listing listing;

	folder_list(folder, &listing);
	array_for_each(item, &listing.items) {
		const char *format = read_line(path_join(folder, item->name));

		if (!format)
			fatal("cannot read %s", path_join(folder, item->name));
		strings_adopt(&terms, xasprintf("%s=%s", item->name, format));
	}
	free(listing.items.at);
	return json_words(&terms);
}

/* The boxes of one kind are alike, so one stands for all. */
static json_t *record_pmus(const char *root)
{
	const char *folder = path_join(root, "sys/bus/event_source/devices");
	struct folder_listing listing;
	int error = folder_list(folder, &listing);
	json_t *pmus = json_object();

	if (error)
		fatal("cannot read %s: %s", folder, strerror(error));
	array_for_each(item, &listing.items)
		json_object_set_new(pmus, store_copy(item->name, pmu_base_length(item->name)),
				    record_terms(store_printf("%s/%s/format", folder, item->name)));
	free(listing.items.at);
	return pmus;
}

/* "6.1" of "6.1.0-13-amd64". */
static json_t *record_release(const char *root)
{
	const char *line = read_line(path_join(root, "proc/sys/kernel/osrelease"));
	const char *dot = line ? strchr(line, '.') : NULL;

	return dot ? json_text(store_copy(line, dot + 1 + strspn(dot + 1, "0123456789") - line))
		   : NULL;
}

enum status command_pmus(int argc, char **argv)
{
	const char *root = "/";
	const struct option_row rows[] = {
		{ 0, "sysroot", "DIR", "read DIR/sys and DIR/proc, and not this machine's",
		  .text = &root },
		{ 0 },
	};

	options_parse(&usage, rows, argc, argv);
	pool_prepare(1);
	json_print_lines(json_pack("{si so* sb s[{so so}]}", "Version", PMU_FILE_VERSION, "Release",
				   record_release(root), "Recorded", true, "Machines", "CpuIds",
				   record_ids(root), "Pmus", record_pmus(root)),
			 4);
	return STATUS_OK;
}
