// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The simulated sweep. */
#include "tests/unit/sweep/world.h"

#include <math.h>
#include <string.h>

#define ENDLESS_RUNS 100000

void graph_line(struct graph *graph, uint32_t commits)
{
	graph_add(graph, ROLE_BASE, 0);
	for (uint32_t commit = 1; commit <= commits; commit++) {
		graph_add(graph, ROLE_INSIDE, 0);
		graph_add_parent(graph, commit - 1);
	}
}

void graph_tangle(struct graph *graph, uint32_t commits, uint64_t *seed)
{
	uint32_t heads[6] = { 0 }, count = 1;

	graph_add(graph, ROLE_BASE, 0);
	for (uint32_t commit = 1; commit <= commits; commit++) {
		bool closing = commits - commit < count;
		uint32_t head;

		if (!closing && count < ARRAY_SIZE(heads) && commits - commit > count + 1 &&
		    !random_below(seed, 8))
			heads[count++] = random_below(seed, commit);
		head = random_below(seed, count);
		graph_add(graph, ROLE_INSIDE, 0);
		graph_add_parent(graph, heads[head]);
		if (count > 1 && (closing || !random_below(seed, 10))) {
			heads[head] = heads[--count];
			head = random_below(seed, count);
			graph_add_parent(graph, heads[head]);
		}
		heads[head] = commit;
	}
}

void board_define(struct board *board, uint32_t commit, uint32_t file)
{
	board->file[commit] = file;
	array_for_each(spec, &board->files.at[file]->specs)
		board_set_key(board, *spec, commit, digest_of(&commit, sizeof(commit)));
}

void world_add_workers(struct world *world, unsigned int count, const char *class)
{
	static const struct string_list no_dimensions;

	while (count--) {
		struct worker worker = { world->workers.count, class, class,
					 &no_dimensions,       1,     WORKER_FREE };

		*array_push(&world->workers) = worker;
	}
	world->options.starts = world->workers.count;
}

void world_init(struct world *world, struct graph *graph, const char *taskfile,
		unsigned int workers)
{
	const char *text = taskfile ? taskfile : "[task \"test\"] command = true";
	uint32_t file;

	*world = (struct world){ .options = { .bisect = true, .decay = 1 },
				 .confirm = DEFAULT_CONFIRM };
	board_init(&world->board, graph);
	file = board_add_file(&world->board, taskfile_parse(text, strlen(text)));
	assert_null(world->board.files.at[file]->error);
	for (uint32_t commit = 0; commit < graph_size(&world->board.graph); commit++)
		board_define(&world->board, commit, file);
	board_seal(&world->board);
	strings_add(&world->board.classes, "plain");
	world_add_workers(world, workers, "plain");
}

/* To the verdicts, a cancelled run is none. */
static bool drop_outdated(struct world *world)
{
	struct run_ids ids = { 0 };

	verdicts_list_outdated(world->verdicts, &world->board, &ids);
	array_for_each(id, &ids) {
		struct place *place = &world->places.at[*id - 1];

		board_record(&world->board, place->task, place->key,
			     &(struct run){ .id = *id, .state = RUN_CANCELLED });
	}
	world->outdated += ids.count;
	free(ids.at);
	return ids.count;
}

void world_start_again(struct world *world)
{
	world->board.began = world->board.fresh_from = world->runs + 1;
}

void world_plan(struct world *world, struct queue *queue)
{
	array_for_each(worker, &world->workers)
		if (worker->state == WORKER_BUSY)
			worker->state = WORKER_FREE;
	verdicts_free(world->verdicts, &world->board);
	world->verdicts = verdicts_new(&world->board, world->confirm);
	if (drop_outdated(world)) {
		verdicts_free(world->verdicts, &world->board);
		world->verdicts = verdicts_new(&world->board, world->confirm);
	}
	plan_queue(queue, &world->board, world->verdicts, &world->workers, &world->options);
}

void world_record(struct world *world, struct task *task, uint32_t commit, struct run *run)
{
	run->id = ++world->runs;
	*array_push(&world->places) = (struct place){ task, task->key[commit] };
	board_record(&world->board, task, task->key[commit], run);
}

void world_sweep(struct world *world)
{
	struct queue queue = { 0 };

	for (world_plan(world, &queue); queue.count; world_plan(world, &queue)) {
		world->rounds++;
		array_for_each(entry, &queue) {
			struct run run = { .state = RUN_PASSED,
					   .unclean = entry->unclean,
					   .class = strings_intern(&world->board.classes,
								   entry->worker->class) };

			world->fate(world, entry->task, entry->commit, &run);
			world_record(world, entry->task, entry->commit, &run);
		}
		assert_true(world->runs < ENDLESS_RUNS);
	}
	free(queue.at);
}

void world_free(struct world *world)
{
	verdicts_free(world->verdicts, &world->board);
	board_free(&world->board);
	free(world->workers.at);
	free(world->places.at);
}

void run_fail(struct run *run, uint64_t signature)
{
	run->state = RUN_FAILED;
	run->status = 1;
	run->signature = signature;
}

void run_measure(struct run *run, struct task *task, double value)
{
	*array_push(&run->samples) =
		(struct sample){ task_figure(task, "time", "s", false), value };
}

double random_fraction(uint64_t *seed)
{
	return ((random_next(seed) >> 11) + 0.5) / 0x1p53;
}

double random_normal(uint64_t *seed)
{
	double radius = sqrt(-2 * log(random_fraction(seed)));

	return radius * cos(2 * M_PI * random_fraction(seed));
}

size_t world_culprits(const struct world *world, enum change_kind kind, struct commits *culprits)
{
	size_t count = 0;

	culprits->count = 0;
	array_for_each(change, &world->verdicts[0].changes) {
		count += change->state == CHANGE_PINNED;
		if (change->state == CHANGE_PINNED && change->kind == kind)
			commits_add(culprits, change->commit);
	}
	return count;
}
