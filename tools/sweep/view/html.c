// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The status as one web page, which loads nothing and runs nothing. */
#include <inttypes.h>
#include <string.h>

#include "tools/common/clock.h"
#include "tools/common/text.h"
#include "tools/sweep/base/record.h"
#include "tools/sweep/view/findings.h"
#include "tools/sweep/view/grid.h"
#include "tools/sweep/view/plot.h"
#include "tools/sweep/view/view.h"

#define FOLD_ABOVE 100 /* commits */
#define MAX_ROWS 5000
#define MAX_SUSPECTS 200

static const char style[] = {
#include "page.css.inc"
};

/* "attributes" is our own text. */
static void put_element(FILE *out, const char *name, const char *attributes, const char *text)
{
	fprintf(out, "<%s%s%s>", name, *attributes ? " " : "", attributes);
	put_escaped(out, text);
	fprintf(out, "</%s>", name);
}

static void put_commit(FILE *out, const struct session *session, uint32_t commit, bool link)
{
	char id[ID_TEXT_SIZE];

	short_id(session, commit, id);
	if (link)
		fprintf(out, "<a href=\"#c%s\"><code>%s</code></a> ", id, id);
	else
		fprintf(out, "<code>%s</code> ", id);
	put_element(out, "span", "class=\"subject\"",
		    history_subject(&session->survey.history, commit));
}

static void put_head(FILE *out, const struct session *session)
{
	uint32_t commits = count_commits(session);
	char time[32];

	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	      "<meta http-equiv=\"Content-Security-Policy\""
	      " content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<title>Sweep of ",
	      out);
	put_escaped(out, session->sweep.text);
	fprintf(out, "</title>\n<style>\n%.*s</style>\n<h1>Sweep of ", (int)sizeof(style), style);
	put_escaped(out, session->sweep.text);
	fprintf(out, "</h1>\n<p class=\"faint\">%" PRIu32 " commit%s, as of %s", commits,
		plural(commits), format_time(wall_clock(), time));
	if (session->sweep.tasks.single.size) {
		fputs(", running ", out);
		put_element(out, "code", "", record_get(&session->sweep.tasks.single, "command"));
	}
	fputs("</p>\n", out);
}

static void put_suspects(FILE *out, const struct session *session, const struct change *change)
{
	size_t count = change->suspects.count;

	fputs("<details><summary>The other suspects</summary><ul>", out);
	for (size_t i = 0; i < count && i < MAX_SUSPECTS; i++) {
		fputs("<li>", out);
		put_commit(out, session, change->suspects.at[count - 1 - i].commit, false);
	}
	if (count > MAX_SUSPECTS)
		fprintf(out, "<li>and %zu older", count - MAX_SUSPECTS);
	fputs("</ul></details>", out);
}

static void put_effect(FILE *out, struct session *session, const struct finding *finding)
{
	char *effect = describe_effect(session, finding->task, finding->change);

	fputs("<p>", out);
	if (finding->continues) {
		fputs("and ", out);
		put_element(out, "b", "", finding->task->name);
		fprintf(out, " %s: ", change_verb(finding->task, finding->change));
	}
	put_element(out, "code", "", effect);
	fputs("</p>", out);
	free(effect);
}

/* Returns the first finding of the next commit. */
static const struct finding *put_card(FILE *out, struct session *session,
				      const struct finding *finding, const struct finding *end)
{
	const struct change *change = finding->change;
	char *phrase = describe_change(finding->task, change);

	fprintf(out, "<div class=\"change %s %s\"><p>", change_name(change->kind),
		change->state == CHANGE_PINNED ? "pinned" : "open");
	put_element(out, "b", "", finding->task->name);
	fprintf(out, " %s ", phrase);
	put_commit(out, session, change->commit, true);
	fputc(' ', out);
	put_element(out, "span", "class=\"faint\"",
		    history_author(&session->survey.history, change->commit));
	fputs("</p>", out);
	do
		put_effect(out, session, finding);
	while (++finding < end && finding->continues);
	if (change->suspects.count)
		put_suspects(out, session, change);
	fputs("</div>\n", out);
	free(phrase);
	return finding;
}

