/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Allocation that ends the program rather than fail. */
#ifndef PMUTAB_CLI_MEMORY_H
#define PMUTAB_CLI_MEMORY_H

#include <pmutab/cpuset.h>

/* Ends the program if a call that can only run out of memory did so. */
void must(int err);
void *must_have(void *pointer);

/* The set as a list, in a buffer that the fourth call from now takes back. */
const char *list_of(const struct pmutab_cpuset *set);

/* Returns the array with room for one more; it doubles whenever @count is a power of two. */
void *with_room(void *array, size_t count, size_t size);

#endif
