/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reading the few files of sysfs that the library does not. */
#ifndef PMUTAB_CLI_SYSFS_H
#define PMUTAB_CLI_SYSFS_H

#include "tools/common/memory.h"

/* A new copy of the file's first page, less its last line end; or NULL. The path is a format. */
PRINTF_LIKE(1, 2) char *read_small_file(const char *path, ...);

/* Adds the names in @folder that match the shell pattern, in the order of versions. */
void list_folder(struct string_list *names, const char *folder, const char *pattern);

#endif
