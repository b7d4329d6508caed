/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Giving new text to files that people wrote, all of them or none. The text is on the disk before
 * it takes the old one's place, and a file keeps its owner, group, mode, attributes and hard links.
 */
#ifndef PMUTAB_GEN_OS_REWRITE_H
#define PMUTAB_GEN_OS_REWRITE_H

#include <stdint.h>

#include "tools/common/memory.h"

/* The digest of a file that does not exist. */
#define NO_FILE 0

#define HAS_CHANGED "it has changed since it was read; run this again"

struct rewrite_request {
	const char *name; /* lasts as long as the program */
	const char *folder; /* that no link may lead out of; NULL for the one that the name is in */
	uint64_t digest; /* file_digest() of the bytes that were read, or NO_FILE */
	const struct buffer *text;
};

struct rewrite_failure {
	const char *name, *reason;
	bool trouble; /* the system failed; else the file was refused */
};

/* Zeroed at first. */
struct rewrites {
	ARRAY(struct rewrite *) files;
	struct rewrite_failure failure; /* set by the last call that returned false */
};

/*
 * Prepares one file, and changes nothing yet. It refuses a file that is read-only, has changed
 * since it was read, or lies outside the folder. The others can still be committed after that.
 * A file may be added again under another name, but only with the same text.
 */
bool rewrites_add(struct rewrites *rewrites, const struct rewrite_request *request);

/* If one file has changed meanwhile or cannot be written, all keep their old text. */
bool rewrites_commit(struct rewrites *rewrites);

/* Drops what was not committed, and leaves no temporary file. */
void rewrites_free(struct rewrites *rewrites);

#endif
