/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reading files and folders. No call leaves a descriptor open, or needs more than one. */
#ifndef PMUTAB_GEN_OS_FILES_H
#define PMUTAB_GEN_OS_FILES_H

#include <stdbool.h>
#include <stdint.h>

#include "tools/common/memory.h"

/*
 * Replaces the buffer's text. Returns 0 or an errno: EFBIG for a file over the limit, and ESPIPE
 * for a pipe or a device.
 */
int file_read(const char *path, size_t limit, struct buffer *text);
/* 0 if the file could be read, or else the errno. */
int file_probe(const char *path);

/* In the store. The folder may be "". */
const char *path_join(const char *folder, const char *name);

struct folder_item {
	const char *name; /* in the store */
	bool is_folder; /* else a regular file */
	uint64_t size;
	int error; /* an errno, if it could not be examined */
};

/* A symbolic link that leads nowhere. It is in the store. */
struct dead_link {
	const struct dead_link *next;
	const char *name;
};

struct folder_listing {
	ARRAY(struct folder_item) items;
	const struct dead_link *dead_links; /* in no order, and not among the items */
};

/*
 * Lists regular files and folders by name, following symbolic links and leaving out dangling ones.
 * Returns 0 or an errno. The caller frees items.at.
 */
int folder_list(const char *path, struct folder_listing *listing);

/* Files that are on no disk: paths that start with the prefix are read through these. */
struct overlay {
	const char *prefix;
	int (*read)(struct overlay *overlay, const char *path, size_t limit, struct buffer *text);
	int (*list)(struct overlay *overlay, const char *path, struct folder_listing *listing);
	struct overlay *next;
};

/* The overlay must last as long as files are read. */
void files_add_overlay(struct overlay *overlay);

#endif
