/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The parts that each release's pmu-events.h has. */
#ifndef PMUTAB_GEN_RELEASE_INTERFACE_H
#define PMUTAB_GEN_RELEASE_INTERFACE_H

#include "gen/release/header.h"
#include "gen/release/releases.h"

/* Counts the parts that only one of the two has. If diags is not NULL, it reports the first. */
size_t interface_misfits(const struct header *header, const struct release *release,
			 struct diags *diags);

#endif
