/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Making folders, and filling files. Each returns false with errno set. */
#ifndef PMUTAB_COMMON_FOLDERS_H
#define PMUTAB_COMMON_FOLDERS_H

#include <stdbool.h>
#include <stddef.h>

bool make_folders(const char *path);
bool make_parent_folders(const char *path);
bool write_all(int fd, const char *data, size_t length);

#endif
