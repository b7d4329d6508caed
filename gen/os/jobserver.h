/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A client of GNU make's jobserver, in its pipe and fifo forms. */
#ifndef PMUTAB_GEN_OS_JOBSERVER_H
#define PMUTAB_GEN_OS_JOBSERVER_H

enum jobserver {
	JOBSERVER_NONE,
	JOBSERVER_READY,
	JOBSERVER_CLOSED, /* make limits the jobs, but gives this recipe no way to ask for more */
};

/*
 * Reads the value of MAKEFLAGS, which may be NULL. Call it before opening any file: make can name
 * descriptors that it has closed, and their numbers would be used again.
 */
enum jobserver jobserver_connect(const char *makeflags);

/* Takes the tokens that are free now, up to the number wanted, and says how many. Never waits. */
unsigned int jobserver_take(unsigned int wanted);

/* Returns every token. Safe in a signal handler. */
void jobserver_give_back(void);

#endif
