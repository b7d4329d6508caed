/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* From the members of one JSON object to a record's fields. */
#ifndef PMUTAB_GEN_MODEL_CONVERT_H
#define PMUTAB_GEN_MODEL_CONVERT_H

#include "gen/model/values.h"

/*
 * Converts the keyed object alone, without regard to ArchStdEvent. A record that is no event gets
 * an encoding only if always_encode is set. Some fields are set only when the converter's queue
 * is flushed.
 */
void convert_object(struct converter *converter, struct record *record, bool always_encode);

void converter_free(struct converter *converter);

#endif
