/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The rules. Each is one function in rules/ and one row in rules.c, and they run in that order. */
#ifndef PMUTAB_GEN_CHECK_RULES_H
#define PMUTAB_GEN_CHECK_RULES_H

#include "gen/check/views.h"

enum severity {
	SEVERITY_OFF,
	SEVERITY_WARNING,
	SEVERITY_ERROR
};

struct rule {
	const char *name; /* NULL after the last */
	enum severity severity;

	/* Mostly one of these; none if the reader finds it all. */
	void (*record)(struct record_view *view);
	void (*file)(struct file_view *view);
	void (*model)(struct model_view *view);
	void (*arch)(struct arch_view *view);

	key_set keys; /* if not 0, record() is only for records with one of these */
	bool groups; /* record() is also for the object that describes metric groups */
	bool hides_others; /* a whole file goes unchecked, so no baseline may accept it */
	const char *other; /* what stands at a finding's other place */

	const char *summary, *reason, *wrong, *right;
};

#define MOST_RULES 64

extern const struct rule rules[];

/* NULL for an unknown name. */
const struct rule *rule_named(const char *name);

/* Whether a whole file has gone unread for this fault. */
bool diag_hides_others(const struct diag *diag);

/* rules/files.c */
void check_json_syntax(struct file_view *view);
void check_file_encoding(struct file_view *view);
void check_mapfile_encoding(struct arch_view *view);

/* rules/keys.c */
void check_unknown_key(struct record_view *view);
void check_duplicate_key(struct record_view *view);
void check_value_type(struct record_view *view);

/* rules/missing.c */
void check_missing_field(struct record_view *view);
void check_missing_description(struct record_view *view);

/* rules/numbers.c */
void check_bad_number(struct record_view *view);
void check_field_range(struct record_view *view);
void check_bad_enum(struct record_view *view);
void check_msr_pair(struct record_view *view);
void check_arch_std_override(struct record_view *view);

/* rules/lost.c */
void check_lost_value(struct record_view *view);

/* rules/words.c */
void check_string_escape(struct record_view *view);
void check_bad_name(struct record_view *view);
void check_unknown_arch_std_event(struct record_view *view);
void check_unit_pmu(struct record_view *view);
void check_sys_needs_compat(struct record_view *view);
void check_scale_unit(struct record_view *view);

/* rules/syntax.c */
void check_expr_syntax(struct record_view *view);
void check_threshold_syntax(struct record_view *view);

/* rules/formulas.c */
void check_unknown_literal(struct record_view *view);
void check_repeated_operand(struct record_view *view);
void check_threshold_self(struct record_view *view);
void check_threshold_scale(struct record_view *view);
void check_percent_twice(struct record_view *view);

/* rules/siblings.c */
void check_missing_umask(struct file_view *view);
void check_duplicate_encoding(struct file_view *view);
void check_duplicate_code(struct model_view *view);

/* rules/names.c */
void check_duplicate_event(struct model_view *view);
void check_duplicate_metric(struct model_view *view);
void check_unknown_reference(struct model_view *view);
void check_wrong_pmu(struct model_view *view);

/* rules/pmus.c */
void check_pmus(struct model_view *view);

/* rules/cycles.c */
void check_metric_cycle(struct model_view *view);

/* rules/layout.c */
void check_group_undescribed(struct arch_view *view);
void check_unreferenced_dir(struct arch_view *view);
void check_dir_layout(struct arch_view *view);

/* rules/mapfile.c */
void check_mapfile_first_row(struct arch_view *view);
void check_mapfile_columns(struct arch_view *view);
void check_mapfile_missing_dir(struct arch_view *view);
void check_mapfile_bad_regex(struct arch_view *view);
void check_mapfile_never_matches(struct arch_view *view);
void check_mapfile_shadowed_row(struct arch_view *view);

#endif
