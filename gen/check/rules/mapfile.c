// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Rules on the rows of an architecture's mapfile.csv. */
#include "gen/model/mapfile.h"
#include "gen/analysis/cpuids.h"
#include "gen/base/bytes.h"
#include "gen/base/nearest.h"
#include "gen/check/rules.h"
#include "gen/model/walk.h"

/* A row is held against this many before it. The longest real mapfile has under 60. */
#define MOST_EARLIER_ROWS 512

static const char *field(const struct mapfile_line *line, size_t column)
{
	const char *text = column < line->row.field_count ? line->row.fields[column].text : "";

	return diag_quote(text, strlen(text));
}

/* One finding is enough for a row. */
#define report(view, line, offset, ...)                                                      \
	settle(line, diag_error((view)->diags, source_place(&(view)->arch->mapfile, offset), \
				(view)->rule, __VA_ARGS__))

static struct diag *settle(struct mapfile_line *line, struct diag *diag)
{
	line->reported = true;
	diag->subject = field(line, COLUMN_CPUID);
	return diag;
}

#define for_each_row(view, line)                                                  \
	for (struct mapfile_line * (line) = (view)->lines.at;                     \
	     (line) && (line) < (view)->lines.at + (view)->lines.count; (line)++) \
		if (!(line)->header && !(line)->reported)

void check_mapfile_first_row(struct arch_view *view)
{
	struct mapfile_line *line = view->lines.at;
	struct diag *diag;

	if (!view->lines.count || !line->row.first_line || line->header)
		return;
	diag = report(
		view, line, 0,
		"the row for '%s' is on line 1, which jevents.py skips as the header, so '%s' is lost",
		field(line, COLUMN_CPUID), field(line, COLUMN_FOLDER));
	diag_repair(diag, 0, 0,
		    strstr(view->arch->mapfile.text, "\r\n") ? "# CPU id,Version,Directory,Type\r\n"
							     : "# CPU id,Version,Directory,Type\n");
	line->reported = false;
}

/* Returns what jevents.py, which trims nothing, would keep around the field; else NULL. */
static const char *padding_of(const struct arch_view *view, const struct csv_row *row,
			      size_t column)
{
	const struct csv_field *own = &row->fields[column];
	const char *text = view->arch->mapfile.text, *start = text + own->offset;

	if (own->offset != row->offset && start[-1] != ',')
		return "a space before it";
	if (*start != '"' && start[strlen(own->text)] != ',')
		return "a space after it";
	return column == COLUMN_FOLDER && ends_with(own->text, "/") ? "a '/' at its end" : NULL;
}

static void repair_row(const struct arch_view *view, struct diag *diag,
		       const struct mapfile_line *line)
{
	const char *start = view->arch->mapfile.text + line->row.offset;
	const struct csv_field *fields = line->row.fields;

	if (!line->model || line->row.separator != ',' ||
	    strcspn(start, "\"") < strcspn(start, "\r\n"))
		return;
	diag_repair(diag, line->row.offset, strcspn(start, "\r\n"),
		    store_printf("%s,%s,%s,%s", fields[COLUMN_CPUID].text,
				 fields[COLUMN_VERSION].text, line->model->name,
				 fields[COLUMN_TYPE].text));
}

/* The first column that names a model, or COLUMN_COUNT. The model counts as selected. */
static size_t column_of_model(struct arch_view *view, const struct csv_row *row)
{
	for (size_t column = 0; column < row->field_count && column < COLUMN_COUNT; column++) {
		const struct model *model = arch_find_model(view->arch, row->fields[column].text);

		if (model) {
			view->referenced[model->index] = true;
			return column;
		}
	}
	return COLUMN_COUNT;
}

