/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* All that a file has beside its text: owner, group, mode, flags, ACLs and other attributes. */
#ifndef PMUTAB_GEN_OS_ATTRIBUTES_H
#define PMUTAB_GEN_OS_ATTRIBUTES_H

#include <stdbool.h>

/* Gives the open file those of the named one, and no others. Returns false if it cannot have all.
 */
bool attributes_copy(const char *path, int to);

#endif
