/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the three programs' command lines have in common. Nothing here prints. */
#ifndef PMUTAB_BASE_COMMAND_LINE_H
#define PMUTAB_BASE_COMMAND_LINE_H

#include <stdbool.h>

/* Turns "help" into "--help", and "help COMMAND" into "COMMAND --help". Returns the new @argc. */
int pmutab__expand_help(int argc, char **argv);

/* Whether @word is "-h" or "--help"; and whether it is "-V" or "--version". */
bool pmutab__asks_for_help(const char *word);
bool pmutab__asks_for_version(const char *word);

struct odd_option {
	bool asks_for_version; /* which every command takes, without a row for it */
	char complaint[160];
};

/* Explains the '?' or ':' of a getopt_long() whose short options start with ':'. */
struct odd_option pmutab__odd_option(int result, char **argv);

#endif
