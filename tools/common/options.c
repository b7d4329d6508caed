// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/common/options.h"

#include <getopt.h>

#include "tools/common/number.h"

#define FIRST_LONG_CODE 256
#define OPERAND_CODE 1
#define WIDEST_NAMES 26

static bool is_row(const struct option_row *row)
{
	return row->letter || row->name || row->help;
}

static bool applies(const struct option_row *row, const struct usage *usage)
{
	return !row->group || row->group & usage->groups;
}

static bool value_is_optional(const struct option_row *row)
{
	return row->value && *row->value == '[';
}

/* As in "-e, --events LIST". Returns its length. */
static int spell_row(char *text, size_t size, const struct option_row *row)
{
	char letter[] = { '-', row->letter, row->name ? ',' : '\0', ' ', '\0' };

	return snprintf(text, size, "%s%s%s%s%s", row->letter ? letter : "", row->name ? "--" : "",
			row->name ?: "", row->value && !value_is_optional(row) ? " " : "",
			row->value ?: "");
}

static _Noreturn void show_help(const struct usage *usage, const struct option_row *rows)
{
	const char *command = this_program.command;
	int width = strlen("-h, --help");
	char names[64];

	for (const struct option_row *row = rows; is_row(row); row++) {
		int length = spell_row(names, sizeof(names), row);

		if (applies(row, usage) && row->help && length > width && length <= WIDEST_NAMES)
			width = length;
	}
	printf("usage: %s %s%s%s\n\n%s\n\n", this_program.name, command ?: "", command ? " " : "",
	       usage->synopsis, usage->about);
	for (const struct option_row *row = rows; is_row(row); row++) {
		if (!applies(row, usage) || !row->help)
			continue;
		if (spell_row(names, sizeof(names), row))
			printf("  %-*s  %s\n", width, names, row->help);
		else
			printf("%s%s\n", row == rows ? "" : "\n", row->help);
	}
	printf("  %-*s  show this\n\nExit status: %s\n", width, "-h, --help", usage->statuses);
	if (usage->more_help)
		usage->more_help();
	exit(flush_output(STATUS_OK));
}

static _Noreturn void show_version(void)
{
	printf("%s %s\n", this_program.name, this_program.version);
	exit(flush_output(STATUS_OK));
}

unsigned int options_count(const char *name, const char *text, unsigned int least,
			   unsigned int most)
{
	unsigned int count;

	if (!parse_count(text, least, most, &count))
		usage_error("%s must be " A_COUNT ", not '%s'", name, least, most, text);
	return count;
}

static double take_time(const struct option_row *row, const char *name, const char *text)
{
	double seconds;

	if (!parse_time(text, &seconds))
		usage_error("%s must be " A_TIME ", not '%s'", name, text);
	if (row->ms && (seconds > 86400.0 * row->most || seconds * 1000 + 0.999 < row->least))
		usage_error("%s must be a time from %ums to %ud, not '%s'", name, row->least,
			    row->most, text);
	return seconds;
}

static int take_choice(const struct option_row *row, const char *name, const char *text)
{
	struct string_list words = { 0 };
	int place;

	strings_split(&words, row->words, " ");
	place = strings_find(&words, text);
	if (place < 0) {
		words.count--;
		usage_error("%s must be %s or %s, not '%s'", name, strings_join(&words, ", "),
			    words.at[words.count], text);
	}
	strings_free(&words);
	return place + (int)row->least;
}

static void apply(const struct option_row *row, const char *value)
{
	char name[64] = { '-', row->letter };

	if (row->name)
		snprintf(name, sizeof(name), "--%s", row->name);
	if (row->flag)
		*row->flag = true;
	else if (row->text)
		*row->text = value;
	else if (row->texts)
		strings_add(row->texts, value);
	else if (row->count)
		*row->count = options_count(name, value, row->least, row->most);
	else if (row->seconds)
		*row->seconds = take_time(row, name, value);
	else if (row->ms)
		*row->ms = value ? take_time(row, name, value) * 1000 + 0.999 : UINT32_MAX;
	else if (row->choice)
		*row->choice = take_choice(row, name, value);
	else
		row->take(row->context, name, value);
}

