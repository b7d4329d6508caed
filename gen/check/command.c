// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab-gen check: its command line, and the steps from a tree to a report. */
#include <getopt.h>
#include <stdio.h>

#include "gen/analysis/scope.h"
#include "gen/base/nearest.h"
#include "gen/check/baseline.h"
#include "gen/check/fix.h"
#include "gen/check/inspect.h"
#include "gen/commands.h"
#include "gen/emit/target.h"
#include "gen/os/pool.h"
#include "gen/read/report.h"

/* One repair can lay the next fault bare, as a comma that hid the rest of its file does. */
#define MOST_FIX_ROUNDS 8

static const char help[] =
	"usage: pmutab-gen check [OPTION...] DIR\n"
	"       pmutab-gen check --explain RULE | --list-rules\n"
	"\n"
	"Reports the mistakes in an event tree, or in one of its architectures or models.\n"
	"\n"
	"  --arch A            only this architecture; 'test' and 'common' must be asked for\n"
	"  --target T          the perf to hold the tree to; by default that of its pmu-events.h\n"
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

static const struct format {
	const char *name;
	void (*write)(const struct findings *findings);
} formats[] = {
	{ "text", findings_write_text },
	{ "json", findings_write_json },
	{ "sarif", findings_write_sarif },
};

struct options {
	const char *folder, *arch, *baseline, *new_baseline;
	const struct target *target; /* NULL for auto */
	const struct format *format;
	enum severity severities[MOST_RULES];
	unsigned int jobs;
	bool strict, fix;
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
		if (column)
			column = putchar(column + (end - word) < 80 ? ' ' : '\n') == ' '
					 ? column + 1
					 : 0;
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

static void parse_options(struct options *options, int argc, char **argv)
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
			options->jobs = pool_parse_jobs(optarg);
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

/*
 * Returns the folder below the tree that findings must be in, or NULL for any. A model is read with
 * its whole architecture, whose mapfile and group descriptions it depends on.
 */
static const char *choose_scope(const struct options *options, struct tree_request *request)
{
	enum scope scope = scope_of(options->folder, 0, request);
	char *within = NULL;

	if (scope == SCOPE_LONE_MODEL)
		usage_error(
			"check",
			"%s is in no event tree: no folder above or just below it has a mapfile.csv",
			options->folder);
	if (options->arch && scope != SCOPE_TREE && strcmp(options->arch, request->arch))
		usage_error("check", "%s is part of %s, not of %s", options->folder, request->arch,
			    options->arch);
	if (options->arch)
		request->arch = options->arch;
	if (scope == SCOPE_MODEL) {
		within = store_alloc(strlen(request->arch) + strlen(request->models) + 2);
		stpcpy(stpcpy(stpcpy(within, request->arch), "/"), request->models);
		request->models = "all";
	}
	return within;
}

static bool load_baseline(struct baseline *baseline, const char *path, struct diags *diags)
{
	struct source source = { 0 };
	bool loaded = source_read(&source, path, diags) && baseline_read(baseline, &source, diags);

	source_free(&source);
	return loaded;
}

static void count_aloud(size_t count, const char *one, const char *many, const char **separator)
{
	if (!count)
		return;
	fprintf(stderr, "%s%zu %s", *separator, count, count == 1 ? one : many);
	*separator = ", ";
}

static void sum_up(const struct findings *findings, size_t fixed, bool whole_tree)
{
	const char *separator = "";
	size_t fixable = 0;

	for (size_t i = 0; i < findings->list.count; i++)
		fixable += findings->list.at[i].diag->repairs != NULL;
	fflush(stdout);
	count_aloud(findings_count(findings, SEVERITY_ERROR), "error", "errors", &separator);
	count_aloud(findings_count(findings, SEVERITY_WARNING), "warning", "warnings", &separator);
	count_aloud(fixable, "that --fix repairs", "that --fix repairs", &separator);
	count_aloud(fixed, "fixed", "fixed", &separator);
	count_aloud(findings->accepted, "in the baseline", "in the baseline", &separator);
	count_aloud(whole_tree ? findings->stale : 0, "entry of the baseline no longer needed",
		    "entries of the baseline no longer needed", &separator);
	if (*separator)
		fputc('\n', stderr);
}

static enum status run(const struct options *options, const struct tree_request *request,
		       const char *within, struct baseline *baseline)
{
	struct findings findings = { 0 };
	size_t fixed = 0, failures;
	struct tree tree;

	for (int round = 0;; round++) {
		size_t now = 0;

		inspect_tree(&tree, request);
		/* No such folder or architecture: this is said as generation says it. */
		if (tree.diags.first && (!tree.archs.count || tree.diags.first->place.line)) {
			struct diags first = { tree.diags.first, tree.diags.first, 1 };

			first.first->next = NULL;
			tree_free(&tree);
			free(findings.list.at);
			return diags_report(&first);
		}
		findings_gather(&findings, &tree, within, options->severities);
		if (!options->new_baseline)
			baseline_apply(baseline, &findings);
		if (options->fix && round < MOST_FIX_ROUNDS)
			fixed += now = fix_findings(&findings);
		if (!now)
			break;
		tree_free(&tree);
	}
	if (options->new_baseline) {
		baseline_take(baseline, &findings);
		/* What an unreadable file holds would drop out of the old baseline. */
		if (baseline->entries.count == findings.list.count)
			baseline_write(baseline, options->new_baseline);
		else
			fprintf(stderr,
				"pmutab-gen: %s is not written until every file can be read\n",
				options->new_baseline);
		baseline_apply(baseline, &findings);
	}
	findings_locate(&findings);
	options->format->write(&findings);
	sum_up(&findings, fixed, !strcmp(request->arch, "all"));

	failures =
		options->strict ? findings.list.count : findings_count(&findings, SEVERITY_ERROR);
	free(findings.list.at);
	tree_free(&tree);
	if (diags_have_trouble(&tree.diags))
		return STATUS_TROUBLE;
	return failures ? STATUS_BAD_INPUT : STATUS_OK;
}

enum status command_check(int argc, char **argv)
{
	struct options options = { .format = formats };
	struct tree_request request = { 0 };
	struct baseline baseline = { 0 };
	struct diags diags = { 0 };
	const char *within, *header;
	enum status status;

	parse_options(&options, argc, argv);
	pool_prepare(options.jobs);
	within = choose_scope(&options, &request);
	if (!options.target)
		options.target = target_detect(request.folder, &header, &diags);
	if (!options.target || (options.baseline && !options.new_baseline &&
				!load_baseline(&baseline, options.baseline, &diags))) {
		status = diags_report(&diags);
	} else {
		request.era = options.target->era;
		status = run(&options, &request, within, &baseline);
	}
	free(baseline.entries.at);
	return status;
}
