/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The PMU that an event's Unit names. */
#ifndef PMUTAB_GEN_MODEL_UNITS_H
#define PMUTAB_GEN_MODEL_UNITS_H

#include "gen/model/values.h"

intern_id unit_to_pmu(struct converter *converter);

#endif
