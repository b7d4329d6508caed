// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Sets up a board. A key names all that a result depends on, and nothing of the commit itself. */
#include "tools/sweep/repo/survey.h"

#include <string.h>
#include <sys/stat.h>

#include "tools/sweep/base/record.h"

/* What a spec's keys are made of. */
struct recipe {
	struct digest digest;
	ARRAY(size_t) inputs; /* positions in the list of all paths */
};

struct keyer {
	struct survey *survey;
	struct string_list paths;
	uint32_t **objects; /* by path, then commit */
	bool *leaks; /* by object: what it holds does not say what a task finds there */
	struct recipe **recipes; /* by file, then spec */
	struct digest *latest; /* by task: its key at the commit in hand */
	struct buffer scratch;
};

static void add_for_all(struct board *board, struct taskfile *file)
{
	board_add_file(board, file);
	memset(board->file, 0, graph_size(&board->graph) * sizeof(*board->file));
}

static char *add_single_task(struct board *board, const struct buffer *record)
{
	struct taskfile *file = taskfile_new();
	struct spec *spec = taskfile_add(file, record_get(record, "name"));
	char *error = NULL;

	for (const char *key = NULL, *value = NULL; !error && record_next(record, &key, &value);)
		if (strcmp(key, "name"))
			error = spec_set(spec, key, value);
	add_for_all(board, file);
	return error;
}

static void add_file(void *context, size_t index, const char *data, size_t size)
{
	board_add_file(context, taskfile_parse(data, size));
	(void)index;
}

/* Stands in for what git would hand over as a file though it is none. */
static uint32_t add_odd_file(struct board *board, unsigned int mode)
{
	struct taskfile *file = taskfile_new();

	file->error =
		xasprintf("this is a %s, not a file", S_ISLNK(mode) ? "symbolic link" : "folder");
	file->line = file->column = 1;
	return board_add_file(board, file);
}

/* The tip's file is read first, so that tasks are numbered in today's order. */
static char *add_task_files(struct survey *survey)
{
	const struct catalog *objects = &survey->history.objects;
	struct board *board = &survey->board;
	struct string_list path = { 0 };
	struct commits blobs = { 0 };
	uint32_t *found = NULL, *known;
	char *error;

	strings_add(&path, TASKFILE_NAME);
	error = history_find_paths(&survey->history, &path, &found);
	known = xcalloc(objects->count, sizeof(uint32_t)); /* a file's position plus one */
	for (uint32_t commit = graph_size(&board->graph); !error && commit--;) {
		uint32_t number = found[commit];

		if (number == NONE || known[number] ||
		    !S_ISREG(object_mode(catalog_key(objects, number))))
			continue;
		commits_add(&blobs, number);
		known[number] = blobs.count;
	}
	if (!error)
		error = git_read_objects(objects, blobs.at, blobs.count, TASKFILE_MAX_SIZE,
					 add_file, board);
	for (uint32_t commit = 0; !error && commit < graph_size(&board->graph); commit++) {
		uint32_t number = found[commit];

		if (number == NONE)
			continue;
		if (!known[number])
			known[number] =
				add_odd_file(board, object_mode(catalog_key(objects, number))) + 1;
		board->file[commit] = known[number] - 1;
	}
	free(known);
	free(found);
	free(blobs.at);
	strings_free(&path);
	return error;
}

static struct recipe *make_recipes(struct keyer *keyer, const struct taskfile *file,
				   const char *site)
{
	struct recipe *recipes = xcalloc(file->specs.count, sizeof(*recipes));

	for (size_t i = 0; i < file->specs.count; i++) {
		struct digest digest = spec_digest(file->specs.at[i]);

		keyer->scratch.size = 0;
		buffer_add(&keyer->scratch, &digest, sizeof(digest));
		buffer_add_string(&keyer->scratch, site);
		recipes[i].digest = digest_of(keyer->scratch.data, keyer->scratch.size);
		array_for_each(path, &file->specs.at[i]->inputs)
			*array_push(&recipes[i].inputs) = strings_intern(&keyer->paths, *path);
	}
	return recipes;
}

static void add_object(struct keyer *keyer, uint32_t number)
{
	buffer_add(&keyer->scratch, catalog_key(&keyer->survey->history.objects, number),
		   sizeof(struct object));
}

