// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Chooses tags and dates for a plot's axis. */
#include "tools/sweep/view/axis.h"

#include <math.h>

#include "tools/common/process.h"
#include "tools/sweep/view/words.h"

#define ID_DIGITS 7
#define LONGEST_NAME 15

/* By commit, the name of a tag or NULL. They point into the listing. */
static const char **find_tags(const struct session *session, char *listing)
{
	const char **tags = xcalloc(survey_tip(&session->survey) + 1, sizeof(*tags));

	/* Each line is "ID NAME", with the commit's id first for an annotated tag. */
	for (char *line; (line = strsep(&listing, "\n"));) {
		uint32_t commit = history_find(&session->survey.history, line + (*line == ' '));

		if (commit != NONE)
			tags[commit] = strrchr(line, ' ') + 1;
	}
	return tags;
}

static void add_if_clear(const struct session *session, struct landmarks *landmarks,
			 uint32_t commit, const char *tag, double gap)
{
	char id[ID_TEXT_SIZE], time[32];
	struct landmark *added;

	array_for_each(other, landmarks)
		if (other->commit == commit || fabs((double)other->commit - commit) < gap)
			return;
	added = array_push(landmarks);
	added->commit = commit;
	if (tag && strlen(tag) > LONGEST_NAME)
		added->name = xasprintf("\u2026%s", tag + strlen(tag) - LONGEST_NAME + 1);
	else
		added->name =
			tag ? xstrdup(tag) : xstrndup(short_id(session, commit, id), ID_DIGITS);
	format_time(session->survey.board.graph.nodes.at[commit].time, time);
	snprintf(added->date, sizeof(added->date), "%.10s", time);
}

void choose_landmarks(const struct session *session, double spacing, struct landmarks *landmarks)
{
	char *listing = command_answer(
		ARGV("git", "for-each-ref",
		     "--format=%(*objectname) %(objectname) %(refname:strip=2)", "refs/tags"));
	const char **tags = find_tags(session, listing);
	uint32_t tip = survey_tip(&session->survey);
	double gap = spacing * tip;

	add_if_clear(session, landmarks, 0, tags[0], gap);
	add_if_clear(session, landmarks, tip, tags[tip], gap);
	for (uint32_t commit = tip; commit; commit--)
		if (tags[commit])
			add_if_clear(session, landmarks, commit, tags[commit], gap);
	for (uint32_t commit = 0; commit < tip; commit++)
		if (graph_role(&session->survey.board.graph, commit) == ROLE_INSIDE)
			add_if_clear(session, landmarks, commit, tags[commit], 1.5 * gap);
	free(tags);
	free(listing);
}

void landmarks_free(struct landmarks *landmarks)
{
	array_for_each(landmark, landmarks)
		free(landmark->name);
	free(landmarks->at);
}
