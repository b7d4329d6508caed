// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The main job: read a tree, and write its tables as C. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

#include "gen/commands.h"
#include "gen/emit/depfile.h"
#include "gen/emit/template.h"
#include "gen/model/inputs.h"
#include "gen/os/paths.h"
#include "gen/os/pool.h"
#include "gen/read/report.h"
#include "gen/targets.h"
#include "gen/vendor/vendor.h"
#include "tools/common/clock.h"
#include "tools/common/text.h"

#define HELP_WIDTH 88

static void print_targets_and_commands(void)
{
	size_t column = 0;

	puts("\nTargets:");
	for (const struct release *release = releases; release->name; release++) {
		if (column + strlen(release->name) > HELP_WIDTH) {
			putchar('\n');
			column = 0;
		}
		column += printf("  %s", release->name);
	}
	puts("  " NATIVE_TARGET "\n\nCommands, which 'pmutab-gen help COMMAND' describes:");
	for (const struct gen_command *command = gen_commands; command->name; command++)
		printf("  %-9s%s\n", command->name, command->summary);
}

static const struct usage usage = {
	.synopsis = "[OPTION...] ARCH MODEL DIR [OUT [STRINGS]]\n       pmutab-gen COMMAND ...",
	.about = "Compiles the JSON event tree in DIR to C tables.\n"
		 "\n"
		 "  ARCH     a folder of DIR, 'all' or 'none'\n"
		 "  MODEL    'all', 'none', or folders of ARCH: skylake,icelake or arm/cortex-a53\n"
		 "  OUT      the C file, replaced whole or not at all; by default standard output\n"
		 "  STRINGS  a second C file, which perf's build expects; it holds no data",
	.statuses = "0 done, 1 the input is wrong, 2 wrong usage or a system failure.",
	.most_operands = 5,
	.more_help = print_targets_and_commands,
};

struct options {
	struct tree_request request;
	const char *target; /* NULL for auto */
	const char *out, *strings, *depfile, *base;
	unsigned int jobs;
	bool pack, verify, stats;
};

static void parse_options(struct options *options, int argc, char **argv)
{
	const struct option_row rows[] = {
		TARGET_OPTION(
			&options->target,
			"auto (by the tree's pmu-events.h and jevents.py), or one of those below"),
		{ 0, "pack", NULL, "compress the text; it is unpacked as it is asked for",
		  .flag = &options->pack },
		{ 0, "base", "DIR",
		  "native only: add all of a second tree, for what the first one lacks",
		  .text = &options->base },
		{ 0, "depfile", "F", "write make rules for the files and folders that were read",
		  .text = &options->depfile },
		{ 0, "verify", NULL, "write nothing; exit 1 if OUT is not what would be written",
		  .flag = &options->verify },
		{ 0, "stats", NULL, "print counts and times on standard error",
		  .flag = &options->stats },
		JOBS_OPTION(&options->jobs),
		{ 0 },
	};
	char **operands = options_parse(&usage, rows, argc, argv);

	if (!operands[0] || !operands[1] || !operands[2])
		usage_error("expected ARCH MODEL DIR [OUT [STRINGS]]");
	options->request.arch = operands[0];
	options->request.models = operands[1];
	options->request.folder = operands[2];
	options->out = operands[3] && strcmp(operands[3], "-") ? operands[3] : NULL;
	options->strings = operands[3] ? operands[4] : NULL;
	if (!options->out && (options->depfile || options->verify))
		usage_error("%s needs OUT", options->verify ? "--verify" : "--depfile");
}

static void emit(struct emit_request *request)
{
	request->target->emit(request);
	buffer_add_string(&request->output->text, LAST_LINE "\n");
}

static enum status verify(const struct options *options, struct emit_request *request)
{
	struct output *out = request->output;

	output_open_comparison(out, options->out);
	emit(request);
	output_finish(out);
	if (out->differs)
		put_text_line(stderr, "%s: error: %s; generate it again", options->out,
			      out->fd < 0 ? "there is no such file"
					  : "these tables do not match their JSON");
	return out->differs ? STATUS_REFUSED : STATUS_OK;
}

static void refuse_input(const struct options *options, const struct tree *tree, const char *name)
{
	if (name && (inputs_include(tree, name) || belongs_to_tree(options->request.folder, name) ||
		     (options->base && belongs_to_tree(options->base, name))))
		usage_error("%s is an input, and cannot be an output too", name);
}

/* Writing to a folder that was read has made it newer than the tables, though no input changed. */
static void catch_up_with_folders(const struct tree *tree, const struct output *const outputs[3],
				  struct timespec date)
{
	struct string_list touched = { 0 };

