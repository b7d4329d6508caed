// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The words, marks and sentences that all the views share. */
#include "tools/sweep/view/words.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "tools/common/terminal.h"
#include "tools/common/text.h"
#include "tools/sweep/runner/errors.h"
#include "tools/sweep/view/figures.h"

#define STATUS_NOT_FOUND 127

const struct look *state_look(enum task_state state)
{
	static const struct look looks[] = {
		[TASK_ABSENT] = { "absent", ' ', "0" },
		[TASK_MALFORMED] = { "malformed", '!', "35" },
		[TASK_READY] = { "untested", '.', "2" },
		[TASK_UNPREPARED] = { "untested", '.', "2" },
		[TASK_WAITING] = { "untested", '.', "2" },
		[TASK_BLOCKED] = { "blocked", '-', "2" },
		[TASK_RUNNING] = { "running", '*', "36" },
		[TASK_PASSED] = { "passed", '+', "32" },
		[TASK_FLAKY] = { "flaky", '~', "33" },
		[TASK_FAILED] = { "failed", 'X', "1;31" },
		[TASK_SKIPPED] = { "skipped", 's', "34" },
		[TASK_LOST] = { "lost", '?', "35" },
	};

	return &looks[state];
}

const char *change_name(enum change_kind kind)
{
	static const char *const names[] = {
		[CHANGE_BROKE] = "broke",     [CHANGE_FIXED] = "fixed",
		[CHANGE_CHANGED] = "changed", [CHANGE_SLOWER] = "slower",
		[CHANGE_FASTER] = "faster",
	};

	return names[kind];
}

void put_coloured(FILE *out, const char *colour, const char *text)
{
	bool wanted = terminal_has_colour(out);

	if (wanted)
		fprintf(out, "\033[%sm", colour);
	put_text(out, text);
	if (wanted)
		fputs("\033[m", out);
}

char *short_id(const struct session *session, uint32_t commit, char text[ID_TEXT_SIZE])
{
	history_id(&session->survey.history, commit, text)[SHORT_ID] = '\0';
	return text;
}

char *format_time(double seconds, char text[32])
{
	time_t time = seconds;
	struct tm parts;

	if (!gmtime_r(&time, &parts) || !strftime(text, 32, "%Y-%m-%d %H:%M:%S UTC", &parts))
		snprintf(text, 32, "an unknown time");
	return text;
}

static const char *first_new_line(const struct string_list *lines, const char *old_message)
{
	struct string_list old_lines = { 0 }, old = { 0 };
	const char *found = NULL;

	strings_split(&old_lines, old_message, "\n");
	array_for_each(line, &old_lines)
		strings_adopt(&old, error_essence(*line));
	for (size_t i = 0; !found && i < lines->count; i++) {
		char *essence = error_essence(lines->at[i]);

		if (strings_find(&old, essence) < 0)
			found = lines->at[i];
		free(essence);
	}
	strings_free(&old_lines);
	strings_free(&old);
	return found ? found : lines->at[0];
}

/* "exit 2: the first error line". Lines that "old" has too are passed over, if there are others. */
static char *describe_failure(const struct result *result, const struct result *old)
{
	struct string_list lines = { 0 };
	char *text;

	if (result->status == STATUS_TIMED_OUT)
		return xstrdup("timed out");
	strings_split(&lines, result->message ? result->message : "", "\n");
	if (lines.count)
		text = xasprintf("exit %d: %.300s", result->status,
				 first_new_line(&lines, old && old->message ? old->message : ""));
	else
		text = xasprintf("exit %d", result->status);
	strings_free(&lines);
	return text;
}

static bool find_failure(struct session *session, const struct task *task, uint32_t commit,
			 struct attempt *attempt)
{
	const struct evidence *evidence = commit == NONE ? NULL : task_evidence(task, commit);
	const struct run *run = evidence ? typical_failure(evidence) : NULL;

	return run && store_find_run(&session->store, run->id, attempt);
}

