// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* "log": the list of runs, or what the runs at one commit printed. */
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "tools/sweep/base/file.h"
#include "tools/sweep/command/command.h"
#include "tools/sweep/view/view.h"

#define SHORTEST_ID 7 /* of a commit that git no longer has */

struct pick {
	int64_t run;
	const struct task *task; /* NULL where the blamelist is not wanted */
};

struct picks {
	struct pick *at;
	size_t count, capacity;
};

static int compare_picks(const void *left, const void *right)
{
	const struct pick *a = left, *b = right;

	return (a->run > b->run) - (a->run < b->run);
}

static void pick_everything(const struct session *session, struct picks *picks)
{
	array_for_each(task, &session->survey.board.tasks)
		for (uint32_t key = 0; key < task->keys.count; key++)
			if (task->evidence[key])
				array_for_each(run, &task->evidence[key]->runs)
					array_push(picks)->run = run->id;
	array_sort(picks, compare_picks);
}

/* The typical failure if there is one; else the latest result; else the latest run. */
static const struct run *most_telling(const struct evidence *evidence)
{
	const struct run *telling = typical_failure(evidence);

	if (!telling)
		array_for_each(run, &evidence->runs)
			if (!evidence_results(evidence) || run->state == RUN_PASSED ||
			    run->state == RUN_SKIPPED)
				telling = run;
	return telling;
}

/* Without git's history: every run that is over, or those at the commit whose id starts so. */
static void pick_stored(struct session *session, const char *id, const char *task,
			struct picks *picks)
{
	struct attempts runs = { 0 };

	store_runs_before(&session->store, INFINITY, &runs);
	array_for_each(run, &runs)
		if (!strncmp(run->commit, id, strlen(id)) && (!task || !strcmp(task, run->task)))
			array_push(picks)->run = run->id;
	array_sort(picks, compare_picks);
	attempts_free(&runs);
}

/* NONE if git has no such commit. */
static uint32_t find_commit(struct session *session, const char *name)
{
	char *id = git_resolve(name);
	uint32_t commit = NONE;

	if (!id)
		return NONE;
	if (session->sweep.text && session_try_range(session, NULL))
		commit = history_find(&session->survey.history, id);
	free(id);
	if (commit != NONE)
		return commit;
	session_load_commit(session, name);
	return 0;
}

static void pick_at(const struct session *session, const struct arguments *arguments,
		    uint32_t commit, struct picks *picks)
{
	const char *name = arguments->operands[1];

	if (name && !board_find_task(&session->survey.board, name))
		die(STATUS_REFUSED, "there is no task '%s'", name);
	array_for_each(task, &session->survey.board.tasks) {
		const struct evidence *evidence = task_evidence(task, commit);

		if (!evidence || (name && strcmp(name, task->name)))
			continue;
		array_for_each(run, &evidence->runs)
			if (arguments->all || run == most_telling(evidence))
				*array_push(picks) = (struct pick){ run->id, task };
	}
	if (!picks->count)
		die(STATUS_REFUSED, "nothing has run at %s", arguments->operands[0]);
}

/* Newest first. */
static void list_blamed(const struct session *session, const struct task *task, uint32_t commit,
			struct string_list *ids)
{
	struct blame blame;

	board_blame(&session->survey.board, task, &blame);
	for (uint32_t other = commit + 1; other--;) {
		char id[ID_TEXT_SIZE];

		if (blame.owner[other] == commit)
			strings_add(ids, history_id(&session->survey.history, other, id));
	}
	blame_free(&blame);
}

/* A terminal gets the colours, and no other control sequence. */
static void put_output(const struct buffer *log)
{
	bool terminal = isatty(STDOUT_FILENO);

	for (size_t at = 0; at < log->size; at++) {
		const char *byte = log->data + at;
		bool colour = !strncmp(byte, "\033[", 2) &&
			      byte[2 + strspn(byte + 2, "0123456789;")] == 'm';
		bool control = (unsigned char)*byte < ' ' && !(*byte && strchr("\t\n\r", *byte));

		putchar(terminal && control && !colour ? '?' : *byte);
	}
	if (log->size && log->data[log->size - 1] != '\n')
		putchar('\n');
}

