// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Names, ids and objects, through git's plumbing. */
#include "tools/sweep/repo/git.h"

#include <string.h>

#include "tools/common/process.h"

static const char hex_digits[] = "0123456789abcdef";

static unsigned int hex_value(char digit)
{
	return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

const char *object_parse(struct object *object, const char *text)
{
	size_t length = strspn(text, hex_digits);

	if (length != 40 && length != 64)
		return NULL;
	*object = (struct object){ .id_length = length / 2 };
	for (size_t i = 0; i < length / 2; i++)
		object->id[i] = hex_value(text[2 * i]) << 4 | hex_value(text[2 * i + 1]);
	return text + length;
}

char *object_format(const struct object *object, char text[ID_TEXT_SIZE])
{
	for (size_t i = 0; i < object->id_length; i++) {
		text[2 * i] = hex_digits[object->id[i] >> 4];
		text[2 * i + 1] = hex_digits[object->id[i] & 15];
	}
	text[2 * object->id_length] = '\0';
	return text;
}

unsigned int object_mode(const struct object *object)
{
	return object->mode[0] << 8 | object->mode[1];
}

void object_set_mode(struct object *object, unsigned int mode)
{
	object->mode[0] = mode >> 8;
	object->mode[1] = mode;
}

const char *tree_next(const char *data, const char *end, struct object *entry, const char **name)
{
	const char *nul = memchr(data, '\0', end - data);
	const char *space = nul ? memchr(data, ' ', nul - data) : NULL;

	if (!space || (size_t)(end - nul) <= entry->id_length)
		return NULL;
	memcpy(entry->id, nul + 1, entry->id_length);
	object_set_mode(entry, strtoul(data, NULL, 8));
	*name = space + 1;
	return nul + 1 + entry->id_length;
}

char *git_common_folder(void)
{
	struct command git = { .argv = ARGV("git", "rev-parse", "--git-common-dir") };
	char *absolute;

	if (!command_run(&git))
		fatal("%s", git.error);
	git.output.data[git.output.size - 1] = '\0';
	absolute = realpath(git.output.data, NULL);
	if (!absolute)
		fatal("cannot find the git folder '%s'", git.output.data);
	command_free(&git);
	return absolute;
}

char *git_checkout_folder(void)
{
	return command_answer(ARGV("git", "rev-parse", "--show-toplevel")) ?: xstrdup("");
}

char *git_path_from_top(const char *path)
{
	char *top = git_checkout_folder(),
	     *here = command_answer(ARGV("git", "rev-parse", "--show-prefix")), *joined;
	struct string_list parts = { 0 }, kept = { 0 };
	size_t length = strlen(top);

	if (!strncmp(path, ":/", 2))
		joined = xstrdup(path + 2);
	else if (length && !strncmp(path, top, length) && (!path[length] || path[length] == '/'))
		joined = xstrdup(path + length);
	else
		joined = *path && *path != '/' ? xasprintf("%s%s", here ?: "", path) : NULL;
	strings_split(&parts, joined ?: "", "/");
	strings_add(&kept, ".");
	array_for_each(part, &parts) {
		if (!strcmp(*part, "..") && kept.count > 1 && strcmp(kept.at[kept.count - 1], ".."))
			free(kept.at[--kept.count]);
		else if (strcmp(*part, "."))
			strings_add(&kept, *part);
	}
	free(top);
	top = joined ? strings_join(&kept, "/") : xstrdup(path);
	strings_free(&kept);
	strings_free(&parts);
	free(joined);
	free(here);
	return top;
}

/* A name such as ":/text" takes no suffix, so it is peeled in a second step. */
char *git_resolve(const char *name)
{
	char *object, *commit, *id;

	if (*name == '-' || *name == '^')
		return NULL;
	object = command_answer(ARGV("git", "rev-parse", "--verify", "--quiet", name));
	if (!object)
		return NULL;
	commit = xasprintf("%s^{commit}", object);
	id = command_answer(ARGV("git", "rev-parse", "--verify", "--quiet", commit));
	free(commit);
	free(object);
	return id;
}

struct batch {
	object_fn visit;
	void *context;
	size_t limit;
	size_t done;
	size_t discard; /* what is left of an object that is too large */
	char *error;
};

/* Handles one "ID TYPE SIZE\nDATA\n". Returns the bytes used: 0 until all of it is there. */
static size_t receive_one(struct batch *batch, const char *data, size_t length)
{
	const char *end = memchr(data, '\n', length), *space;
	size_t header, size;

	if (!end)
		return 0;
	header = end + 1 - data;
	space = memrchr(data, ' ', header);
	if (!space || space[1] < '0' || space[1] > '9') {
		if (!batch->error)
			batch->error = xasprintf("git has no object: %.*s", (int)header - 1, data);
		return header;
	}
	size = strtoul(space + 1, NULL, 10);
	if (size > batch->limit) {
		batch->visit(batch->context, batch->done++, NULL, size);
		batch->discard = size + 1;
		return header;
	}
	if (length - header <= size)
		return 0;
	batch->visit(batch->context, batch->done++, data + header, size);
	return header + size + 1;
}

static void receive(void *context, struct buffer *output)
{
	struct batch *batch = context;
	size_t used = 0, step;

	do {
		size_t left = output->size - used;

		step = batch->discard < left ? batch->discard : left;
		if (batch->discard)
			batch->discard -= step;
		else
			step = receive_one(batch, output->data + used, left);
		used += step;
	} while (step);
	output->size -= used;
	if (used)
		memmove(output->data, output->data + used, output->size);
}

char *git_read_objects(const struct catalog *objects, const uint32_t *numbers, size_t count,
		       size_t limit, object_fn visit, void *context)
{
	struct batch batch = { .visit = visit, .context = context, .limit = limit };
	struct buffer names = { 0 };
	struct command git = { .argv = ARGV("git", "cat-file", "--batch", "--buffer"),
			       .input = &names,
			       .receive = receive,
			       .context = &batch };

	for (size_t i = 0; i < count; i++) {
		char text[ID_TEXT_SIZE];

		buffer_add_string(&names, object_format(catalog_key(objects, numbers[i]), text));
		buffer_add_string(&names, "\n");
	}
	if (count && !command_run(&git) && !batch.error)
		batch.error = xstrdup(git.error);
	command_free(&git);
	free(names.data);
	return batch.error;
}
