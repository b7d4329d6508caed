// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Any bytes as a task's output give one signature, wherever the pipe cuts them. */
#include "tools/sweep/runner/output.h"

#include "tests/fuzz/fuzz.h"

static uint64_t sign(const char *data, size_t size, size_t cut)
{
	struct output *output = output_new("", "/tree");
	struct result result = { .status = 1 };

	output_feed(output, STREAM_ERROR, data, cut);
	output_feed(output, STREAM_ERROR, data + cut, size - cut);
	output_finish(output, &result);
	result_free(&result);
	return result.signature;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (sign((const char *)data, size, 0) != sign((const char *)data, size, size / 2))
		abort();
	return 0;
}
