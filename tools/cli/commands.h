/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The subcommands. Each gets its own name as argv[0], and returns the exit status. */
#ifndef PMUTAB_CLI_COMMANDS_H
#define PMUTAB_CLI_COMMANDS_H

int cmd_list(int argc, char **argv);
int cmd_topo(int argc, char **argv);
int cmd_alloc(int argc, char **argv);
int cmd_run(int argc, char **argv);
int cmd_compare(int argc, char **argv);
int cmd_leases(int argc, char **argv);
int cmd_reclaim(int argc, char **argv);
int cmd_host(int argc, char **argv);

#endif