/* Describes a commit's typical failure. "before" may be NONE. NULL if it has never failed. */
static char *describe_failure_at(struct session *session, const struct task *task, uint32_t commit,
				 uint32_t before)
{
	struct attempt new = { 0 }, old = { 0 };
	char *text = NULL;

	find_failure(session, task, before, &old);
	if (find_failure(session, task, commit, &new))
		text = describe_failure(&new.result, &old.result);
	attempt_free(&new);
	attempt_free(&old);
	return text;
}

const char *change_verb(const struct task *task, const struct change *change)
{
	static const char *const verbs[] = {
		[CHANGE_BROKE] = "broke",
		[CHANGE_FIXED] = "was fixed",
		[CHANGE_CHANGED] = "changed its failure",
		[CHANGE_SLOWER] = "got slower",
		[CHANGE_FASTER] = "got faster",
	};

	if (change->figure != NONE && figure_is_size(&task->figures.at[change->figure]))
		return change->new_value > change->old_value ? "grew" : "shrank";
	return verbs[change->kind];
}

char *describe_change(const struct task *task, const struct change *change)
{
	const char *verb = change_verb(task, change);
	size_t count = change->suspects.count + 1;

	switch (change->state) {
	case CHANGE_PINNED:
		return xasprintf("%s at", verb);
	case CHANGE_HIDDEN:
		return xasprintf("%s in one of %zu commits that cannot be told apart, up to", verb,
				 count);
	case CHANGE_SEARCHING:
		return xasprintf("%s in one of %zu commits, not yet narrowed down, up to", verb,
				 count);
	default:
		return xasprintf("%s, though re-runs have not confirmed it, %s", verb,
				 count > 1 ? "at or before" : "at");
	}
}

char *describe_effect(struct session *session, const struct task *task, const struct change *change)
{
	char *failure, *text;

	if (change->figure != NONE)
		return describe_shift(&task->figures.at[change->figure],
				      &session_verdict(session, task)->gauges[change->figure],
				      change);
	if (change->kind == CHANGE_FIXED)
		failure = describe_failure_at(session, task, change->before, NONE);
	else
		failure = describe_failure_at(session, task, change->commit, change->before);
	text = xasprintf("%s%s", change->kind == CHANGE_FIXED ? "was " : "",
			 failure ? failure : "");
	free(failure);
	return text;
}

uint32_t count_standing(const struct session *session, const struct task *task,
			enum task_state state)
{
	uint32_t count = 0;

	for (uint32_t commit = 0; commit <= survey_tip(&session->survey); commit++)
		count += task->state[commit] == state;
	return count;
}

uint32_t count_commits(const struct session *session)
{
	uint32_t count = 0;

	array_for_each(node, &session->survey.board.graph.nodes)
		count += node->role == ROLE_INSIDE;
	return count;
}

uint32_t newest_tested(const struct session *session, const struct task *task)
{
	const struct graph *graph = &session->survey.board.graph;
	uint32_t commit = survey_tip(&session->survey);

	while ((task->state[commit] == TASK_SKIPPED || task->state[commit] == TASK_BLOCKED ||
		task->state[commit] == TASK_LOST) &&
	       graph->nodes.at[commit].parent_count)
		commit = graph->edges.at[graph->nodes.at[commit].first_edge];
	return task->state[commit] == TASK_FAILED || state_passed(task->state[commit]) ? commit
										       : NONE;
}

static void describe_untested_tip(struct session *session, const struct task *task,
				  struct string_list *notes)
{
	uint32_t commit = newest_tested(session, task);
	char id[ID_TEXT_SIZE];

	if (commit != NONE && commit != survey_tip(&session->survey))
		strings_adopt(notes,
			      xasprintf("it %s at the newest commit that could be tested, %s",
					state_passed(task->state[commit]) ? "passes" : "fails",
					short_id(session, commit, id)));
}

static void describe_old_failure(struct session *session, const struct task *task,
				 struct string_list *notes)
{
	uint32_t fork = history_fork_point(&session->survey.board.graph);
	uint32_t commit = fork == NONE ? 0 : fork, tip = survey_tip(&session->survey);
	char id[ID_TEXT_SIZE], *failure;

