// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Release 0.1.0 stored each job's command line, passwords and all, where everybody could read it.
 * Its logs and finished records are kept, for their owner alone. A live record must stay readable,
 * since it is what keeps others off its CPUs.
 */
#include "tools/lib/lease/survey.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_log_name(const char *name, uid_t *owner)
{
	char *end;

	*owner = strtoul(name, &end, 10);
	return end > name && (!strcmp(end, ".log") || !strcmp(end, ".log.1"));
}

static bool is_exposed(const struct stat *status, uid_t owner, bool is_log)
{
	/* Anybody can put a link of that name in the folder, and root must not be led by it. */
	if (!S_ISREG(status->st_mode) || status->st_uid != owner || status->st_nlink != 1)
		return false;
	return status->st_mode & (S_IRWXG | S_IRWXO) &&
	       (is_log || (status->st_mode & 0777) != PUBLIC_FILED_MODE);
}

void pmutab__keep_private(struct pmutab__store *store, const char *name)
{
	struct stat status;
	uid_t owner;
	bool is_log = is_log_name(name, &owner);
	int fd;

	if ((!is_log && !pmutab__is_filed_name(name, &owner)) ||
	    (store->caller && store->caller != owner) ||
	    fstatat(store->dir, name, &status, AT_SYMLINK_NOFOLLOW) ||
	    !is_exposed(&status, owner, is_log))
		return;
	fd = openat(store->dir, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	if (fd < 0)
		return;
	if (!fstat(fd, &status) && is_exposed(&status, owner, is_log))
		fchmod(fd, PRIVATE_MODE);
	close(fd);
}
