// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/check/rules/visit.h"

const struct expr *visit_formula(struct visit *visit, struct record_view *view, enum key key,
				 bool (*test)(const struct expr *expr, void *visit))
{
	const struct written *written = key == KEY_THRESHOLD ? &view->threshold : &view->expr;

	if (!written->formula || !written->formula->root || view->faulty & KEY_BIT(key))
		return NULL;
	*visit = (struct visit){ view, key, written, written->formula->text, NULL };
	return expr_find(written->formula->root, test, visit);
}

const char *expr_quote(const struct expr *expr)
{
	struct buffer text = { 0 };
	const char *quote;

	expr_print(expr, &text);
	quote = diag_quote(text.data, text.size);
	buffer_free(&text);
	return quote;
}

struct diag *visit_report(const struct visit *visit, size_t index, const char *detail,
			  const char *complaint)
{
	struct record_view *view = visit->view;
	struct diag *diag = complain_at(view, view->converter->keyed.member[visit->key],
					"%s: '%s' %s", keys[visit->key].name, detail, complaint);

	diag->place.offset = written_offset(visit->view->entry, visit->written, index);
	diag->detail = detail;
	return diag;
}
