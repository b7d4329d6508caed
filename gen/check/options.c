// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/check/options.h"

#include <getopt.h>
#include <stdio.h>

#include "gen/base/nearest.h"
#include "gen/commands.h"
#include "gen/os/pool.h"

static const char help[] =
	"usage: pmutab-gen check [OPTION...] DIR\n"
	"       pmutab-gen check --explain RULE | --list-rules\n"
	"\n"
	"Reports the mistakes in an event tree, or in one of its architectures or models.\n"
	"\n"
	"  --arch A            only this architecture; 'test' and 'common' must be asked for\n"
	"  --target T          the perf to hold the tree to; by default the one that it belongs to\n"
	"  --format F          text, json or sarif\n"
	"  --strict            fail on warnings too\n"
	"  -Wno-RULE           switch a rule off; -WRULE switches it on again\n"
	"  -Werror=RULE        make it an error; -Wno-error=RULE makes it a warning\n"
	"  --baseline F        report only the faults that F does not hold\n"
	"  --write-baseline F  accept the present faults, and list them in F\n"
	"  --fix               make the repairs that are certain, and report the rest\n"
	"  -j N                use N processes\n"
	"\n"
	"Exit status: 0 no errors, 1 errors, 2 wrong usage or a system failure.\n";

static const struct format formats[] = {
	{ "text", findings_write_text },
	{ "json", findings_write_json },
	{ "sarif", findings_write_sarif },
};

static const struct rule *must_be_rule(const char *name)
{
	struct nearest nearest = nearest_to(name, strlen(name));

	for (const struct rule *rule = rules; rule->name; rule++) {
		if (!strcmp(rule->name, name))
			return rule;
		nearest_offer(&nearest, rule->name);
	}
	if (nearest.word)
		usage_error("check", "unknown rule '%s'; did you mean '%s'?", name, nearest.word);
	usage_error("check", "unknown rule '%s'; --list-rules names them all", name);
}

static void parse_switch(struct options *options, const char *word)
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
	const struct rule *rule;
	size_t i = 0;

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
	exit(STATUS_OK);
}

__attribute__((noreturn)) static void list_rules(void)
{
	for (const struct rule *rule = rules; rule->name; rule++)
		printf("%-26s %-8s %s\n", rule->name, severity_name(rule->severity), rule->summary);
	exit(STATUS_OK);
}

static const struct format *format_named(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		if (!strcmp(formats[i].name, name))
			return &formats[i];
	}
	usage_error("check", "unknown format '%s'; there are text, json and sarif", name);
}

void check_parse_options(struct options *options, int argc, char **argv)
{
	static const struct option known[] = {
		{ "arch", required_argument, NULL, 'a' },
		{ "target", required_argument, NULL, 't' },
		{ "format", required_argument, NULL, 'f' },
		{ "baseline", required_argument, NULL, 'b' },
		{ "write-baseline", required_argument, NULL, 'w' },
		{ "explain", required_argument, NULL, 'e' },
		{ "jobs", required_argument, NULL, 'j' },
		{ "list-rules", no_argument, NULL, 'l' },
		{ "strict", no_argument, NULL, 's' },
		{ "fix", no_argument, NULL, 'x' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};

	*options = (struct options){ .format = formats };
	for (const struct rule *rule = rules; rule->name; rule++)
		options->severities[rule - rules] = rule->severity;
	for (int option; (option = getopt_long(argc, argv, ":hj:W:", known, NULL)) != -1;) {
		switch (option) {
		case 'a':
			options->arch = optarg;
			break;
		case 't':
			options->target = must_be_target("check", optarg);
			break;
		case 'f':
			options->format = format_named(optarg);
			break;
		case 'b':
			options->baseline = optarg;
			break;
		case 'w':
			options->new_baseline = optarg;
			break;
		case 'W':
			parse_switch(options, optarg);
			break;
		case 'j':
			options->jobs = must_be_jobs("check", optarg);
			break;
		case 's':
			options->strict = true;
			break;
		case 'x':
			options->fix = true;
			break;
		case 'e':
			explain(optarg);
		case 'l':
			list_rules();
		case 'h':
			fputs(help, stdout);
			exit(STATUS_OK);
		default:
			option_error("check", option, argv);
		}
	}
	if (argc - optind != 1)
		usage_error("check", "expected one DIR");
	options->folder = argv[optind];
}
