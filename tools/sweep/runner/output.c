// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A failure's signature is its status and the set of its error lines, in whatever order. */
#include "tools/sweep/runner/output.h"

#include <math.h>
#include <string.h>

#include "tools/common/statistics.h"
#include "tools/lib/cpuid/cpuid.h"
#include "tools/sweep/runner/errors.h"

#define MAX_LINE 4096 /* the rest of a line is not looked at */
#define MAX_DISTINCT_ERRORS 100000
#define MAX_MESSAGE 32768
#define MAX_VALUES 10000 /* of one figure in one run */
#define PATTERN_LIFE 16384 /* bytes of output, after which it is compiled anew */
#define LAST_WORDS 3 /* lines of standard error that stand in where no line looks like an error */

struct tally {
	struct reading reading;
	ARRAY(double) values;
};

struct output {
	regex_t pattern;
	char *pattern_text;
	size_t matched_bytes;
	bool has_pattern, bad_figure;
	char *tree;
	struct buffer lines[STREAMS];
	char *last_words[LAST_WORDS]; /* oldest first */
	struct catalog errors;
	uint64_t sum;
	struct buffer message;
	ARRAY(struct tally) tallies;
};

static void compile_pattern(struct output *output)
{
	if (output->has_pattern)
		regfree(&output->pattern);
	output->matched_bytes = 0;
	output->has_pattern =
		*output->pattern_text &&
		pmutab__pattern_compile(&output->pattern, output->pattern_text, REG_NOSUB, NULL);
}

/* glibc keeps every state that matching has been in, and ".*a.{30}b" has one for each byte. */
static bool is_error(struct output *output, const char *line)
{
	if (output->matched_bytes > PATTERN_LIFE)
		compile_pattern(output);
	if (!output->has_pattern)
		return is_error_line(line);
	output->matched_bytes += strlen(line);
	return !regexec(&output->pattern, line, 0, NULL, 0);
}

struct output *output_new(const char *pattern, const char *tree)
{
	struct output *output = xcalloc(1, sizeof(*output));

	output->pattern_text = xstrdup(pattern);
	compile_pattern(output);
	output->tree = xasprintf("%s/", tree);
	output->errors.key_size = sizeof(struct digest);
	return output;
}

void output_add_error(struct output *output, const char *line)
{
	char *essence = error_essence(line);
	struct digest digest = digest_of(essence, strlen(essence));
	uint32_t known = output->errors.count;

	free(essence);
	if (known == MAX_DISTINCT_ERRORS || catalog_add(&output->errors, &digest) < known)
		return;
	output->sum += digest_number(digest);
	if (output->message.size < MAX_MESSAGE) {
		buffer_add_string(&output->message, line);
		buffer_add_string(&output->message, "\n");
	}
}

static struct tally *find_tally(struct output *output, const char *name, const char *unit)
{
	struct tally *added;

	array_for_each(tally, &output->tallies)
		if (!strcmp(tally->reading.name, name) && !strcmp(tally->reading.unit, unit))
			return tally;
	if (output->tallies.count == MAX_FIGURES)
		return NULL;
	added = array_push(&output->tallies);
	added->reading = (struct reading){ .name = xstrdup(name), .unit = xstrdup(unit) };
	return added;
}

/* The words are NAME VALUE [UNIT] [higher|lower]. Returns what is wrong with them, or NULL. */
static const char *add_figure(struct output *output, const struct string_list *words)
{
	const char *last = words->count > 2 ? words->at[words->count - 1] : "", *unit;
	bool directed = !strcmp(last, "higher") || !strcmp(last, "lower");
	struct tally *tally;
	double value;
	char *end;

	if (words->count < 2 || words->count - directed > 3)
		return "expected NAME VALUE [UNIT] [higher|lower]";
	value = strtod(words->at[1], &end);
	if (*end || !(fabs(value) < 1e100))
		return "the value is not a plain number such as 1234.5";
	unit = words->count - directed == 3 ? words->at[2] : "";
	tally = find_tally(output, words->at[0], unit);
	if (!tally)
		return "too many figures";
	end = strrchr(unit, '/');
	tally->reading.higher_is_better =
		directed ? *last == 'h' : end && (!strcmp(end, "/s") || !strcmp(end, "/sec"));
	if (tally->values.count < MAX_VALUES)
		*array_push(&tally->values) = value;
	return NULL;
}

