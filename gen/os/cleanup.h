/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What must be undone however the program ends: by exit(), or by a signal that can be caught. */
#ifndef PMUTAB_GEN_OS_CLEANUP_H
#define PMUTAB_GEN_OS_CLEANUP_H

#include <signal.h>

/*
 * The hook must be safe in a signal handler, and harmless when there is nothing to undo. The last
 * to be added runs first.
 */
void cleanup_add(void (*hook)(void));

/* Brackets a change to what a hook reads. */
void cleanup_defer(sigset_t *saved);
void cleanup_resume(const sigset_t *saved);

/* A new worker calls this: the hooks are its parent's. */
void cleanup_forget(void);

#endif
