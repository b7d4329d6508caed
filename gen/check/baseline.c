// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/check/baseline.h"

#include <strings.h>

#include "gen/analysis/scope.h"
#include "gen/base/json-lines.h"
#include "gen/model/walk.h"
#include "gen/native/document.h"
#include "gen/os/output.h"
#include "gen/os/rewrite.h"
#include "tools/common/memory.h"

#define LONGEST_TEXT 4096

static int by_key(const void *left, const void *right)
{
	const struct baseline_entry *a = left, *b = right;
	int order = strcmp(a->model, b->model);

	order = order ? order : strcmp(a->rule, b->rule);
	order = order ? order : strcasecmp(a->name, b->name);
	return order ? order : strcmp(a->detail, b->detail);
}

/*
 * As the file will hold it, so that bytes which are not UTF-8 compare equal once read back, and so
 * do control characters, whether the file has them spelt out or not.
 */
static const char *as_stored(const char *text)
{
	struct buffer visible = { 0 };
	char *copy;

	if (!text)
		return "";
	add_visibly(&visible, text, strlen(text));
	copy = store_copy(buffer_string(&visible), visible.size);
	buffer_free(&visible);
	for (char *at = copy; *(at += pmutab__utf8_span(at, SIZE_MAX));)
		*at = '?';
	return copy;
}

static struct baseline_entry entry_for(const struct finding *finding)
{
	return (struct baseline_entry){ finding->rule->name, as_stored(finding->model),
					as_stored(finding->diag->subject),
					as_stored(finding->diag->detail) };
}

static const char *text_at(const struct element *object, const char *key, bool required)
{
	struct element element = element_member(object, key);

	if (required)
		element_require(&element);
	return as_stored(json_string_length(element.value) || !json_is_string(element.value)
				 ? element_string(&element, LONGEST_TEXT)
				 : NULL);
}

bool baseline_read(struct baseline *baseline, const struct source *source, struct diags *diags)
{
	size_t errors = diags->count;
	struct document document;

	if (document_open(&document, source, "pmutab_baseline", BASELINE_VERSION, diags)) {
		struct element root = element_root(&document),
			       list = element_member(&root, "accepted");
		size_t count = element_require(&list) ? element_length(&list) : 0;

		for (size_t i = 0; i < count; i++) {
			struct element item = element_item(&list, i);

			if (!element_require(&item) || !element_is_object(&item))
				continue;
			element_allow(&item, "model rule name detail");
			*array_push(&baseline->entries) = (struct baseline_entry){
				text_at(&item, "rule", true), text_at(&item, "model", true),
				text_at(&item, "name", false), text_at(&item, "detail", false)
			};
		}
	}
	document_close(&document);
	array_sort(&baseline->entries, by_key);
	return diags->count == errors;
}

/* Whether the run would have found the entry's fault, if that were still there. */
static bool is_covered(const struct baseline_entry *entry, const struct coverage *coverage)
{
	const struct rule *rule = rule_named(entry->rule);

	if (!rule || coverage->severities[rule - rules] == SEVERITY_OFF)
		return false;
	if (coverage->folder)
		return path_is_in(entry->model, as_stored(coverage->folder));
	return !arch_is_built_in(store_copy(entry->model, strcspn(entry->model, "/")));
}

bool baseline_renew(struct baseline *baseline, struct findings *findings,
		    const struct coverage *coverage)
{
	size_t kept = 0, accepted;

	array_for_each(finding, &findings->list) {
		if (finding->rule->hides_others)
			return false;
	}
	array_for_each(entry, &baseline->entries) {
		if (!is_covered(entry, coverage))
			baseline->entries.at[kept++] = *entry;
	}
	baseline->entries.count = kept;

	/* A run may also come upon a fault in what it does not cover. */
	baseline_apply(baseline, findings, coverage);
	accepted = findings->accepted + findings->list.count;
	array_for_each(finding, &findings->list)
		*array_push(&baseline->entries) = entry_for(finding);
	array_sort(&baseline->entries, by_key);
	findings->accepted = accepted;
	findings->list.count = 0;
	return true;
}

static void add_baseline(struct buffer *text, const struct baseline *baseline)
{
	json_t *list = json_array();

	array_for_each(entry, &baseline->entries)
		json_array_append_new(
			list, must_have(json_pack("{ss ss ss ss*}", "model", entry->model, "rule",
						  entry->rule, "name", entry->name, "detail",
						  *entry->detail ? entry->detail : NULL)));
	json_add_lines(text,
		       json_pack("{si so}", "pmutab_baseline", BASELINE_VERSION, "accepted", list),
		       2);
}

void baseline_write(const struct baseline *baseline, const char *path, struct diags *diags)
{
	struct buffer text = { 0 };
	struct rewrite_request request = { .name = path,
					   .digest = baseline->digest,
					   .text = &text };
	struct rewrites rewrites = { 0 };
	struct output output;

	if (output_is_stream(path)) {
		output_open(&output, path);
		add_baseline(&output.text, baseline);
		output_finish(&output);
		return;
	}
	add_baseline(&text, baseline);
	if (!rewrites_add(&rewrites, &request) || !rewrites_commit(&rewrites))
		diag_unwritten(diags, &rewrites.failure);
	rewrites_free(&rewrites);
	buffer_free(&text);
}

/* The index of the first entry that does not come before the key. */
static size_t first_of(const struct baseline *baseline, const struct baseline_entry *key)
{
	size_t low = 0, high = baseline->entries.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (by_key(&baseline->entries.at[middle], key) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void baseline_apply(const struct baseline *baseline, struct findings *findings,
		    const struct coverage *coverage)
{
	size_t count = baseline->entries.count, kept = 0;
	size_t *used = xcalloc(count + 1, sizeof(*used)); /* at the first of equal entries */

	for (size_t i = 0; i < findings->list.count; i++) {
		struct finding finding = findings->list.at[i];
		struct baseline_entry key = entry_for(&finding);
		size_t first = first_of(baseline, &key), next = first + used[first];

		if (!finding.rule->hides_others && next < count &&
		    !by_key(&baseline->entries.at[next], &key))
			used[first]++;
		else
			findings->list.at[kept++] = finding;
	}
	findings->accepted = findings->list.count - kept;
	findings->stale = 0;
	for (size_t i = 0; i < count; i++) {
		size_t first = first_of(baseline, &baseline->entries.at[i]);

		if (i >= first + used[first] && is_covered(&baseline->entries.at[i], coverage))
			findings->stale++;
	}
	findings->list.count = kept;
	free(used);
}
