// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Reading the configuration file, a small INI dialect. */
#include "tools/lib/lease/config.h"
#include "tools/lib/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CONFIG_PATH "/etc/pmutab.conf"
#define CONFIG_VERSION 1
#define SIZE_LIMIT (1 << 20)
#define QUEUE_LIMIT 1024
#define BLANKS " \t"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

struct parser {
	struct pmutab__config *config;
	struct pmutab_error *error;
	const char *path;
	const char *line;
	unsigned int line_number;
	struct pmutab__queue *queue; /* whose section this is */
	unsigned int queue_line;
	unsigned int seen; /* a bit for each of keys[] that the section has set */
};

PMUTAB__PRINTF(4, 5)
static int complain(struct parser *parser, int code, const char *at, const char *format, ...)
{
	char message[300];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	return pmutab__fail(parser->error, code, "%s:%u:%td: error: %s", parser->path,
			    parser->line_number, at - parser->line + 1, message);
}

static char *unquote(char *text)
{
	size_t length = strlen(text);

	if (length < 2 || !strchr("\"'", *text) || text[length - 1] != *text)
		return text;
	text[length - 1] = '\0';
	return text + 1;
}

static int take_list(struct parser *parser, struct pmutab_cpuset *set, const char *value)
{
	struct pmutab_error why;

	if (!pmutab_cpuset_parse(set, value, &why))
		return 0;
	return complain(parser, why.code == -ENOMEM ? -ENOMEM : -EINVAL, value, "%.250s",
			why.message);
}

static int take_version(struct parser *parser, char *value)
{
	unsigned long version = strtoul(value, NULL, 10);

	if (!version || value[strspn(value, "0123456789")])
		return complain(parser, -EINVAL, value, "'%.40s' is not a version number", value);
	if (version > CONFIG_VERSION)
		return complain(parser, -EPROTO, value,
				"version %.40s is of a later release: pmutab %s reads version %d",
				value, PMUTAB_VERSION, CONFIG_VERSION);
	return 0;
}

static int take_reserved(struct parser *parser, char *value)
{
	return take_list(parser, &parser->config->reserved, value);
}

static int take_cgroup(struct parser *parser, char *value)
{
	size_t length = strlen(value);

	if (*value != '/' || strstr(value, "/.") || strstr(value, "//"))
		return complain(parser, -EINVAL, value,
				"a cgroup is a plain path from the root, such as /bench");
	if (length >= sizeof(parser->config->cgroup))
		return complain(parser, -EINVAL, value, "the path is too long");
	if (length > 1 && value[length - 1] == '/')
		length--;
	memcpy(parser->config->cgroup, value, length);
	return 0;
}

static int take_cpus(struct parser *parser, char *value)
{
	return take_list(parser, &parser->queue->cpus, value);
}

static const struct key {
	const char *name;
	bool of_queue;
	int (*take)(struct parser *parser, char *value);
} keys[] = {
	{ "version", false, take_version },
	{ "reserved", false, take_reserved },
	{ "cgroup", false, take_cgroup },
	{ "cpus", true, take_cpus },
};

static int parse_setting(struct parser *parser, char *text)
{
	char *value = strchr(text, '=');

	if (!value)
		return complain(parser, -EINVAL, text, "expected 'KEY = VALUE' or '[queue NAME]'");
	*value++ = '\0';
	text = pmutab__trim(text);
	for (unsigned int i = 0; i < sizeof(keys) / sizeof(*keys); i++) {
		if (strcasecmp(text, keys[i].name))
			continue;
		if (keys[i].of_queue != !!parser->queue)
			return complain(parser, -EINVAL, text, "'%s' belongs %s", keys[i].name,
					parser->queue ? "before the first section"
						      : "under a '[queue NAME]'");
		if (parser->seen & 1U << i)
			return complain(parser, -EINVAL, text, "'%s' is set twice", keys[i].name);
		parser->seen |= 1U << i;
		return keys[i].take(parser, unquote(pmutab__trim(value)));
	}
	return complain(parser, -EINVAL, text, "unknown key '%.60s'; expected %s", text,
			parser->queue ? "cpus" : "version, reserved or cgroup");
}

static int end_section(struct parser *parser)
{
	if (!parser->queue || !pmutab_cpuset_is_empty(&parser->queue->cpus))
		return 0;
	parser->line_number = parser->queue_line;
	return complain(parser, -EINVAL, parser->line, "queue '%s' has no cpus",
			parser->queue->name);
}

