// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Orders the changes of all tasks, and says what can be concluded. */
#include "tools/sweep/view/findings.h"

#include <math.h>

#include "tools/sweep/base/file.h"

static double size_of(const struct change *change)
{
	double larger = fmax(fabs(change->old_value), fabs(change->new_value));

	if (change->figure == NONE)
		return INFINITY;
	return larger > 0 ? fabs(change->new_value - change->old_value) / larger : 0;
}

static int compare_commits(const struct finding *a, const struct finding *b)
{
	const struct change *one = a->change, *other = b->change;

	if (one->commit != other->commit)
		return one->commit < other->commit ? -1 : 1;
	if (one->state != other->state)
		return one->state < other->state ? -1 : 1;
	if (one->state == CHANGE_PINNED)
		return 0;
	return (one->suspects.count > other->suspects.count) -
	       (one->suspects.count < other->suspects.count);
}

static int compare_findings(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	if (a->commit_size != b->commit_size)
		return a->commit_size > b->commit_size ? -1 : 1;
	if (compare_commits(a, b))
		return compare_commits(a, b);
	if (a->size != b->size)
		return a->size > b->size ? -1 : 1;
	return (a->order > b->order) - (a->order < b->order);
}

void list_findings(const struct session *session, struct findings *findings)
{
	array_for_each(task, &session->survey.board.tasks) {
		array_for_each(change, &session_verdict(session, task)->changes) {
			struct finding next = { .task = task,
						.change = change,
						.size = size_of(change),
						.order = findings->count };

			*array_push(findings) = next;
		}
	}
	/* The first sort brings each commit's together, with the largest first. */
	array_sort(findings, compare_findings);
	array_for_each(finding, findings) {
		finding->continues =
			finding > findings->at && !compare_commits(finding - 1, finding);
		finding->commit_size = finding->continues ? finding[-1].commit_size : finding->size;
	}
	array_sort(findings, compare_findings);
}

void describe_conclusion(const struct session *session, struct string_list *sentences)
{
	const struct board *board = &session->survey.board;
	bool settled = verdicts_settled(session->verdicts, board), noisy = false;
	size_t before = sentences->count, changes = 0;
	uint32_t tip = survey_tip(&session->survey);
	char id[ID_TEXT_SIZE];

	array_for_each(task, &board->tasks) {
		const struct verdict *verdict = session_verdict(session, task);

		changes += verdict->changes.count;
		if (settled && !verdict->active && task->state[tip] != TASK_ABSENT &&
		    newest_tested(session, task) == NONE)
			strings_adopt(
				sentences,
				xasprintf(
					"Inconclusive: no commit gave task '%s' a result; 'log' shows why.",
					task->name));
		for (size_t i = 0; i < task->figures.count; i++) {
			if (verdict->gauges[i].drifts)
				strings_adopt(
					sentences,
					xasprintf(
						"Figure '%s' of task '%s' drifts: its ends differ, but no single commit moves it enough.",
						task->figures.at[i].name, task->name));
			if (settled && verdict->gauges[i].newest != NONE &&
			    verdict->gauges[i].newest != tip && state_passed(task->state[tip]))
				strings_adopt(
					sentences,
					xasprintf(
						"Figure '%s' of task '%s' is gone from the newest commit; the last run to give it was at %s.",
						task->figures.at[i].name, task->name,
						short_id(session, verdict->gauges[i].newest, id)));
			if (!verdict->gauges[i].inconclusive)
				continue;
			noisy = true;
			strings_adopt(
				sentences,
				xasprintf(
					"Inconclusive: noise hides %s figure '%s' of task '%s' moved.",
					verdict->gauges[i].ends.difference == DIFFERENCE_REAL
						? "at which commit"
						: "whether",
					task->figures.at[i].name, task->name));
		}
	}
	if (noisy)
		strings_adopt(
			sentences,
			xasprintf(
				"A longer benchmark, a quieter machine, more runs (--confirm %u) or a higher threshold would help.",
				(unsigned int)fmin(
					MAX_CONFIRM,
					2 * fmax(session->sweep.confirm, DEFAULT_CONFIRM) + 1)));
	if (!changes && sentences->count == before)
		strings_add(sentences, settled ? "No culprits." : "No culprits so far.");
}

static void describe_shallowness(const struct session *session, struct string_list *sentences)
{
	char *path = xasprintf("%s/shallow", session->store.repository);
	struct string_list ids = { 0 };
	struct buffer list = { 0 };

	if (file_read(path, &list))
		strings_split(&ids, list.data, "\n");
	array_for_each(id, &ids) {
		uint32_t commit = history_find(&session->survey.history, *id);

		if (commit == NONE ||
		    graph_role(&session->survey.board.graph, commit) != ROLE_INSIDE)
			continue;
		strings_adopt(
			sentences,
			xasprintf(
				"This clone is shallow, and its history ends at %.*s; 'git fetch --unshallow' gets the rest.",
				SHORT_ID, *id));
		break;
	}
	strings_free(&ids);
	free(list.data);
	free(path);
}

void describe_range(const struct session *session, struct string_list *sentences)
{
	const struct graph *graph = &session->survey.board.graph;
	uint32_t fork = history_fork_point(graph);
	char base[ID_TEXT_SIZE], id[ID_TEXT_SIZE];

	if (fork != NONE)
		strings_adopt(
			sentences,
			xasprintf(
				"The base, %s, is on another branch. Changes are sought from the fork point, %s.",
				short_id(session, 0, base), short_id(session, fork, id)));
	if (graph_size(graph) > 1 && graph_role(graph, 0) == ROLE_BASE &&
	    graph_fork_point(graph, 0, graph_size(graph) - 1) == NONE)
		strings_adopt(sentences,
			      xasprintf("The base, %s, has no history in common with the range.",
					short_id(session, 0, base)));
	describe_shallowness(session, sentences);
}
