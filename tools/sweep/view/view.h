/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A judged session, shown as text, as JSON or as a web page. */
#ifndef PMUTAB_SWEEP_VIEW_VIEW_H
#define PMUTAB_SWEEP_VIEW_VIEW_H

#include "tools/common/json.h"
#include "tools/sweep/view/words.h"

void put_change(FILE *out, struct session *session, const struct task *task,
		const struct change *change);
/* The malformed task files, but for those in "told", to which it adds. */
void put_faults(FILE *out, const struct session *session, struct string_list *told);
/* The changes, then a line or two on each task. */
void put_findings(FILE *out, struct session *session);
void put_grid(FILE *out, const struct session *session, bool fold);
/* What is being swept, and how the latest watch is doing. */
void put_heading(FILE *out, struct session *session);

void put_status_json(FILE *out, struct session *session);
void put_status_html(FILE *out, struct session *session);

/* A commit's full id. */
json_t *json_commit(const struct session *session, uint32_t commit);
json_t *json_texts(const struct string_list *texts);
/* A moment, as whole milliseconds since 1970. */
json_t *json_ms(double seconds);
/* Takes over the value. */
void put_json(FILE *out, json_t *value);

#endif
