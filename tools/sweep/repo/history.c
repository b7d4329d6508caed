// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Lists a range with one "git rev-list". */
#include "tools/sweep/repo/history.h"

#include <string.h>

#include "tools/common/process.h"

/* git puts a line of its own, "commit ID", before each. */
#define FORMAT "--format=%m%H %T %ct %P%x00%an%x00%s"
#define BOUNDARY_MARK '-'

static char *name_the_unknown(const char *text)
{
	const char *dots = strstr(text, "..");
	char *name = xstrndup(text, dots ? (size_t)(dots - text) : strlen(text));
	char *id = git_resolve(*name ? name : "HEAD");
	char *shallow = command_answer(ARGV("git", "rev-parse", "--is-shallow-repository"));
	char *error = xasprintf(
		"'%s' names no commit%s", id && dots ? dots + strspn(dots, ".") : name,
		shallow && !strcmp(shallow, "true")
			? "; this clone is shallow, and 'git fetch --unshallow' gets the rest"
			: "");

	free(shallow);
	free(id);
	free(name);
	return error;
}

/* git answers with a line for each tip, and one that starts with '^' for each base. */
char *range_resolve(struct range *range, const char *text)
{
	char *answer = *text == '-' ? NULL : command_answer(ARGV("git", "rev-parse", text, "--"));
	struct string_list lines = { 0 }, tips = { 0 }, bases = { 0 };
	const char *tip = NULL;
	bool known = answer;
	size_t count = 0;

	strings_split(&lines, answer ?: "", "\n");
	for (size_t i = 0; known && i + 1 < lines.count; i++) {
		bool is_base = *lines.at[i] == '^';
		char *id = git_resolve(lines.at[i] + is_base);

		known = id;
		if (id)
			strings_intern(is_base ? &bases : &tips, id);
		free(id);
	}
	/* A...B is A..B if A is an ancestor of B. */
	array_for_each(id, &tips) {
		if (tips.count == 1 || strings_find(&bases, *id) < 0) {
			tip = *id;
			count++;
		}
	}
	if (known && count == 1) {
		range->tip = xstrdup(tip);
		range->base = bases.count ? xstrdup(bases.at[0]) : NULL;
		range->first_parent = bases.count > 1; /* a merge by itself, as in M^! */
	}
	strings_free(&lines);
	strings_free(&tips);
	strings_free(&bases);
	free(answer);
	if (!known)
		return name_the_unknown(text);
	return count == 1 ? NULL : xasprintf("'%s' has %zu tips; write A..B", text, count);
}

void range_free(struct range *range)
{
	free(range->base);
	free(range->tip);
	*range = (struct range){ 0 };
}

static size_t keep_text(struct history *history, const char *text)
{
	size_t offset = history->text.size;

	buffer_add(&history->text, text, strlen(text) + 1);
	return offset;
}

/* Adds the commit that a line describes, unless it is there already. */
static bool add_commit(struct history *history, struct graph *graph, const char *line,
		       enum role role, bool first_parent)
{
	const char *author = line + strlen(line) + 1, *at;
	struct object id, tree, parent;
	struct commit *commit;
	char *end;

	at = object_parse(&id, line + 1);
	at = at ? object_parse(&tree, at + 1) : NULL;
	if (!at)
		return false;
	if (catalog_add(&history->ids, &id) < history->commits.count)
		return true;
	object_set_mode(&tree, MODE_TREE);
	commit = array_push(&history->commits);
	commit->tree = catalog_add(&history->objects, &tree);
	commit->author = keep_text(history, author);
	commit->subject = keep_text(history, author + strlen(author) + 1);
	graph_add(graph, role, strtoll(at, &end, 10));
	for (at = end; role == ROLE_INSIDE && *at && (at = object_parse(&parent, at + 1));) {
		uint32_t number = catalog_find(&history->ids, &parent);

		if (number != NONE)
			graph_add_parent(graph, number);
		if (first_parent)
			break;
	}
	return true;
}

