// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The pipes that bring the command's output to a caller who has asked for it. */
#include "tools/lib/job/job.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

int pmutab__output_open(struct pmutab_job *job)
{
	for (int i = 0; job->options.output && i < NR_STREAMS; i++) {
		if (pipe2(job->pipes[i], O_CLOEXEC))
			return -errno;
	}
	return 0;
}

static size_t pass_on(struct pmutab_job *job, int stream)
{
	char block[16384];
	ssize_t length = read(job->pipes[stream][0], block, sizeof(block));

	if (length <= 0)
		return 0;
	job->options.output(job->options.context, STDOUT_FILENO + stream, block, length);
	return length;
}

/* Only what is there now: a writer that could not be killed might never stop. */
void pmutab__output_pass_on(struct pmutab_job *job)
{
	for (int i = 0; job->options.output && i < NR_STREAMS; i++) {
		int waiting = 0;
		size_t length = 1;

		ioctl(job->pipes[i][0], FIONREAD, &waiting);
		for (; waiting > 0 && length; waiting -= length)
			length = pass_on(job, i);
	}
}

void pmutab__output_close(struct pmutab_job *job)
{
	for (int i = 0; i < 2 * NR_STREAMS; i++) {
		int *end = &job->pipes[i / 2][i % 2];

		if (*end >= 0)
			close(*end);
		*end = -1;
	}
}
