// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Help, the version, and the words for an option that is wrong. */
#include "tools/lib/base/command-line.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

int pmutab__expand_help(int argc, char **argv)
{
	if (argc < 2 || strcmp(argv[1], "help"))
		return argc;
	argc = argc > 2 && argv[2][0] != '-' && strcmp(argv[2], "help") ? 3 : 2;
	argv[1] = argv[argc - 1];
	argv[argc - 1] = (char *)"--help";
	argv[argc] = NULL;
	return argc;
}

bool pmutab__asks_for_help(const char *word)
{
	return !strcmp(word, "-h") || !strcmp(word, "--help");
}

bool pmutab__asks_for_version(const char *word)
{
	return !strcmp(word, "-V") || !strcmp(word, "--version");
}

/* Within a word such as "-zq", getopt has not yet moved on from the word before. */
static const char *word_at_fault(int result, char **argv)
{
	const char *next = result == ':' ? NULL : argv[optind], *letter;

	if (!next || next[0] != '-' || next[1] == '-' || !optopt || optopt > 0xff)
		return argv[optind - 1];
	letter = strchr(next + 1, optopt);
	return letter && letter[1] ? next : argv[optind - 1];
}

struct odd_option pmutab__odd_option(int result, char **argv)
{
	const char *word = word_at_fault(result, argv);
	bool is_long = !strncmp(word, "--", 2);
	char letter[] = { '-', (char)optopt, '\0' };
	struct odd_option odd = { 0 };
	size_t size = sizeof(odd.complaint);

	if (!is_long && optopt > ' ' && optopt < 0x7f)
		word = letter;
	odd.asks_for_version = pmutab__asks_for_version(word);
	if (result == ':')
		snprintf(odd.complaint, size, "%.100s needs a value", word);
	else if (is_long && optopt && strchr(word, '='))
		snprintf(odd.complaint, size, "%.*s takes no value", (int)strcspn(word, "="), word);
	else
		snprintf(odd.complaint, size, "unknown option '%.100s'", word);
	return odd;
}
