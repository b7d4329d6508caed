/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The command line of one command: a table of options drives both its parsing and its help. */
#ifndef PMUTAB_COMMON_OPTIONS_H
#define PMUTAB_COMMON_OPTIONS_H

#include <stdint.h>

#include "tools/common/memory.h"

/*
 * An option sets the one of its pointers that is not NULL. A row with only help is a heading, a row
 * without help is not shown, and a zeroed row ends the table.
 */
struct option_row {
	char letter; /* or 0 */
	const char *name; /* or NULL */
	const char *value; /* its name in the help, "[=NAME]" if it is optional, or NULL */
	const char *help;

	bool *flag;
	const char **text;
	struct string_list *texts; /* gets one more each time */
	unsigned int *count; /* from least to most */
	double *seconds;
	/* A time from "least" milliseconds to "most" days. UINT32_MAX if it is given no value. */
	uint32_t *ms;
	int *choice; /* "least" for the first word, one more for the next, and so on */
	/* For any other kind. It gets the option as messages spell it, and NULL for no value. */
	void (*take)(void *context, const char *option, const char *value);

	void *context;
	const char *words; /* with spaces between them */
	unsigned int least, most;
	unsigned int group; /* if not 0, the row counts only for a usage that has this bit */
};

struct usage {
	const char *synopsis; /* what follows the command's name */
	const char *about;
	const char *statuses; /* what each exit status means */
	int most_operands;
	const char *hint; /* for one operand too many; may be NULL */
	bool takes_command; /* the first operand ends the options */
	unsigned int groups;
	void (*more_help)(void); /* may be NULL */
};

#define ANY_NUMBER INT32_MAX

/*
 * Returns the operands, with a NULL after them. argv[0] is the command's name. It ends the program
 * on wrong usage, and after the help or the version, which every command has without a row.
 */
char **options_parse(const struct usage *usage, const struct option_row *rows, int argc,
		     char **argv);

/* An operand that must be a whole number. */
unsigned int options_count(const char *name, const char *text, unsigned int least,
			   unsigned int most);

/* Turns "help" into "--help", and "help COMMAND" into "COMMAND --help". Returns the new argc. */
int options_expand_help(int argc, char **argv);

/*
 * For a program of commands, whose first argument names none: gives its help or its version if that
 * is what was asked, or else a usage error.
 */
_Noreturn void options_no_command(const char *word, void (*put_help)(FILE *out));

#endif
