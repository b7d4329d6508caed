// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Each user's log of finished leases: UID.log in the ledger's folder, and UID.log.1 before it. */
#include "tools/lib/lease/settle.h"
#include "tools/lib/process/clock.h"
#include "tools/lib/process/scoped.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Small, since /run/lock is. */
#define ROTATE_SIZE (256 << 10)
#define LINE_SIZE 1024

/* In whole numbers, so that the locale has no say, and a line is the same each time it is made. */
static size_t format_line(char *line, const struct pmutab__record *record)
{
	const struct pmutab_lease_info *info = &record->info;
	const struct pmutab_outcome *outcome = &record->outcome;
	time_t ended = info->ended_ms / 1000;
	char usage[200] = "";
	struct tm date = { 0 };

	gmtime_r(&ended, &date);
	if (outcome->runs)
		snprintf(usage, sizeof(usage),
			 " status=%" PRId32 " runs=%" PRIu32 " wall_ns=%" PRIu64 " user_ns=%" PRIu64
			 " system_ns=%" PRIu64 " peak_bytes=%" PRIu64,
			 outcome->status, outcome->runs, outcome->wall_ns, outcome->user_ns,
			 outcome->system_ns, outcome->peak_bytes);
	return snprintf(
		line, LINE_SIZE,
		"%04d-%02d-%02dT%02d:%02d:%02dZ %s %s%s queue=%s cpus=%s enforcement=%s%s label=%s\n",
		date.tm_year + 1900, date.tm_mon + 1, date.tm_mday, date.tm_hour, date.tm_min,
		date.tm_sec, info->id, pmutab_lease_state_name(info->state),
		*info->broken ? ",broken" : "", info->queue, BRIEF(&info->cpus),
		pmutab_enforcement_name(info->enforcement), usage, info->label);
}

/* Anybody can put a file or a link of that name in the folder, and root must not be led by it. */
static int open_log(struct pmutab__store *store, const char *name, uid_t owner, bool create,
		    struct stat *status)
{
	const int flags = O_RDWR | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
	int fd = openat(store->dir, name, flags);

	if (fd < 0 && errno == ENOENT && create) {
		fd = openat(store->dir, name, flags | O_CREAT | O_EXCL, PRIVATE_MODE);
		if (fd < 0 && errno == EEXIST)
			fd = openat(store->dir, name, flags);
		else if (fd >= 0 && owner != geteuid() && fchown(fd, owner, -1))
			unlinkat(store->dir, name, 0);
	}
	if (fd < 0)
		return -errno;
	if (!fstat(fd, status) && S_ISREG(status->st_mode) && status->st_uid == owner &&
	    status->st_nlink == 1)
		return fd;
	close(fd);
	return -EPERM;
}

static bool log_has(struct pmutab__store *store, const char *name, uid_t owner, const char *line)
{
	const off_t tail = 2 * ROTATE_SIZE;
	struct stat status = { 0 };
	int fd = open_log(store, name, owner, false, &status);
	char *text = fd < 0 ? NULL : malloc(tail);
	ssize_t size =
		text ? pread(fd, text, tail, status.st_size > tail ? status.st_size - tail : 0) : 0;
	bool found = size > 0 && memmem(text, size, line, strlen(line));

	free(text);
	if (fd >= 0)
		close(fd);
	return found;
}

int pmutab__log_lease(struct pmutab__store *store, const struct pmutab__record *record,
		      bool maybe_logged)
{
	char name[STORE_NAME_SIZE], older[STORE_NAME_SIZE], buffer[1 + LINE_SIZE] = "\n",
								       last = '\n';
	char *line = buffer + 1;
	size_t length = format_line(line, record);
	uid_t owner = record->info.uid;
	struct stat status = { 0 };
	ssize_t written;
	int fd, err;

	snprintf(name, sizeof(name), "%u.log", owner);
	snprintf(older, sizeof(older), "%u.log.1", owner);
	if (maybe_logged &&
	    (log_has(store, name, owner, line) || log_has(store, older, owner, line)))
		return 0;
	fd = open_log(store, name, owner, true, &status);
	if (fd < 0)
		return fd;
	/* A full disk may have cut the last line short. */
	if (status.st_size && pread(fd, &last, 1, status.st_size - 1) == 1 && last != '\n') {
		line--;
		length++;
	}
	written = write(fd, line, length);
	err = written < 0 ? -errno : (size_t)written < length ? -ENOSPC : 0;
	/* Just one of several writers is the one whose line crosses the mark. */
	if (written > 0) {
		off_t end = lseek(fd, 0, SEEK_CUR);

		if (end / ROTATE_SIZE > (end - written) / ROTATE_SIZE)
			renameat(store->dir, name, store->dir, older);
	}
	close(fd);
	return err;
}
