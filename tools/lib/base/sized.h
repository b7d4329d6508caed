/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Callers' structs that start with their size_t size, whichever release they were compiled for. */
#ifndef PMUTAB_BASE_SIZED_H
#define PMUTAB_BASE_SIZED_H

#include <pmutab/error.h>
#include <stddef.h>

/*
 * Copies their options into @ours. Fields that an older caller lacks, and all of them if @theirs
 * is NULL, become zero. Fails with -EINVAL if the size is unset, or if a newer caller has set a
 * field that this release does not know.
 */
int pmutab__copy_options(void *ours, size_t size, const void *theirs, struct pmutab_error *error);

/* Fills their result. Keeps its size field, and zeroes what is newer than @ours. */
int pmutab__copy_out(void *theirs, const void *ours, size_t our_size, struct pmutab_error *error);

#endif
