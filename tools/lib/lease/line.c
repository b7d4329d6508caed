// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Only the head of a line polls the ledger. Each of the others sleeps on the one before it. */
#include "tools/lib/lease/line.h"
#include "tools/lib/process/scoped.h"
#include "tools/lib/process/task.h"

#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ID_LIMIT (UINT64_C(1) << 4 * LEASE_ID_LENGTH)
/* A sleeper looks whether the one before it was stopped, and now and then at the whole ledger. */
#define GLANCE_MS 1000
#define GLANCES 600

/* A request that Ctrl-Z has stopped keeps its place, but holds nobody up. */
static bool is_stopped(const struct pmutab__record *record)
{
	struct pmutab__task task = { 0 };
	SCOPED_SYSFS(root);

	return !pmutab__sysfs_open(&root, NULL, NULL) &&
	       !pmutab__task_read(&root, record->info.pid, &task) &&
	       task.start_ticks == record->start_ticks && task.state == 'T';
}

int pmutab__line_look_ahead(struct pmutab__ahead *ahead, const struct pmutab__survey *survey,
			    const struct pmutab__record *own)
{
	pmutab_cpuset_clear(&ahead->claimed);
	ahead->count = 0;
	ahead->blocker = NULL;
	for (size_t i = survey->count; i--;) {
		const struct pmutab__record *other = survey->records[i];

		if (other->info.state != PMUTAB_LEASE_WAITING || !other->has_holder ||
		    (*own->info.id && strcmp(other->info.id, own->info.id) >= 0) ||
		    strcmp(other->info.parent, own->info.parent) ||
		    !pmutab_cpuset_intersects(&other->pool, &own->pool) ||
		    (!ahead->blocker && is_stopped(other)))
			continue;
		ahead->count++;
		if (pmutab_cpuset_or(&ahead->claimed, &other->pool))
			return -ENOMEM;
		if (!ahead->blocker && pmutab_cpuset_is_subset(&own->pool, &other->pool))
			ahead->blocker = other;
	}
	return 0;
}

void pmutab__line_next_id(const struct pmutab__survey *survey, char *id, size_t size)
{
	uint64_t next = clock_ns(CLOCK_REALTIME) / NS_PER_US % ID_LIMIT;

	for (size_t i = 0; i < survey->count; i++) {
		const struct pmutab__record *other = survey->records[i];
		uint64_t taken = strtoull(other->info.id, NULL, 16);
		bool is_in_line = other->info.state == PMUTAB_LEASE_WAITING && other->has_holder;

		if (taken == next || (is_in_line && taken > next && taken < ID_LIMIT - UINT32_MAX))
			next = taken + 1;
	}
	snprintf(id, size, "%0*" PRIx64, LEASE_ID_LENGTH, next % ID_LIMIT);
}

int pmutab__line_join(struct pmutab__store *store, const char *id)
{
	const char *name = NAME_OF(id, TURN_SUFFIX);
	int fd;

	if (mkfifoat(store->dir, name, 0644))
		return -1;
	fd = openat(store->dir, name, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0)
		unlinkat(store->dir, name, 0);
	else
		fchmod(fd, 0644); /* past the umask */
	return fd;
}

void pmutab__line_leave(struct pmutab__store *store, const char *id, int fd)
{
	if (fd < 0)
		return;
	unlinkat(store->dir, NAME_OF(id, TURN_SUFFIX), 0);
	close(fd);
}

/* The FIFO hangs up when its one writer closes it or dies. */
static int sleep_on(int fifo, const struct pmutab__record *blocker, uint64_t deadline_ns)
{
	struct pollfd watch = { .fd = fifo, .events = POLLIN };

	for (int glances = 0; glances < GLANCES && !is_stopped(blocker); glances++) {
		uint64_t now = now_ns(), left_ms = (deadline_ns - now) / NS_PER_MS + 1;
		int ready;

		if (now >= deadline_ns)
			return -ETIMEDOUT;
		ready = poll(&watch, 1, left_ms < GLANCE_MS ? left_ms : GLANCE_MS);
		if (ready)
			return ready < 0 ? -errno : 0;
	}
	return 0;
}

int pmutab__line_wait(struct pmutab__store *store, const struct pmutab__record *blocker,
		      struct backoff *backoff)
{
	struct stat status;
	char byte;
	int fifo, err;

	if (!blocker)
		return nap(backoff);
	fifo = openat(store->dir, NAME_OF(blocker->info.id, TURN_SUFFIX),
		      O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	if (fifo < 0)
		return nap(backoff);
	/* EAGAIN says that the writer is still there. */
	if (!fstat(fifo, &status) && S_ISFIFO(status.st_mode) && read(fifo, &byte, 1) < 0 &&
	    errno == EAGAIN)
		err = sleep_on(fifo, blocker, backoff->deadline_ns);
	else
		err = nap(backoff);
	close(fifo);
	return err;
}
