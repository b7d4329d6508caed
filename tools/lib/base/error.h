/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Wording failures and remarks inside the library. */
#ifndef PMUTAB_BASE_ERROR_H
#define PMUTAB_BASE_ERROR_H

#include <errno.h>
#include <pmutab/error.h>
#include <stddef.h>

#define PMUTAB__PRINTF(string, first) __attribute__((format(printf, string, first)))

PMUTAB__PRINTF(4, 5)
void pmutab__set_error(struct pmutab_error *error, int code, int cause, const char *format, ...);

/*
 * Fill @error, if there is one, set errno, and yield @code, a negative errno; the second appends
 * ": " and strerror(). They are macros so that compilers and analysers see what is returned.
 */
#define pmutab__fail(error, code, ...)                                \
	({                                                            \
		int failure_ = (code);                                \
		pmutab__set_error((error), failure_, 0, __VA_ARGS__); \
		failure_;                                             \
	})
#define pmutab__fail_errno(error, code, ...)                                  \
	({                                                                    \
		int failure_ = (code);                                        \
		pmutab__set_error((error), failure_, -failure_, __VA_ARGS__); \
		failure_;                                                     \
	})
#define pmutab__no_memory(error) pmutab__fail(error, -ENOMEM, "out of memory")

PMUTAB__PRINTF(2, 3) void pmutab__log(enum pmutab_log_level level, const char *format, ...);

#endif
