/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Paths, and where they lead. Every new one is in the store. */
#ifndef PMUTAB_GEN_OS_PATHS_H
#define PMUTAB_GEN_OS_PATHS_H

#include <stdbool.h>

/* The folder may be "". */
const char *path_join(const char *folder, const char *name);

/* The part after the last slash. */
const char *path_name(const char *path);

/* The folder that the last name is in: "." if there is no slash. */
const char *path_folder(const char *path);

/* The descriptor that a path such as /proc/self/fd/1 stands for, or -1. */
int path_descriptor(const char *path);

/*
 * Follows links to the file that they lead to, which need not exist, or to a descriptor's name.
 * NULL with errno set for a loop.
 */
const char *path_follow(const char *path);

/* The absolute path without any link. Only the folder must exist. NULL with errno set. */
const char *path_resolve(const char *path);

/* The rest of a resolved path below the folder, however that is spelt. NULL if it lies elsewhere.
 */
const char *path_within(const char *folder, const char *resolved);

/* Whether it is a symbolic link that leads nowhere. */
bool path_is_dead_link(const char *path);

#endif
