// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Files and locks of the ledger. */
#include "tools/lib/lease/store.h"
#include "tools/lib/base/retry.h"
#include "tools/lib/base/text.h"
#include "tools/lib/cgroup/cgroup.h"
#include "tools/lib/process/clock.h"
#include "tools/lib/process/scoped.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define RECORD_SIZE_LIMIT (8 << 20)
/* Above the descriptors that scripts name, below those for which the kernel enlarges its table. */
#define JOB_FD_FLOOR 48

/*
 * The bytes that are locked, in every version. Only a record's owner can take a write lock. The
 * job's are read locks, so that it inherits nothing that it could write to.
 */
enum {
	HOLDER_BYTE,
	EDITOR_BYTE,
	JOB_BYTE,
	FIRST_CPU_BYTE = 64
};

/* Every user must come to the same answer, so it cannot depend on what this one may write. */
static const char *machine_folder(void)
{
	struct stat status;

	if (!access("/run/pmutab", F_OK))
		return "/run/pmutab";
	if (!stat("/run/lock", &status) && (status.st_mode & S_IWOTH))
		return "/run/lock/pmutab";
	return "/dev/shm/pmutab";
}

static int open_folder(const char *path, int flags, bool create)
{
	int dir = open(path, flags);
	bool is_new;

	if (dir >= 0 || errno != ENOENT || !create)
		return dir < 0 ? -errno : dir;
	is_new = !mkdir(path, 01777);
	if (!is_new && errno != EEXIST)
		return -errno;
	dir = open(path, flags);
	if (dir < 0)
		return -errno;
	if (is_new)
		fchmod(dir, 01777); /* past the umask */
	return dir;
}

int pmutab__store_open(struct pmutab__store *store, const char *state_dir, bool create,
		       struct pmutab_error *error)
{
	const char *path = state_dir ?: secure_getenv("PMUTAB_STATE_DIR");
	int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC, dir;
	SCOPED_SYSFS(random);

	*store =
		(struct pmutab__store){ .dir = -1, .is_moved = path && *path, .caller = geteuid() };
	if (!path || !*path) {
		path = machine_folder();
		flags |= O_NOFOLLOW; /* anybody could have put a link there */
	}
	dir = open_folder(path, flags, create);
	if (dir < 0 && (dir != -ENOENT || create))
		return pmutab__fail_errno(error, dir, "cannot open the ledger %s", path);
	store->dir = dir < 0 ? -1 : dir;
	store->path = realpath(path, NULL) ?: strdup(path);
	if (!store->path)
		return pmutab__no_memory(error);
	snprintf(store->cgroup_prefix, sizeof(store->cgroup_prefix), CGROUP_PREFIX "%08" PRIx32 "-",
		 pmutab__hash(store->path, strlen(store->path)));
	if (!pmutab__sysfs_open(&random, "/proc/sys/kernel/random", NULL) &&
	    !pmutab__sysfs_read(&random, "boot_id"))
		SET_TEXT(store->boot, random.text);
	return 0;
}

void pmutab__store_close(struct pmutab__store *store)
{
	if (store->dir >= 0)
		close(store->dir);
	free(store->path);
	*store = (struct pmutab__store){ .dir = -1 };
}

/* Ctrl-Z is held back while the lock is ours: a stopped holder would stop every user. */
static int try_lock(struct pmutab__store *store)
{
	sigset_t stops;
	int err;

	sigemptyset(&stops);
	sigaddset(&stops, SIGTSTP);
	sigaddset(&stops, SIGTTIN);
	sigaddset(&stops, SIGTTOU);
	pthread_sigmask(SIG_BLOCK, &stops, &store->former_mask);
	if (!flock(store->dir, LOCK_EX | LOCK_NB))
		return 0;
	err = -errno;
	pthread_sigmask(SIG_SETMASK, &store->former_mask, NULL);
	return err;
}

