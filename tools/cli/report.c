// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Errors, warnings and exit statuses. */
#include "tools/cli/report.h"
#include "tools/cli/terminal.h"
#include "tools/lib/base/command-line.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char *running;

PRINTF_LIKE(3, 0)
static void report(enum style style, const char *label, const char *format, va_list arguments)
{
	fprintf(stderr, "pmutab: %s%s:%s ", styled(stderr, style), label,
		styled(stderr, STYLE_PLAIN));
	vfprintf(stderr, format, arguments);
	fputc('\n', stderr);
}

void report_error(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	report(STYLE_RED, "error", format, arguments);
	va_end(arguments);
}

void report_warning(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	report(STYLE_YELLOW, "warning", format, arguments);
	va_end(arguments);
}

int report_usage(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	report(STYLE_RED, "error", format, arguments);
	va_end(arguments);
	fprintf(stderr, "Try 'pmutab %s%s--help'.\n", running ?: "", running ? " " : "");
	return STATUS_TROUBLE;
}

int report_output(int status)
{
	if (!fflush(stdout) && !ferror(stdout))
		return status;
	report_error("cannot write the output: %s", strerror(errno));
	return status ?: STATUS_TROUBLE;
}

void report_version(void)
{
	puts("pmutab " PMUTAB_VERSION);
	exit(report_output(0));
}

int report_odd_option(int option, char **argv)
{
	struct odd_option odd = pmutab__odd_option(option, argv);

	if (odd.asks_for_version)
		report_version();
	return report_usage("%s", odd.complaint);
}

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

void report_start(const char *command)
{
	running = command;
	pmutab_set_log(log_warnings);
}
