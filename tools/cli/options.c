// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Counts, times and folders on the command line. */
#include "tools/cli/options.h"
#include "tools/cli/report.h"
#include "tools/lib/base/number.h"
#include "tools/lib/base/sysfs.h"

int take_count(const char *name, const char *text, unsigned int most, unsigned int *count)
{
	if (pmutab__parse_count(text, 1, most, count))
		return 0;
	return report_usage("%s must be " A_COUNT ", not '%s'", name, 1U, most, text);
}

int take_time(const char *name, const char *text, uint32_t least_ms, unsigned int most_days,
	      uint32_t *ms)
{
	double seconds;

	if (!pmutab__parse_time(text, &seconds))
		return report_usage("%s must be " A_TIME ", not '%s'", name, text);
	if (seconds > 86400.0 * most_days || (*ms = seconds * 1000 + 0.999) < least_ms)
		return report_usage("%s must be a time from %ums to %ud, not '%s'", name, least_ms,
				    most_days, text);
	return 0;
}

int check_sysroot(const char *sysroot)
{
	struct pmutab_error error;
	struct pmutab__sysfs root;
	int err;

	if (!sysroot)
		return 0;
	if (!*sysroot)
		return report_usage("--sysroot is empty");
	err = pmutab__sysfs_open(&root, sysroot, &error);
	pmutab__sysfs_close(&root);
	return err ? report_failure(&error) : 0;
}
