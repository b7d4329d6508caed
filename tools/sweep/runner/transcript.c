// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The log keeps its start and its end. The output is read for figures and errors after the run. */
#include "tools/sweep/runner/transcript.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/param.h>
#include <unistd.h>

#include "tools/common/clock.h"
#include "tools/sweep/base/file.h"

#define LOG_START (48 << 20)
#define LOG_END (16 << 20)
#define MOST_UNREAD (64 << 20) /* of one stream */

static bool tells_of(const struct buffer *text, int error)
{
	return text->size &&
	       memmem(text->data, text->size, strerror(error), strlen(strerror(error)));
}

static void read_stream(struct transcript *transcript, enum stream stream)
{
	struct buffer *unread = &transcript->unread[stream];
	double start = steady_clock();

	transcript->tells_of_full_disk |= tells_of(unread, ENOSPC);
	transcript->tells_of_quota |= tells_of(unread, EDQUOT);
	output_feed(transcript->output, stream, unread->data, unread->size);
	unread->size = 0;
	transcript->seconds += steady_clock() - start;
}

static void add_to_log(struct transcript *transcript, const char *bytes, size_t size)
{
	for (size_t piece; size; bytes += piece, size -= piece, transcript->size += piece) {
		size_t at;

		if (transcript->size < LOG_START) {
			piece = MIN(size, LOG_START - transcript->size);
			write_all(transcript->log, bytes, piece);
			continue;
		}
		at = (transcript->size - LOG_START) % LOG_END;
		piece = MIN(size, LOG_END - at);
		transcript->ring = transcript->ring ?: xcalloc(LOG_END, 1);
		memcpy(transcript->ring + at, bytes, piece);
	}
}

void transcript_take(void *context, int descriptor, const char *bytes, size_t size)
{
	enum stream stream = descriptor == STDOUT_FILENO ? STREAM_OUT : STREAM_ERROR;
	struct transcript *transcript = context;

	add_to_log(transcript, bytes, size);
	buffer_add(&transcript->unread[stream], bytes, size);
	if (transcript->unread[stream].size >= MOST_UNREAD)
		read_stream(transcript, stream);
}

void transcript_finish(struct transcript *transcript)
{
	uint64_t beyond = transcript->size - LOG_START;
	size_t at = beyond % LOG_END;

	for (enum stream stream = 0; stream < STREAMS; stream++) {
		read_stream(transcript, stream);
		buffer_free(&transcript->unread[stream]);
	}
	if (!transcript->ring)
		return;
	if (beyond > LOG_END)
		dprintf(transcript->log, "\n[pmutab-sweep: %" PRIu64 " bytes are left out here]\n",
			beyond - LOG_END);
	if (beyond >= LOG_END)
		write_all(transcript->log, transcript->ring + at, LOG_END - at);
	write_all(transcript->log, transcript->ring, at);
	free(transcript->ring);
}
