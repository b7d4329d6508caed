// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What libpfm4 makes of each event on standard input: its perf_event_attr's type and config. */
#include <inttypes.h>
#include <perfmon/pfmlib_perf_event.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
	char event[256];

	if (pfm_initialize() != PFM_SUCCESS)
		return 2;
	while (fgets(event, sizeof(event), stdin)) {
		struct perf_event_attr attr = { 0 };
		pfm_perf_encode_arg_t request = { .attr = &attr, .size = sizeof(request) };
		int err;

		event[strcspn(event, "\n")] = '\0';
		err = pfm_get_os_event_encoding(event, PFM_PLM3, PFM_OS_PERF_EVENT, &request);
		if (err)
			printf("%s\tunknown\n", event);
		else
			printf("%s\t%u %#" PRIx64 "\n", event, attr.type, (uint64_t)attr.config);
	}
	pfm_terminate();
	return 0;
}
