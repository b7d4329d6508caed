// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/check/fix.h"

#include <stdio.h>

#include "gen/os/rewrite.h"
#include "gen/read/report.h"
#include "tools/common/text.h"

struct fixer {
	const struct tree *tree;
	const char *folder;
	struct diags *refusals;
	struct source source;
	struct buffer text;
	struct rewrites rewrites;
	ARRAY(struct diag *) mended;
};

static int by_offset(const void *a, const void *b)
{
	const struct repair *x = *(const struct repair *const *)a,
			    *y = *(const struct repair *const *)b;

	return x->offset != y->offset ? ORDER(x->offset, y->offset) : ORDER(x->size, y->size);
}

/* A repair that overlaps an earlier one waits for the next reading. */
static void apply_repairs(struct buffer *text, const struct source *source,
			  const struct finding *findings, size_t count)
{
	ARRAY(const struct repair *) repairs = { 0 };
	size_t done = 0;

	for (size_t i = 0; i < count; i++) {
		for (const struct repair *repair = findings[i].diag->repairs; repair;
		     repair = repair->next)
			*array_push(&repairs) = repair;
	}
	array_sort(&repairs, by_offset);
	text->size = 0;
	buffer_add(text, source->mark->bytes, source->mark->size);
	for (size_t i = 0; i < repairs.count; i++) {
		const struct repair *repair = repairs.at[i];

		if (repair->offset < done || repair->offset + repair->size > source->size)
			continue;
		buffer_add(text, source->text + done, repair->offset - done);
		buffer_add_string(text, repair->text);
		done = repair->offset + repair->size;
	}
	buffer_add(text, source->text + done, source->size - done);
	free(repairs.at);
}

/* Of the text that the repairs' offsets count in. */
static uint64_t digest_when_checked(const struct tree *tree, const char *path)
{
	array_for_each(file, &tree->files) {
		if (!strcmp((*file)->path, path))
			return (*file)->content->digest;
	}
	array_for_each(arch, &tree->archs) {
		if ((*arch)->mapfile.path && !strcmp((*arch)->mapfile.path, path))
			return (*arch)->mapfile.digest;
	}
	return NO_FILE;
}

static bool prepare_file(struct fixer *fixer, const struct finding *findings, size_t count)
{
	const char *path = findings->diag->place.path;
	struct rewrite_request request = { path, fixer->folder,
					   digest_when_checked(fixer->tree, path), &fixer->text };

	/* Offsets count in UTF-8, and a wide file would have to change throughout. */
	if (!source_read(&fixer->source, path, fixer->refusals) || fixer->source.mark->encoding)
		return false;
	if (fixer->source.digest != request.digest) {
		diag_unwritten(fixer->refusals,
			       &(struct rewrite_failure){ path, HAS_CHANGED, false });
		return false;
	}
	apply_repairs(&fixer->text, &fixer->source, findings, count);
	if (rewrites_add(&fixer->rewrites, &request))
		return true;
	diag_unwritten(fixer->refusals, &fixer->rewrites.failure);
	return false;
}

static void fix_file(struct fixer *fixer, const struct finding *findings, size_t count)
{
	ARRAY(struct place *) places = { 0 };
	bool prepared = false;

	for (size_t i = 0; i < count; i++) {
		if (findings[i].diag->repairs)
			*array_push(&places) = &findings[i].diag->place;
	}
	if (places.count)
		prepared = prepare_file(fixer, findings, count);
	if (prepared)
		places_locate(places.at, places.count);
	for (size_t i = 0; i < count; i++) {
		if (prepared && findings[i].diag->repairs)
			*array_push(&fixer->mended) = findings[i].diag;
		findings[i].diag->repairs = NULL;
	}
	free(places.at);
}

size_t fix_findings(struct findings *findings, const struct tree *tree, const char *folder,
		    struct diags *refusals)
{
	const struct finding *list = findings->list.at;
	struct fixer fixer = {
		.tree = tree, .folder = folder, .refusals = refusals, .source.takes_digest = true
	};

	for (size_t first = 0, end = 0; first < findings->list.count; first = end) {
		while (end < findings->list.count &&
		       !strcmp(list[end].diag->place.path, list[first].diag->place.path))
			end++;
		fix_file(&fixer, list + first, end - first);
	}
	if (!rewrites_commit(&fixer.rewrites)) {
		diag_unwritten(refusals, &fixer.rewrites.failure);
		fixer.mended.count = 0;
	}
	rewrites_free(&fixer.rewrites);

	for (size_t i = 0; i < fixer.mended.count; i++) {
		const struct diag *diag = fixer.mended.at[i];

		put_text_line(stderr, "%s:%u:%u: fixed: %s [%s]", diag->place.path,
			      diag->place.line, diag->place.column, diag->message, diag->rule);
	}
	source_free(&fixer.source);
	buffer_free(&fixer.text);
	free(fixer.mended.at);
	return fixer.mended.count;
}
