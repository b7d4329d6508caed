// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab leases: lists the ledger, and the cpusets that others have made. */
#include "tools/cli/commands.h"
#include "tools/cli/cpusets.h"
#include "tools/cli/lease-json.h"
#include "tools/cli/quantity.h"
#include "tools/cli/report.h"
#include "tools/common/terminal.h"

#include <pmutab/ledger.h>
#include <pwd.h>
#include <string.h>
#include <time.h>

static const struct usage usage = {
	.synopsis = "[--json]",
	.about =
		"Lists who holds which CPUs, who waits, and the finished leases that 'pmutab reclaim'\n"
		"has not collected yet. Your dead leases are reclaimed on the way.",
	.statuses = "0 listed, 2 wrong usage or a system failure.",
};

enum {
	ID,
	STATE,
	USER,
	QUEUE,
	CPUS,
	ENFORCEMENT,
	STATUS,
	WALL,
	CPU_TIME,
	PEAK,
	NR_COLUMNS
};

struct row {
	char cells[NR_COLUMNS][72];
};

static const struct row heading = { { "LEASE", "STATE", "USER", "QUEUE", "CPUS", "HELD BY",
				      "STATUS", "WALL", "CPU", "PEAK" } };

#define set_cell(row, column, ...) \
	snprintf((row)->cells[column], sizeof((row)->cells[0]), __VA_ARGS__)

static void set_quantity(struct row *row, int column, struct quantity quantity)
{
	set_cell(row, column, "%s %s", quantity.number, quantity.unit);
}

static void fill_usage(struct row *row, const struct pmutab_lease_info *info)
{
	const struct pmutab_outcome *outcome = info->outcome;

	if (outcome) {
		double wall = outcome->wall_ns / 1e9,
		       cpu = (outcome->user_ns + outcome->system_ns) / 1e9;

		set_cell(row, STATUS, "%d", outcome->status);
		set_quantity(row, WALL, in_seconds(wall, wall));
		set_quantity(row, CPU_TIME, in_seconds(cpu, cpu));
		set_quantity(row, PEAK, in_bytes(outcome->peak_bytes, outcome->peak_bytes));
	} else if (info->started_ms && !info->ended_ms && info->state != PMUTAB_LEASE_LOST) {
		long long age = time(NULL) - (long long)(info->started_ms / 1000);

		set_cell(row, WALL, "%lld s", age > 0 ? age : 0);
	}
}

static void fill_row(struct row *row, const struct pmutab_lease_info *info)
{
	const struct passwd *user = getpwuid(info->uid);

	for (int column = 0; column < NR_COLUMNS; column++)
		set_cell(row, column, "-");
	set_cell(row, ID, "%s", info->id);
	set_cell(row, STATE, "%s", pmutab_lease_state_name(info->state));
	if (user)
		set_cell(row, USER, "%s", user->pw_name);
	else
		set_cell(row, USER, "%u", info->uid);
	if (info->state == PMUTAB_LEASE_WAITING)
		set_cell(row, CPUS, "(%u)", info->count);
	else if (pmutab_cpuset_format(&info->cpus, row->cells[CPUS], 40) >= 40)
		memcpy(strrchr(row->cells[CPUS], ',') + 1, "...", sizeof("..."));
	if (info->state == PMUTAB_LEASE_DAMAGED)
		return;
	set_cell(row, QUEUE, "%s", info->queue);
	if (info->state != PMUTAB_LEASE_WAITING)
		set_cell(row, ENFORCEMENT, "%s", pmutab_enforcement_name(info->enforcement));
	fill_usage(row, info);
}

static void print_row(const struct row *row, const int *widths, enum style style, const char *last)
{
	fputs(styled(stdout, style), stdout);
	for (int column = 0; column < NR_COLUMNS; column++)
		printf(column < STATUS ? "%-*s  " : "%*s  ", widths[column], row->cells[column]);
	printf("%s%s\n", last, styled(stdout, STYLE_PLAIN));
}

static void print_remark(const char *label, const char *text)
{
	if (*text)
		printf("  %s %s\n", label, text);
}

static enum style style_of(const struct pmutab_lease_info *info)
{
	if (*info->problem || *info->broken)
		return STYLE_RED;
	if (info->state == PMUTAB_LEASE_WAITING)
		return STYLE_YELLOW;
	return info->holds_cpus ? STYLE_PLAIN : STYLE_DIM;
}

static int print_exclusive(void *context, const struct pmutab_foreign_cpuset *cpuset)
{
	(void)context;
	if (cpuset->exclusive)
		printf("CPUs %s are in the exclusive cpuset %s\n", list_of(cpuset->cpus),
		       cpuset->path);
	return 0;
}

static void print_table(const struct pmutab_ledger *ledger)
{
	const struct pmutab_lease_info *info;
	int widths[NR_COLUMNS] = { 0 };
	struct row row = heading;

	for (size_t i = 0;; fill_row(&row, info)) {
		for (int column = 0; column < NR_COLUMNS; column++)
			if ((int)strlen(row.cells[column]) > widths[column])
				widths[column] = strlen(row.cells[column]);
		if (!(info = pmutab_ledger_lease(ledger, i++)))
			break;
	}
	if (pmutab_ledger_lease(ledger, 0))
		print_row(&heading, widths, STYLE_BOLD, "COMMAND");
	else
		puts("no leases");
	for (size_t i = 0; (info = pmutab_ledger_lease(ledger, i)); i++) {
		fill_row(&row, info);
		print_row(&row, widths, style_of(info), info->label);
		print_remark("within", info->parent);
		print_remark("idle neighbours:", list_of(&info->idle));
		print_remark("broken:", info->broken);
		print_remark("problem:", info->problem);
	}
	must(pmutab_ledger_for_each_foreign(ledger, print_exclusive, NULL));
}

static int put_foreign(void *json, const struct pmutab_foreign_cpuset *cpuset)
{
	json_open_object(json, NULL);
	json_put_string(json, "path", cpuset->path);
	json_put_cpuset(json, "cpus", cpuset->cpus);
	json_put_bool(json, "exclusive", cpuset->exclusive);
	json_close(json);
	return 0;
}

static void print_json(const struct pmutab_ledger *ledger)
{
	const struct pmutab_lease_info *info;
	struct json json = { .out = stdout };

	json_open_object(&json, NULL);
	json_open_array(&json, "leases");
	for (size_t i = 0; (info = pmutab_ledger_lease(ledger, i)); i++)
		json_put_lease(&json, NULL, info);
	json_close(&json);
	json_open_array(&json, "cpusets");
	must(pmutab_ledger_for_each_foreign(ledger, put_foreign, &json));
	json_close(&json);
	json_close(&json);
}

int cmd_leases(int argc, char **argv)
{
	bool json = false;
	const struct option_row rows[] = {
		{ 0, "json", NULL, "print everything that is known of each, and others' cpusets",
		  .flag = &json },
		{ 0 },
	};
	struct pmutab_ledger *ledger;
	struct pmutab_error error;

	options_parse(&usage, rows, argc, argv);
	ledger = pmutab_ledger_read(NULL, &error);
	if (!ledger)
		fatal("%s", error.message);
	if (json)
		print_json(ledger);
	else
		print_table(ledger);
	pmutab_ledger_free(ledger);
	return 0;
}
