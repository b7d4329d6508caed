// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/cli/report.h"

#include <errno.h>

static int status_for(int cause)
{
	switch (cause) {
	case ENOSPC:
	case ENOENT:
	case ENOTDIR:
	case ENODATA:
	case EINVAL:
	case ERANGE:
		return STATUS_REFUSED;
	default:
		return STATUS_TROUBLE;
	}
}

int report_failure(const struct pmutab_error *error)
{
	/* A mistake in a file says where it is, in place of the program's name. */
	if ((error->code == -EINVAL || error->code == -EPROTO) &&
	    strstr(error->message, ": error: "))
		fprintf(stderr, "%s\n", error->message);
	else
		report_error("%s", error->message);
	return status_for(-error->code);
}

static void log_warnings(enum pmutab_log_level level, const char *message)
{
	if (level == PMUTAB_LOG_WARNING)
		report_warning("%s", message);
}

void report_library_warnings(void)
{
	pmutab_set_log(log_warnings);
}
