/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A record's two descriptions, with the notes that other keys add to them. */
#ifndef PMUTAB_GEN_MODEL_DESCRIPTION_H
#define PMUTAB_GEN_MODEL_DESCRIPTION_H

#include "gen/model/values.h"

/* Queues the texts for the fields. The record's PMU must be set. */
void describe_record(struct converter *converter, struct record *record);

#endif
