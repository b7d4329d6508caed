// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Puts an import on the disk: new folders, and then all files at once. */
#include <errno.h>
#include <unistd.h>

#include "gen/base/dict.h"
#include "gen/import/splice.h"
#include "gen/os/cleanup.h"
#include "gen/os/paths.h"
#include "gen/os/rewrite.h"

struct writer {
	const struct import *import;
	struct diags *diags;
	struct rewrites rewrites;
	struct source source;
	struct buffer text;
};

/* The folders that have been made, the deepest first. They are in the store. */
static const struct new_folder {
	const char *path;
	const struct new_folder *next;
} * new_folders;

/* Only an empty one can go, and so this undoes nothing that was committed. */
static void remove_new_folders(void)
{
	for (const struct new_folder *folder = new_folders; folder; folder = folder->next)
		rmdir(folder->path);
}

static bool refuse(struct writer *writer, const char *path, const char *reason, bool trouble)
{
	diag_unwritten(writer->diags, &(struct rewrite_failure){ path, reason, trouble });
	return false;
}

static bool make_folder(struct writer *writer, const char *path)
{
	const char *resolved;
	sigset_t signals;
	int error = 0;

	if (!access(path, F_OK))
		return true;
	if (!make_folder(writer, path_folder(path)))
		return false;
	resolved = path_resolve(path);
	if (resolved && writer->import->arch && !path_within(writer->import->arch_path, resolved))
		return refuse(writer, path, "it lies outside the architecture's folder", false);
	cleanup_defer(&signals);
	if (mkdir(path, 0777))
		error = errno;
	else
		new_folders =
			store_copy(&(struct new_folder){ path, new_folders }, sizeof(*new_folders));
	cleanup_resume(&signals);
	return !error || refuse(writer, path, strerror(error), true);
}

/* The text is to follow, in UTF-8. */
static bool begin_text(struct writer *writer, const char *path, const struct source *old)
{
	writer->text.size = 0;
	if (old && old->mark->encoding)
		return refuse(writer, path, "it is not in UTF-8; save it so, and run this again",
			      false);
	if (old)
		buffer_add(&writer->text, old->mark->bytes, old->mark->size);
	return make_folder(writer, path_folder(path));
}

static bool add_text(struct writer *writer, const char *path, uint64_t digest)
{
	struct rewrite_request request = { path, writer->import->arch_path, digest, &writer->text };

	if (rewrites_add(&writer->rewrites, &request))
		return true;
	diag_unwritten(writer->diags, &writer->rewrites.failure);
	return false;
}

static bool add_file(struct writer *writer, const struct edit *edits, size_t count)
{
	const struct file *file = edits->file;
	struct source *source = &writer->source;

	if (file ? !source_read(source, file->path, writer->diags)
		 : !source_set(source, edits->path, "[]\n", 3, writer->diags))
		return false;
	if (file && source->digest != file->content->digest)
		return refuse(writer, file->path, HAS_CHANGED, false);
	if (!begin_text(writer, edits->path, source))
		return false;
	splice_edits(&writer->text, source, edits, count,
		     writer->import->vendor->vendor->is_converted);
	return add_text(writer, edits->path, file ? source->digest : NO_FILE);
}

static bool add_mapfile(struct writer *writer)
{
	const struct import *import = writer->import;
	const struct source *old = import->arch ? &import->arch->mapfile : NULL;
	const char *path = path_join(import->arch_path, "mapfile.csv");

	if (!import->mapfile.size)
		return true;
	if (!begin_text(writer, path, old))
		return false;
	buffer_add(&writer->text, import->mapfile.data, import->mapfile.size);
	return add_text(writer, path, old ? old->digest : NO_FILE);
}

static intern_id inode_of(const char *path)
{
	struct stat status;

	if (stat(path, &status))
		return intern_string(path);
	return intern_string(
		store_printf("%jx %jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino));
}

/* Through a link, an edit would also change a model that is to stay as it is. */
static bool spares_other_models(struct writer *writer)
{
	const struct import *import = writer->import;
	const void *files = store_alloc(1), *inodes = store_alloc(1);

	array_for_each(edit, &import->edits) {
		if (edit->file && !dict_get(files, edit->file->index, 0)) {
			dict_set(files, edit->file->index, 0, edit);
			dict_set(inodes, inode_of(edit->path), 0, edit->path);
		}
	}
	array_for_each(file, &import->tree.files) {
		const char *edited = dict_get(inodes, inode_of((*file)->path), 0);

		if (edited && !dict_get(files, (*file)->index, 0))
			return refuse(
				writer, edited,
				store_printf(
					"it is also %s, which is to stay as it is; give each model its own copy",
					diag_quote((*file)->path, strlen((*file)->path))),
				false);
	}
	return true;
}

static int by_path(const void *left, const void *right)
{
	const struct edit *a = left, *b = right;

	return strcmp(a->path, b->path) ?: ORDER(a->changes, b->changes);
}

void import_write(struct import *import, struct diags *diags)
{
	struct writer writer = { import, diags, .source.takes_digest = true };
	const struct edit *edits = import->edits.at;
	bool is_ready = spares_other_models(&writer);

	cleanup_add(remove_new_folders);
	array_sort(&import->edits, by_path);
	for (size_t first = 0, end = 0; is_ready && first < import->edits.count; first = end) {
		while (end < import->edits.count && !strcmp(edits[end].path, edits[first].path))
			end++;
		is_ready = add_file(&writer, edits + first, end - first);
	}
	if (is_ready && add_mapfile(&writer) && !rewrites_commit(&writer.rewrites))
		diag_unwritten(diags, &writer.rewrites.failure);
	rewrites_free(&writer.rewrites);
	remove_new_folders();
	source_free(&writer.source);
	buffer_free(&writer.text);
}
