/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Tells which perf a pmu-events.h belongs to, by what it declares. */
#ifndef PMUTAB_GEN_EMIT_HEADER_H
#define PMUTAB_GEN_EMIT_HEADER_H

#include "gen/read/source.h"

/* The target's name, or NULL after reporting each part that keeps the nearest one from fitting. */
const char *header_target(const struct source *source, struct diags *diags);

#endif
