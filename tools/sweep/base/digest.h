/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * 128-bit names for content: SipHash-2-4 under the key 00 01 .. 0f. They are stored, so they must
 * never change. They guard against accident only: who can commit can already run any command.
 */
#ifndef PMUTAB_SWEEP_BASE_DIGEST_H
#define PMUTAB_SWEEP_BASE_DIGEST_H

#include <stddef.h>
#include <stdint.h>

struct digest {
	unsigned char bytes[16];
};

struct digest digest_of(const void *data, size_t length);
/* The first half, as the same number on every machine. */
uint64_t digest_number(struct digest digest);

#endif
