/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The commands of pmutab-gen. Each takes its own name as argv[0], and returns the exit status. */
#ifndef PMUTAB_GEN_COMMANDS_H
#define PMUTAB_GEN_COMMANDS_H

#include "gen/base/fatal.h"

enum status command_generate(int argc, char **argv);
enum status command_check(int argc, char **argv);
enum status command_diff(int argc, char **argv);
enum status command_fmt(int argc, char **argv);
enum status command_show(int argc, char **argv);
enum status command_targets(int argc, char **argv);
enum status command_workers(int argc, char **argv);

/*
 * Prints the message and a pointer to the command's --help, and exits. command is "" to generate.
 */
__attribute__((noreturn, format(printf, 2, 3))) void usage_error(const char *command,
								 const char *format, ...);

/* For getopt_long()'s '?' and ':', given an option string that starts with ':'. */
__attribute__((noreturn)) void option_error(const char *command, int result, char **argv);

/* The argument of --target; NULL for "auto". */
const char *must_be_target(const char *command, const char *name);

/* The argument of -j. */
unsigned int must_be_jobs(const char *command, const char *argument);

/* One line for each command but generation. */
void list_commands(void);

#endif
