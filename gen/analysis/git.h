/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* REV:PATH: a folder or file in a revision of the git repository that we are in. */
#ifndef PMUTAB_GEN_ANALYSIS_GIT_H
#define PMUTAB_GEN_ANALYSIS_GIT_H

#include <stdbool.h>
#include <stddef.h>

/*
 * Makes the revision's files readable by their names, "REV:arch/x86/mapfile.csv", with nothing
 * checked out. Returns the path in that form, and sets the size of its "REV:". An
 * argument that is on the disk, or has no colon, is returned as it is, with size 0.
 */
const char *git_mount(const char *argument, size_t *prefix_size);

/* Whether the word is nothing on the disk, and git takes it for a revision. */
bool git_is_revision(const char *word);

/* Ends the git process. What has been read stays readable. */
void git_finish(void);

#endif
