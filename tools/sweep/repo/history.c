// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Lists a range with one "git rev-list". */
#include "tools/sweep/repo/history.h"

#include <string.h>

#include "tools/common/process.h"

/* git puts a line of its own, "commit ID", before each. */
#define FORMAT "--format=%m%H %T %ct %P%x00%an%x00%s"
#define BOUNDARY_MARK '-'

static char *resolve_end(char **id, const char *text, size_t length)
{
	char *name = length ? xstrndup(text, length) : xstrdup("HEAD"), *error = NULL;

	*id = git_resolve(name);
	if (!*id)
		error = xasprintf("'%s' names no commit", name);
	free(name);
	return error;
}

char *range_resolve(struct range *range, const char *text)
{
	const char *dots = strstr(text, "..");
	char *error = NULL;

	if (strstr(text, "..."))
		return xasprintf("'%s' has two tips; write A..B", text);
	if (dots) {
		error = resolve_end(&range->base, text, dots - text);
		text = dots + 2;
	}
	return error ? error : resolve_end(&range->tip, text, strlen(text));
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
		       enum role role)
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
	}
	return true;
}

/* git lists the newest first, and the boundary after the oldest. */
static char *add_listing(struct history *history, struct graph *graph, const char *const *argv,
			 enum role role)
{
	struct command git = { .argv = argv };
	ARRAY(char *) lines = { 0 };
	bool good = command_run(&git);
	char *end = git.output.data + git.output.size;

	for (char *at = git.output.data, *stop; good && (stop = memchr(at, '\n', end - at));
	     at = stop + 1) {
		*stop = '\0';
		if (at + strlen(at) < stop)
			*array_push(&lines) = at;
	}
	array_for_each(line, &lines)
		if (**line == BOUNDARY_MARK)
			good &= add_commit(history, graph, *line, ROLE_OUTSIDE);
	for (size_t i = lines.count; i--;)
		if (*lines.at[i] != BOUNDARY_MARK)
			good &= add_commit(history, graph, lines.at[i], role);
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
				    ROLE_BASE);
	if (!error)
		error = add_listing(history, graph,
				    ARGV("git", "rev-list", "--encoding=UTF-8", FORMAT,
					 "--topo-order", "--boundary", span, "--"),
				    ROLE_INSIDE);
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
