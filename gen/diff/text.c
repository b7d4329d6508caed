// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The review of a change from one tree to another. */
#include <assert.h>

#include "gen/base/dict.h"
#include "gen/diff/writer.h"
#include "gen/os/paths.h"

#define MOST_MARKDOWN_LINES 100 /* for one model */
#define MOST_FINDINGS 3 /* of one rule in one model */
/* A change that reads the same in this many models is listed once. */
#define FEWEST_SHARERS 3

/* The models that have one change. */
struct sharers {
	const struct change *change;
	intern_id titles; /* with line ends between them */
	size_t count, number;
};

struct folds {
	const void *by_text; /* a dictionary of the sharers */
	ARRAY(struct sharers *) all;
};

static void add_change(struct writer *writer, const struct change *change)
{
	const struct record *record = change_record(change);

	say_item(writer, change_names[change->kind], change->metric ? "metric" : "event");
	if (change->kind == CHANGE_RENAMED)
		say(writer, "%s -> ", field_text(change->old, name_field(change->metric)));
	say_name(writer, record, change->metric);
	if (change->through)
		say(writer, ", through %s", text_of(change->through));
	else if (change->kind == CHANGE_ADDED || change->kind == CHANGE_REMOVED)
		say(writer, ": %s", field_text(record, defining_field(change->metric)));
	say(writer, "\n");
	for (field_set rest = change->fields & (writer->all ? ~0U : ~TEXT_FIELDS); rest;
	     rest &= rest - 1) {
		enum field field = __builtin_ctz(rest);

		say_values(writer, field_name(field), field_text(change->old, field),
			   field_text(change->new, field));
	}
}

static void add_counts(struct writer *writer, const size_t counts[CHANGE_KINDS][2])
{
	static const char *const phrases[CHANGE_KINDS] = {
		[CHANGE_FORMULA] = "with a new formula",
		[CHANGE_VALUES] = "otherwise changed",
		[CHANGE_ALTERED] = "altered through references",
		[CHANGE_MOVED] = "moved to another file",
		[CHANGE_TEXT] = "changed in text only",
	};
	const char *separator = "";

	for (int metric = 0; metric < 2; metric++) {
		bool first = true;

		for (enum change_kind kind = 0; kind < CHANGE_KINDS; kind++) {
			size_t count = counts[kind][metric];

			if (!count)
				continue;
			buffer_printf(&writer->out, "%s%zu ", first ? separator : ", ", count);
			if (first)
				buffer_printf(&writer->out, "%s%s ", metric ? "metric" : "event",
					      count == 1 ? "" : "s");
			buffer_add_string(&writer->out,
					  phrases[kind] ? phrases[kind] : change_names[kind]);
			first = false;
			separator = "; ";
		}
	}
}

/* Other changes are only counted, unless all are asked for. */
static bool is_listed(const struct model_changes *model, const struct change *change)
{
	bool whole = !model->old || !model->new;

	return change->kind < CHANGE_MOVED && !change->is_echo &&
	       (!whole || change->kind == CHANGE_BROKEN);
}

static intern_id text_of_change(const struct change *change)
{
	struct writer plain = { 0 };
	intern_id text;

	add_change(&plain, change);
	text = intern_text(plain.out.data, plain.out.size);
	buffer_free(&plain.out);
	return text;
}

static bool is_shared(const struct folds *folds, const struct change *change)
{
	const struct sharers *sharers =
		folds->all.count ? dict_get(folds->by_text, text_of_change(change), 0) : NULL;

	return sharers && sharers->count >= FEWEST_SHARERS;
}

static void find_sharers(struct folds *folds, const struct comparison *comparison)
{
	array_for_each(model, &comparison->models) {
		const char *title = model_title((*model)->new ? (*model)->new : (*model)->old);

		for (size_t i = 0; i < (*model)->count; i++) {
			const struct change *change = &(*model)->changes[i];
			intern_id text = is_listed(*model, change) ? text_of_change(change) : 0;
			struct sharers *sharers =
				(struct sharers *)dict_get(folds->by_text, text, 0);

			if (!text)
				continue;
			if (!sharers) {
				sharers = store_copy(
					&(struct sharers){ change, .number = folds->all.count },
					sizeof(*sharers));
				dict_set(folds->by_text, text, 0, sharers);
				*array_push(&folds->all) = sharers;
			}
			/* Past a hundred, their number says enough. */
			if (sharers->count++ < 100)
				sharers->titles = intern_string(
					store_printf("%s%s\n", text_of(sharers->titles), title));
		}
	}
}

