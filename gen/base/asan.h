/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* UNDER_ASAN is 1 in a build with AddressSanitizer, where spare memory would hide overruns. */
#ifndef PMUTAB_GEN_BASE_ASAN_H
#define PMUTAB_GEN_BASE_ASAN_H

#if defined(__SANITIZE_ADDRESS__)
#define UNDER_ASAN 1
#elif defined(__has_feature)
#define UNDER_ASAN __has_feature(address_sanitizer)
#else
#define UNDER_ASAN 0
#endif

#endif