static void read_figure(struct output *output, const char *line)
{
	struct string_list words = { 0 };
	const char *problem;

	strings_split(&words, line + strlen(FIGURE_MARK), " \t");
	problem = add_figure(output, &words);
	if (problem) {
		char *error = xasprintf("error: %s: %s", problem, line);

		output_add_error(output, error);
		output->bad_figure = true;
		free(error);
	}
	strings_free(&words);
}

/* Drops colours, control bytes and the worktree's own path, which differs from slot to slot. */
static void tidy(char *line, const char *tree)
{
	size_t tree_length = strlen(tree);
	char *to = line;

	for (const char *from = line; *from;) {
		if (from[0] == '\033' && from[1] == '[') {
			from += 2 + strspn(from + 2, "0123456789;?");
			from += *from != '\0';
		} else if (*from == '/' && !strncmp(from, tree, tree_length)) {
			from += tree_length;
		} else if ((unsigned char)*from < ' ' && *from != '\t') {
			from++;
		} else {
			*to++ = *from++;
		}
	}
	*to = '\0';
}

static void read_line(struct output *output, enum stream stream)
{
	char *line = output->lines[stream].data;

	if (!output->lines[stream].size)
		return;
	output->lines[stream].size = 0;
	/* A progress display leaves no newline, and the figure is then printed over it. */
	line = strstr(line, "\r" FIGURE_MARK " ") ?: line;
	tidy(line, output->tree);
	if (!strncmp(line, FIGURE_MARK " ", strlen(FIGURE_MARK) + 1)) {
		read_figure(output, line);
	} else if (is_error(output, line)) {
		output_add_error(output, line);
	} else if (stream == STREAM_ERROR && !output->has_pattern && line[strspn(line, " \t")] &&
		   strncmp(line, "+ ", 2)) {
		free(output->last_words[0]);
		memmove(output->last_words, output->last_words + 1,
			(LAST_WORDS - 1) * sizeof(char *));
		output->last_words[LAST_WORDS - 1] = xstrdup(line);
	}
}

void output_feed(struct output *output, enum stream stream, const char *data, size_t length)
{
	struct buffer *line = &output->lines[stream];

	while (length) {
		const char *end = memchr(data, '\n', length);
		size_t piece = end ? (size_t)(end - data) : length, room = MAX_LINE - line->size;

		buffer_add(line, data, piece < room ? piece : room);
		if (!end)
			break;
		read_line(output, stream);
		data += piece + 1;
		length -= piece + 1;
	}
}

static void sign_failure(struct output *output, struct result *result)
{
	bool is_cut_short = result->status == STATUS_TIMED_OUT || status_is_kill(result->status);
	char text[64];

	if (!output->errors.count)
		for (int i = 0; i < LAST_WORDS; i++)
			if (output->last_words[i])
				output_add_error(output, output->last_words[i]);
	/* How far a task got before it was timed out or killed is a matter of chance. */
	snprintf(text, sizeof(text), "%d %llx", result->status,
		 is_cut_short ? 0ULL : (unsigned long long)output->sum);
	result->state = RUN_FAILED;
	result->signature = digest_number(digest_of(text, strlen(text)));
	result->message = buffer_take(&output->message);
}

void output_finish(struct output *output, struct result *result)
{
	for (enum stream stream = 0; stream < STREAMS; stream++) {
		read_line(output, stream);
		free(output->lines[stream].data);
	}
	if (!result->status && output->bad_figure)
		result->status = 1;
	if (result->status == STATUS_SKIP)
		result->state = RUN_SKIPPED;
	else if (result->status)
		sign_failure(output, result);
	else
		result->state = RUN_PASSED;

	array_for_each(tally, &output->tallies) {
		tally->reading.value = median_of(tally->values.at, tally->values.count);
		*array_push(&result->readings) = tally->reading;
		free(tally->values.at);
	}
	for (int i = 0; i < LAST_WORDS; i++)
		free(output->last_words[i]);
	if (output->has_pattern)
		regfree(&output->pattern);
	catalog_free(&output->errors);
	free(output->tallies.at);
	free(output->message.data);
	free(output->pattern_text);
	free(output->tree);
	free(output);
}
