// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A recursive-descent parser for perf's expression grammar. */
#include "gen/base/bytes.h"
#include "gen/base/store.h"
#include "gen/expr/expr.h"
#include "gen/read/diag.h"
#include "tools/common/memory.h"

#define BLOCK_NODES 256

const struct expr_function_info expr_functions[EXPR_FUNCTION_COUNT] = {
	[EXPR_MIN] = { "min", 2 },
	[EXPR_MAX] = { "max", 2 },
	[EXPR_D_RATIO] = { "d_ratio", 2 },
	[EXPR_SOURCE_COUNT] = { "source_count", 1 },
	[EXPR_AGGR_NR] = { "aggr_nr", 1 },
	[EXPR_HAS_EVENT] = { "has_event", 1 },
	[EXPR_STRCMP_CPUID_STR] = { "strcmp_cpuid_str", 1 },
};

static const unsigned char precedences[256] = {
	['|'] = 1, ['^'] = 2, ['&'] = 3, ['<'] = 4, ['>'] = 4,
	['+'] = 5, ['-'] = 5, ['*'] = 6, ['/'] = 6, ['%'] = 6,
};

/* The characters that a name cannot simply run over. */
static const bool stops_name[256] = {
	['|'] = 1,  ['^'] = 1,	['&'] = 1,  ['<'] = 1,	['>'] = 1,  ['+'] = 1,
	['-'] = 1,  ['*'] = 1,	['/'] = 1,  ['%'] = 1,	['('] = 1,  [')'] = 1,
	[','] = 1,  [' '] = 1,	['\t'] = 1, ['\n'] = 1, ['\v'] = 1, ['\f'] = 1,
	['\r'] = 1, ['\\'] = 1, ['@'] = 1,  ['='] = 1,
};

static const char no_equality[] = "perf has no '==', '!=', '<=' or '>='";

struct reader {
	struct expr_parser *parser;
	const char *start, *at, *end;
	int nesting;
};

int expr_precedence(char symbol)
{
	return precedences[(unsigned char)symbol];
}

/* Always NULL. The first error stays. */
static struct expr *fail(struct reader *reader, const char *at, const char *message)
{
	if (!reader->parser->error.message)
		reader->parser->error = (struct expr_error){ message, at - reader->start };
	return NULL;
}

/* The next character that is no space, or NUL at the end. */
static char peek(struct reader *reader)
{
	while (reader->at < reader->end && is_space(*reader->at))
		reader->at++;
	return reader->at < reader->end ? *reader->at : '\0';
}

static const char *name_end(struct reader *reader, const char *at)
{
	const char *comma = NULL; /* the first since an '@' that is not closed yet */
	bool in_terms = false;

	for (; at < reader->end; at++) {
		if (!stops_name[(unsigned char)*at])
			continue;
		if (*at == '\\') {
			if (at + 1 == reader->end)
				fail(reader, at, "a backslash ends the expression");
			else
				at++;
		} else if (*at == '@') {
			in_terms = !in_terms;
			comma = NULL;
		} else if (*at == ',' && in_terms) {
			comma = comma ? comma : at;
		} else if (*at != '=') {
			break;
		} else if (at[-1] == '!' || (at + 1 < reader->end && at[1] == '=')) {
			fail(reader, at, no_equality);
		}
	}
	return comma ? comma : at;
}

static struct expr *fail_expecting(struct reader *reader, const char *wanted)
{
	char c = peek(reader);
	const char *at = reader->at, *end = at + 1;

	if (c == '=' || (c == '!' && end < reader->end && *end == '='))
		return fail(reader, at, no_equality);
	if (at == reader->end)
		return fail(reader, at,
			    store_printf("expected %s, but the expression ends", wanted));
	while (end < reader->end && !stops_name[(unsigned char)c] &&
	       !stops_name[(unsigned char)*end])
		end++;
	return fail(reader, at,
		    store_printf("expected %s before '%s'", wanted, diag_quote(at, end - at)));
}

static bool accept(struct reader *reader, char c)
{
	if (peek(reader) != c)
		return false;
	reader->at++;
	return true;
}

static bool accept_word(struct reader *reader, const char *word)
{
	if (peek(reader) != *word ||
	    !bytes_are(reader->at, name_end(reader, reader->at) - reader->at, word))
		return false;
	reader->at += strlen(word);
	return true;
}

static struct expr *new_node(struct reader *reader, enum expr_kind kind, const char *at)
{
	struct expr_parser *parser = reader->parser;
	struct expr *node;

	if (parser->used == parser->blocks.count * BLOCK_NODES)
		*array_push(&parser->blocks) = xcalloc(BLOCK_NODES, sizeof(*node));
	node = &parser->blocks.at[parser->used / BLOCK_NODES][parser->used % BLOCK_NODES];
	parser->used++;
	*node = (struct expr){ .kind = kind, .offset = at - reader->start };
	return node;
}

/* Returns the node, or NULL if the operand is or the tree grows too high. */
static struct expr *attach(struct reader *reader, struct expr *node, int index,
			   struct expr *operand)
{
	if (!node || !operand)
		return NULL;
	node->operands[index] = operand;
	if (node->height <= operand->height)
		node->height = operand->height + 1;
	if (node->height > EXPR_GREATEST_HEIGHT)
		return fail(reader, reader->start + node->offset,
			    "more operators follow one another than the limit of 4096");
	return node;
}