	while (commit < tip && task->state[commit] != TASK_FAILED &&
	       !state_passed(task->state[commit]))
		commit++;
	if (task->state[commit] != TASK_FAILED)
		return;
	failure = describe_failure_at(session, task, commit, NONE);
	strings_adopt(notes, xasprintf("it already fails at the %s, %s: %s",
				       commit == fork ? "fork point" : "oldest commit tested",
				       short_id(session, commit, id), failure ? failure : ""));
	if (typical_failure(task_evidence(task, commit))->status == STATUS_NOT_FOUND)
		strings_add(
			notes,
			"it runs in a checkout of its own: name uncommitted scripts by their full path");
	free(failure);
}

static void describe_figure(const struct task *task, const struct figure *figure,
			    const struct gauge *gauges, uint32_t tip, struct string_list *notes)
{
	const struct gauge *gauge = &gauges[figure - task->figures.at];

	if (gauge->newest == NONE)
		return;
	strings_adopt(notes, describe_gauge(figure, gauge, tip));
	for (const struct figure *other = task->figures.at; other < figure; other++) {
		if (strcmp(other->name, figure->name) ||
		    gauges[other - task->figures.at].newest == NONE)
			continue;
		strings_adopt(
			notes,
			xasprintf("it gives %s both in '%s' and in '%s', which are not compared",
				  figure->name, other->unit, figure->unit));
		break;
	}
}

char *describe_runs(const struct verdict *verdict)
{
	struct buffer text = { 0 };

	buffer_printf(&text, "%u run%s (%u new, %u remembered)", verdict->runs,
		      plural(verdict->runs), verdict->runs - verdict->remembered,
		      verdict->remembered);
	if (verdict->cpus)
		buffer_printf(&text, ", on %u CPU%s", verdict->cpus, plural(verdict->cpus));
	return buffer_take(&text);
}

void describe_task(struct session *session, const struct task *task, struct string_list *notes)
{
	const struct verdict *verdict = session_verdict(session, task);
	uint32_t count;

	count = store_count_outdated(&session->store, session->sweep.id, task->name);
	if (count)
		strings_adopt(
			notes,
			xasprintf("it ran differently this time, so %" PRIu32 " earlier result%s",
				  count, count == 1 ? " no longer counts" : "s no longer count"));
	describe_untested_tip(session, task, notes);
	describe_old_failure(session, task, notes);
	count = count_standing(session, task, TASK_FLAKY);
	if (count)
		strings_adopt(notes, xasprintf("it is flaky: it both passed and failed at %" PRIu32
					       " commit%s",
					       count, plural(count)));
	if (verdict->wordy)
		strings_add(
			notes,
			"it words its errors anew in each run, so only exit statuses are compared");
	count = count_standing(session, task, TASK_LOST);
	if (count)
		strings_adopt(notes, xasprintf("it was given up at %" PRIu32
					       " commit%s, where its runs kept being lost",
					       count, plural(count)));
	for (size_t i = 0; i < task->figures.count; i++)
		describe_figure(task, &task->figures.at[i], verdict->gauges,
				survey_tip(&session->survey), notes);
}

void put_run(FILE *out, const struct attempt *attempt, const struct result *result)
{
	char *detail = result->state == RUN_FAILED ? describe_failure(result, NULL)
		       : result->state == RUN_LOST ? xstrdup(result->message)
						   : NULL;

	fprintf(out, "%5" PRId64 "  %.*s  %-9s %7.1f s  %-8s  ", attempt->id, SHORT_ID,
		attempt->commit, run_state_name(result->state), result->seconds, attempt->reason);
	put_text(out, attempt->task);
	if (attempt->remote) {
		fputs(" on ", out);
		put_text(out, attempt->host);
	}
	fputs(attempt->outdated ? " (outdated)" : "", out);
	if (detail) {
		fputs(": ", out);
		put_text(out, detail);
	}
	fputc('\n', out);
	free(detail);
}