	for (int i = 0; i < 3; i++) {
		if (outputs[i]->path && inputs_include(tree, path_folder(outputs[i]->path)))
			strings_add(&touched, path_folder(outputs[i]->path));
	}
	if (touched.count && !inputs_changed_since(tree, date, &touched)) {
		for (int i = 0; i < 3; i++) {
			if (outputs[i]->path)
				utimensat(AT_FDCWD, outputs[i]->path, NULL, 0);
		}
	}
	strings_free(&touched);
}

/*
 * Nothing is replaced until all is written. New rules with old tables only make a rebuild. The
 * tables get the date at which reading began, so that make sees an edit that was saved since.
 */
static void write_outputs(const struct options *options, struct emit_request *request,
			  struct timespec date)
{
	struct output *out = request->output, strings = { 0 }, depfile = { 0 };
	const struct tree *tree = request->tree;

	refuse_input(options, tree, options->out ? options->out : "/dev/stdout");
	refuse_input(options, tree, options->strings);
	refuse_input(options, tree, options->depfile);
	output_open_late(out, options->out);
	emit(request);
	output_backdate(out, date);
	output_finish(out);
	if (options->strings) {
		output_open(&strings, options->strings);
		template_write(&strings, "templates/perf/strings.c", NULL, NULL);
		output_backdate(&strings, date);
		output_finish(&strings);
	}
	if (options->depfile)
		output_open(&depfile, options->depfile);
	if (outputs_collide(out, &strings) || outputs_collide(out, &depfile) ||
	    outputs_collide(&strings, &depfile))
		usage_error("OUT, STRINGS and the depfile must be different files");
	if (options->depfile && !depfile_write(&depfile, options->out, tree))
		fatal("no make rule can name '%s'", options->out);
	output_commit(&depfile);
	output_commit(out);
	output_commit(&strings);
	catch_up_with_folders(tree, (const struct output *[]){ &depfile, out, &strings }, date);
}

static void print_stats(const struct emit_request *request, double total_ms)
{
	const struct tree *tree = request->tree;
	size_t events = 0, metrics = 0;

	for (size_t i = 0; i < tree->models.count; i++) {
		events += tree->models.at[i]->tables->events.count;
		metrics += tree->models.at[i]->tables->metrics.count;
	}
	fprintf(stderr, "target: %s\nworkers: %u\nfiles: %zu\nbytes: %llu\nmodels: %zu\n",
		request->name, tree->workers, tree->files.count, (unsigned long long)tree->bytes,
		tree->models.count);
	fprintf(stderr, "events: %zu\nmetrics: %zu\ngroups: %zu\n", events, metrics,
		tree->descriptions.count);
	fprintf(stderr, "pool-ms: %.2f\ntotal-ms: %.2f\n", pool_elapsed_ms(), total_ms);
}

/* Returns false after saying why the tree's own generator is not one that we can stand in for. */
static bool choose(struct choice *choice, const struct options *options)
{
	target_choose(choice, options->target, options->request.folder);
	if (options->target || !choice->survey.doubts.count) {
		if (options->base && !choice->target->prepare)
			usage_error("--base needs --target native");
		return true;
	}
	diags_report(&choice->survey.doubts);
	fprintf(stderr,
		"pmutab-gen: the values might differ; '--target %s' generates them anyway\n",
		choice->name);
	return false;
}

static void add_inputs(struct tree *tree, const struct survey *survey)
{
	for (enum surveyed_file file = 0; file < SURVEYED_COUNT; file++) {
		if (survey->paths[file])
			tree_add_input(tree, survey->paths[file], 0);
	}
}

enum status command_generate(int argc, char **argv)
{
	double started = steady_clock();
	struct options options = { 0 };
	struct choice choice, base = { 0 };
	struct output out = { 0 };
	struct emit_request request;
	struct timespec date;
	enum status status;
	struct tree tree;

	parse_options(&options, argc, argv);
	clock_gettime(CLOCK_REALTIME, &date);
	pool_prepare(options.jobs);
	if (!choose(&choice, &options))
		return diags_have_trouble(&choice.survey.doubts) ? STATUS_TROUBLE : STATUS_REFUSED;
	if (options.base)
		target_choose(&base, NATIVE_TARGET, options.base);

	if (options.out && !options.verify)
		output_open_early(&out, options.out);
	request = (struct emit_request){ .target = choice.target,
					 .name = choice.name,
					 .tree = &tree,
					 .output = &out,
					 .pack = options.pack,
					 .base = options.base,
					 .base_dialect = base.dialect };
	options.request.dialect = choice.dialect;
	vendor_mount(&options.request);
	target_load(&request, &options.request);
	add_inputs(&tree, &choice.survey);
	add_inputs(&tree, &base.survey);
	status = diags_report(&tree.diags);

	if (status != STATUS_OK)
		output_abandon(&out);
	else if (options.verify)
		status = verify(&options, &request);
	else
		write_outputs(&options, &request, date);
	if (options.stats)
		print_stats(&request, (steady_clock() - started) * 1e3);
	choice.target->release(&request);
	tree_free(&tree);
	return status;
}