static int parse_section(struct parser *parser, char *text)
{
	struct pmutab__config *config = parser->config;
	char *end = text + strlen(text) - 1, *name;
	struct pmutab__queue *queue;
	int err = end_section(parser);

	if (err)
		return err;
	if (*end != ']')
		return complain(parser, -EINVAL, end, "expected ']' at the end of the line");
	*end = '\0';
	text = pmutab__trim(text + 1);
	if (strncasecmp(text, "queue", 5) || !strspn(text + 5, BLANKS))
		return complain(parser, -EINVAL, text, "a section is written '[queue NAME]'");
	name = unquote(pmutab__trim(text + 5));
	if (!*name || name[strspn(name, NAME_CHARACTERS)] || strlen(name) >= sizeof(queue->name))
		return complain(parser, -EINVAL, name,
				"a queue's name is 1 to 63 ASCII letters, digits, '.', '_' or '-'");
	if (pmutab__config_queue(config, name))
		return complain(parser, -EINVAL, name, "queue '%s' is defined twice", name);
	if (config->nr_queues == QUEUE_LIMIT)
		return complain(parser, -EINVAL, name, "there are more than %d queues",
				QUEUE_LIMIT);

	queue = reallocarray(config->queues, config->nr_queues + 1, sizeof(*queue));
	if (!queue)
		return pmutab__no_memory(parser->error);
	config->queues = queue;
	parser->queue = memset(&queue[config->nr_queues++], 0, sizeof(*queue));
	memcpy(parser->queue->name, name, strlen(name) + 1);
	parser->queue_line = parser->line_number;
	parser->seen = 0;
	return 0;
}

static int parse_line(struct parser *parser, char *text)
{
	/* Text that was pasted from a web page has no-break spaces. */
	for (char *at = text; (at = strstr(at, "\xc2\xa0"));)
		memset(at, ' ', 2);
	/* A semicolon may be meant to separate CPUs, so it starts a comment only after a blank. */
	for (char *at = text; (at = strpbrk(at, "#;")); at++) {
		if (*at == '#' || at == text || strchr(BLANKS, at[-1])) {
			*at = '\0';
			break;
		}
	}
	text = pmutab__trim(text);
	if (!*text)
		return 0;
	return *text == '[' ? parse_section(parser, text) : parse_setting(parser, text);
}

int pmutab__config_parse(struct pmutab__config *config, const char *path, const char *bytes,
			 size_t size, struct pmutab_error *error)
{
	struct parser parser = { .config = config, .error = error, .path = path };
	char *text = pmutab__text_decode(bytes, size, &size);
	int err = 0;

	*config = (struct pmutab__config){ 0 };
	if (!text && errno == ENOMEM)
		return pmutab__no_memory(error);
	if (!text)
		return pmutab__fail(error, -EINVAL, "%s:1:1: error: " UNDECODABLE_TEXT, path);
	for (char *line = text, *next; !err && line < text + size; line = next) {
		char *end = line + strcspn(line, "\r\n");

		parser.line = line;
		parser.line_number++;
		next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
		if (!*end && end < text + size)
			err = complain(&parser, -EINVAL, end, NUL_IN_TEXT);
		*end = '\0';
		err = err ?: parse_line(&parser, line);
	}
	err = err ?: end_section(&parser);
	free(text);
	return err;
}

int pmutab__config_load(struct pmutab__config *config, const char *path, struct pmutab_error *error)
{
	const char *named = path ?: secure_getenv("PMUTAB_CONFIG");
	bool is_named = named && *named;
	size_t size;
	char *bytes;
	int err;

	*config = (struct pmutab__config){ 0 };
	path = is_named ? named : CONFIG_PATH;
	err = pmutab__file_read(path, SIZE_LIMIT, &bytes, &size);
	if (err == -ENOENT && !is_named)
		return 0;
	if (err == -EFBIG)
		return pmutab__fail(error, -EINVAL, "%s:1:1: error: the file is larger than 1 MiB",
				    path);
	if (err)
		return pmutab__fail_errno(error, err, "cannot read the configuration %s", path);
	err = pmutab__config_parse(config, path, bytes, size, error);
	free(bytes);
	return err;
}

void pmutab__config_release(struct pmutab__config *config)
{
	for (unsigned int i = 0; i < config->nr_queues; i++)
		pmutab_cpuset_release(&config->queues[i].cpus);
	free(config->queues);
	pmutab_cpuset_release(&config->reserved);
	*config = (struct pmutab__config){ 0 };
}

const struct pmutab__queue *pmutab__config_queue(const struct pmutab__config *config,
						 const char *name)
{
	for (unsigned int i = 0; i < config->nr_queues; i++)
		if (!strcmp(config->queues[i].name, name))
			return &config->queues[i];
	return NULL;
}
