/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* From a tree's diags to what is reported, and the three forms of the report. */
#ifndef PMUTAB_GEN_CHECK_FINDINGS_H
#define PMUTAB_GEN_CHECK_FINDINGS_H

#include <jansson.h>

#include "gen/check/rules.h"

struct finding {
	struct diag *diag;
	const struct rule *rule;
	enum severity severity;
	const char *model; /* the folder below the tree that holds the fault: "x86/skylake" */
};

struct findings {
	ARRAY(struct finding) list; /* by file and position */
	size_t accepted; /* by a baseline, and no longer in the list */
	size_t stale; /* entries of the baseline that were looked for in vain */
};

/*
 * Takes the diags in the folder within, or all for NULL, less those whose rule is off. A file
 * elsewhere that cannot be read is reported too, but not repaired. A fault in a file that has
 * several names is kept once. severities is by the index of the rule.
 */
void findings_gather(struct findings *findings, const struct tree *tree, const char *within,
		     const enum severity *severities);

/* Sets lines and columns, and adds the other place to each message. */
void findings_locate(struct findings *findings);

size_t findings_count(const struct findings *findings, enum severity severity);

static inline const char *severity_name(enum severity severity)
{
	return severity == SEVERITY_ERROR ? "error" : "warning";
}

json_t *findings_as_json(const struct findings *findings);

/* These write to standard output. The findings must have been located. */
void findings_write_text(const struct findings *findings);
void findings_write_json(const struct findings *findings);
void findings_write_sarif(const struct findings *findings);

#endif
