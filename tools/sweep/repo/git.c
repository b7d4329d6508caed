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

static char *take_line(struct command *git)
{
	if (git->output.size)
		git->output.data[git->output.size - 1] = '\0';
	return buffer_take(&git->output);
}

char *git_common_folder(void)
{
	struct command git = { .argv = ARGV("git", "rev-parse", "--git-common-dir") };
	char *relative, *absolute;

	if (!command_run(&git))
		fatal("%s", git.error);
	relative = take_line(&git);
	absolute = realpath(relative, NULL);
	if (!absolute)
		fatal("cannot find the git folder '%s'", relative);
	free(relative);
	return absolute;
}

char *git_resolve(const char *name)
{
	char *commit = xasprintf("%s^{commit}", name), *id = NULL;
	struct command git = { .argv = ARGV("git", "rev-parse", "--verify", "--quiet", commit) };

	if (*name != '-' && *name != '^' && command_run(&git))
		id = take_line(&git);
	command_free(&git);
	free(commit);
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
