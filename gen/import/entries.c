// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Decides for each of the vendor's entries: mend the tree's, add it, or leave it out and say why.
 */
#include <strings.h>

#include "gen/analysis/fields.h"
#include "gen/analysis/terms.h"
#include "gen/base/bytes.h"
#include "gen/base/dict.h"
#include "gen/check/rules.h"
#include "gen/import/keys.h"
#include "gen/import/topics.h"
#include "gen/model/standard.h"
#include "gen/os/paths.h"

/* An entry that "check" would refuse is not added. With most faults it mends nothing either. */
enum purpose {
	TO_ADD,
	TO_MEND
};

struct planner {
	struct import *import;
	const struct dialect *dialect;
	const void *faults[2], *edited, *formulas; /* dictionaries */
	struct neighbours own, others;
	struct matches matches;
	struct key_changes changes;
	struct drivers drivers;
	struct rereader *readers[2]; /* one for each file of the tree, and of the lists */
	struct outcome *outcome;
};

static const struct entry *entry_around(const struct file_content *content, uint32_t offset)
{
	size_t low = 0;

	for (size_t high = content->entries ? content->count : 0; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (content->entries[middle].offset <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? &content->entries[low - 1] : NULL;
}

/* The tree's entry has that name already, and its PMU may be another than the vendor's. */
static bool allows_mending(const char *rule)
{
	static const char allowed[] =
		"bad-name,unknown-pmu,unknown-term,term-range,no-fixed-counter";

	return terms_contain(allowed, rule, strlen(rule));
}

static void index_faults(struct planner *planner)
{
	const struct tree *lists = &planner->import->lists;
	const void *files = store_alloc(1);

	array_for_each(file, &lists->files)
		dict_set(files, intern_string((*file)->path), 0, *file);
	for (const struct diag *diag = lists->diags.first; diag; diag = diag->next) {
		const struct file *file = dict_get(files, intern_string(diag->place.path), 0);
		const struct entry *entry =
			file ? entry_around(file->content, diag->place.offset) : NULL;

		/* Unknown keys are not copied. */
		if (!entry || rule_named(diag->rule)->severity != SEVERITY_ERROR ||
		    !strcmp(diag->rule, "unknown-key"))
			continue;
		dict_set(planner->faults[TO_ADD], entry->file, entry->offset, diag->message);
		if (!allows_mending(diag->rule))
			dict_set(planner->faults[TO_MEND], entry->file, entry->offset,
				 diag->message);
	}
}

static const struct scanner *object_of(struct planner *planner, const struct tree *tree,
				       const struct entry *entry)
{
	struct rereader *reader = &planner->readers[tree == &planner->import->lists][entry->file];

	reread_entry(reader, tree, entry);
	return &reader->scanner;
}

static void close_readers(struct planner *planner)
{
	const struct tree *trees[] = { &planner->import->tree, &planner->import->lists };

	for (size_t i = 0; i < ARRAY_SIZE(trees); i++) {
		for (size_t j = 0; j < trees[i]->files.count; j++) {
			rereader_free(&planner->readers[i][j]);
			planner->readers[i][j] = (struct rereader){ 0 };
		}
	}
}

/* The reason may open with the entry's name, as the messages of "check" do. */
static void leave_out(struct planner *planner, const struct match *match, const char *reason)
{
	const char *name = text_of(entry_field(match->theirs, name_field(match->metric)));

	*array_push(&planner->outcome->left_out) = strncasecmp(reason, name, strlen(name))
							   ? store_printf("%s: %s", name, reason)
							   : reason;
}

static bool is_faulty(struct planner *planner, const struct match *match, enum purpose purpose)
{
	const char *fault =
		dict_get(planner->faults[purpose], match->theirs->file, match->theirs->offset);

	if (fault)
		leave_out(planner, match, fault);
	return fault;
}

static int by_key(const void *a, const void *b)
{
	return strcmp(((const struct key_change *)a)->key, ((const struct key_change *)b)->key);
}

/* Takes the planner's changes. */
static void add_edit(struct planner *planner, const struct match *match, struct edit edit)
{
	array_sort(&planner->changes, by_key);
	edit.record = record_of(match->theirs->record);
	edit.changes = store_array(&planner->changes);
	edit.change_count = planner->changes.count;
	*array_push(&planner->import->edits) = edit;
}

static bool count_alike(const struct entry *a, const struct entry *b)
{
	return a && entry_field(a, FIELD_NAME) &&
	       terms_by_value(entry_field(a, FIELD_EVENT), false) ==
		       terms_by_value(entry_field(b, FIELD_EVENT), false);
}

static const struct entry *standard_named(const struct arch *arch, const struct entry *entry)
{
	intern_id name = entry_field(entry, FIELD_NAME);

	return arch ? standard_find(arch, text_of(name), text_size(name)) : NULL;
}

/* The parts of the tree's event that are to be the vendor's. */
static unsigned int parts_to_take(struct planner *planner, const struct match *match)
{
	const struct record *ours = record_of(match->ours->record);
	const struct record *theirs = record_of(match->theirs->record);
	bool keeps_pmu = pmus_agree(&planner->drivers, ours, theirs);
	unsigned int parts = 0;
	struct refusal refusal;

	/* Within one version, a key that only the tree has is somebody's addition. */
	if (planner->import->vendor->vendor->is_converted)
		parts = PART_DETAILS |
			(version_differs(planner->outcome->pairing) ? PART_OLD_DETAILS : 0);
	if (keeps_pmu && encodings_agree(planner->dialect, ours, theirs))
		return parts;
	refusal = drivers_judge_event(&planner->drivers,
				      (keeps_pmu ? ours : theirs)->field[FIELD_PMU],
				      theirs->field[FIELD_EVENT]);
	/* An event that waits for its PMU may as well be right when that comes. */
	if (match->is_disputed)
		leave_out(planner, match,
			  "the cores that share the folder give it different codes");
	else if (refusal.kind && refusal.kind != NO_SUCH_PMU)
		leave_out(planner, match, refusal.reason);
	else
		parts |= PART_ENCODING | (keeps_pmu ? 0 : PART_UNIT);
	return parts;
}

static void mend(struct planner *planner, const struct match *match)
{
	const struct import *import = planner->import;
	const struct scanner *theirs, *ours;
	const struct entry *entry = match->ours, *standard = NULL;
	const struct member *reference;
	unsigned int parts = is_faulty(planner, match, TO_MEND) ? 0 : parts_to_take(planner, match);

	if (!parts)
		return;
	theirs = object_of(planner, &import->lists, match->theirs);
	ours = object_of(planner, &import->tree, entry);
	reference = scan_member(ours, "ArchStdEvent");
	if (reference && parts & PART_ENCODING)
		standard = standard_find(import->arch, reference->value, reference->value_size);
	/* Other models use the standard event too, so only the vendor's own standard can change it.
	 */
	if (standard &&
	    count_alike(standard_named(import->lists.archs.at[0], standard), match->theirs)) {
		entry = standard;
		keys_update(&planner->changes, planner->dialect,
			    object_of(planner, &import->tree, entry), theirs, PART_ENCODING);
	} else if (standard) {
		keys_detach(&planner->changes, ours, theirs);
	} else {
		keys_update(&planner->changes, planner->dialect, ours, theirs, parts);
	}
	if (!planner->changes.count) {
		if (parts & PART_ENCODING)
			leave_out(planner, match,
				  "a key that the vendor does not have changes its encoding");
		return;
	}
	++*(parts & PART_ENCODING ? &planner->outcome->reencoded : &planner->outcome->updated);
	if (!dict_get(planner->edited, entry->file, entry->offset)) {
		const struct file *file = import->tree.files.at[entry->file];

		dict_set(planner->edited, entry->file, entry->offset, entry);
		add_edit(planner, match, (struct edit){ file->path, file, .entry = entry });
	}
}

static void add(struct planner *planner, const struct match *match)
{
	const struct import *import = planner->import;
	const struct pairing *pairing = planner->outcome->pairing;
	const struct scanner *theirs = object_of(planner, &import->lists, match->theirs);
	const char *name;

	if (!match->metric &&
	    count_alike(standard_named(import->arch, match->theirs), match->theirs) &&
	    !import->vendor->vendor->is_converted)
		keys_refer(&planner->changes, theirs);
	else
		keys_copy(&planner->changes, planner->dialect, theirs);
	name = file_name_for(import, pairing->model, &planner->own, &planner->others,
			     match->theirs);
	add_edit(planner, match,
		 (struct edit){ path_join(path_join(import->arch_path, pairing->name), name),
				.file = model_file_named(pairing->model, name) });
	planner->outcome->added++;
}

/* A metric comes once for each list that has it, and is added with the last, if all agree. */
static bool is_general_metric(struct planner *planner, const struct match *match)
{
	const intern_id *field = record_of(match->theirs->record)->field;
	size_t *count = (size_t *)dict_get(planner->formulas, field[FIELD_METRIC_NAME],
					   field[FIELD_METRIC_EXPR]);

	if (!count)
		count = (size_t *)dict_set(planner->formulas, field[FIELD_METRIC_NAME],
					   field[FIELD_METRIC_EXPR], store_alloc(sizeof(*count)));
	return ++*count == planner->outcome->pairing->lists.count;
}

/* People write a model's metrics and the standard events, so neither gains an entry. */
static void plan_match(struct planner *planner, const struct match *match)
{
	const struct pairing *pairing = planner->outcome->pairing;

	planner->changes.count = 0;
	if (match->metric) {
		if (!pairing->model && is_general_metric(planner, match) &&
		    !is_faulty(planner, match, TO_ADD))
			add(planner, match);
	} else if (match->ours) {
		mend(planner, match);
	} else if (!*pairing->name) {
		return;
	} else if (starts_with(text_of(entry_field(match->theirs, FIELD_NAME)), VENDOR_NAMELESS)) {
		leave_out(planner, match, "the vendor gives it no name");
	} else if (!match->is_general) {
		leave_out(planner, match, "not all of the cores that share the folder have it");
	} else if (!is_faulty(planner, match, TO_ADD)) {
		add(planner, match);
	}
}

static void plan_model(struct planner *planner, const struct pairing *pairing)
{
	struct import *import = planner->import;

	planner->outcome = array_push(&import->outcomes);
	planner->outcome->pairing = pairing;
	planner->outcome->is_passed_over = !import->has_one_model && list_is_older(pairing);
	if (planner->outcome->is_passed_over)
		return;
	planner->formulas = store_alloc(1);
	neighbours_gather(&planner->own, &pairing->model, !!pairing->model);
	if (pairing->model)
		drivers_find(&planner->drivers, import->facts, &import->tree, pairing->model);
	/* Its row is still to come. */
	if (!planner->drivers.machines.count && model_of_list(&import->lists, pairing->lists.at[0]))
		drivers_find(&planner->drivers, import->facts, &import->lists,
			     model_of_list(&import->lists, pairing->lists.at[0]));
	pairing_match(&planner->matches, pairing, &import->lists);
	array_for_each(match, &planner->matches) {
		if (match->theirs)
			plan_match(planner, match);
	}
	planner->drivers.machines.count = 0;
	close_readers(planner);
}

void plan_entries(struct import *import)
{
	struct planner planner = {
		.import = import,
		.dialect = import->tree.request.dialect,
		.faults = { store_alloc(1), store_alloc(1) },
		.edited = store_alloc(1),
		.readers = { xcalloc(import->tree.files.count + 1, sizeof(struct rereader)),
			     xcalloc(import->lists.files.count + 1, sizeof(struct rereader)) },
	};

	index_faults(&planner);
	if (import->arch)
		neighbours_gather(&planner.others,
				  (const struct model *const *)import->arch->models.at,
				  import->arch->models.count);
	array_for_each(pairing, &import->pairings.pairs)
		plan_model(&planner, pairing);
	free(planner.readers[0]);
	free(planner.readers[1]);
	free(planner.own.at);
	free(planner.others.at);
	free(planner.matches.at);
	free(planner.changes.at);
	free(planner.drivers.machines.at);
}
