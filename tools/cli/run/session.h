/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What "run" and "compare" share: a lease, its counters, and running commands there. */
#ifndef PMUTAB_CLI_RUN_SESSION_H
#define PMUTAB_CLI_RUN_SESSION_H

#include "tools/cli/run/input.h"
#include "tools/cli/run/measurement.h"
#include "tools/cli/run/options.h"
#include "tools/cli/run/output.h"

#define SHELL "/bin/sh"

/* Zero it, and parse the options. Its functions return false or NULL after reporting why. */
struct session {
	struct run_options options;
	struct input input;
	struct output output;
	struct pmutab_catalog *catalog;
	struct pmutab_counters *counters;
	struct pmutab_lease *lease;
	struct pmutab_job *job;
	struct conditions conditions;
	bool has_warned;
	int interrupt; /* a signal that has asked us to stop, or 0 */
	int status; /* that the library's last failure calls for, or 0 */

	/* While the commands' output is hidden. */
	FILE *errors; /* what the last one wrote to standard error */
	int nowhere, own_streams[2];
};

/* Before the lease. The report must not replace a file that any of @commands names.
 */
bool session_open_streams(struct session *session, char **commands, bool repeats);
/* Standard output is thrown away, and standard error kept for session_explain(). */
bool session_hide_output(struct session *session);
bool session_take_cpus(struct session *session);

/* Sets all of @measurement that does not come from its runs. */
void session_start_measurement(const struct session *session, struct measurement *measurement,
			       char **command, const char *title);

/* Runs the shell command @prepare, unless that is NULL, and then @command. */
const struct pmutab_usage *session_run(struct session *session, const char *prepare,
				       char **command);
/* Says why a run of the command, which @what names, has failed. */
void session_explain(const struct session *session, const char *what,
		     const struct pmutab_usage *usage);

/* The CPUs go back before the report is written, which may block. */
void session_release_cpus(struct session *session);
void session_close(struct session *session);

/* A shell stops its script at Ctrl-C only if the program died of it, and not for a status of 130.
 */
void die_of(int number);

#endif
