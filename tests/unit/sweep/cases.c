// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* cases FILE GROUP: holds the planner to one group of a scheduler-cases.json, and counts them. */
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "tests/unit/sweep/world.h"

static json_t *graphs, *group;
static const char *case_name;
static struct string_list names; /* of the commits of the graph in hand */

#define check(condition)                                                                \
	do {                                                                            \
		if (!(condition))                                                       \
			die(STATUS_REFUSED, "%s: not true: %s", case_name, #condition); \
	} while (0)

static const char *text_at(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	check(text);
	return text;
}

static double number_at(const json_t *object, const char *key)
{
	check(json_is_number(json_object_get(object, key)));
	return json_number_value(json_object_get(object, key));
}

static bool is_near(double a, double b)
{
	return fabs(a - b) < 1e-9;
}

static uint32_t commit_named(const char *name)
{
	return strings_find(&names, name);
}

static void load_graph(struct graph *graph, const char *graph_name)
{
	json_t *description = json_object_get(graphs, graph_name), *parents, *parent;
	json_int_t line = json_integer_value(json_object_get(description, "linear"));
	const char *name;
	size_t i;

	strings_free(&names);
	for (json_int_t commit = 0; commit < line; commit++) {
		strings_adopt(&names, xasprintf("c%d", (int)commit + 1));
		graph_add(graph, ROLE_INSIDE, 0);
		if (commit)
			graph_add_parent(graph, commit - 1);
	}
	json_object_foreach(json_object_get(description, "parents"), name, parents) {
		strings_add(&names, name);
		graph_add(graph, ROLE_INSIDE, 0);
		json_array_foreach(parents, i, parent)
			graph_add_parent(graph, commit_named(json_string_value(parent)));
	}
}

static void expand(const json_t *list, struct commits *commits)
{
	json_t *item;
	size_t i;

	json_array_foreach(list, i, item) {
		struct string_list ends = { 0 };

		strings_split(&ends, json_string_value(item), ".");
		for (uint32_t commit = commit_named(ends.at[0]);
		     commit <= commit_named(ends.at[ends.count - 1]); commit++)
			commits_add(commits, commit);
		strings_free(&ends);
	}
}

static void give(struct blame *blame, const json_t *run)
{
	uint32_t at = commit_named(text_at(run, "at"));
	struct commits commits = { 0 };

	expand(json_object_get(run, "blamelist"), &commits);
	array_for_each(commit, &commits)
		blame->owner[*commit] = at;
	blame->size[at] = commits.count;
	blame->started = true;
	free(commits.at);
}

static void check_blamelist(const struct blame *blame, uint32_t owner, const json_t *list)
{
	struct commits commits = { 0 };
	size_t owned = 0;

	expand(list, &commits);
	array_for_each(commit, &commits)
		check(blame->owner[*commit] == owner);
	for (uint32_t commit = 0; commit < names.count; commit++)
		owned += blame->owner[commit] == owner;
	check(owned == commits.count && blame->size[owner] == owned);
	free(commits.at);
}

static void check_testedness(const json_t *row)
{
	check(is_near(testedness(number_at(row, "n")), number_at(row, "expect")));
}

static void check_increase(const json_t *row)
{
	check(is_near(testedness_gain(number_at(row, "n"), number_at(row, "donor")),
		      number_at(row, "expect")));
}

static void check_decay(const json_t *row)
{
	check(is_near(time_decay(number_at(row, "at_24h"), 3600 * number_at(row, "age_hours")),
		      number_at(row, "expect")));
}

static void check_step(struct blame *blame, const json_t *step)
{
	const char *donor_name = json_string_value(json_object_get(step, "expect_taken_from"));
	uint32_t at = commit_named(text_at(step, "run_at")), donor;
	const json_t *kept = json_object_get(step, "expect_donor_keeps");

	if (json_object_get(step, "expect_error")) {
		check(!blame_record(blame, at));
		return;
	}
	donor = blame->owner[at];
	check(donor == (donor_name ? commit_named(donor_name) : NONE));
	blame_measure(blame);
	check(is_near(blame_gain(blame, at), number_at(step, "expect_score")));
	check(blame_record(blame, at));
	check_blamelist(blame, at, json_object_get(step, "expect_blamelist"));
	if (donor == at)
		check(!json_array_size(kept));
	else if (donor != NONE)
		check_blamelist(blame, donor, kept);
}

static void check_steps(const json_t *row)
{
	struct graph graph = { 0 };
	struct blame blame;
	json_t *item;
	size_t i;

	load_graph(&graph, text_at(row, "graph"));
	blame_init(&blame, &graph);
	json_array_foreach(json_object_get(row, "given"), i, item)
		give(&blame, item);
	json_array_foreach(json_object_get(row, "steps"), i, item)
		check_step(&blame, item);
	blame_free(&blame);
	graph_free(&graph);
}

static void add_texts(struct string_list *strings, const json_t *list)
{
	json_t *item;
	size_t i;

	json_array_foreach(list, i, item)
		strings_add(strings, json_string_value(item));
}

static void check_matching(const json_t *row)
{
	json_t *list = json_object_get(row, "workers"), *matches = json_object(), *item;
	struct string_list *dimensions = xcalloc(json_array_size(list), sizeof(*dimensions));
	struct workers workers = { 0 };
	size_t i;

	json_array_foreach(list, i, item) {
		add_texts(&dimensions[i], json_object_get(item, "has"));
		*array_push(&workers) =
			(struct worker){ .id = strtoul(text_at(item, "id") + 1, NULL, 10),
					 .host = text_at(item, "id"),
					 .dimensions = &dimensions[i] };
	}
	json_array_foreach(json_object_get(row, "queue"), i, item) {
		struct spec spec = { 0 };
		struct worker *worker;

		add_texts(&spec.dimensions, json_object_get(item, "needs"));
		worker = worker_choose(&workers, &spec, NULL);
		if (worker) {
			worker->state = WORKER_BUSY;
			json_object_set_new(matches, text_at(item, "id"),
					    json_string(worker->host));
		}
		strings_free(&spec.dimensions);
	}
	check(json_equal(matches, json_object_get(row, "expect")));
	for (i = 0; i < workers.count; i++)
		strings_free(&dimensions[i]);
	free(dimensions);
	free(workers.at);
	json_decref(matches);
}

/* The cases expect a failure to be retried, and so a second attempt. */
static void define_tasks(struct board *board, uint32_t commit)
{
	struct buffer text = { 0 };
	json_t *task, *need;
	const char *name;
	size_t i;

	json_object_foreach(json_object_get(group, "tasks"), name, task) {
		struct string_list places = { 0 };
		char *head = xasprintf("\n[task \"%s\"]\ncommand = true\nattempts = 2\n", name);

		add_texts(&places, json_object_get(task, "defined_at"));
		if (strings_find(&places, names.at[commit]) >= 0) {
			buffer_add_string(&text, head);
			json_array_foreach(json_object_get(task, "needs"), i, need) {
				buffer_add_string(&text, "\nneeds = ");
				buffer_add_string(&text, json_string_value(need));
			}
		}
		strings_free(&places);
		free(head);
	}
	board_define(board, commit, board_add_file(board, taskfile_parse(text.data, text.size)));
	free(text.data);
}

static size_t check_candidates_of(const struct board *board, const struct task *task,
				  const json_t *row)
{
	struct blame blame;
	size_t count = 0, i;
	json_t *run;

	blame_init(&blame, &board->graph);
	for (uint32_t commit = 0; commit < names.count; commit++)
		if (task->state[commit] == TASK_ABSENT)
			blame_exclude(&blame, commit);
	json_array_foreach(json_object_get(row, "runs"), i, run)
		if (!strcmp(text_at(run, "task"), task->name))
			give(&blame, run);
	blame_measure(&blame);
	for (uint32_t commit = 0; commit < names.count; commit++) {
		char *key = xasprintf("%s@%s", task->name, names.at[commit]);

		if (board_is_candidate(board, task, commit)) {
			check(is_near(blame_gain(&blame, commit),
				      number_at(json_object_get(row, "expect"), key)));
			count++;
		}
		free(key);
	}
	blame_free(&blame);
	return count;
}

static void check_candidates(const json_t *row)
{
	struct world world = { 0 };
	struct graph graph = { 0 };
	size_t count = 0, i;
	json_t *given;

	load_graph(&graph, text_at(group, "graph"));
	board_init(&world.board, &graph);
	for (uint32_t commit = 0; commit < names.count; commit++)
		define_tasks(&world.board, commit);
	board_seal(&world.board);
	json_array_foreach(json_object_get(row, "runs"), i, given) {
		const char *status = text_at(given, "status");
		struct run run = { .state = !strcmp(status, "success")	 ? RUN_PASSED
					    : !strcmp(status, "failure") ? RUN_FAILED
					    : !strcmp(status, "lost")	 ? RUN_LOST
									 : RUN_ACTIVE };

		world_record(&world, board_find_task(&world.board, text_at(given, "task")),
			     commit_named(text_at(given, "at")), &run);
	}
	board_refresh(&world.board);
	array_for_each(task, &world.board.tasks)
		count += check_candidates_of(&world.board, task, row);
	check(count == json_object_size(json_object_get(row, "expect")));
	world_free(&world);
}

static void check_pick(const struct entry *entry, const json_t *pick)
{
	struct string_list allowed = { 0 };

	add_texts(&allowed, json_object_get(pick, "one_of"));
	check(strings_find(&allowed, names.at[entry->commit]) >= 0);
	check(is_near(entry->score, number_at(pick, "score")));
	strings_free(&allowed);
}

/* Once with workers and once with none, which must leave no trace. */
static void check_planning(const json_t *row)
{
	struct graph graph = { 0 };
	struct queue queue = { 0 };
	struct world world;
	json_t *item;
	size_t i;

	load_graph(&graph, text_at(row, "graph"));
	world_init(&world, &graph, NULL, 0);
	world.options = (struct plan_options){ .waiting = 100, .decay = 1 };
	json_array_foreach(json_object_get(row, "given"), i, item)
		world_record(&world, world.board.tasks.at, commit_named(text_at(item, "at")),
			     &(struct run){ .state = RUN_PASSED });
	for (int pass = 0; pass < 2; pass++) {
		world_plan(&world, &queue);
		check(queue.count == number_at(row, "expect_total_picks"));
		json_array_foreach(json_object_get(row, "expect_first_picks"), i, item)
			check_pick(&queue.at[i], item);
		world_add_workers(&world, 100, "plain");
	}
	free(queue.at);
	world_free(&world);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(const json_t *row);
	} groups[] = {
		{ "testedness", check_testedness }, { "testedness_increase", check_increase },
		{ "time_decay", check_decay },	    { "blamelist", check_steps },
		{ "blamelist_cap", check_steps },   { "worker_matching", check_matching },
		{ "candidates", check_candidates }, { "planning", check_planning },
	};
	json_t *file = argc == 3 ? json_load_file(argv[1], 0, NULL) : NULL, *row;
	size_t passed = 0, index;

	if (!file)
		fatal("usage: cases FILE GROUP");
	graphs = json_object_get(file, "graphs");
	group = json_object_get(file, argv[2]);
	for (size_t i = 0; i < ARRAY_SIZE(groups); i++) {
		if (strcmp(argv[2], groups[i].name))
			continue;
		json_array_foreach(json_object_get(group, "cases"), index, row) {
			case_name = text_at(row, "name");
			groups[i].run(row);
			passed++;
		}
	}
	printf("%zu\n", passed);
	strings_free(&names);
	json_decref(file);
	return 0;
}
