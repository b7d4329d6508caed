/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Watching a program's own calls to the heap. Link with --wrap for each function in heap.c. */
#ifndef PMUTAB_TESTS_ALLOC_HEAP_H
#define PMUTAB_TESTS_ALLOC_HEAP_H

extern unsigned long heap_calls;
/* The call that brings @heap_calls to this number fails; 0 for none. */
extern unsigned long heap_failing_call;

#endif
