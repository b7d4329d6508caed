// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The report as a compiler prints it: a located message, the line, and a caret. */
#include <stdio.h>

#include "gen/check/findings.h"
#include "tools/common/terminal.h"

/* Of a long line, this many bytes are shown on each side of the caret. */
#define SHOWN_BEFORE 80
#define SHOWN_AFTER 60

struct printer {
	struct buffer out;
	struct source sources[2]; /* one for findings and one for notes, so each is read once */
	bool colour;
};

static bool ends_line(char c)
{
	return c == '\n' || c == '\r';
}

static bool continues_character(char c)
{
	return (c & 0xc0) == 0x80;
}

/* Bytes that a terminal would act on, or cannot show, become '?'. */
static void add_shown(struct buffer *out, const char *at, const char *end, bool blank)
{
	while (at < end) {
		size_t length = pmutab__utf8_length(at);
		unsigned char c = *at;

		if (c == '\t' || blank)
			buffer_add_char(out, c == '\t' ? '\t' : ' ');
		else if (!length || pmutab__is_control(at))
			buffer_add_char(out, '?');
		else
			buffer_add(out, at, length);
		at += length ? length : 1;
	}
}

static void add_excerpt(struct printer *printer, struct source *source, const struct place *place)
{
	struct buffer *out = &printer->out;
	const char *at, *start, *end, *last;
	struct diags ignored = { 0 };
	bool cut;

	if ((!source->path || strcmp(source->path, place->path)) &&
	    !source_read(source, place->path, &ignored))
		source->size = 0;
	if (!source->size || place->offset > source->size)
		return;
	start = end = at = source->text + place->offset;
	last = source->text + source->size;
	while (start > source->text && !ends_line(start[-1]) &&
	       at - start < SHOWN_BEFORE + (continues_character(*start) ? 3 : 0))
		start--;
	while (end < last && !ends_line(*end) &&
	       end - at < SHOWN_AFTER + (continues_character(*end) ? 3 : 0))
		end++;
	cut = start > source->text && !ends_line(start[-1]);

	buffer_printf(out, "%5u | %s", place->line, cut ? "..." : "");
	add_shown(out, start, end, false);
	buffer_printf(out, "%s\n%*s | %s", end < last && !ends_line(*end) ? "..." : "",
		      snprintf(NULL, 0, "%5u", place->line), "", cut ? "   " : "");
	add_shown(out, start, at, true);
	buffer_add_string(out, printer->colour ? "\033[1;32m^\033[m\n" : "^\n");
}

static void add_heading(struct printer *printer, const struct place *place, const char *severity)
{
	const char *colour = *severity == 'e' ? "31" : *severity == 'w' ? "35" : "36";
	struct buffer *out = &printer->out;

	buffer_add_string(out, printer->colour ? "\033[1m" : "");
	add_shown(out, place->path, strchr(place->path, '\0'), false);
	if (place->line)
		buffer_printf(out, ":%u:%u", place->line, place->column);
	if (printer->colour)
		buffer_printf(out, ": \033[%sm%s:\033[m ", colour, severity);
	else
		buffer_printf(out, ": %s: ", severity);
}

static void add_finding(struct printer *printer, const struct finding *finding)
{
	const struct diag *diag = finding->diag;

	add_heading(printer, &diag->place, severity_name(finding->severity));
	add_shown(&printer->out, diag->message, strchr(diag->message, '\0'), false);
	buffer_printf(&printer->out, " [%s]\n", finding->rule->name);
	if (diag->place.line)
		add_excerpt(printer, &printer->sources[0], &diag->place);
	if (!diag->other.path)
		return;
	add_heading(printer, &diag->other, "note");
	buffer_printf(&printer->out, "%s here\n", finding->rule->other);
	add_excerpt(printer, &printer->sources[!!strcmp(diag->other.path, diag->place.path)],
		    &diag->other);
}

void findings_write_text(const struct findings *findings)
{
	struct printer printer = { .colour = terminal_has_colour(stdout) };

	for (size_t i = 0; i < findings->list.count; i++) {
		printer.out.size = 0;
		add_finding(&printer, &findings->list.at[i]);
		fwrite(printer.out.data, 1, printer.out.size, stdout);
	}
	buffer_free(&printer.out);
	source_free(&printer.sources[0]);
	source_free(&printer.sources[1]);
}
