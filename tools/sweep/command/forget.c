// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* "forget" and "gc": drop results by commit, or by age. Runs under way are left alone. */
#include <math.h>
#include <string.h>

#include "tools/common/clock.h"
#include "tools/sweep/base/file.h"
#include "tools/sweep/command/command.h"
#include "tools/sweep/view/words.h"

/* The folders go first, which on a full disk makes room for the rest. Frees the attempts. */
static void forget(struct store *store, struct attempts *runs)
{
	array_for_each(run, runs) {
		char *folder = store_run_path(store, run->id, NULL);

		remove_tree(folder);
		free(folder);
	}
	store_begin(store);
	array_for_each(run, runs)
		store_delete_run(store, run->id);
	store_commit(store);
	printf("Forgot %zu run%s.\n", runs->count, plural(runs->count));
	attempts_free(runs);
}

/* A fork point outside the range was not named, so its runs stay. */
static bool is_in_range(const struct session *session, const struct attempt *run)
{
	const struct task *task = session_task_of(session, run);
	const struct graph *graph = &session->survey.board.graph;
	uint32_t key = task ? catalog_find(&task->keys, &run->key) : NONE;

	for (uint32_t commit = 0; task && commit < graph_size(graph); commit++) {
		if (graph_role(graph, commit) == ROLE_INSIDE)
			return true;
		if (task->key[commit] == key)
			return graph_role(graph, commit) == ROLE_BASE;
	}
	return false;
}

int command_forget(struct arguments *arguments)
{
	const char *what = arguments->operands[0], *task = arguments->task_name;
	struct attempts runs = { 0 };
	struct session session;
	size_t kept = 0;
	char *commit;

	if (!what == !arguments->all)
		usage_error("expected one of COMMIT, RANGE and --all");
	session_open(&session, arguments, false);
	commit = what ? git_resolve(what) : NULL;
	if (commit)
		session_load_commit(&session, what);
	else if (what)
		session_load_range(&session, what);
	free(commit);
	store_runs_before(&session.store, INFINITY, &runs);
	array_for_each(run, &runs) {
		if ((!task || !strcmp(task, run->task)) && (!what || is_in_range(&session, run)))
			runs.at[kept++] = *run;
		else
			attempt_free(run);
	}
	runs.count = kept;
	forget(&session.store, &runs);
	session_close(&session);
	return 0;
}

/* On a full disk, the database cannot even be opened until there is some room. */
int command_gc(struct arguments *arguments)
{
	struct attempts runs = { 0 };
	struct session session;
	unsigned int worktrees;
	struct origin origin;
	struct store place;

	store_locate(&place);
	origin = store_origin(&place);
	worktrees = worktrees_prune(&origin, true);
	store_keep_room(&place, false);

	session_open(&session, arguments, false);
	store_runs_before(&session.store, wall_clock() - arguments->age, &runs);
	forget(&session.store, &runs);
	store_tidy(&session.store);
	session_close(&session);

	store_keep_room(&place, true);
	store_close(&place);
	printf("Removed %u idle worktree%s.\n", worktrees, plural(worktrees));
	return 0;
}
