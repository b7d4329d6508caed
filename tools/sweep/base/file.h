/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Whole files, folders and locks. */
#ifndef PMUTAB_SWEEP_BASE_FILE_H
#define PMUTAB_SWEEP_BASE_FILE_H

#include <stdint.h>

#include "tools/common/folders.h"
#include "tools/common/memory.h"

/* These return false with errno set. "content" starts empty. */
bool file_read(const char *path, struct buffer *content);
/* The file appears whole or not at all. */
bool file_write(const char *path, const char *data, size_t length);
/* Follows no link, and is not stopped by folders that a task made read-only. */
bool remove_tree(const char *path);
bool remove_in(const char *folder, const char *name);
/* Writes the file, and makes the folders on the way to it. */
bool write_line(const char *folder, const char *name, const char *line);
/* Adds the path of each entry, in no order. */
void list_folder(const char *folder, struct string_list *paths);
/* Whether the file system of the path has less room than that left for this user. */
bool is_short_of_room(const char *path, uint64_t bytes);
bool path_exists(const char *path);

/* Takes the lock without waiting. Returns a descriptor that closes on exec, or -1. */
int lock_take(const char *path);
bool lock_is_held(const char *path);

#endif
