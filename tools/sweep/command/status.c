// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* "status": what is known of a range. */
#include <inttypes.h>
#include <string.h>

#include "tools/sweep/base/file.h"
#include "tools/sweep/base/record.h"
#include "tools/sweep/command/command.h"
#include "tools/sweep/view/view.h"

#define KEPT_STATUS "%s/status" /* a record: "sweep", and the status in each form */
#define MAX_KEPT_CELLS 20000 /* commits times tasks; nobody deletes a longer history */

static void put_text_status(FILE *out, struct session *session, bool fold)
{
	struct string_list told = { 0 };

	put_heading(out, session);
	put_findings(out, session);
	put_faults(out, session, &told);
	fputc('\n', out);
	put_grid(out, session, fold);
	strings_free(&told);
}

static void put_folded(FILE *out, struct session *session)
{
	put_text_status(out, session, true);
}

static void put_unfolded(FILE *out, struct session *session)
{
	put_text_status(out, session, false);
}

enum {
	FORM_TEXT,
	FORM_ALL,
	FORM_JSON,
	FORM_HTML,
	FORMS
};

static const struct form {
	const char *name;
	void (*put)(FILE *out, struct session *session);
} forms[FORMS] = {
	[FORM_TEXT] = { "text", put_folded },
	[FORM_ALL] = { "all", put_unfolded },
	[FORM_JSON] = { "json", put_status_json },
	[FORM_HTML] = { "html", put_status_html },
};

static void add_form(struct buffer *record, struct session *session, const struct form *form)
{
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		return;
	form->put(out, session);
	if (!fclose(out))
		record_add(record, form->name, text);
	free(text);
}

/* A monitor must never be shown a watch's old tick as a new one. */
static bool is_watched(struct session *session)
{
	struct sweep watch;
	bool alive = store_find_sweep(&session->store, &watch, true) &&
		     store_sweep_is_alive(&session->store, watch.id);

	sweep_free(&watch);
	return alive || session->sweep.watch;
}

void status_keep(struct session *session)
{
	const struct board *board = &session->survey.board;
	struct buffer record = { 0 };
	char *path;

	if (is_watched(session) ||
	    (uint64_t)graph_size(&board->graph) * board->tasks.count > MAX_KEPT_CELLS)
		return;
	record_addf(&record, "sweep", "%" PRId64, session->sweep.id);
	for (const struct form *form = forms; form < forms + FORMS; form++)
		add_form(&record, session, form);
	path = xasprintf(KEPT_STATUS, session->store.folder);
	/* The transaction keeps other sweeps from writing at the same time. */
	store_begin(&session->store);
	file_write(path, record.data, record.size);
	store_commit(&session->store);
	free(record.data);
	free(path);
}

static void put_kept(const struct session *session, const struct form *form)
{
	char *path = xasprintf(KEPT_STATUS, session->store.folder);
	struct buffer record = { 0 };

	if (!file_read(path, &record) || !*record_get(&record, form->name) ||
	    strtoll(record_get(&record, "sweep"), NULL, 10) != session->sweep.id)
		die(STATUS_REFUSED, RANGE_IS_GONE "; 'log' lists the runs", session->sweep.text);
	report_warning(RANGE_IS_GONE "; this is how it ended", session->sweep.text);
	fputs(record_get(&record, form->name), stdout);
	free(record.data);
	free(path);
}

static bool is_of_latest_sweep(const struct session *session, const struct arguments *arguments)
{
	const char *range = *arguments->operands;

	return session->sweep.text && (!range || !strcmp(range, session->sweep.text)) &&
	       !arguments->task.size && !arguments->tasks && !arguments->task_file;
}

int command_status(struct arguments *arguments)
{
	const struct form *form = &forms[arguments->json   ? FORM_JSON
					 : arguments->html ? FORM_HTML
					 : arguments->all  ? FORM_ALL
							   : FORM_TEXT];
	struct session session;

	session_open(&session, arguments, false);
	if (session.sweep.id)
		session.first_run = store_first_run_of(&session.store, session.sweep.id);
	/* What the latest sweep checked afresh says nothing of how other sweeps ended. */
	if (!is_of_latest_sweep(&session, arguments))
		session.sweep.began = 0;
	if (session_try_range(&session, arguments->operands[0]))
		form->put(stdout, &session);
	else
		put_kept(&session, form);
	session_close(&session);
	return 0;
}
