/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A formula or threshold as it is written, with the names in it. Each text is parsed once. */
#ifndef PMUTAB_GEN_EXPR_FORMULA_H
#define PMUTAB_GEN_EXPR_FORMULA_H

#include "gen/base/intern.h"
#include "gen/expr/expr.h"

/* A name in a formula, taken apart: "EVENT:k", "pmu@EVENT\,cmask\=1@k" or "EVENT@cmask\=1@". */
struct reference {
	uint32_t offset; /* in the text */
	intern_id whole; /* without backslashes */
	intern_id head; /* what stands before ':' or '@', in lower case */
	intern_id inner; /* the first term between the '@' signs in lower case; 0 if it has a '=' */
	bool wrapped; /* it has '@' signs */
	bool guarded; /* has_event() asks for it, or chooses the branch that it is in */
};

/* In the store, with all that it points to. */
struct formula {
	const char *text;
	const struct expr *root; /* not simplified; NULL if the text does not parse */
	struct expr_error error;
	const struct reference *references; /* in the order of the text */
	size_t reference_count;
};

/* NULL for no text. */
const struct formula *formula_of(intern_id text);

/* Returns the first node, from the root down and from left to right, that passes the test. */
const struct expr *expr_find(const struct expr *expr,
			     bool (*test)(const struct expr *expr, void *context), void *context);

#endif
