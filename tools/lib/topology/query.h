/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the allocator asks of a topology beyond the public calls. */
#ifndef PMUTAB_TOPOLOGY_QUERY_H
#define PMUTAB_TOPOLOGY_QUERY_H

#include <pmutab/topology.h>

/* Whether @name is the kind's name, core name or PMU, in any case. */
bool pmutab__kind_is_called(const struct pmutab_kind *kind, const char *name);

#endif