static void put_run_text(const struct attempt *attempt, const struct string_list *blamed,
			 const char *path)
{
	struct buffer log = { 0 };

	put_run(stdout, attempt, &attempt->result);
	if (blamed->count > 1)
		printf("%7sanswers for %zu commits, back to %.*s\n", "", blamed->count, SHORT_ID,
		       blamed->at[blamed->count - 1]);
	if (path && file_read(path, &log))
		put_output(&log);
	free(log.data);
}

static json_t *json_run(const struct attempt *attempt, const struct string_list *blamed,
			const char *path)
{
	const struct result *result = &attempt->result;
	json_t *object = json_pack(
		"{sI so so ss so so so so so sf sf so sf so}", "run", (json_int_t)attempt->id,
		"task", json_text(attempt->task), "commit", json_text(attempt->commit), "state",
		run_state_name(result->state), "status",
		result->state == RUN_FAILED ? json_integer(result->status) : json_null(), "message",
		json_text(result->message), "reason", json_text(attempt->reason), "worker",
		json_text(attempt->host), "class", json_text(attempt->class), "queued",
		attempt->queued, "seconds", result->seconds, "queued_ms", json_ms(attempt->queued),
		"wall_seconds", result->seconds, "log", json_text(path_exists(path) ? path : NULL));

	json_object_update_new(object,
			       json_pack("{so sb sb}", "cpus",
					 attempt->cpus ? json_integer(attempt->cpus) : json_null(),
					 "clean", !attempt->unclean && attempt->cpus, "outdated",
					 attempt->outdated));
	if (blamed->count)
		json_object_set_new(object, "blamelist", json_texts(blamed));
	return object;
}

static void put_picks(struct session *session, const struct arguments *arguments,
		      const struct picks *picks, uint32_t commit)
{
	bool with_output = arguments->run || *arguments->operands;
	json_t *runs = json_array();

	array_for_each(pick, picks) {
		char *path = store_run_path(&session->store, pick->run, RUN_LOG);
		struct string_list blamed = { 0 };
		struct attempt attempt;

		if (!store_find_run(&session->store, pick->run, &attempt))
			die(STATUS_REFUSED, "there is no run %" PRId64, pick->run);
		if (pick->task)
			list_blamed(session, pick->task, commit, &blamed);
		if (arguments->json)
			json_array_append_new(runs, json_run(&attempt, &blamed, path));
		else
			put_run_text(&attempt, &blamed, with_output ? path : NULL);
		strings_free(&blamed);
		attempt_free(&attempt);
		free(path);
	}
	if (arguments->json)
		put_json(stdout, json_pack("{sO}", "runs", runs));
	json_decref(runs);
}

int command_log(struct arguments *arguments)
{
	struct picks picks = { 0 };
	struct session session;
	uint32_t commit = NONE;

	if (arguments->run && *arguments->operands)
		usage_error("--run and COMMIT exclude each other");
	session_open(&session, arguments, false);
	if (arguments->run) {
		array_push(&picks)->run = arguments->run;
	} else if (*arguments->operands) {
		commit = find_commit(&session, arguments->operands[0]);
		if (commit != NONE)
			pick_at(&session, arguments, commit, &picks);
		else if (strlen(arguments->operands[0]) >= SHORTEST_ID)
			pick_stored(&session, arguments->operands[0], arguments->operands[1],
				    &picks);
		if (!picks.count)
			die(STATUS_REFUSED, "'%s' names no commit", arguments->operands[0]);
	} else if (session_try_range(&session, NULL)) {
		pick_everything(&session, &picks);
	} else {
		report_warning(RANGE_IS_GONE "; these are the runs of all sweeps",
			       session.sweep.text);
		pick_stored(&session, "", NULL, &picks);
	}
	put_picks(&session, arguments, &picks, commit);
	free(picks.at);
	session_close(&session);
	return 0;
}