int pmutab__store_lock(struct pmutab__store *store, uint32_t timeout_ms, struct pmutab_error *error)
{
	struct backoff backoff = backoff_for(timeout_ms, 500);
	int err;

	/*
	 * A lock that blocks could only be timed out by a signal, which is not a library's to use.
	 */
	while ((err = try_lock(store)) == -EWOULDBLOCK)
		if (nap(&backoff) == -ETIMEDOUT)
			return pmutab__fail(error, -EAGAIN,
					    "%s has been locked for %" PRIu32
					    " s; lslocks shows by whom",
					    store->path, timeout_ms / 1000);
	return err ? pmutab__fail_errno(error, err, "cannot lock %s", store->path) : 0;
}

void pmutab__store_unlock(struct pmutab__store *store)
{
	flock(store->dir, LOCK_UN);
	pthread_sigmask(SIG_SETMASK, &store->former_mask, NULL);
}

char *pmutab__store_name(char *name, const char *id, const char *suffix)
{
	snprintf(name, STORE_NAME_SIZE, "%.*s%s", LEASE_ID_LENGTH, id, suffix);
	return name;
}

static int lock_bytes(int fd, short type, off_t start, off_t length)
{
	struct flock lock = { .l_type = type, .l_start = start, .l_len = length };

	return fcntl(fd, F_OFD_SETLK, &lock) ? -errno : 0;
}

/*
 * Whether another's lock stands in the way of @lock, which then describes it. In doubt, one does.
 */
static bool find_lock(int fd, struct flock *lock)
{
	return fcntl(fd, F_OFD_GETLK, lock) || lock->l_type != F_UNLCK;
}

bool pmutab__store_job_is_locked(int fd)
{
	return find_lock(fd, &(struct flock){ .l_type = F_WRLCK, .l_start = JOB_BYTE, .l_len = 1 });
}

static bool has_holder(int fd)
{
	return find_lock(fd,
			 &(struct flock){ .l_type = F_RDLCK, .l_start = HOLDER_BYTE, .l_len = 1 });
}

static int write_all(int fd, const char *bytes, size_t size, off_t offset)
{
	while (size) {
		ssize_t written = UNINTERRUPTED(pwrite(fd, bytes, size, offset));

		if (written <= 0)
			return written ? -errno : -ENOSPC;
		bytes += written;
		size -= written;
		offset += written;
	}
	return 0;
}

int pmutab__store_save(int fd, struct pmutab__record *record)
{
	size_t size = record->slot_size;
	/* The first save fills both slots, and so takes all the space that the record will need. */
	size_t slots = record->sequence++ ? 1 : 2;
	char *bytes = calloc(slots, size);
	int err = bytes ? pmutab__record_encode(record, bytes, size) : -ENOMEM;

	err = err ?: write_all(fd, bytes, slots * size, record->sequence % 2 ? 0 : size);
	/* The next try must not overwrite the one slot that is whole. */
	if (err)
		record->sequence--;
	free(bytes);
	return err;
}

/* With a standard descriptor closed, a program's next message would land in the record. */
static int raise_fd(int fd, int floor)
{
	int raised;

	if (fd < 0)
		return -errno;
	if (fd >= floor)
		return fd;
	raised = fcntl(fd, F_DUPFD_CLOEXEC, floor);
	if (raised < 0)
		return fd;
	close(fd);
	return raised;
}

int pmutab__store_create(struct pmutab__store *store, struct pmutab__record *record)
{
	const char *draft = NAME_OF(record->info.id, NEW_SUFFIX);
	int fd =
		raise_fd(openat(store->dir, draft, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600), 3);
	int err;

	if (fd < 0)
		return fd;
	err = lock_bytes(fd, F_WRLCK, HOLDER_BYTE, 2) ?: pmutab__store_save(fd, record);
	if (!err && (fchmod(fd, 0644) || renameat(store->dir, draft, store->dir,
						  NAME_OF(record->info.id, LIVE_SUFFIX))))
		err = -errno;
	if (!err)
		return fd;
	unlinkat(store->dir, draft, 0);
	close(fd);
	record->sequence = 0;
	return err;
}

int pmutab__store_edit(struct pmutab__store *store, const char *id)
{
	const char *name = NAME_OF(id, LIVE_SUFFIX);
	int fd = raise_fd(
		openat(store->dir, name, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC),
		3);

	if (fd < 0)
		return fd == -ENOENT ? -EALREADY : fd;
	/* The editor before us may have filed it since we opened it. */
	if (!lock_bytes(fd, F_WRLCK, EDITOR_BYTE, 1) && !faccessat(store->dir, name, F_OK, 0))
		return fd;
	close(fd);
	return -EALREADY;
}

