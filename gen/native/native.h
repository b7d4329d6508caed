/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The native target: tables for libpmutab. */
#ifndef PMUTAB_GEN_NATIVE_NATIVE_H
#define PMUTAB_GEN_NATIVE_NATIVE_H

#include "gen/emit/target.h"

/* Reads the base tree and the topology files, and lays the tables out; errors go to the tree. */
void native_prepare(struct emit_request *request);
void native_emit(struct emit_request *request);
void native_release(struct emit_request *request);

#endif
