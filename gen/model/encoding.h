/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The "event" string that tells perf how to program a counter: "event=0xc4,umask=1". */
#ifndef PMUTAB_GEN_MODEL_ENCODING_H
#define PMUTAB_GEN_MODEL_ENCODING_H

#include "gen/model/values.h"

/* Queues the text for the field. */
void encode_object(struct converter *converter, intern_id *field);

/*
 * The encoding that perf wants for a few names whatever their files say, or 0. Intel lists these
 * by their fixed counters, and perf wants the architectural codes.
 */
intern_id encoding_of_name(const struct dialect *dialect, intern_id name);

/* Reads a decimal or 0x number of up to 64 bits, with spaces around it. */
bool encoding_parse_number(struct value value, uint64_t *number);

#endif
