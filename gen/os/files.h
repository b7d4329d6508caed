/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reading files and folders. No call leaves a descriptor open, or needs more than one. */
#ifndef PMUTAB_GEN_OS_FILES_H
#define PMUTAB_GEN_OS_FILES_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>
#include <time.h>

#include "gen/os/paths.h"
#include "tools/common/memory.h"

/*
 * Replaces the buffer's text. Returns 0 or an errno: EFBIG for a file over the limit, and ESPIPE
 * for a pipe or a device.
 */
int file_read(const char *path, size_t limit, struct buffer *text);
/* 0 if the file could be read, or else the errno. */
int file_probe(const char *path);
/* Tells whether a file still has these bytes. It is never 0. */
uint64_t file_digest(const struct buffer *bytes);

static inline bool same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static inline bool time_is_before(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

struct folder_item {
	const char *name; /* in the store */
	bool is_folder;
	uint64_t size;
	uint64_t inode; /* of a file on the disk; else 0 */
	int error; /* an errno, if it could not be examined: ENOENT for a link that leads nowhere */
};

/* Editors mark a file as open with a hidden link that leads nowhere. */
static inline bool item_is_lock(const struct folder_item *item)
{
	return item->error == ENOENT && item->name[0] == '.';
}

struct folder_listing {
	ARRAY(struct folder_item) items;
	uint64_t inode; /* of a folder on the disk; else 0 */
};

/*
 * Lists files and folders by name, following symbolic links. Returns 0 or an errno. The caller
 * frees items.at.
 */
int folder_list(const char *path, struct folder_listing *listing);

/* Files that are on no disk: paths that start with the prefix are read through these. */
struct overlay {
	const char *prefix;
	int (*read)(struct overlay *overlay, const char *path, size_t limit, struct buffer *text);
	int (*list)(struct overlay *overlay, const char *path, struct folder_listing *listing);
	/* Optional. Moves a place in a file that was converted to the text that it came from. */
	void (*trace)(struct overlay *overlay, const char **path, uint32_t *offset);
	struct overlay *next;
};

/* The overlay must last as long as files are read. */
void files_add_overlay(struct overlay *overlay);

/* NULL for a path on the disk. */
struct overlay *overlay_of(const char *path);

#endif
