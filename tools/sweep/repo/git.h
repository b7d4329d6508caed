/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The repository in the current folder, through the git command. */
#ifndef PMUTAB_SWEEP_REPO_GIT_H
#define PMUTAB_SWEEP_REPO_GIT_H

#include <stdint.h>

#include "tools/common/memory.h"
#include "tools/sweep/base/catalog.h"

#define ID_BYTES 32 /* SHA-256; SHA-1 leaves the rest zero */
#define ID_TEXT_SIZE (2 * ID_BYTES + 1)
#define MODE_TREE 0040000

/* An object, with the mode that it has in its tree. No padding: it is compared as bytes. */
struct object {
	unsigned char id[ID_BYTES];
	unsigned char id_length, unused;
	unsigned char mode[2]; /* big-endian */
};

/* Reads a full id in hexadecimal. Returns what follows it, or NULL. */
const char *object_parse(struct object *object, const char *text);
char *object_format(const struct object *object, char text[ID_TEXT_SIZE]);
unsigned int object_mode(const struct object *object);
void object_set_mode(struct object *object, unsigned int mode);
/* Reads an entry of a tree object into one whose "id_length" is set. Returns the next, or NULL. */
const char *tree_next(const char *data, const char *end, struct object *entry, const char **name);

/*
 * The absolute path of the git folder that all worktrees share. Ends the program if there is none.
 */
char *git_common_folder(void);
/* The top of the checkout that the current folder is in, or "". A new string, like the next. */
char *git_checkout_folder(void);
/* A path as git reads it on its command line, from the top of the tree. Unchanged if it is outside.
 */
char *git_path_from_top(const char *path);
/* The full id of the commit that a name stands for, or NULL. */
char *git_resolve(const char *name);

/* "data" is NULL for an object of more than the limit, and else good for the call only. */
typedef void (*object_fn)(void *context, size_t index, const char *data, size_t size);

/* Reads the objects with these numbers, in order. Returns NULL, or a new message. */
char *git_read_objects(const struct catalog *objects, const uint32_t *numbers, size_t count,
		       size_t limit, object_fn visit, void *context);

#endif
