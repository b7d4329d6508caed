/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The perf targets: lays a tree out as the data of templates/perf/. */
#ifndef PMUTAB_GEN_EMIT_PERF_H
#define PMUTAB_GEN_EMIT_PERF_H

#include "gen/emit/target.h"

void perf_take_model(struct emit_request *request, const struct model *model);
void perf_emit(struct emit_request *request);
void perf_release(struct emit_request *request);

#endif
