// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/expr/formula.h"

#include "gen/base/bytes.h"
#include "gen/base/dict.h"

/* Each process reuses its own. */
static struct expr_parser parser;
static ARRAY(struct reference) found;
static struct buffer scratch;

const struct expr *expr_find(const struct expr *expr,
			     bool (*test)(const struct expr *expr, void *context), void *context)
{
	const struct expr *hit = NULL;

	if (!expr || test(expr, context))
		return expr;
	for (size_t i = 0; !hit && i < ARRAY_SIZE(expr->operands); i++)
		hit = expr_find(expr->operands[i], test, context);
	return hit;
}

static intern_id without_backslashes(const char *text, size_t size)
{
	char *start, *out;

	if (!memchr(text, '\\', size))
		return intern_text(text, size);
	out = start = buffer_room(&scratch, size);
	for (size_t i = 0; i < size; i++) {
		i += text[i] == '\\' && i + 1 < size;
		*out++ = text[i];
	}
	return intern_text(start, out - start);
}

static void add_reference(const struct expr *name, bool guarded)
{
	intern_id whole = without_backslashes(name->name.text, name->name.size);
	const char *text = text_of(whole), *end = text + strcspn(text, ":@");
	struct reference reference = { .offset = name->offset,
				       .whole = whole,
				       .head = intern_lower(text, end - text),
				       .wrapped = *end == '@',
				       .guarded = guarded };

	if (reference.wrapped) {
		size_t size = strcspn(++end, ",@=:");

		reference.inner = end[size] == '=' ? 0 : intern_lower(end, size);
	}
	*array_push(&found) = reference;
}

static bool asks_for_event(const struct expr *expr, void *unused)
{
	(void)unused;
	return expr->kind == EXPR_CALL && expr->function == EXPR_HAS_EVENT;
}

static void gather(const struct expr *expr, bool guarded)
{
	if (expr->kind == EXPR_CALL && expr->function == EXPR_STRCMP_CPUID_STR)
		return;
	if (expr->kind == EXPR_NAME && !bytes_are(expr->name.text, expr->name.size, "NaN"))
		add_reference(expr, guarded);
	for (size_t i = 0; i < ARRAY_SIZE(expr->operands) && expr->operands[i]; i++)
		gather(expr->operands[i],
		       guarded || asks_for_event(expr, NULL) ||
			       (expr->kind == EXPR_CHOICE && !i &&
				expr_find(expr->operands[1], asks_for_event, NULL)));
}

static struct expr *keep(const struct expr *expr)
{
	struct expr *copy = store_alloc(sizeof(*copy));

	*copy = *expr;
	for (size_t i = 0; i < ARRAY_SIZE(expr->operands) && expr->operands[i]; i++)
		copy->operands[i] = keep(expr->operands[i]);
	return copy;
}

/* Workers that race here make equal formulas, and either will do. */
const struct formula *formula_of(intern_id text)
{
	const struct formula *known = dict_get(&parser, text, 0);
	struct formula formula = { .text = text_of(text) };
	const struct expr *root;

	if (known || !text)
		return known;
	root = expr_parse(&parser, text_of(text), text_size(text));
	formula.error = parser.error;
	found.count = 0;
	if (root) {
		gather(root, false);
		formula.root = keep(root);
	}
	formula.references = store_array(&found);
	formula.reference_count = found.count;
	return dict_set(&parser, text, 0, store_copy(&formula, sizeof(formula)));
}