static struct expr *parse_choice(struct reader *reader);
static struct expr *parse_operand(struct reader *reader);

static struct expr *nested(struct reader *reader, struct expr *(*parse)(struct reader *))
{
	struct expr *node;

	if (reader->nesting == EXPR_DEEPEST_NESTING)
		return fail(reader, reader->at,
			    "the expression is nested deeper than the limit of 256");
	reader->nesting++;
	node = parse(reader);
	reader->nesting--;
	return node;
}

static struct expr *parse_call(struct reader *reader, struct expr *node,
			       enum expr_function function)
{
	node->kind = EXPR_CALL;
	node->function = function;
	for (int i = 0; node && i < expr_functions[function].arguments; i++) {
		if (!accept(reader, i ? ',' : '('))
			return fail_expecting(reader, i ? "',' and a second argument" : "'('");
		node = attach(reader, node, i, nested(reader, parse_choice));
	}
	return !node || accept(reader, ')') ? node : fail_expecting(reader, "')'");
}

static struct expr *parse_name(struct reader *reader, enum expr_kind kind)
{
	const char *text = reader->at;
	size_t size = name_end(reader, text) - text;
	struct expr *node = new_node(reader, kind, text);

	if (bytes_are(text, size, "if") || bytes_are(text, size, "else"))
		return fail_expecting(reader, "an operand");
	reader->at += size;
	if (peek(reader) == '(') {
		for (enum expr_function i = 0; i < EXPR_FUNCTION_COUNT; i++) {
			if (bytes_are(text, size, expr_functions[i].name))
				return parse_call(reader, node, i);
		}
		reader->at = text;
		return fail_expecting(reader,
				      "a function that perf knows, or an operator after a name,");
	}
	node->name.text = text;
	node->name.size = size;
	return node;
}

static struct expr *parse_number(struct reader *reader)
{
	const char *text = reader->at, *end = text + 2;
	struct expr *node = new_node(reader, EXPR_NUMBER, text);

	if (reader->end - text > 2 && text[0] == '0' && (text[1] | 0x20) == 'x' &&
	    hex_value(*end) >= 0) {
		while (end < reader->end && hex_value(*end) >= 0)
			end++;
		node->kind = EXPR_NAME;
		node->name.text = text;
		node->name.size = end - text;
	} else {
		end = number_parse(text, reader->end, &node->number);
		if (!end)
			return fail(reader, text, "the number is out of range");
	}
	if (end < reader->end && !stops_name[(unsigned char)*end] && *end != '!')
		return fail_expecting(reader, "a well-formed number");
	reader->at = end;
	return node;
}

static struct expr *parse_operand(struct reader *reader)
{
	char c = peek(reader), next = reader->end - reader->at > 1 ? reader->at[1] : '\0';
	const char *at = reader->at;
	struct expr *node;

	if (is_letter(c) || (c == '#' && is_letter(next)))
		return parse_name(reader, c == '#' ? EXPR_LITERAL : EXPR_NAME);
	if (is_digit(c) || (c == '.' && is_digit(next)))
		return parse_number(reader);
	if (accept(reader, '(')) {
		node = nested(reader, parse_choice);
		return !node || accept(reader, ')') ? node : fail_expecting(reader, "')'");
	}
	if (!accept(reader, '-'))
		return fail_expecting(reader, "an operand");
	node = nested(reader, parse_operand);
	if (!node || node->kind != EXPR_NUMBER)
		return attach(reader, new_node(reader, EXPR_NEGATION, at), 0, node);
	number_negate(&node->number);
	return node;
}

static struct expr *combine(struct reader *reader, const char *at, struct expr *left,
			    struct expr *right)
{
	struct expr *node = new_node(reader, EXPR_BINARY, at);

	node->symbol = *at;
	return attach(reader, attach(reader, node, 0, left), 1, right);
}

/* Operands joined by operators of at least that precedence. */
static struct expr *parse_binary(struct reader *reader, int loosest)
{
	struct expr *left = parse_operand(reader);

	while (left && expr_precedence(peek(reader)) >= loosest) {
		const char *at = reader->at++;
		struct expr *right = parse_binary(reader, expr_precedence(*at) + 1);

		left = right ? combine(reader, at, left, right) : NULL;
	}
	return left;
}

static struct expr *parse_choice(struct reader *reader)
{
	struct expr *node = parse_binary(reader, 1);

	if (!node || !accept_word(reader, "if"))
		return node;
	node = attach(reader, new_node(reader, EXPR_CHOICE, reader->at - 2), 0, node);
	node = attach(reader, node, 1, parse_binary(reader, 1));
	if (node && !accept_word(reader, "else"))
		return fail_expecting(reader, "'else'");
	return node ? attach(reader, node, 2, nested(reader, parse_choice)) : NULL;
}

struct expr *expr_parse(struct expr_parser *parser, const char *text, size_t size)
{
	struct reader reader = { parser, text, text, text + size, 0 };
	struct expr *root;

	parser->error = (struct expr_error){ 0 };
	parser->used = 0;
	root = parse_choice(&reader);
	if (root && (peek(&reader) || reader.at != reader.end))
		fail_expecting(&reader, "an operator");
	return parser->error.message ? NULL : root;
}

void expr_parser_free(struct expr_parser *parser)
{
	for (size_t i = 0; i < parser->blocks.count; i++)
		free(parser->blocks.at[i]);
	free(parser->blocks.at);
	*parser = (struct expr_parser){ 0 };
}
