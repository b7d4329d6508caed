// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Allocates on a machine that was compiled in, with no sysfs and no malloc(). */
#include <pmutab/pmutab.h>
#include <stdio.h>

int main(void)
{
	static char scratch[PMUTAB_ALLOC_SCRATCH(24, 2)];
	const struct pmutab_request request = { .size = sizeof(request),
						.count = 4,
						.scratch = scratch,
						.scratch_size = sizeof(scratch) };
	unsigned long words[PMUTAB_CPUSET_WORDS(24)] = { 0 };
	struct pmutab_cpuset cpus = PMUTAB_CPUSET_ON(words);
	struct pmutab_error error;
	const struct pmutab_topology *board =
		pmutab_machine_find(pmutab_builtin_tables(), "example-hybrid", &error);
	char list[64];

	if (!board || pmutab_alloc(board, &request, &cpus, &error)) {
		fprintf(stderr, "%s\n", error.message);
		return 1;
	}
	pmutab_cpuset_format(&cpus, list, sizeof(list));
	puts(list);
	return 0;
}