/* The whole tree counts for a link, and for a missing input, which may be misspelt or renamed. */
static struct digest make_key(struct keyer *keyer, const struct spec *spec,
			      const struct recipe *recipe, uint32_t commit)
{
	struct survey *survey = keyer->survey;
	bool whole_tree = !recipe->inputs.count;

	keyer->scratch.size = 0;
	buffer_add(&keyer->scratch, &recipe->digest, sizeof(recipe->digest));
	array_for_each(need, &spec->needs)
		buffer_add(&keyer->scratch, &keyer->latest[(*need)->task], sizeof(struct digest));
	array_for_each(path, &recipe->inputs) {
		uint32_t object = keyer->objects[*path][commit];

		if (object != NONE && !keyer->leaks[object]) {
			add_object(keyer, object);
			continue;
		}
		whole_tree = true;
		if (commit == survey_tip(survey))
			strings_intern(object == NONE ? &survey->missing_inputs
						      : &survey->leaking_inputs,
				       keyer->paths.at[*path]);
	}
	if (whole_tree)
		add_object(keyer, survey->history.commits.at[commit].tree);
	return digest_of(keyer->scratch.data, keyer->scratch.size);
}

static void key_commit(struct keyer *keyer, uint32_t commit)
{
	struct board *board = &keyer->survey->board;
	const struct recipe *recipe = keyer->recipes[board->file[commit]];

	array_for_each(spec, &board->files.at[board->file[commit]]->specs) {
		keyer->latest[(*spec)->task] = make_key(keyer, *spec, recipe++, commit);
		board_set_key(board, *spec, commit, keyer->latest[(*spec)->task]);
	}
}

static char *find_leaks(struct keyer *keyer)
{
	const struct history *history = &keyer->survey->history;

	keyer->leaks = xcalloc(history->objects.count, sizeof(bool));
	for (size_t path = 0; path < keyer->paths.count; path++)
		for (size_t commit = 0; *keyer->paths.at[path] && commit < history->commits.count;
		     commit++)
			if (keyer->objects[path][commit] != NONE)
				keyer->leaks[keyer->objects[path][commit]] = true;
	return history_find_leaks(history, keyer->leaks);
}

static char *add_keys(struct survey *survey, const char *site)
{
	const struct board *board = &survey->board;
	size_t files = board->files.count;
	struct keyer keyer = {
		.survey = survey,
		.recipes = xcalloc(files, sizeof(*keyer.recipes)),
		.latest = xcalloc(board->tasks.count, sizeof(*keyer.latest)),
	};
	char *error;

	for (size_t i = 0; i < files; i++)
		keyer.recipes[i] = make_recipes(&keyer, board->files.at[i], site);
	keyer.objects = xcalloc(keyer.paths.count, sizeof(*keyer.objects));
	error = history_find_paths(&survey->history, &keyer.paths, keyer.objects);
	if (!error)
		error = find_leaks(&keyer);
	for (uint32_t commit = 0; !error && commit < graph_size(&board->graph); commit++)
		if (board->file[commit] < files)
			key_commit(&keyer, commit);

	for (size_t i = 0; i < files; i++) {
		for (size_t spec = 0; spec < board->files.at[i]->specs.count; spec++)
			free(keyer.recipes[i][spec].inputs.at);
		free(keyer.recipes[i]);
	}
	for (size_t i = 0; i < keyer.paths.count; i++)
		free(keyer.objects[i]);
	free(keyer.objects);
	free(keyer.leaks);
	free(keyer.recipes);
	free(keyer.latest);
	free(keyer.scratch.data);
	strings_free(&keyer.paths);
	return error;
}

char *survey_load(struct survey *survey, const struct range *range, const struct given_tasks *tasks,
		  const char *site)
{
	struct graph graph = { 0 };
	char *error;

	*survey = (struct survey){ 0 };
	error = history_load(&survey->history, &graph, range);
	board_init(&survey->board, &graph);
	if (!error && tasks->single.size)
		error = add_single_task(&survey->board, &tasks->single);
	else if (!error && tasks->path)
		add_for_all(&survey->board,
			    taskfile_parse(tasks->file.data ?: "", tasks->file.size));
	else if (!error)
		error = add_task_files(survey);
	if (!error)
		error = add_keys(survey, site);
	board_seal(&survey->board);
	return error;
}

void survey_free(struct survey *survey)
{
	history_free(&survey->history);
	board_free(&survey->board);
	strings_free(&survey->missing_inputs);
	strings_free(&survey->leaking_inputs);
}
