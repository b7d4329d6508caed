/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Repeats a system call that a signal interrupts. glibc has a macro for it, and musl has none. */
#ifndef PMUTAB_BASE_RETRY_H
#define PMUTAB_BASE_RETRY_H

#include <errno.h>

#define UNINTERRUPTED(call)                                        \
	({                                                         \
		long result_;                                      \
		while ((result_ = (call)) == -1 && errno == EINTR) \
			continue;                                  \
		result_;                                           \
	})

#endif
