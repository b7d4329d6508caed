/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Which architecture some files are for, by what they hold. The answers are perf's: "x86", "arm64".
 */
#ifndef PMUTAB_GEN_MODEL_KINDS_H
#define PMUTAB_GEN_MODEL_KINDS_H

#include "gen/read/source.h"

/* By the first CPU id that tells. NULL if none does. */
const char *kind_of_mapfile(const struct source *mapfile);

/* By the folder's mapfile or, without one, by the keys and names in its JSON. NULL if in doubt. */
const char *kind_of_folder(const char *path);

/* The same for one JSON file. */
const char *kind_of_file(const char *path);

#endif