/* The parents follow the id, the tree and the time. */
static bool is_first_parent(const char *line, const char *child)
{
	for (int field = 0; field < 3 && *child; field++)
		child += strcspn(child, " ") + !!strchr(child, ' ');
	return !strncmp(line + 1, child, strcspn(line + 1, " "));
}

/* git lists the newest first, and the boundary after the oldest. */
static char *add_listing(struct history *history, struct graph *graph, const char *const *argv,
			 enum role role, bool first_parent)
{
	struct command git = { .argv = argv };
	ARRAY(char *) lines = { 0 };
	const char *oldest = "";
	bool good = command_run(&git);
	char *end = git.output.data + git.output.size;

	for (char *at = git.output.data, *stop; good && (stop = memchr(at, '\n', end - at));
	     at = stop + 1) {
		*stop = '\0';
		if (at + strlen(at) < stop)
			*array_push(&lines) = at;
	}
	array_for_each(line, &lines) {
		if (**line != BOUNDARY_MARK)
			oldest = *line;
		else if (!first_parent || is_first_parent(*line, oldest))
			good &= add_commit(history, graph, *line, ROLE_OUTSIDE, false);
	}
	for (size_t i = lines.count; i--;)
		if (*lines.at[i] != BOUNDARY_MARK)
			good &= add_commit(history, graph, lines.at[i], role, first_parent);
	free(lines.at);
	free(git.output.data);
	return good || git.error ? git.error : xstrdup("cannot read what git rev-list printed");
}

/* If the base is on another branch, the place where the tip's branch forked is a base too. */
static void mark_fork_point(struct graph *graph)
{
	uint32_t commit = graph_size(graph) - 1;

	array_for_each(parent, &graph->edges)
		if (!*parent)
			return;
	while (graph->nodes.at[commit].parent_count)
		commit = graph->edges.at[graph->nodes.at[commit].first_edge];
	if (graph_role(graph, commit) == ROLE_OUTSIDE)
		graph->nodes.at[commit].role = ROLE_BASE;
}

uint32_t history_fork_point(const struct graph *graph)
{
	for (uint32_t commit = 1;
	     commit < graph_size(graph) && graph_role(graph, commit) != ROLE_INSIDE; commit++)
		if (graph_role(graph, commit) == ROLE_BASE)
			return commit;
	return NONE;
}

char *history_load(struct history *history, struct graph *graph, const struct range *range)
{
	char *error = NULL, *span;

	*history = (struct history){ .ids.key_size = sizeof(struct object),
				     .objects.key_size = sizeof(struct object) };
	span = range->base ? xasprintf("%s..%s", range->base, range->tip) : xstrdup(range->tip);
	if (range->base)
		error = add_listing(history, graph,
				    ARGV("git", "rev-list", "--encoding=UTF-8", FORMAT, "-1",
					 range->base, "--"),
				    ROLE_BASE, false);
	if (!error)
		error = add_listing(history, graph,
				    ARGV("git", "rev-list", "--encoding=UTF-8", FORMAT,
					 "--topo-order", "--boundary", span,
					 range->first_parent ? "--first-parent" : "--",
					 range->first_parent ? "--" : NULL),
				    ROLE_INSIDE, range->first_parent);
	if (!error && range->base)
		mark_fork_point(graph);
	free(span);
	return error;
}

void history_free(struct history *history)
{
	catalog_free(&history->ids);
	catalog_free(&history->objects);
	free(history->commits.at);
	free(history->text.data);
	*history = (struct history){ 0 };
}

char *history_id(const struct history *history, uint32_t commit, char text[ID_TEXT_SIZE])
{
	return object_format(catalog_key(&history->ids, commit), text);
}

uint32_t history_find(const struct history *history, const char *id)
{
	struct object object;

	return object_parse(&object, id) ? catalog_find(&history->ids, &object) : NONE;
}

const char *history_subject(const struct history *history, uint32_t commit)
{
	return history->text.data + history->commits.at[commit].subject;
}

const char *history_author(const struct history *history, uint32_t commit)
{
	return history->text.data + history->commits.at[commit].author;
}
