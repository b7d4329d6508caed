// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab-gen fmt: its command line, and replacing the files. */
#include <stdio.h>
#include <sys/stat.h>

#include "gen/base/bytes.h"
#include "gen/commands.h"
#include "gen/fmt/layout.h"
#include "gen/os/files.h"
#include "gen/os/pool.h"
#include "gen/os/rewrite.h"
#include "gen/read/report.h"
#include "tools/common/number.h"

static const struct usage usage = {
	.synopsis = "[OPTION...] FILE...",
	.about =
		"Lays out event files with one key on each line, as UTF-8 with LF line ends. Each keeps\n"
		"its indent, the order of its keys and the spelling of its values. A link stays a link.\n"
		"The FILE '-' is standard input, which goes to standard output.",
	.statuses =
		"0 done, 1 a file is not JSON, is refused, or is named by --check,\n2 wrong usage or a system failure.",
	.most_operands = ANY_NUMBER,
};

struct formatter {
	int indent;
	bool check;
	struct source source;
	struct buffer text;
	struct rewrites rewrites;
	struct diags diags;
};

/* An error's line is counted by reading its file again, so standard input is kept. */
static struct buffer input;

static int read_kept_input(struct overlay *overlay, const char *path, size_t limit,
			   struct buffer *text)
{
	(void)overlay;
	(void)path;
	text->size = 0;
	buffer_add(text, input.data, input.size);
	return text->size > limit ? EFBIG : 0;
}

static void take_indent(void *indent, const char *option, const char *word)
{
	unsigned int width;

	if (!strcmp(word, "tab"))
		*(int *)indent = INDENT_TAB;
	else if (parse_count(word, 1, WIDEST_INDENT, &width))
		*(int *)indent = (int)width;
	else
		usage_error("%s must be tab or " A_COUNT ", not '%s'", option, 1U, WIDEST_INDENT,
			    word);
}

static bool refuses(struct formatter *formatter, const char *path)
{
	const char *advice = NULL;
	struct stat status;

	if (!stat(path, &status) && S_ISDIR(status.st_mode))
		advice =
			"this is a folder, and fmt changes only the files that are named; name its *.json";
	else if (ends_with(path, ".csv"))
		advice =
			"fmt lays out only JSON; to tidy a mapfile's rows, run 'pmutab-gen check --fix' on its folder";
	if (advice)
		diag_error(&formatter->diags, place_at(path, NO_OFFSET), NULL, "%s", advice);
	return advice;
}

static bool read_standard_input(struct formatter *formatter)
{
	static struct overlay overlay = { .prefix = "<stdin>", .read = read_kept_input };

	if (input.data)
		usage_error("'-' may be given only once");
	for (size_t got = 1; got && input.size <= SOURCE_LARGEST; input.size += got)
		got = fread(buffer_room(&input, BUFSIZ), 1, BUFSIZ, stdin);
	if (ferror(stdin))
		fatal("cannot read standard input: %s", strerror(errno));
	files_add_overlay(&overlay);
	return source_read(&formatter->source, overlay.prefix, &formatter->diags);
}

/* A file that is right already is not touched, so that make rebuilds nothing. */
static void format_file(struct formatter *formatter, const char *path)
{
	struct source *source = &formatter->source;
	const struct buffer *text = &formatter->text;
	bool is_filter = !strcmp(path, "-");
	size_t same = 0;

	if (is_filter ? !read_standard_input(formatter)
		      : refuses(formatter, path) || !source_read(source, path, &formatter->diags))
		return;
	if (!layout_json(source, formatter->indent, &formatter->text, &formatter->diags))
		return;
	if (is_filter && !formatter->check) {
		fwrite(text->data, 1, text->size, stdout);
		return;
	}
	if (!source->mark->size) {
		while (same < text->size && same < source->size &&
		       text->data[same] == source->text[same])
			same++;
		if (same == text->size && same == source->size)
			return;
	}
	if (formatter->check) {
		diag_error(&formatter->diags, source_place(source, same), NULL,
			   "the layout differs from here on; run 'pmutab-gen fmt' on this file");
		return;
	}
	if (!rewrites_add(&formatter->rewrites, &(struct rewrite_request){ .name = path,
									   .digest = source->digest,
									   .text = text }))
		diag_unwritten(&formatter->diags, &formatter->rewrites.failure);
}

enum status command_fmt(int argc, char **argv)
{
	struct formatter formatter = { .indent = INDENT_OWN, .source.takes_digest = true };
	const struct option_row rows[] = {
		{ 0, "check", NULL, "write nothing, and name the files that would change",
		  .flag = &formatter.check },
		{ 0, "indent", "N", "indent by N spaces, or by 'tab', whatever the file has",
		  .take = take_indent, .context = &formatter.indent },
		{ 0 },
	};
	char **path = options_parse(&usage, rows, argc, argv);

	if (!*path)
		usage_error("expected at least one FILE");
	pool_prepare(1);
	for (; *path; path++)
		format_file(&formatter, *path);
	if (!rewrites_commit(&formatter.rewrites))
		diag_unwritten(&formatter.diags, &formatter.rewrites.failure);
	rewrites_free(&formatter.rewrites);
	source_free(&formatter.source);
	buffer_free(&formatter.text);
	return diags_report(&formatter.diags);
}
