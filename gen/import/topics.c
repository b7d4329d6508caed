// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/import/topics.h"

#include "gen/base/bytes.h"
#include "gen/os/paths.h"

static int by_name(const void *left, const void *right)
{
	const struct neighbour *a = left, *b = right;

	return strcmp(a->name, b->name) ?: ORDER(a->file->index, b->file->index);
}

void neighbours_gather(struct neighbours *neighbours, const struct model *const *models,
		       size_t count)
{
	neighbours->count = 0;
	for (size_t i = 0; i < count; i++) {
		array_for_each(file, &models[i]->files) {
			const struct file_content *content = (*file)->content;

			for (size_t j = 0;
			     !models[i]->sys && content->entries && j < content->count; j++) {
				intern_id name = entry_field(&content->entries[j], FIELD_NAME);

				if (name)
					*array_push(neighbours) =
						(struct neighbour){ text_of(name), *file };
			}
		}
	}
	array_sort(neighbours, by_name);
}

/* The end of two equal names counts too. */
static size_t common_length(const char *a, const char *b)
{
	size_t length = 0;

	while (a[length] && a[length] == b[length])
		length++;
	return length + (a[length] == b[length]);
}

/* The file of the most similar name that is the same up to its first dot, or NULL. */
static const char *nearest_file(const struct neighbours *neighbours, const char *name)
{
	size_t low = 0, longest = strcspn(name, ".");
	const struct file *file = NULL;

	for (size_t high = neighbours->count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (strcmp(neighbours->at[middle].name, name) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	for (size_t i = low ? low - 1 : 0; i <= low && i < neighbours->count; i++) {
		size_t length = common_length(neighbours->at[i].name, name);

		if (length > longest) {
			longest = length;
			file = neighbours->at[i].file;
		}
	}
	return file ? path_name(file->path) : NULL;
}

const struct file *model_file_named(const struct model *model, const char *name)
{
	for (size_t i = 0; model && name && i < model->files.count; i++) {
		if (!strcmp(path_name(model->files.at[i]->path), name))
			return model->files.at[i];
	}
	return NULL;
}

const char *file_name_for(const struct import *import, const struct model *model,
			  const struct neighbours *own, const struct neighbours *others,
			  const struct entry *theirs)
{
	const struct record *record = record_of(theirs->record);
	const char *name = text_of(record->field[FIELD_NAME]);
	const char *topic =
		import->vendor->vendor->topic(import->lists.files.at[theirs->file], record);
	const char *choices[] = { nearest_file(own, name),
				  topic ? store_printf("%s.json", topic) : NULL,
				  nearest_file(others, name) };

	/* A file that the model has already is better than a new one. */
	for (size_t i = 0; i < ARRAY_SIZE(choices); i++) {
		if (model_file_named(model, choices[i]))
			return choices[i];
	}
	return choices[1] ?: choices[2] ?: "other.json";
}