static int by_sharers(const void *left, const void *right)
{
	const struct sharers *a = *(struct sharers *const *)left,
			     *b = *(struct sharers *const *)right;

	if (a->count != b->count)
		return ORDER(b->count, a->count);
	return text_compare(a->titles, b->titles) ?: ORDER(a->number, b->number);
}

static void add_shared(struct writer *writer, struct folds *folds)
{
	const struct sharers *last = NULL;

	array_sort(&folds->all, by_sharers);
	for (size_t i = 0; i < folds->all.count && folds->all.at[i]->count >= FEWEST_SHARERS &&
			   !writer_is_full(writer);
	     i++) {
		const struct sharers *sharers = folds->all.at[i];

		if (!last || last->titles != sharers->titles || last->count != sharers->count) {
			buffer_printf(&writer->out, "%sIn each of %zu models (", last ? "\n" : "",
				      sharers->count);
			for (const char *at = text_of(sharers->titles), *end; *at; at = end + 1) {
				end = strchr(at, '\n');
				say(writer, "%s", (char *)store_copy(at, end - at));
				buffer_add_string(&writer->out, end[1] ? ", " : "):\n");
			}
			buffer_add_string(&writer->out, writer->markdown ? "\n" : "");
		}
		add_change(writer, sharers->change);
		last = sharers;
	}
	buffer_add_string(&writer->out, last ? "\n" : "");
}

static void add_folded(struct writer *writer, size_t shared, size_t echoes)
{
	const char *bullet = writer->markdown ? "- " : "  ";

	if (shared)
		buffer_printf(&writer->out, "%s(%zu change%s that other models share: see above)\n",
			      bullet, shared, plural(shared));
	if (echoes)
		buffer_printf(&writer->out,
			      "%s(%zu change%s of metrics that only follow a rename)\n", bullet,
			      echoes, plural(echoes));
}

static void add_model(struct writer *writer, const struct model_changes *model,
		      const struct folds *folds)
{
	const char *title = model_title(model->new ? model->new : model->old);
	bool whole = !model->old || !model->new, limited = writer->markdown && !writer->all;
	size_t lines = 0, left_out = 0, shared = 0, echoes = 0;

	buffer_add_string(&writer->out, writer->markdown ? "**" : "");
	if (!whole && strcmp(model_title(model->old), title))
		say(writer, "%s -> ", model_title(model->old));
	say(writer, "%s", title);
	buffer_printf(&writer->out, "%s%s: ", writer->markdown ? "**" : "",
		      !whole	   ? ""
		      : model->new ? " (new model)"
				   : " (model removed)");
	add_counts(writer, model->counts);
	buffer_add_string(&writer->out, writer->markdown ? "\n\n" : "\n");
	for (size_t i = 0; i < model->count; i++) {
		const struct change *change = &model->changes[i];

		if (!writer->all && !is_listed(model, change)) {
			echoes += change->is_echo;
			continue;
		}
		if (is_shared(folds, change)) {
			shared++;
			continue;
		}
		if ((limited && lines == MOST_MARKDOWN_LINES) || writer_is_full(writer)) {
			left_out++;
			continue;
		}
		if (!lines++ && writer->markdown)
			buffer_printf(&writer->out, "<details%s><summary>Changes</summary>\n\n",
				      change->kind == CHANGE_BROKEN ? " open" : "");
		add_change(writer, change);
	}
	if (left_out && lines)
		buffer_printf(&writer->out, "- and %zu more\n", left_out);
	add_folded(writer, shared, echoes);
	if (writer->markdown && lines)
		say(writer, "\n</details>\n\n");
	else if (!writer->markdown || shared || echoes)
		say(writer, "\n");
	writer_flush(writer);
}

static void add_row(struct writer *writer, const struct row_change *change)
{
	const struct map_row *old = change->old, *new = change->new, *row = new ? new : old;

	assert(row);
	say_item(writer, change->verb, "row");
	if (old && new && !change->id && strcmp(old->cpuid, new->cpuid))
		say(writer, "%s -> ", old->cpuid);
	say(writer, "%s: ", row->cpuid);
	if (change->id)
		say(writer, "now takes %s: ", change->id);
	if (old && row != old && strcmp(old->model->name, row->model->name))
		say(writer, "%s -> ", model_title(old->model));
	say(writer, "%s\n", model_title(row->model));
}

