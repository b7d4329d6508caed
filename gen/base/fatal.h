/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Exit statuses, and the failures that the generator cannot go on from. */
#ifndef PMUTAB_GEN_BASE_FATAL_H
#define PMUTAB_GEN_BASE_FATAL_H

#include <stddef.h>

enum status {
	STATUS_OK,
	STATUS_BAD_INPUT,
	STATUS_TROUBLE, /* wrong usage, or a failure of the system */
};

/* Prints the message and exits with STATUS_TROUBLE. */
__attribute__((noreturn, format(printf, 1, 2))) void fatal(const char *format, ...);

/*
 * Makes fatal() silent and abrupt, for a worker: its parent redoes the task and does the telling.
 */
void fatal_be_silent(void);

/* These never return NULL. */
__attribute__((returns_nonnull)) void *must_realloc(void *memory, size_t size);
__attribute__((returns_nonnull)) void *must_calloc(size_t count, size_t size);

#endif
