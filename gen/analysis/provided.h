/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The events that perf or the kernel provides, which no model has to list. */
#ifndef PMUTAB_GEN_ANALYSIS_PROVIDED_H
#define PMUTAB_GEN_ANALYSIS_PROVIDED_H

#include <stdbool.h>

#include "gen/base/nearest.h"

/* The name is in lower case. */
bool event_is_provided(const char *arch, const char *name);

void offer_provided_events(struct nearest *nearest);

#endif
