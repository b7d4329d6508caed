/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a sweep has found, in the order in which the text and the page tell it. */
#ifndef PMUTAB_SWEEP_VIEW_FINDINGS_H
#define PMUTAB_SWEEP_VIEW_FINDINGS_H

#include "tools/sweep/view/words.h"

struct finding {
	const struct task *task;
	const struct change *change;
	bool continues; /* it is of the same commit as the one before */

	double size, commit_size; /* infinite for a change of outcome */
	size_t order;
};

struct findings {
	struct finding *at;
	size_t count, capacity;
};

/* Changes of outcome come first, oldest first, and then shifts by size. A commit's stay together.
 */
void list_findings(const struct session *session, struct findings *findings);
/* "Inconclusive: ..." with what would help, or else that there are no culprits; or nothing. */
void describe_conclusion(const struct session *session, struct string_list *sentences);
/* What is unusual in the range: a base on another branch, or a shallow clone. */
void describe_range(const struct session *session, struct string_list *sentences);

#endif