static void check_columns(struct arch_view *view, struct mapfile_line *line)
{
	const struct csv_row *row = &line->row;
	size_t folder = line->model ? COLUMN_FOLDER : column_of_model(view, row);

	if (row->fault) {
		report(view, line, row->offset, "%s", row->fault);
	} else if (row->field_count != COLUMN_COUNT) {
		report(view, line, row->offset,
		       "the row for '%s' has %zu column%s, and needs 4: cpuid,version,directory,type",
		       field(line, COLUMN_CPUID), row->field_count,
		       row->field_count == 1 ? "" : "s");
	} else if (row->separator != ',') {
		report(view, line, row->offset,
		       "the row for '%s' has %s between its columns, and jevents.py needs commas",
		       field(line, COLUMN_CPUID), row->separator == ';' ? "semicolons" : "tabs");
	} else if (folder != COLUMN_FOLDER && folder < COLUMN_COUNT) {
		report(view, line, row->fields[folder].offset,
		       "the directory '%s' is in column %zu, and the order must be cpuid,version,directory,type",
		       field(line, folder), folder + 1);
	} else if (!*row->fields[COLUMN_CPUID].text) {
		report(view, line, row->offset, "the row for '%s' has no cpuid",
		       field(line, COLUMN_FOLDER));
	}
	for (size_t column = COLUMN_CPUID; column <= COLUMN_FOLDER && !line->reported;
	     column += COLUMN_FOLDER) {
		const char *padding = padding_of(view, row, column);

		if (padding)
			repair_row(
				view,
				report(view, line, row->fields[column].offset,
				       "the column '%s' has %s, which jevents.py keeps, so the row is lost",
				       field(line, column), padding),
				line);
	}
}

/* Our reader passes over such a line, and jevents.py takes it for a row that is too short. */
static void check_indented_lines(struct arch_view *view)
{
	const char *text = view->arch->mapfile.text;

	for (const char *at = text; at && (at = strpbrk(at, "\r\n"));) {
		size_t indent = strspn(++at, " \t");
		struct diag *diag;

		if (!indent || !strchr("#\r\n", at[indent]))
			continue;
		diag = diag_error(view->diags, source_place(&view->arch->mapfile, at - text),
				  view->rule, "jevents.py takes %s for a row",
				  at[indent] == '#' ? "an indented comment" : "a line of spaces");
		diag_repair(diag, at - text, indent, "");
	}
}

void check_mapfile_columns(struct arch_view *view)
{
	check_indented_lines(view);
	for_each_row(view, line)
	{
		check_columns(view, line);
	}
}

/* A name that is near, or that only lacks its vendor. */
static const struct model *meant_model(const struct arch_view *view, const char *name)
{
	struct nearest nearest = nearest_to(name, strlen(name));
	const struct model *meant = NULL;

	for (int pass = 0; pass < 2 && !meant; pass++) {
		for (size_t i = 0; i < view->arch->models.count; i++) {
			const struct model *model = view->arch->models.at[i];
			const char *slash = strrchr(model->name, '/');

			if (model->sys || view->referenced[model->index] != pass)
				continue;
			if (slash && !strcmp(slash + 1, name))
				return model;
			meant = nearest_offer(&nearest, model->name) ? model : meant;
		}
	}
	return meant;
}

void check_mapfile_missing_dir(struct arch_view *view)
{
	size_t count = 0;

	for_each_row(view, line)
	{
		const struct model *meant = NULL;

		if (line->model)
			continue;
		if (count++ < MOST_SUGGESTIONS)
			meant = meant_model(view, line->row.fields[COLUMN_FOLDER].text);
		if (meant)
			view->referenced[meant->index] = true;
		report(view, line, line->row.fields[COLUMN_FOLDER].offset,
		       "the row for '%s' names '%s', which is no model directory of %s%s",
		       field(line, COLUMN_CPUID), field(line, COLUMN_FOLDER), view->arch->name,
		       did_you_mean(meant ? meant->name : NULL));
	}
}

/* A MIDR has 8 digits, and perf's mapfile pads it to 16. Its fourth digit is always f. */
static bool is_whole_midr(const char *text)
{
	size_t digits = strlen(text) - (strncasecmp(text, "0x", 2) ? 0 : 2);
	unsigned long long midr = strtoull(text, NULL, 16);

	return (digits == 8 || digits == 16) && !(midr >> 32) && (midr >> 16 & 0xf) == 0xf;
}