void pmutab__store_let_go(int fd)
{
	/* Closing is not enough: a child that has not reached its exec shares the locks. */
	lock_bytes(fd, F_UNLCK, HOLDER_BYTE, 2);
	close(fd);
}

static int lock_cpus(int fd, const struct pmutab_cpuset *cpus)
{
	int first, err = 0;

	for (int last = -1; !err && (first = pmutab_cpuset_next(cpus, last)) >= 0;) {
		for (last = first; pmutab_cpuset_has(cpus, last + 1);)
			last++;
		err = lock_bytes(fd, F_RDLCK, FIRST_CPU_BYTE + first, last - first + 1);
	}
	return err;
}

int pmutab__store_lock_for_job(struct pmutab__store *store, const struct pmutab__record *record)
{
	int fd = raise_fd(openat(store->dir, NAME_OF(record->info.id, LIVE_SUFFIX),
				 O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC),
			  JOB_FD_FLOOR);
	int err;

	if (fd < 0)
		return fd;
	err = lock_bytes(fd, F_RDLCK, JOB_BYTE, 1);
	err = err ?: lock_cpus(fd, &record->info.cpus);
	err = err ?: lock_cpus(fd, &record->info.idle);
	if (err)
		close(fd);
	return err ?: fd;
}

static int read_locked_cpus(int fd, struct pmutab_cpuset *cpus)
{
	const off_t limit = FIRST_CPU_BYTE + PMUTAB_CPU_LIMIT;
	int err = 0;

	/* The kernel reports one owner's locks from the lowest up. */
	for (off_t at = FIRST_CPU_BYTE, end; !err && at < limit; at = end) {
		struct flock lock = { .l_type = F_WRLCK, .l_start = at, .l_len = limit - at };

		if (!find_lock(fd, &lock))
			break;
		end = lock.l_len && lock.l_len < limit - lock.l_start ? lock.l_start + lock.l_len
								      : limit;
		err = pmutab_cpuset_add_range(
			cpus, (lock.l_start > at ? lock.l_start : at) - FIRST_CPU_BYTE,
			end - 1 - FIRST_CPU_BYTE);
	}
	return err;
}

static int read_record(int fd, const struct stat *status, struct pmutab__record *record)
{
	size_t size = status->st_size;
	char *bytes;
	int err;

	if (!S_ISREG(status->st_mode) || !status->st_size || status->st_size > RECORD_SIZE_LIMIT)
		return -EBADMSG;
	bytes = malloc(size);
	if (!bytes)
		return -ENOMEM;
	err = pread(fd, bytes, size, 0) == (ssize_t)size
		      ? pmutab__record_decode(record, bytes, size)
		      : -EBADMSG;
	free(bytes);
	return err;
}

int pmutab__store_load(int fd, const char *id, struct pmutab__record *record)
{
	/*
	 * In this order: a holder that is seen to be gone has written its last, and forks no more.
	 */
	bool holder = has_holder(fd);
	bool locked = holder || pmutab__store_job_is_locked(fd);
	struct pmutab_lease_info *info = &record->info;
	struct stat status = { 0 };
	int err = fstat(fd, &status) ? -EBADMSG : read_record(fd, &status, record);

	/* Whatever others can write to, its owner does not vouch for. */
	if (!err &&
	    (strncmp(info->id, id, LEASE_ID_LENGTH) || (status.st_mode & (S_IWGRP | S_IWOTH))))
		err = -EBADMSG;
	if (err == -EBADMSG) {
		pmutab__record_release(record);
		*record = (struct pmutab__record){ .info.state = PMUTAB_LEASE_DAMAGED };
		memcpy(info->id, id, LEASE_ID_LENGTH);
		SET_TEXT(info->problem, "its record is damaged, or is not its owner's work");
		err = read_locked_cpus(fd, &info->cpus);
	}
	info->uid = status.st_uid;
	info->outcome = record->outcome.runs ? &record->outcome : NULL;
	record->device = status.st_dev;
	record->inode = status.st_ino;
	record->has_holder = holder;
	record->is_locked = locked;
	return err;
}
