// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "print.h"

#include <stdio.h>
#include <string.h>

/* The build lists the members of each struct, as the header has them. */
#define PRINT_MEMBER(member) \
	_Generic(record->member, const char *: print_field, default: print_number)(#member, record->member);

static void print_number(const char *name, long long value)
{
	if (value)
		printf("\t%s=%lld", name, value);
}

void print_field(const char *name, const char *value)
{
	if (!value)
		return;
	printf("\t%s=", name);
	for (;; value++) {
		size_t plain = strcspn(value, "\\\t\n\r");

		fwrite(value, 1, plain, stdout);
		value += plain;
		if (!*value)
			return;
		printf("\\%c", *value == '\t'	? 't'
			       : *value == '\n' ? 'n'
			       : *value == '\r' ? 'r'
						: '\\');
	}
}

int print_event(const struct pmu_event *record, const struct pmu_events_table *table, void *data)
{
	(void)table;
	(void)data;
	fputs("event", stdout);
	EVENT_MEMBERS(PRINT_MEMBER);
	putchar('\n');
	return 0;
}

#if PMUTAB_HAS_METRIC_TABLES
int print_metric(const struct pmu_metric *record, const struct pmu_metrics_table *table, void *data)
{
	(void)table;
	(void)data;
	fputs("metric", stdout);
	METRIC_MEMBERS(PRINT_MEMBER);
	putchar('\n');
	return 0;
}
#endif
