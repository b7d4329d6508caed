// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* From the words of "compare" to the commands that are run. */
#include "tools/cli/compare/contest.h"
#include "tools/cli/compare/parameters.h"

#include <unistd.h>

#define SHELL_BYTES "|&;<>()$`\\\"'*?[]#~{}!\n"

/* A command is entered once for each value of the parameters that it has, and no others. */
static void add_entrants(struct contest *contest, const char *command, const char *prepare,
			 const struct parameter *parameters)
{
	size_t count = contest->parameters.count;

	for (size_t number = 0;; number++) {
		struct entrant entrant = { 0 };
		size_t rest = number;

		for (size_t i = 0; i < count; i++) {
			const struct parameter *parameter = &parameters[i];
			bool is_used = parameter_is_in(parameter, command) ||
				       parameter_is_in(parameter, prepare);

			strings_add(&entrant.values,
				    is_used ? parameter->values.at[rest % parameter->values.count]
					    : "");
			rest /= is_used ? parameter->values.count : 1;
		}
		if (rest) {
			strings_free(&entrant.values);
			return;
		}
		entrant.text = parameters_fill_in(command, parameters, &entrant.values);
		entrant.prepare =
			prepare ? parameters_fill_in(prepare, parameters, &entrant.values) : NULL;
		*array_push(&contest->entrants) = entrant;
		if (contest->entrants.count > MOST_ENTRANTS)
			usage_error("that makes over %d commands", MOST_ENTRANTS);
	}
}

static bool is_program(const char *name)
{
	struct string_list folders = { 0 };
	bool found = strchr(name, '/') && !strchr(name, '=') && !access(name, X_OK);

	if (!strchr(name, '/'))
		strings_split(&folders, getenv("PATH") ?: "", ":");
	array_for_each(folder, &folders) {
		char *path = xasprintf("%s/%s", *folder, name);

		found = found || !access(path, X_OK);
		free(path);
	}
	strings_free(&folders);
	return found;
}

/* A shell's start would dilute the ratio of short commands. If one needs it, all get it, to be
 * fair. */
static void choose_words(struct contest *contest)
{
	array_for_each(entrant, &contest->entrants) {
		strings_split(&entrant->argv, entrant->text, " \t");
		if (!entrant->argv.count)
			usage_error("a COMMAND is empty");
		contest->uses_shell |=
			strpbrk(entrant->text, SHELL_BYTES) || !is_program(entrant->argv.at[0]);
	}
	array_for_each(entrant, &contest->entrants) {
		if (!contest->uses_shell)
			return;
		strings_free(&entrant->argv);
		strings_add(&entrant->argv, SHELL);
		strings_add(&entrant->argv, "-c");
		strings_add(&entrant->argv, entrant->text);
	}
}

static bool is_used(const struct run_options *options, const struct parameter *parameter)
{
	bool found = false;

	for (char **command = options->operands; *command; command++)
		found |= parameter_is_in(parameter, *command);
	array_for_each(prepare, &options->prepares)
		found |= parameter_is_in(parameter, *prepare);
	return found;
}

void contest_enter(struct contest *contest, const struct run_options *options)
{
	struct parameter *parameters = xcalloc(options->parameters.count + 1, sizeof(*parameters));
	const struct string_list *prepares = &options->prepares;
	size_t commands = 0;

	for (size_t i = 0; i < options->parameters.count; i++) {
		const char *problem = parameter_parse(&parameters[i], options->parameters.at[i]);

		if (problem)
			usage_error("--parameter must be %s, not '%s'", problem,
				    options->parameters.at[i]);
		if (strings_intern(&contest->parameters, parameters[i].name) != (int)i)
			usage_error("the parameter '%s' is given twice", parameters[i].name);
		if (!is_used(options, &parameters[i]))
			usage_error("no command has %s", parameters[i].mark);
	}
	while (options->operands[commands])
		commands++;
	if (prepares->count > 1 && prepares->count != commands)
		usage_error("give --prepare once for all commands, or once for each");
	for (size_t i = 0; i < commands; i++)
		add_entrants(contest, options->operands[i],
			     prepares->count ? prepares->at[i % prepares->count] : NULL,
			     parameters);
	if (contest->entrants.count < 2)
		usage_error("expected two commands, each in quotes; 'pmutab run' measures one");
	choose_words(contest);
	for (size_t i = 0; i < options->parameters.count; i++)
		parameter_release(&parameters[i]);
	free(parameters);
}

void contest_release(struct contest *contest)
{
	array_for_each(entrant, &contest->entrants) {
		free(entrant->text);
		free(entrant->prepare);
		strings_free(&entrant->argv);
		strings_free(&entrant->values);
		measurement_release(&entrant->measurement);
	}
	free(contest->entrants.at);
	free(contest->comparisons.at);
	strings_free(&contest->parameters);
}
