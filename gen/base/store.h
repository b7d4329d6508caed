/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The store: one arena for all that is read, kept until the program ends. It is mapped before the
 * workers fork, so a pointer into it means the same in every process. Nothing in it takes a lock,
 * so a worker that is killed or stopped at any instruction holds nobody up.
 */
#ifndef PMUTAB_GEN_BASE_STORE_H
#define PMUTAB_GEN_BASE_STORE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define HUGE_PAGE ((size_t)2 << 20)

/* Offset 0 is preceded and followed by zero bytes that are never handed out. */
extern char *store_base;

/* Maps the store, once. An unshared store is quicker, but no worker can fill it. */
void store_open(bool shared);
bool store_is_shared(void);

/* The whole huge pages that will be in use once *size more bytes are. Sets *size to theirs. */
char *store_pages(size_t *size);

/* A new worker calls this, since its parent goes on filling the chunk that both have inherited. */
void store_leave_chunk(void);

/* For a fuzzer, between inputs and through intern_reset(): takes back all that was handed out. */
void store_reset(void);

/* Zeroed memory, aligned to 8 bytes. */
__attribute__((returns_nonnull)) void *store_alloc(size_t size);

/* A copy with a NUL after it. */
__attribute__((returns_nonnull)) void *store_copy(const void *bytes, size_t size);

/* A copy of an ARRAY's items. */
#define store_array(array) store_copy((array)->at, (array)->count * sizeof(*(array)->at))

__attribute__((format(printf, 1, 0), returns_nonnull)) char *store_vprintf(const char *format,
									   va_list arguments);
__attribute__((format(printf, 1, 2), returns_nonnull)) char *store_printf(const char *format, ...);

#endif
