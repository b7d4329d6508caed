// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A walk over the parsed expression, which lists its operands and writes its steps. */
#include "gen/native/program.h"

#include "gen/base/dict.h"
static const enum step binary_steps[128] = {
	['+'] = STEP_ADD,    ['-'] = STEP_SUBTRACT, ['*'] = STEP_MULTIPLY, ['/'] = STEP_DIVIDE,
	['%'] = STEP_MODULO, ['<'] = STEP_LESS,	    ['>'] = STEP_GREATER,  ['&'] = STEP_AND,
	['|'] = STEP_OR,     ['^'] = STEP_XOR,
};

/* A function either computes with its arguments, or says something about the name that it has. */
static const struct {
	enum step step;
	enum operand_kind kind;
} functions[EXPR_FUNCTION_COUNT] = {
	[EXPR_MIN] = { .step = STEP_MIN },
	[EXPR_MAX] = { .step = STEP_MAX },
	[EXPR_D_RATIO] = { .step = STEP_RATIO },
	[EXPR_SOURCE_COUNT] = { STEP_OPERAND, OPERAND_SOURCE_COUNT },
	[EXPR_AGGR_NR] = { STEP_OPERAND, OPERAND_AGGREGATE_COUNT },
	[EXPR_HAS_EVENT] = { STEP_OPERAND, OPERAND_HAS_EVENT },
	[EXPR_STRCMP_CPUID_STR] = { STEP_OPERAND, OPERAND_CPUID },
};

static void add_step(struct compiler *compiler, unsigned int step)
{
	number_add(&compiler->steps, step);
	compiler->step_count++;
}

static void add_number(struct compiler *compiler, double number)
{
	add_step(compiler, STEP_NUMBER);
	number_add(&compiler->steps, real_to_number(number));
}

static void add_operand(struct compiler *compiler, enum operand_kind kind, intern_id name)
{
	size_t i = 0;

	while (i < compiler->operands.count &&
	       (compiler->operands.at[i].kind != kind || compiler->operands.at[i].name != name))
		i++;
	if (i == PROGRAM_MOST_OPERANDS)
		compiler->error = "it has more than 4096 different names";
	else if (i == compiler->operands.count)
		*array_push(&compiler->operands) = (struct operand){ kind, name };
	add_step(compiler, STEP_OPERAND + i);
}

/* "cpu@event\=1@" is the event "cpu/event=1/". */
static intern_id plain_name(struct compiler *compiler, const struct expr *expr)
{
	const char *at = expr->name.text, *end = at + expr->name.size;

	compiler->bytes.size = 0;
	for (; at < end; at++) {
		at += *at == '\\' && at + 1 < end;
		buffer_add_char(&compiler->bytes, *at == '@' ? '/' : *at);
	}
	return intern_text(compiler->bytes.data, compiler->bytes.size);
}

/* The table becomes a dictionary of its metrics: by name and PMU and, under PMU 0, by name alone.
 */
static void use_metrics(struct compiler *compiler, const struct table *metrics)
{
	for (size_t i = 0; metrics != compiler->metrics && i < metrics->count; i++) {
		const intern_id *field = record_of(metrics->entries[i]->record)->field;

		dict_set(metrics, field[FIELD_METRIC_NAME], field[FIELD_PMU], field);
		dict_set(metrics, field[FIELD_METRIC_NAME], 0, field);
	}
	compiler->metrics = metrics;
}

static bool is_metric(const struct compiler *compiler, intern_id name)
{
	intern_id any_core;

	if (!dict_get(compiler->metrics, name, 0))
		return false;
	any_core = intern_string("default_core");
	return compiler->pmu == any_core || dict_get(compiler->metrics, name, compiler->pmu) ||
	       dict_get(compiler->metrics, name, any_core);
}

static void add_name(struct compiler *compiler, const struct expr *expr)
{
	/* The bits are spelt out, since hosts differ in the sign that they give a NaN. */
	const uint64_t quiet_nan = 0xf87f;
	intern_id name = plain_name(compiler, expr);

	if (!strcmp(text_of(name), "NaN"))
		add_number(compiler, number_to_real(quiet_nan));
	else
		add_operand(compiler, is_metric(compiler, name) ? OPERAND_METRIC : OPERAND_EVENT,
			    name);
}

static void add_expr(struct compiler *compiler, const struct expr *expr)
{
	if (expr->kind == EXPR_CALL && functions[expr->function].step == STEP_OPERAND) {
		if (expr->operands[0]->kind == EXPR_NAME)
			add_operand(compiler, functions[expr->function].kind,
				    plain_name(compiler, expr->operands[0]));
		else
			compiler->error = "only min(), max() and d_ratio() take more than a name";
		return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(expr->operands) && expr->operands[i]; i++)
		add_expr(compiler, expr->operands[i]);

	switch (expr->kind) {
	case EXPR_NUMBER:
		add_number(compiler, number_value(&expr->number));
		break;
	case EXPR_NAME:
		add_name(compiler, expr);
		break;
	case EXPR_LITERAL:
		add_operand(compiler, OPERAND_LITERAL,
			    intern_text(expr->name.text + 1, expr->name.size - 1));
		break;
	case EXPR_NEGATION:
		add_step(compiler, STEP_NEGATE);
		break;
	case EXPR_BINARY:
		add_step(compiler, binary_steps[expr->symbol & 0x7f]);
		break;
	case EXPR_CALL:
		add_step(compiler, functions[expr->function].step);
		break;
	case EXPR_CHOICE:
		add_step(compiler, STEP_CHOOSE);
		break;
	}
}

uint32_t program_compile(struct compiler *compiler, intern_id expression,
			 const struct table *metrics, intern_id pmu)
{
	const struct formula *formula = formula_of(expression);
	const struct expr *root = formula ? formula->root : NULL;
	struct buffer *bytes = &compiler->bytes;

	compiler->error = formula ? formula->error.message : "it is empty";
	use_metrics(compiler, metrics);
	compiler->pmu = pmu;
	compiler->operands.count = compiler->steps.size = compiler->step_count = 0;
	if (root)
		add_expr(compiler, root);
	if (compiler->error)
		return 0;

	bytes->size = 0;
	number_add(bytes, compiler->operands.count);
	for (size_t i = 0; i < compiler->operands.count; i++) {
		number_add(bytes, compiler->operands.at[i].kind);
		number_add(bytes, image_text(compiler->image, compiler->operands.at[i].name));
	}
	number_add(bytes, compiler->step_count);
	buffer_add(bytes, compiler->steps.data, compiler->steps.size);
	return image_bytes(compiler->image, bytes->data, bytes->size);
}

void compiler_free(struct compiler *compiler)
{
	free(compiler->operands.at);
	buffer_free(&compiler->steps);
	buffer_free(&compiler->bytes);
}
