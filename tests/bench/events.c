// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * events pmutab EVENT [SYSROOT] | events libpfm4 EVENT: prints the microseconds that starting the
 * library and encoding one event take in this fresh process, page faults included.
 */
#include <perfmon/pfmlib_perf_event.h>
#include <pmutab/pmutab.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static double now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static struct pmutab_catalog *catalog;

static int encode_ours(const char *event, const char *sysroot, struct perf_event_attr *attr)
{
	const struct pmutab_catalog_options options = { .size = sizeof(options),
							.sysroot = sysroot };

	catalog = pmutab_catalog_new(pmutab_builtin_tables(), &options, NULL);
	return !catalog || pmutab_event_encode(catalog, event, attr, sizeof(*attr), NULL);
}

static int encode_theirs(const char *event, struct perf_event_attr *attr)
{
	pfm_perf_encode_arg_t request = { .attr = attr, .size = sizeof(request) };

	return pfm_initialize() ||
	       pfm_get_os_event_encoding(event, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT, &request);
}

int main(int argc, char **argv)
{
	struct perf_event_attr attr = { 0 };
	double start;
	int failed;

	if (argc < 3)
		return 2;
	now_us();
	start = now_us();
	failed = strcmp(argv[1], "pmutab") ? encode_theirs(argv[2], &attr)
					   : encode_ours(argv[2], argv[3], &attr);
	printf("%.1f %u:%#llx\n", now_us() - start, attr.type, (unsigned long long)attr.config);
	pmutab_catalog_free(catalog);
	return failed;
}