static void add_groups(struct writer *writer, const struct comparison *comparison)
{
	buffer_printf(&writer->out,
		      writer->markdown ? "**Metric groups**: %zu description%s changed\n\n"
				       : "metric groups: %zu description%s changed\n",
		      comparison->groups.count, comparison->groups.count == 1 ? "" : "s");
	for (size_t i = 0; writer->all && i < comparison->groups.count; i++) {
		const struct group_change *group = &comparison->groups.at[i];

		say_item(writer, "text", "group");
		say(writer, "%s\n", text_of(group->name));
		say_values(writer, "desc", group->old, group->new);
	}
	say(writer, "\n");
}

static void add_total(struct writer *writer, const struct comparison *comparison)
{
	size_t counts[CHANGE_KINDS][2] = { 0 };

	for (size_t i = 0; i < comparison->models.count; i++) {
		for (size_t j = 0; j < 2 * CHANGE_KINDS; j++)
			counts[j / 2][j % 2] += comparison->models.at[i]->counts[j / 2][j % 2];
	}
	buffer_printf(&writer->out, "In all, %zu models differ: ", comparison->models.count);
	add_counts(writer, (const size_t(*)[2])counts);
	say(writer, ".\n");
}

/* Each is one line, as "check" prints it. */
static void add_findings(struct writer *writer, const struct findings *findings, const char *verb)
{
	const void *counts = store_alloc(1);
	size_t left_out = 0;

	if (!findings->list.count)
		return;
	say_heading(writer, store_printf("The change %s %zu finding%s of check", verb,
					 findings->list.count, plural(findings->list.count)));
	array_for_each(finding, &findings->list) {
		const struct diag *diag = finding->diag;
		intern_id model = intern_string(finding->model);
		size_t *count = (size_t *)dict_get(counts, model, finding->rule - rules);

		if (!count)
			count = (size_t *)dict_set(counts, model, finding->rule - rules,
						   store_alloc(sizeof(*count)));
		if ((++*count > MOST_FINDINGS && !writer->all) || writer_is_full(writer)) {
			left_out++;
			continue;
		}
		buffer_printf(&writer->out, writer->markdown ? "- **%s** " : "  %s: ",
			      severity_name(finding->severity));
		say(writer, "%s: %s",
		    store_printf("%s:%u", path_join(finding->model, path_name(diag->place.path)),
				 diag->place.line),
		    diag->message);
		buffer_printf(&writer->out, " [%s]\n", finding->rule->name);
	}
	if (left_out)
		buffer_printf(&writer->out, "%s and %zu more like these, which --all lists\n",
			      writer->markdown ? "-" : " ", left_out);
	say(writer, "\n");
}

/* Nothing is to be done about these, so they are only counted. */
static void add_mended(struct writer *writer, const struct findings *findings)
{
	size_t counts[MOST_RULES] = { 0 };
	const char *separator = ": ";

	if (writer->all || findings->list.count <= MOST_FINDINGS) {
		add_findings(writer, findings, "removes");
		return;
	}
	array_for_each(finding, &findings->list)
		counts[finding->rule - rules]++;
	buffer_printf(&writer->out, "The change removes %zu findings of check",
		      findings->list.count);
	for (const struct rule *rule = rules; rule->name; rule++) {
		if (!counts[rule - rules])
			continue;
		buffer_printf(&writer->out, "%s%zu %s", separator, counts[rule - rules],
			      rule->name);
		separator = ", ";
	}
	say(writer, ".\n\n");
}

void write_review(struct writer *writer, const struct comparison *comparison)
{
	struct folds folds = { .by_text = store_alloc(1) };

	add_findings(writer, &comparison->brought, "brings");
	add_mended(writer, &comparison->mended);
	if (comparison->rows.count)
		say_heading(writer, writer->markdown ? "Mapfiles" : "mapfiles");
	for (size_t i = 0; i < comparison->rows.count; i++)
		add_row(writer, &comparison->rows.at[i]);
	buffer_add_string(&writer->out, comparison->rows.count ? "\n" : "");
	if (!writer->all && comparison->models.count >= FEWEST_SHARERS)
		find_sharers(&folds, comparison);
	add_shared(writer, &folds);
	for (size_t i = 0; i < comparison->models.count; i++)
		add_model(writer, comparison->models.at[i], &folds);
	if (comparison->groups.count)
		add_groups(writer, comparison);
	if (comparison->models.count > 1)
		add_total(writer, comparison);
	free(folds.all.at);
}
