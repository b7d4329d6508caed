// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/check/findings.h"

#include <sys/stat.h>

#include "gen/analysis/scope.h"
#include "gen/base/bytes.h"
#include "gen/read/report.h"

/* A finding, with the file that it is really in. */
struct candidate {
	struct finding finding;
	dev_t device;
	ino_t inode;
	bool through_link;
};

static int compare_texts(const char *a, const char *b)
{
	return strcmp(a ? a : "", b ? b : "");
}

static int compare_faults(const struct candidate *a, const struct candidate *b)
{
	const struct diag *x = a->finding.diag, *y = b->finding.diag;

	if (a->device != b->device)
		return ORDER(a->device, b->device);
	if (a->inode != b->inode)
		return ORDER(a->inode, b->inode);
	if (x->place.offset != y->place.offset)
		return ORDER(x->place.offset, y->place.offset);
	if (a->finding.rule != b->finding.rule)
		return ORDER(a->finding.rule, b->finding.rule);
	if (compare_texts(x->subject, y->subject))
		return compare_texts(x->subject, y->subject);
	/* What is no file has only its name. */
	return a->inode ? compare_texts(x->detail, y->detail)
			: strcmp(x->place.path, y->place.path);
}

static int by_fault_and_name(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;
	int order = compare_faults(a, b);

	order = order ? order : a->through_link - b->through_link;
	return order ? order : strcmp(a->finding.diag->place.path, b->finding.diag->place.path);
}

static int by_place(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;
	int order = compare_places(&a->diag->place, &b->diag->place);

	order = order ? order : ORDER(a->rule, b->rule);
	return order ? order : strcmp(a->diag->message, b->diag->message);
}

/* Fills in what depends on the path alone. */
static void examine(struct candidate *candidate, const char *folder, const char *path)
{
	const char *below = path_below(folder, path), *slash = strrchr(below, '/');
	char *real = realpath(path, NULL);
	struct stat status = { 0 };

	if (real && stat(real, &status))
		status = (struct stat){ 0 };
	candidate->device = status.st_dev;
	candidate->inode = S_ISREG(status.st_mode) ? status.st_ino : 0;
	candidate->through_link = real && !ends_with(real, below);
	candidate->finding.model = store_copy(below, slash ? slash - below : 0);
	free(real);
}

void findings_gather(struct findings *findings, const struct tree *tree, const char *within,
		     const enum severity *severities)
{
	ARRAY(struct candidate) candidates = { 0 };
	struct candidate next = { 0 };
	const char *examined = NULL;

	for (struct diag *diag = tree->diags.first; diag; diag = diag->next) {
		const struct rule *rule = rule_named(diag->rule ? diag->rule : "unreadable");
		bool inside =
			!within ||
			path_is_in(path_below(tree->request.folder, diag->place.path), within);

		if (!severities[rule - rules] || !(inside || rule->hides_others))
			continue;
		if (!inside)
			diag->repairs = NULL;
		if (diag->place.path != examined)
			examine(&next, tree->request.folder, examined = diag->place.path);
		next.finding.diag = diag;
		next.finding.rule = rule;
		next.finding.severity =
			diag->is_doubtful ? SEVERITY_WARNING : severities[rule - rules];
		*array_push(&candidates) = next;
	}
	array_sort(&candidates, by_fault_and_name);
	findings->list.count = findings->accepted = findings->stale = 0;
	for (size_t i = 0; i < candidates.count; i++) {
		if (!i || compare_faults(&candidates.at[i - 1], &candidates.at[i]))
			*array_push(&findings->list) = candidates.at[i].finding;
	}
	array_sort(&findings->list, by_place);
	free(candidates.at);
}

void findings_locate(struct findings *findings)
{
	ARRAY(struct place *) places = { 0 };

	for (size_t i = 0; i < findings->list.count; i++) {
		struct diag *diag = findings->list.at[i].diag;

		*array_push(&places) = &diag->place;
		if (diag->other.path)
			*array_push(&places) = &diag->other;
	}
	places_locate(places.at, places.count);
	array_for_each(finding, &findings->list) {
		const struct place *other = &finding->diag->other;

		if (other->path)
			diag_extend(finding->diag,
				    store_printf(" (%s at %s:%u)", finding->rule->other,
						 other->path, other->line));
	}
	free(places.at);
}

size_t findings_count(const struct findings *findings, enum severity severity)
{
	size_t count = 0;

	for (size_t i = 0; i < findings->list.count; i++)
		count += findings->list.at[i].severity == severity;
	return count;
}
