// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Counts a command and its children: events-count make -j8 */
#include <pmutab/pmutab.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* The child waits at a pipe, so that the counters are in place before its exec starts them. */
static int run(struct pmutab_counters *counters, char **command, struct pmutab_error *error)
{
	int gate[2], failed;
	pid_t child;
	char word;

	if (pipe(gate) || (child = fork()) < 0) {
		snprintf(error->message, sizeof(error->message), "cannot start %s", command[0]);
		return -1;
	}
	if (!child) {
		close(gate[1]);
		if (read(gate[0], &word, 1) == 0)
			execvp(command[0], command);
		_exit(127);
	}
	failed = pmutab_counters_attach(counters, child, error);
	close(gate[0]);
	close(gate[1]);
	waitpid(child, NULL, 0);
	return failed ? failed : pmutab_counters_read(counters, NULL, error);
}

int main(int argc, char **argv)
{
	const struct pmutab_counters_options options = { .size = sizeof(options),
							 .events = "task-clock,page-faults",
							 .metrics = "ipc" };
	struct pmutab_error error = { .message = "name a command" };
	struct pmutab_catalog *catalog = pmutab_catalog_new(pmutab_builtin_tables(), NULL, &error);
	struct pmutab_counters *counters =
		catalog ? pmutab_counters_new(catalog, &options, &error) : NULL;
	int failed = !counters || argc < 2 || run(counters, argv + 1, &error);
	const struct pmutab_result *result;

	for (size_t i = 0; !failed && (result = pmutab_counters_result(counters, i)); i++) {
		if (result->status == PMUTAB_RESULT_OK)
			printf("%s: %.10g %s\n", result->label, result->value, result->unit);
		else
			printf("%s: %s\n", result->label, result->reason);
	}
	if (failed)
		fprintf(stderr, "%s\n", error.message);
	pmutab_counters_free(counters);
	pmutab_catalog_free(catalog);
	return failed;
}
