// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Turns .pmutab-sweep into tasks, in an order that puts each after all that it needs. */
#include "tools/sweep/task/taskfile.h"

#include <pmutab/job.h>
#include <string.h>

#include "tools/common/number.h"
#include "tools/lib/base/text.h"
#include "tools/sweep/task/config.h"

struct mention {
	char *name;
	unsigned int line, column;
};

/* What is known of a task only while its file is read. */
struct draft {
	struct spec *spec;
	unsigned int line, column;
	ARRAY(struct mention) needs;
	enum {
		UNSEEN,
		ON_PATH,
		PLACED
	} mark;
};

struct loader {
	struct taskfile *file;
	ARRAY(struct draft) drafts;
	size_t placed;
	struct string_list path; /* of needs being followed */
};

struct taskfile *taskfile_new(void)
{
	return xcalloc(1, sizeof(struct taskfile));
}

struct spec *taskfile_add(struct taskfile *file, const char *name)
{
	struct spec *spec = xcalloc(1, sizeof(*spec));

	*spec = (struct spec){ .name = xstrdup(name),
			       .grace = PMUTAB_DEFAULT_GRACE_NS / 1e9,
			       .attempts = 1,
			       .priority = 1,
			       .threshold = 0.02 };
	*array_push(&file->specs) = spec;
	return spec;
}

void taskfile_free(struct taskfile *file)
{
	array_for_each(spec, &file->specs)
		spec_free(*spec);
	free(file->specs.at);
	free(file->error);
	free(file);
}

static struct draft *find_draft(const struct loader *loader, const char *name)
{
	array_for_each(draft, &loader->drafts)
		if (!strcmp(draft->spec->name, name))
			return draft;
	return NULL;
}

static char *read_format(const struct config_item *item)
{
	unsigned int version;

	if (!item->key)
		return NULL;
	if (strcmp(item->key, "version"))
		return xasprintf("unknown key '%s'; [sweep] has only 'version'", item->key);
	if (!item->value || !parse_count(item->value, 1, UINT32_MAX, &version))
		return xstrdup("'version' must be a whole number from 1");
	if (version > TASKFILE_VERSION)
		return xasprintf("this file is of version %u, and this release reads up to %d",
				 version, TASKFILE_VERSION);
	return NULL;
}

static char *open_task(struct loader *loader, const struct config_item *item)
{
	if (!item->subsection || !*item->subsection)
		return xstrdup("a task needs a name: [task \"NAME\"]");
	if (strlen(item->subsection) > TASKFILE_MAX_NAME)
		return xasprintf("a task's name may have at most %d bytes", TASKFILE_MAX_NAME);
	if (find_draft(loader, item->subsection))
		return NULL;
	if (loader->drafts.count == TASKFILE_MAX_TASKS)
		return xasprintf("more than %d tasks", TASKFILE_MAX_TASKS);
	*array_push(&loader->drafts) = (struct draft){
		.spec = taskfile_add(loader->file, item->subsection),
		.line = item->line,
		.column = item->column,
	};
	return NULL;
}

static char *read_item(void *context, const struct config_item *item)
{
	struct loader *loader = context;
	struct draft *draft;

	if (!strcmp(item->section, "sweep") && !item->subsection)
		return read_format(item);
	if (!*item->section)
		return xasprintf("'%s' stands before any [task \"NAME\"] header", item->key);
	if (strcmp(item->section, "task"))
		return xasprintf("unknown section '%s'; expected [task \"NAME\"]", item->section);
	if (!item->key)
		return open_task(loader, item);

	draft = find_draft(loader, item->subsection);
	if (!item->value && strcmp(item->key, "time") && strcmp(item->key, "clean"))
		return xasprintf("'%s' has no value", item->key);
	if (!strcmp(item->key, "needs")) {
		if (draft->needs.count == TASKFILE_MAX_VALUES)
			return xasprintf("'needs' has more than %d values", TASKFILE_MAX_VALUES);
		*array_push(&draft->needs) =
			(struct mention){ xstrdup(item->value), item->line, item->column };
		return NULL;
	}
	if (!strcmp(item->key, "command")) {
		/* Read as git reads it, "make; ./test" would pass without ever testing. */
		if (item->comment == ';' || item->comment_touches)
			return xasprintf(
				"'%c' starts a comment here; put the whole command in double quotes",
				item->comment);
		if (draft->spec->command)
			return xasprintf("task '%s' already has a command", draft->spec->name);
	}
	return spec_set(draft->spec, item->key, item->value ? item->value : "true");
}

