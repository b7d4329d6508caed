/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The commands of pmutab-gen. Each takes its own name as argv[0], and returns the exit status. */
#ifndef PMUTAB_GEN_COMMANDS_H
#define PMUTAB_GEN_COMMANDS_H

#include "tools/common/options.h"

enum status command_generate(int argc, char **argv);
enum status command_check(int argc, char **argv);
enum status command_diff(int argc, char **argv);
enum status command_fmt(int argc, char **argv);
enum status command_import(int argc, char **argv);
enum status command_pmus(int argc, char **argv);
enum status command_show(int argc, char **argv);
enum status command_targets(int argc, char **argv);
enum status command_workers(int argc, char **argv);

/* All but generation, which has no name. Ends with zeros. */
extern const struct gen_command {
	const char *name, *summary;
	enum status (*run)(int argc, char **argv);
} gen_commands[];

/* Rows for the commands' tables of options. The target stays NULL for "auto". */
#define JOBS_OPTION(jobs)                                                                 \
	{                                                                                 \
		'j', "jobs", "N", "use N processes, in place of one for each usable CPU", \
			.count = (jobs), .least = 1, .most = UINT32_MAX                   \
	}
#define TARGET_OPTION(target, help)                                              \
	{                                                                        \
		0, "target", "T", help, .take = take_target, .context = (target) \
	}
#define MODEL_OPTION(model, help)                                             \
	{                                                                     \
		0, "model", "M", help, .take = take_model, .context = (model) \
	}
#define PMUS_OPTION(files)                                                                         \
	{                                                                                          \
		0, "pmus", "F", "hold a CPU to the PMUs that 'pmutab-gen pmus' has recorded in F", \
			.texts = (files)                                                           \
	}

void take_model(void *model, const char *option, const char *name);
void take_target(void *target, const char *option, const char *name);

#endif
