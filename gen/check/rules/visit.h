/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the rules on formulas share: a walk over one, and a way to report a part of it. */
#ifndef PMUTAB_GEN_CHECK_RULES_VISIT_H
#define PMUTAB_GEN_CHECK_RULES_VISIT_H

#include "gen/check/rules.h"

/* A walk over one formula. */
struct visit {
	struct record_view *view;
	enum key key;
	const struct written *written;
	const char *text, *fault;
};

/* Returns the first node that passes the test, unless the formula is absent or has a finding. */
const struct expr *visit_formula(struct visit *visit, struct record_view *view, enum key key,
				 bool (*test)(const struct expr *expr, void *visit));

/* The text of a node, for a message. */
const char *expr_quote(const struct expr *expr);

/* Reports at that byte of the formula. The detail is the offending text. */
struct diag *visit_report(const struct visit *visit, size_t index, const char *detail,
			  const char *complaint);

static inline bool is_operator(const struct expr *expr, const char *symbols)
{
	return expr->kind == EXPR_BINARY && strchr(symbols, expr->symbol);
}

#endif