static bool refuse(struct loader *loader, unsigned int line, unsigned int column, char *error)
{
	loader->file->line = line;
	loader->file->column = column;
	loader->file->error = error;
	return false;
}

static bool place(struct loader *loader, struct draft *draft);

static char *describe_cycle(const struct loader *loader, const char *name)
{
	size_t start = strings_find(&loader->path, name);
	struct string_list cycle = { loader->path.at + start, loader->path.count - start, 0 };
	char *names = strings_join(&cycle, " -> ");
	char *message = xasprintf("a dependency cycle: %s -> %s", names, name);

	free(names);
	return message;
}

static bool add_need(struct loader *loader, struct spec *spec, const char *name,
		     const struct mention *where)
{
	struct draft *need = find_draft(loader, name);

	if (!need)
		return refuse(loader, where->line, where->column,
			      xasprintf("task '%s' needs unknown task '%s'", spec->name, name));
	if (need->mark == ON_PATH)
		return refuse(loader, where->line, where->column, describe_cycle(loader, name));
	array_for_each(known, &spec->needs)
		if (*known == need->spec)
			return true;
	*array_push(&spec->needs) = need->spec;
	return place(loader, need);
}

/* A value is one name, which may hold spaces, or else a list of names. */
static bool add_needs(struct loader *loader, struct spec *spec, const struct mention *mention)
{
	struct string_list names = { 0 };
	bool good = true;

	if (find_draft(loader, mention->name))
		strings_add(&names, mention->name);
	else
		strings_split(&names, mention->name, " \t,");
	array_for_each(name, &names)
		good = good && add_need(loader, spec, *name, mention);
	strings_free(&names);
	return good;
}

static bool place(struct loader *loader, struct draft *draft)
{
	if (draft->mark == PLACED)
		return true;
	if (!draft->spec->command)
		return refuse(loader, draft->line, draft->column,
			      xasprintf("task '%s' has no command", draft->spec->name));
	draft->mark = ON_PATH;
	strings_add(&loader->path, draft->spec->name);
	array_for_each(mention, &draft->needs)
		if (!add_needs(loader, draft->spec, mention))
			return false;
	free(loader->path.at[--loader->path.count]);
	draft->mark = PLACED;
	loader->file->specs.at[loader->placed++] = draft->spec;
	return true;
}

static void load(struct loader *loader, const char *text, size_t size)
{
	struct taskfile *file = loader->file;

	file->error = config_parse(text, size, read_item, loader, &file->line, &file->column);
	array_for_each(draft, &loader->drafts)
		if (file->error || !place(loader, draft))
			break;

	if (file->error)
		file->specs.count = 0;
	array_for_each(draft, &loader->drafts) {
		array_for_each(mention, &draft->needs)
			free(mention->name);
		free(draft->needs.at);
		if (file->error)
			spec_free(draft->spec);
	}
	free(loader->drafts.at);
	strings_free(&loader->path);
}

struct taskfile *taskfile_parse(const char *data, size_t size)
{
	struct loader loader = { .file = taskfile_new() };
	char *text;

	if (size > TASKFILE_MAX_SIZE) {
		refuse(&loader, 1, 1, xasprintf("larger than %d MiB", TASKFILE_MAX_SIZE >> 20));
		return loader.file;
	}
	text = pmutab__text_decode(data, size, &size);
	if (text)
		load(&loader, text, size);
	else
		refuse(&loader, 1, 1, xstrdup(UNDECODABLE_TEXT));
	free(text);
	return loader.file;
}
