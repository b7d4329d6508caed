// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A metric expression. What is printed must parse again, to a tree that prints the same. */
#include "gen/expr/expr.h"
#include "tests/fuzz/gen.h"

static void require_stable(const struct expr *expr)
{
	struct buffer printed = { 0 }, reprinted = { 0 };
	struct expr_parser parser = { 0 };
	const struct expr *again;

	expr_print(expr, &printed);
	again = expr_parse(&parser, printed.data, printed.size, 0);
	if (again) {
		expr_print(again, &reprinted);
		require(reprinted.size == printed.size);
		require(!memcmp(reprinted.data, printed.data, printed.size));
	} else {
		/* Each conditional gains brackets, which count towards the limit. */
		require(strstr(parser.error, "nested deeper"));
	}
	buffer_free(&printed);
	buffer_free(&reprinted);
	expr_parser_free(&parser);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct expr_parser parser = { 0 };

	start_afresh();
	for (unsigned int flags = 0; flags <= EXPR_FOLD; flags += EXPR_FOLD) {
		struct expr *expr = expr_parse(&parser, (const char *)data, size, flags);

		if (expr)
			require_stable(flags ? expr_simplify(expr) : expr);
		else
			require(*parser.error && parser.error_offset <= size);
	}
	expr_parser_free(&parser);
	return 0;
}