static void put_culprits(FILE *out, struct session *session)
{
	struct string_list sentences = { 0 };
	struct findings findings = { 0 };

	fputs("<h2>Findings</h2>\n", out);
	describe_conclusion(session, &sentences);
	describe_range(session, &sentences);
	array_for_each(sentence, &sentences)
		put_element(out, "p", "", *sentence);
	list_findings(session, &findings);
	for (const struct finding *next = findings.at; next && next < findings.at + findings.count;)
		next = put_card(out, session, next, findings.at + findings.count);
	strings_free(&sentences);
	free(findings.at);
}

static void put_task(FILE *out, struct session *session, const struct task *task)
{
	char *runs = describe_runs(session_verdict(session, task));
	struct string_list notes = { 0 };

	fputs("<li>", out);
	put_element(out, "b", "", task->name);
	fprintf(out, ": %s at the newest commit; %s",
		state_look(task->state[survey_tip(&session->survey)])->name, runs);
	free(runs);
	describe_task(session, task, &notes);
	array_for_each(note, &notes) {
		fputs("<br>", out);
		put_escaped(out, *note);
	}
	fputc('\n', out);
	strings_free(&notes);
}

static void put_tasks(FILE *out, struct session *session)
{
	struct faults faults = { 0 };

	fputs("<h2>Tasks</h2>\n<ul>\n", out);
	array_for_each(task, &session->survey.board.tasks)
		put_task(out, session, task);
	find_faults(session, &faults);
	array_for_each(fault, &faults) {
		char *text = describe_fault(session, fault);

		fputs("<li>", out);
		put_element(out, "code", "", text);
		free(text);
	}
	free(faults.at);
	fputs("</ul>\n", out);
}

static void put_mark(FILE *out, const char *element, const char *class, enum task_state state)
{
	const struct look *look = state_look(state);

	fprintf(out, "<%s class=\"%s%s\" title=\"%s\">%c</%s>", element, class, look->name,
		look->name, look->mark, element);
}

static void put_row(FILE *out, const struct session *session, const struct row *row)
{
	const struct board *board = &session->survey.board;
	char id[ID_TEXT_SIZE];

	fprintf(out, "<tr id=\"c%s\"%s>", short_id(session, row->commit, id),
		row->blamed	 ? " class=\"blamed\""
		: row->count > 1 ? " class=\"fold\""
				 : "");
	array_for_each(task, &board->tasks)
		put_mark(out, "td", "", task->state[row->commit]);
	fputs("<td>", out);
	if (row->count > 1)
		fprintf(out, "&hellip; %" PRIu32 " commits", row->count);
	else
		put_commit(out, session, row->commit, false);
	if (graph_role(&board->graph, row->commit) != ROLE_INSIDE)
		fputs(" <span class=\"faint\">(base)</span>", out);
	fputs("</td></tr>\n", out);
}

static void put_table(FILE *out, const struct session *session)
{
	static const enum task_state keys[] = { TASK_PASSED,  TASK_FAILED,  TASK_FLAKY,
						TASK_SKIPPED, TASK_BLOCKED, TASK_READY };
	struct rows rows = { 0 };

	fputs("<h2>Commits</h2>\n<p class=\"faint\">Newest first.", out);
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		put_mark(out, "span", "key ", keys[i]);
		fprintf(out, "&nbsp;%s ", state_look(keys[i])->name);
	}
	fputs("</p>\n<div class=\"grid\"><table>\n<thead><tr>", out);
	array_for_each(task, &session->survey.board.tasks) {
		fputs("<th scope=\"col\">", out);
		put_element(out, "span", "", task->name);
		fputs("</th>", out);
	}
	fputs("<td></td></tr></thead>\n<tbody>\n", out);
	grid_rows(session, count_commits(session) > FOLD_ABOVE, &rows);
	for (size_t i = 0; i < rows.count && i < MAX_ROWS; i++)
		put_row(out, session, &rows.at[i]);
	fputs("</tbody></table></div>\n", out);
	if (rows.count > MAX_ROWS)
		fprintf(out, "<p class=\"faint\">%zu older rows are left out.</p>\n",
			rows.count - MAX_ROWS);
	free(rows.at);
}

void put_status_html(FILE *out, struct session *session)
{
	put_head(out, session);
	put_plots(out, session);
	put_culprits(out, session);
	put_tasks(out, session);
	put_table(out, session);
	fputs("</html>\n", out);
}
