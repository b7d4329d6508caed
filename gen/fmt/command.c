// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab-gen fmt: its command line, and replacing the files. */
#include <getopt.h>
#include <stdio.h>
#include <sys/stat.h>

#include "gen/base/bytes.h"
#include "gen/commands.h"
#include "gen/fmt/layout.h"
#include "gen/os/output.h"
#include "gen/os/pool.h"
#include "gen/read/report.h"

static const char help[] =
	"usage: pmutab-gen fmt [OPTION...] FILE...\n"
	"\n"
	"Lays out event files with one key on each line, as UTF-8 with LF line ends. Each keeps\n"
	"its indent, the order of its keys and the spelling of its values. A link stays a link.\n"
	"\n"
	"  --check     write nothing, and name the files that would change\n"
	"  --indent N  indent by N spaces, or by 'tab', whatever the file has\n"
	"\n"
	"Exit status: 0 done, 1 a file is not JSON or --check names one, 2 wrong usage or a system\n"
	"failure.\n";

struct formatter {
	int indent;
	bool check;
	struct source source;
	struct buffer text;
	struct diags diags;
};

static int parse_indent(const char *word)
{
	char *end;
	unsigned long width = strtoul(word, &end, 10);

	if (!strcmp(word, "tab"))
		return INDENT_TAB;
	if (!is_digit(*word) || *end || !width || width > WIDEST_INDENT)
		usage_error("fmt", "--indent must be tab or a whole number from 1 to %d, not '%s'",
			    WIDEST_INDENT, word);
	return (int)width;
}

static void parse_options(struct formatter *formatter, int argc, char **argv)
{
	static const struct option known[] = {
		{ "check", no_argument, NULL, 'c' },
		{ "indent", required_argument, NULL, 'i' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};

	for (int option; (option = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
		if (option == 'c') {
			formatter->check = true;
		} else if (option == 'i') {
			formatter->indent = parse_indent(optarg);
		} else if (option == 'h') {
			fputs(help, stdout);
			exit(STATUS_OK);
		} else {
			option_error("fmt", option, argv);
		}
	}
	if (optind == argc)
		usage_error("fmt", "expected at least one FILE");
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

/* A file that is right already is not touched, so that make rebuilds nothing. */
static void format_file(struct formatter *formatter, const char *path)
{
	struct source *source = &formatter->source;
	const struct buffer *text = &formatter->text;
	struct output output;
	size_t same = 0;

	if (refuses(formatter, path) || !source_read(source, path, &formatter->diags) ||
	    !layout_json(source, formatter->indent, &formatter->text, &formatter->diags))
		return;
	if (source->encoding.unit == 1 && !source->encoding.mark) {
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
	output_open(&output, path);
	buffer_add(&output.text, text->data, text->size);
	output_finish(&output);
	output_commit(&output);
}

enum status command_fmt(int argc, char **argv)
{
	struct formatter formatter = { .indent = INDENT_OWN };

	parse_options(&formatter, argc, argv);
	pool_prepare(1);
	for (int i = optind; i < argc; i++)
		format_file(&formatter, argv[i]);
	source_free(&formatter.source);
	buffer_free(&formatter.text);
	return diags_report(&formatter.diags);
}
