// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The status as text: culprits on top, then the grid. */
#include <inttypes.h>

#include "tools/common/text.h"
#include "tools/sweep/base/record.h"
#include "tools/sweep/view/findings.h"
#include "tools/sweep/view/grid.h"
#include "tools/sweep/view/view.h"

#define SUSPECTS_LISTED 8

static void put_commit(FILE *out, const struct session *session, uint32_t commit)
{
	char id[ID_TEXT_SIZE];

	put_coloured(out, "33", short_id(session, commit, id));
	fputc(' ', out);
	put_text(out, history_subject(&session->survey.history, commit));
}

static void put_suspects(FILE *out, const struct session *session, const struct change *change)
{
	size_t count = change->suspects.count;

	for (size_t i = 0; i < count && i < SUSPECTS_LISTED; i++) {
		fputs("    or ", out);
		put_commit(out, session, change->suspects.at[count - 1 - i].commit);
		fputc('\n', out);
	}
	if (count > SUSPECTS_LISTED)
		fprintf(out, "    or one of %zu older, which --json lists\n",
			count - SUSPECTS_LISTED);
}

void put_change(FILE *out, struct session *session, const struct task *task,
		const struct change *change)
{
	bool good = change->kind == CHANGE_FIXED || change->kind == CHANGE_FASTER;
	char *phrase = describe_change(task, change),
	     *effect = describe_effect(session, task, change);

	put_coloured(out, "1", task->name);
	fputc(' ', out);
	put_coloured(out, good ? "32" : "31", phrase);
	fputc(' ', out);
	put_commit(out, session, change->commit);
	fputs(" (", out);
	put_text(out, history_author(&session->survey.history, change->commit));
	fputs(")\n", out);
	if (change->state == CHANGE_HIDDEN)
		put_suspects(out, session, change);
	fputs("    ", out);
	put_text(out, effect);
	fputc('\n', out);
	free(phrase);
	free(effect);
}

void put_faults(FILE *out, const struct session *session, struct string_list *told)
{
	struct faults faults = { 0 };

	find_faults(session, &faults);
	array_for_each(fault, &faults) {
		struct fault first = { fault->file, fault->commit, 1 };
		char *name = describe_fault(session, &first),
		     *text = describe_fault(session, fault);

		if (strings_find(told, name) < 0) {
			strings_add(told, name);
			put_text(out, text);
			fputc('\n', out);
		}
		free(name);
		free(text);
	}
	free(faults.at);
}

static void put_task(FILE *out, struct session *session, const struct task *task)
{
	enum task_state tip = task->state[survey_tip(&session->survey)];
	char *runs = describe_runs(session_verdict(session, task));
	struct string_list notes = { 0 };

	put_coloured(out, "1", task->name);
	fputs(": ", out);
	put_coloured(out, state_look(tip)->colour, state_look(tip)->name);
	fprintf(out, " at the newest commit; %s\n", runs);
	free(runs);
	describe_task(session, task, &notes);
	array_for_each(note, &notes) {
		fputs("    ", out);
		put_text(out, *note);
		fputc('\n', out);
	}
	strings_free(&notes);
}

/* A further change at the commit that was just named. */
static void put_further_change(FILE *out, struct session *session, const struct finding *finding)
{
	char *effect = describe_effect(session, finding->task, finding->change);

	fputs("    and ", out);
	put_coloured(out, "1", finding->task->name);
	fprintf(out, " %s: ", change_verb(finding->task, finding->change));
	put_text(out, effect);
	fputc('\n', out);
	free(effect);
}

void put_findings(FILE *out, struct session *session)
{
	struct string_list sentences = { 0 };
	struct findings findings = { 0 };

	list_findings(session, &findings);
	array_for_each(finding, &findings) {
		if (finding->continues)
			put_further_change(out, session, finding);
		else
			put_change(out, session, finding->task, finding->change);
	}
	describe_conclusion(session, &sentences);
	describe_range(session, &sentences);
	array_for_each(sentence, &sentences) {
		put_text(out, *sentence);
		fputc('\n', out);
	}
	fputc('\n', out);
	array_for_each(task, &session->survey.board.tasks)
		put_task(out, session, task);
	strings_free(&sentences);
	free(findings.at);
}

static void put_watch(FILE *out, struct session *session)
{
	struct sweep watch;
	char time[32];

	if (!store_find_sweep(&session->store, &watch, true))
		return;
	fputs("Watch of ", out);
	put_text(out, watch.text);
	fprintf(out, ": %s; last good tick %s\n",
		store_sweep_is_alive(&session->store, watch.id) ? "running" : "not running",
		watch.last_tick ? format_time(watch.last_tick, time) : "never");
	if (watch.last_error) {
		fputs("    since then: ", out);
		put_text(out, watch.last_error);
		fputc('\n', out);
	}
	sweep_free(&watch);
}

void put_heading(FILE *out, struct session *session)
{
	const struct given_tasks *tasks = &session->sweep.tasks;
	uint32_t commits = count_commits(session);

	put_text(out, session->sweep.text);
	fprintf(out, ": %" PRIu32 " commit%s, ", commits, plural(commits));
	fputs(tasks->single.size ? "running " : "with the tasks of ", out);
	put_text(out, tasks->single.size ? record_get(&tasks->single, "command") : tasks->path ?: TASKFILE_NAME);
	fputc('\n', out);
	put_watch(out, session);
	fputc('\n', out);
}

static void put_legend(FILE *out, const bool *used)
{
	for (enum task_state state = TASK_MALFORMED; state <= TASK_LOST; state++) {
		const struct look *look = state_look(state);

		if (!used[state])
			continue;
		put_coloured(out, look->colour, (char[]){ look->mark, 0 });
		fprintf(out, " %s  ", look->name);
	}
	fputs("> culprit\n", out);
}

static void put_row(FILE *out, const struct session *session, const struct row *row, bool *used)
{
	const struct board *board = &session->survey.board;

	array_for_each(task, &board->tasks) {
		enum task_state state = task->state[row->commit];
		const struct look *look = state_look(state);

		used[look->mark == '.' ? TASK_READY : state] = true;
		put_coloured(out, look->colour, (char[]){ look->mark, ' ', 0 });
	}
	fputs(row->blamed ? "> " : "  ", out);
	if (row->count > 1)
		fprintf(out, "... %" PRIu32 " commits", row->count);
	else
		put_commit(out, session, row->commit);
	fputs(graph_role(&board->graph, row->commit) == ROLE_INSIDE ? "\n" : " (base)\n", out);
}

void put_grid(FILE *out, const struct session *session, bool fold)
{
	const struct board *board = &session->survey.board;
	bool used[TASK_LOST + 1] = { 0 };
	struct rows rows = { 0 };

	for (size_t column = 0; column < board->tasks.count; column++) {
		for (size_t i = 0; i < column; i++)
			fputs("| ", out);
		put_text(out, board->tasks.at[column].name);
		fputc('\n', out);
	}
	grid_rows(session, fold, &rows);
	array_for_each(row, &rows)
		put_row(out, session, row, used);
	fputc('\n', out);
	put_legend(out, used);
	free(rows.at);
}
