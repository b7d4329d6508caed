// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * The library's answers as lines of text, for the test scripts. It links to any tables.
 *
 *   probe encode SYSROOT CPUID			events on standard input
 *   probe terms CPUID...			what the tables hold for each
 *   probe metric SYSROOT CPUID NAME [EVENT=COUNT...]
 *   probe count SYSROOT CPUID CPUS EVENTS METRICS	against the kernel of kernel.c
 *
 * An empty argument stands for none.
 */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <math.h>
#include <pmutab/pmutab.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct pmutab_error error;

static struct pmutab_catalog *open_catalog(const char *sysroot, const char *cpuid)
{
	const struct pmutab_catalog_options options = { .size = sizeof(options),
							.sysroot = sysroot,
							.cpuid = *cpuid ? cpuid : NULL };
	struct pmutab_catalog *catalog =
		pmutab_catalog_new(pmutab_builtin_tables(), &options, &error);

	if (!catalog) {
		puts(error.message);
		exit(1);
	}
	return catalog;
}

static int print_encoding(const struct pmutab_encoding *encoding, void *event)
{
	const struct perf_event_attr *attr = encoding->attr;

	printf("%s\t%s\t%u %#" PRIx64 " %#" PRIx64 " %#" PRIx64 " %s%s%s\t%s\t%g%s\n",
	       (const char *)event, encoding->pmu, attr->type, (uint64_t)attr->config,
	       (uint64_t)attr->config1, (uint64_t)attr->config2, attr->exclude_user ? "-" : "u",
	       attr->exclude_kernel ? "-" : "k", attr->exclude_hv ? "-" : "h", encoding->cpus,
	       encoding->scale, encoding->unit);
	return 0;
}

static int encode(const struct pmutab_catalog *catalog)
{
	char event[4096];

	while (fgets(event, sizeof(event), stdin)) {
		event[strcspn(event, "\n")] = '\0';
		if (pmutab_event_for_each_encoding(catalog, event, print_encoding, event, &error))
			printf("%s\terror\t%s\n", event, error.message);
	}
	return 0;
}

static int print_terms(const struct pmutab_event *event, void *cpuid)
{
	printf("%s\t%s\t%s\t%s\n", (const char *)cpuid, event->name, event->pmu, event->terms);
	return 0;
}

static int terms(char **cpuids)
{
	for (; *cpuids; cpuids++) {
		struct pmutab_catalog *catalog = open_catalog(".", *cpuids);

		if (pmutab_catalog_model(catalog, 0))
			pmutab_event_for_each(catalog, print_terms, *cpuids);
		pmutab_catalog_free(catalog);
	}
	return 0;
}

static const char *threshold_name(enum pmutab_threshold threshold)
{
	if (threshold == PMUTAB_THRESHOLD_UNKNOWN)
		return "";
	return threshold == PMUTAB_THRESHOLD_WITHIN ? " within" : " exceeded";
}

static double count_of(const char *event, char **counts)
{
	for (; *counts; counts++) {
		const char *equals = strrchr(*counts, '=');

		if (equals == *counts + strlen(event) && !strncmp(*counts, event, strlen(event)))
			return strtod(equals + 1, NULL);
	}
	return NAN;
}

static int metric(const struct pmutab_catalog *catalog, const char *name, char **given)
{
	struct pmutab_formula *formula = pmutab_formula_new(catalog, name, NULL, &error);
	double counts[64];
	struct pmutab_evaluation evaluation = { .size = sizeof(evaluation), .counts = counts };
	int err;

	if (!formula)
		return 1;
	for (size_t i = 0; i < pmutab_formula_event_count(formula) && i < 64; i++) {
		printf("%s ", pmutab_formula_event(formula, i));
		counts[i] = count_of(pmutab_formula_event(formula, i), given);
	}
	err = pmutab_formula_evaluate(formula, &evaluation, &error);
	printf("= %g%s\n", isnan(evaluation.value) ? NAN : evaluation.value,
	       threshold_name(evaluation.threshold));
	pmutab_formula_free(formula);
	return err;
}

static void print_result(const struct pmutab_result *result)
{
	if (result->status) {
		printf("%s: %s: %s\n", result->label, pmutab_result_status_name(result->status),
		       result->reason);
		return;
	}
	printf("%s: %g%s%s%s%s", result->label, result->value, result->unit,
	       threshold_name(result->threshold), result->user_only ? " user-only" : "",
	       result->machine_wide ? " machine-wide" : "");
	if (result->coverage < 1)
		printf(" (%g%%)", 100 * result->coverage);
	if (result->elsewhere && result->label[strlen(result->label) - 1] != ']')
		printf(" (%g%% elsewhere)", 100 * result->elsewhere);
	putchar('\n');
}

static int count(const struct pmutab_catalog *catalog, char **arguments)
{
	const struct pmutab_times times = { sizeof(times), 2000000000, 750000000, 250000000 };
	struct pmutab_cpuset cpus = PMUTAB_CPUSET_INIT;
	const struct pmutab_counters_options options = { .size = sizeof(options),
							 .cpus = &cpus,
							 .events = arguments[1],
							 .metrics = arguments[2] };
	struct pmutab_counters *counters = NULL;
	bool failed = pmutab_cpuset_parse(&cpus, arguments[0], &error) ||
		      !(counters = pmutab_counters_new(catalog, &options, &error)) ||
		      pmutab_counters_attach(counters, 1234, &error) ||
		      pmutab_counters_read(counters, &times, &error);

	for (size_t i = 0; !failed && i < pmutab_counters_result_count(counters); i++)
		print_result(pmutab_counters_result(counters, i));
	pmutab_counters_free(counters);
	pmutab_cpuset_release(&cpus);
	return failed;
}

int main(int argc, char **argv)
{
	struct pmutab_catalog *catalog;
	int failed = 1;

	if (argc > 1 && !strcmp(argv[1], "terms"))
		return terms(argv + 2);
	if (argc < 4)
		return 2;
	catalog = open_catalog(argv[2], argv[3]);
	if (!strcmp(argv[1], "encode"))
		failed = encode(catalog);
	else if (!strcmp(argv[1], "metric") && argc > 4)
		failed = metric(catalog, argv[4], argv + 5);
	else if (!strcmp(argv[1], "count") && argc == 7)
		failed = count(catalog, argv + 4);
	if (failed)
		puts(error.message);
	pmutab_catalog_free(catalog);
	return !!failed;
}