void check_mapfile_bad_regex(struct arch_view *view)
{
	for_each_row(view, line)
	{
		const struct csv_field *cpuid = &line->row.fields[COLUMN_CPUID];
		const char *fault = pattern_fault(cpuid->text);

		if (arch_is(view->arch, "arm64") &&
		    !cpuid_matches("arm64", cpuid->text, cpuid->text))
			report(view, line, cpuid->offset,
			       "'%s' is not a hex number; on arm64 a row holds a MIDR, and no pattern",
			       field(line, COLUMN_CPUID));
		else if (arch_is(view->arch, "arm64") && !is_whole_midr(cpuid->text))
			report(view, line, cpuid->offset,
			       "'%s' is no MIDR: a digit is missing, spare or wrong; compare 0x00000000410fd0c0",
			       field(line, COLUMN_CPUID));
		else if (fault)
			report(view, line, cpuid->offset,
			       "'%s' is not a POSIX extended pattern: %s",
			       field(line, COLUMN_CPUID), fault);
	}
}

static bool any_id(const char *id, void *unused)
{
	(void)unused;
	return id;
}

static const char *why_never(const char *pattern)
{
	for (const char *at = pattern; (at = strchr(at, '[')); at++) {
		if (at[strcspn(at, "-]")] == '-')
			return "perf counts a '-' in brackets too, and takes three to mean a stepping; spell the range out";
	}
	return "ids are Vendor-family-MODEL-STEPPING, with a decimal family, upper-case hex and no leading 0";
}

void check_mapfile_never_matches(struct arch_view *view)
{
	for_each_row(view, line)
	{
		const struct csv_field *cpuid = &line->row.fields[COLUMN_CPUID];

		if (arch_is(view->arch, "x86") && !cpuids_any("x86", cpuid->text, any_id, NULL))
			report(view, line, cpuid->offset, "no CPU id matches '%s': %s",
			       field(line, COLUMN_CPUID), why_never(cpuid->text));
	}
}

struct shadowing {
	const struct arch_view *view;
	const struct mapfile_line *line, *taker;
	bool several;
};

static bool takes(const struct arch_view *view, const struct mapfile_line *line, const char *id)
{
	return !line->header && !line->reported &&
	       row_is_kept(&(struct map_row){ .model = line->model }) &&
	       cpuid_matches(view->arch->kind, line->row.fields[COLUMN_CPUID].text, id);
}

static bool is_free(const char *id, void *context)
{
	struct shadowing *shadowing = context;
	const struct mapfile_line *first = shadowing->view->lines.at, *line = first;

	if (shadowing->taker && takes(shadowing->view, shadowing->taker, id))
		return false;
	for (; line < shadowing->line && line < first + MOST_EARLIER_ROWS; line++) {
		if (takes(shadowing->view, line, id)) {
			shadowing->several |= shadowing->taker != NULL;
			shadowing->taker = line;
			return false;
		}
	}
	return true;
}

void check_mapfile_shadowed_row(struct arch_view *view)
{
	for_each_row(view, line)
	{
		const struct csv_field *cpuid = &line->row.fields[COLUMN_CPUID];
		struct shadowing shadowing = { .view = view, .line = line };

		if (cpuids_any(view->arch->kind, cpuid->text, is_free, &shadowing) ||
		    !shadowing.taker)
			continue;
		report(view, line, cpuid->offset,
		       "no CPU reaches '%s' through '%s': the earlier row '%s'%s every id",
		       field(line, COLUMN_FOLDER), field(line, COLUMN_CPUID),
		       field(shadowing.taker, COLUMN_CPUID),
		       shadowing.several ? " and others take" : " takes")
			->other = source_place(&view->arch->mapfile, shadowing.taker->row.offset);
	}
}
