// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/targets.h"

#include "gen/emit/perf.h"
#include "gen/native/native.h"
#include "gen/read/report.h"

static const struct target perf = { .take_model = perf_take_model,
				    .emit = perf_emit,
				    .release = perf_release };
static const struct target native = { .compiles_formulas = true,
				      .prepare = native_prepare,
				      .emit = native_emit,
				      .release = native_release };

bool target_is_known(const char *name)
{
	return release_named(name) || !strcmp(name, NATIVE_TARGET);
}

/* Whoever names one release for the tree of another wants that release, with its own tables. */
static bool is_of_another(const struct survey *survey, const struct release *release)
{
	return survey->nearest && survey->nearest->jevents == survey->jevents.digest &&
	       survey->nearest->jevents != release->jevents;
}

void target_choose(struct choice *choice, const char *name, const char *folder)
{
	struct survey *survey = &choice->survey;
	const struct release *release;
	bool own_tables;

	survey_tree(survey, folder);
	release = name ? release_named(name) : survey->nearest;
	choice->name = release ? release->name : NATIVE_TARGET;
	choice->target = release ? &perf : &native;
	own_tables = !release || !is_of_another(survey, release);
	if (!release)
		release = release_newest();

	choice->dialect = dialect_new(release, own_tables ? &survey->jevents : NULL);
	if (!choice->dialect)
		fatal("%s has terms for more than %d new keys, for one of more than %d bytes, or for one that a later release has another use for",
		      survey->paths[SURVEYED_JEVENTS], KEY_MOST - KEY_BUILT_IN, KEY_LONGEST);
}

const char *target_release(const struct choice *choice, const char *named)
{
	if (!named && choice->survey.doubts.count)
		return NULL;
	return choice->target == &perf ? choice->name : release_newest()->name;
}

void target_warn(struct choice *choice)
{
	struct diag *doubt = choice->survey.doubts.first;
	const char *name = choice->target == &perf ? choice->name : release_newest()->name;

	if (doubt)
		diag_warn(doubt->place, store_printf("%s; going on as %s", doubt->message, name));
}

static void take_model(const struct model *model, void *context)
{
	struct emit_request *request = context;

	request->target->take_model(request, model);
}

void target_load(struct emit_request *request, const struct tree_request *wanted)
{
	struct tree_request hooked = *wanted;

	hooked.take_model = request->target->take_model ? take_model : NULL;
	hooked.keeps_formulas = request->target->compiles_formulas;
	hooked.context = request;
	tree_load(request->tree, &hooked);
	if (request->target->prepare)
		request->target->prepare(request);
}
