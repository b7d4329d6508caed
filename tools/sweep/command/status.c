// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* "status": what is known of a range. */
#include "tools/sweep/command/command.h"
#include "tools/sweep/view/view.h"

static void put_status_text(struct session *session, bool fold)
{
	struct strings told = { 0 };

	put_heading(stdout, session);
	put_findings(stdout, session);
	put_faults(stdout, session, &told);
	putchar('\n');
	put_grid(stdout, session, fold);
	strings_free(&told);
}

int command_status(const struct arguments *arguments)
{
	struct session session;

	session_open(&session, arguments, false);
	if (session.sweep.id)
		session.first_run = store_first_run_of(&session.store, session.sweep.id);
	session_load_range(&session, arguments->operands[0]);
	if (arguments->json)
		put_status_json(stdout, &session);
	else if (arguments->html)
		put_status_html(stdout, &session);
	else
		put_status_text(&session, !arguments->all);
	session_close(&session);
	return 0;
}
