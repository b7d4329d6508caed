/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Generated files, written whole or not at all. Text goes to a nameless file beside the old one,
 * which output_commit() replaces. Devices and pipes are written directly. Any failure is fatal(),
 * and leaves no temporary file.
 */
#ifndef PMUTAB_GEN_OS_OUTPUT_H
#define PMUTAB_GEN_OS_OUTPUT_H

#include <stdbool.h>
#include <time.h>

#include "tools/common/memory.h"

struct output {
	struct buffer text; /* append here, and call output_drain() now and then */

	const char *name; /* as the user gave it; NULL until it is opened */
	const char *path; /* the file to replace, links followed; NULL if nothing is replaced */
	char *temporary;
	int fd;
	bool borrowed; /* the descriptor is not ours to close */
	bool comparing, differs;
	bool early;
	int early_error; /* kept until output_open_late(), since errors in the input come first */
	struct output *next;
};

/* Whether it names a descriptor, a device or a pipe, and so nothing would be replaced. */
bool output_is_stream(const char *name);

/* A NULL name is standard output. */
void output_open(struct output *output, const char *name);

/*
 * For text that may yet be abandoned. It is added to a zeroed output, and waits in memory for
 * output_open_late(), output_open_comparison() or output_abandon(). Before those,
 * output_open_early() lets it flow into a nameless file, where one can be had.
 */
void output_open_early(struct output *output, const char *name);
void output_open_late(struct output *output, const char *name);
void output_abandon(struct output *output);
/* Writes nothing: after output_finish(), differs says whether the file holds other text. */
void output_open_comparison(struct output *output, const char *name);

void output_flush(struct output *output);

/* Flushes a buffer that has grown, so that the text stays in the CPU's cache. */
static inline void output_drain(struct output *output)
{
	if (output->text.size >= 128 << 10 && output->name)
		output_flush(output);
}

/* After the last text: makes the file no newer than the date, or waits until it is on the disk. */
void output_backdate(struct output *output, struct timespec date);
void output_sync(struct output *output);

/* Ends the writing. Finish all of a run's outputs before committing the first. */
void output_finish(struct output *output);
void output_commit(struct output *output);

/* Whether both would replace the same file, however it is spelt. Ask before they are committed. */
bool outputs_collide(const struct output *a, const struct output *b);

#endif