/* The word is the one that getopt was reading. */
static _Noreturn void refuse(int code, const char *word)
{
	char letter[] = { '-', (char)optopt, '\0' };
	bool is_long = !strncmp(word, "--", 2);

	if (!is_long && optopt > ' ' && optopt < 0x7f)
		word = letter;
	if (code == ':')
		usage_error("%.100s needs a value", word);
	if (is_long && optopt && strchr(word, '='))
		usage_error("%.*s takes no value", (int)strcspn(word, "="), word);
	if (!strcmp(word, "-V") || !strcmp(word, "--version"))
		show_version();
	usage_error("unknown option '%.100s'", word);
}

/* What getopt is given. */
struct syntax {
	ARRAY(struct option) names;
	struct buffer letters;
};

static int code_of(const struct option_row *row, const struct option_row *rows)
{
	return row->letter ?: FIRST_LONG_CODE + (int)(row - rows);
}

static void describe(struct syntax *syntax, const struct usage *usage,
		     const struct option_row *rows)
{
	/* With '-', operands come in their turn, so that options may follow them in any
	 * environment. */
	buffer_add_string(&syntax->letters, usage->takes_command ? "+:h" : "-:h");
	*array_push(&syntax->names) = (struct option){ "help", no_argument, NULL, 'h' };
	for (const struct option_row *row = rows; is_row(row); row++) {
		int argument = value_is_optional(row) ? optional_argument : row->value != NULL;

		if (row->name && applies(row, usage))
			*array_push(&syntax->names) =
				(struct option){ row->name, argument, NULL, code_of(row, rows) };
		if (row->letter && applies(row, usage))
			buffer_printf(&syntax->letters, "%c%s", row->letter, row->value ? ":" : "");
	}
	array_push(&syntax->names);
}

char **options_parse(const struct usage *usage, const struct option_row *rows, int argc,
		     char **argv)
{
	static struct syntax syntax; /* so that ending the program from here leaks nothing */
	char **operands = argv + 1;
	int count = 0;

	describe(&syntax, usage, rows);
	for (;;) {
		const char *word = argv[optind];
		int code = getopt_long(argc, argv, syntax.letters.data, syntax.names.at, NULL);
		const struct option_row *row = rows;

		if (code < 0)
			break;
		if (code == 'h')
			show_help(usage, rows);
		if (code == ':' || code == '?')
			refuse(code, word);
		if (code == OPERAND_CODE) {
			operands[count++] = optarg;
			continue;
		}
		while (code_of(row, rows) != code || !applies(row, usage))
			row++;
		apply(row, row->value ? optarg : NULL);
	}
	if (usage->takes_command)
		return argv + optind;
	while (optind < argc)
		operands[count++] = argv[optind++];
	operands[count] = NULL;
	if (count > usage->most_operands)
		usage_error("unexpected argument '%s'%s", operands[usage->most_operands],
			    usage->hint ?: "");
	return operands;
}

int options_expand_help(int argc, char **argv)
{
	if (argc < 2 || strcmp(argv[1], "help"))
		return argc;
	argc = argc > 2 && argv[2][0] != '-' && strcmp(argv[2], "help") ? 3 : 2;
	argv[1] = argv[argc - 1];
	argv[argc - 1] = (char *)"--help";
	argv[argc] = NULL;
	return argc;
}

void options_no_command(const char *word, void (*put_help)(FILE *out))
{
	if (!word || !strcmp(word, "-h") || !strcmp(word, "--help")) {
		put_help(word ? stdout : stderr);
		exit(flush_output(word ? STATUS_OK : STATUS_TROUBLE));
	}
	if (!strcmp(word, "-V") || !strcmp(word, "--version"))
		show_version();
	usage_error("unknown %s '%s'", *word == '-' ? "option" : "command", word);
}
