/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The text, which takes as long to compile as all the rest. If PMUTAB_TEXT_APART is defined for
 * both generated files, the second one compiles it, and make can run the two compilers at once.
 */
#ifndef PMUTAB_TEMPLATES_PERF_LITERAL_H
#define PMUTAB_TEMPLATES_PERF_LITERAL_H

#ifdef PMUTAB_TEXT_APART
extern const char pmutab_text[] __attribute__((__visibility__("hidden")));
#define PMUTAB_TEXT_STORAGE
#else
#define PMUTAB_TEXT_STORAGE static
#endif

#if !defined(PMUTAB_TEXT_APART) || defined(PMUTAB_TEXT_ONLY)
/* clang-format off */
PMUTAB_TEXT_STORAGE const char pmutab_text[] =
	/* slot text */
	""
	/* end of slot */
	;
/* clang-format on */
#endif

#endif
