// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Holds one CPU, moves onto it, does some work there, and gives it back.
 *
 *	cc lease.c -lpmutab && ./a.out
 */
#include <pmutab/lease.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
	struct pmutab_request request = { .size = sizeof(request), .count = 1 };
	struct pmutab_lease_options options = {
		.size = sizeof(options),
		.request = &request,
		.label = "example",
		.wait_ms = 10000,
	};
	const struct pmutab_lease_info *info;
	struct pmutab_lease *lease;
	struct pmutab_error error;
	char cpus[64];
	int err;

	if (argc > 1 && !strcmp(argv[1], "--affinity"))
		options.enforcement = PMUTAB_ENFORCE_AFFINITY;
	lease = pmutab_lease_acquire(&options, &error);
	if (!lease) {
		fprintf(stderr, "%s\n", error.message);
		return 1;
	}

	err = pmutab_lease_enter(lease);
	if (err) {
		fprintf(stderr, "cannot enter the lease: %s\n", strerror(-err));
	} else {
		info = pmutab_lease_info(lease);
		pmutab_cpuset_format(&info->cpus, cpus, sizeof(cpus));
		printf("working on CPU %s, held by %s\n", cpus,
		       pmutab_enforcement_name(info->enforcement));
	}

	if (pmutab_lease_release(lease, &error)) {
		fprintf(stderr, "%s\n", error.message);
		return 1;
	}
	return err ? 1 : 0;
}
