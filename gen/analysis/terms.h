/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Encodings by value: "umask=16" and "umask=0x10" program the same counter. */
#ifndef PMUTAB_GEN_ANALYSIS_TERMS_H
#define PMUTAB_GEN_ANALYSIS_TERMS_H

#include <stdbool.h>

#include "gen/base/intern.h"

/* The encoding with every number in short hex, and without its sampling period unless asked. */
intern_id terms_by_value(intern_id encoding, bool with_period);

/* Whether the list of terms holds this one, which is size bytes long. */
bool terms_contain(const char *terms, const char *term, size_t size);

#endif
