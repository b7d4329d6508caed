// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/check/options.h"

#include <stdio.h>

#include "gen/base/nearest.h"
#include "gen/commands.h"

static const struct usage usage = {
	.synopsis = "[OPTION...] PATH\n       pmutab-gen check --explain RULE | --list-rules",
	.about =
		"Reports the mistakes in an event tree, an architecture, a model or one file. PATH is\n"
		"on the disk, or REV:PATH in this git repository.\n"
		"Write -Wno-RULE to switch a rule off, -Werror=RULE to make it an error, and\n"
		"write -Wno-error=RULE to make it a warning.",
	.statuses = "0 no errors, 1 errors, 2 wrong usage or a system failure.",
	.most_operands = 1,
};

#define FORMATS "text json sarif"

static void (*const writers[])(const struct findings *findings) = { findings_write_text,
								    findings_write_json,
								    findings_write_sarif };

static const struct rule *must_be_rule(const char *name)
{
	struct nearest nearest = nearest_to(name, strlen(name));

	for (const struct rule *rule = rules; rule->name; rule++) {
		if (!strcmp(rule->name, name))
			return rule;
		nearest_offer(&nearest, rule->name);
	}
	if (nearest.word)
		usage_error("unknown rule '%s'; did you mean '%s'?", name, nearest.word);
	usage_error("unknown rule '%s'; --list-rules names them all", name);
}

static void take_switch(void *context, const char *option, const char *word)
{
	static const struct {
		const char *prefix;
		enum severity severity;
	} switches[] = {
		{ "no-error=", SEVERITY_WARNING },
		{ "error=", SEVERITY_ERROR },
		{ "no-", SEVERITY_OFF },
		{ "", SEVERITY_OFF }, /* the rule's own */
	};
	struct options *options = context;
	const struct rule *rule;
	size_t i = 0;

	(void)option;
	if (!strcmp(word, "error")) {
		options->strict = true;
		return;
	}
	while (strncmp(word, switches[i].prefix, strlen(switches[i].prefix)))
		i++;
	rule = must_be_rule(word + strlen(switches[i].prefix));
	options->severities[rule - rules] =
		*switches[i].prefix ? switches[i].severity : rule->severity;
}

__attribute__((noreturn)) static void explain(const char *name)
{
	const struct rule *rule = must_be_rule(name);
	int column = 0;

	printf("%s (%s): %s.\n\n", rule->name, severity_name(rule->severity), rule->summary);
	for (const char *word = rule->reason, *end; *word; word = end + !!*end) {
		end = strchrnul(word, ' ');
		if (column && column + (end - word) < 80) {
			column += printf(" ");
		} else if (column) {
			putchar('\n');
			column = 0;
		}
		column += printf("%.*s", (int)(end - word), word);
	}
	printf("\n\n  wrong:  %s\n  right:  %s\n", rule->wrong, rule->right);
	exit(flush_output(STATUS_OK));
}

__attribute__((noreturn)) static void list_rules(void)
{
	for (const struct rule *rule = rules; rule->name; rule++)
		printf("%-26s %-8s %s\n", rule->name, severity_name(rule->severity), rule->summary);
	exit(flush_output(STATUS_OK));
}

void check_parse_options(struct options *options, int argc, char **argv)
{
	const char *explained = NULL;
	bool lists_rules = false;
	int format = 0;
	const struct option_row rows[] = {
		{ 0, "arch", "A", "only this architecture; 'test' and 'common' must be asked for",
		  .text = &options->arch },
		TARGET_OPTION(
			&options->target,
			"the perf to hold the tree to; by default the one that it belongs to"),
		PMUS_OPTION(&options->pmu_files),
		{ 0, "format", "F", "text, json or sarif", .choice = &format, .words = FORMATS },
		{ 0, "strict", NULL, "fail on warnings too", .flag = &options->strict },
		{ 'W', NULL, "RULE", "switch a rule on again, or change it as above",
		  .take = take_switch, .context = options },
		{ 0, "baseline", "F", "report only the faults that F does not hold",
		  .text = &options->baseline },
		{ 0, "write-baseline", "F", "accept the present faults, and list them in F",
		  .text = &options->new_baseline },
		{ 0, "fix", NULL, "make the repairs that are certain, and report the rest",
		  .flag = &options->fix },
		{ 0, "explain", "RULE", "describe a rule, and read no tree", .text = &explained },
		{ 0, "list-rules", NULL, "list the rules, and read no tree", .flag = &lists_rules },
		JOBS_OPTION(&options->jobs),
		{ 0 },
	};

	*options = (struct options){ 0 };
	for (const struct rule *rule = rules; rule->name; rule++)
		options->severities[rule - rules] = rule->severity;
	options->folder = *options_parse(&usage, rows, argc, argv);
	options->write = writers[format];
	if (explained)
		explain(explained);
	if (lists_rules)
		list_rules();
	if (!options->folder)
		usage_error("expected one PATH");
}
