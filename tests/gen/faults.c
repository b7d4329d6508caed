// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Linked into a copy of the generator with --wrap, to make the system misbehave as variables say:
 *
 *   FAULT_CPUS=N          the affinity mask holds N CPUs, and there is no cgroup
 *   FAULT_FORKS=N         fork fails after N successes
 *   FAULT_WORKER=SIGNAL   each worker raises it in the middle of its first task
 *   FAULT_BIRTH=SIGNAL    each worker raises it before anything else
 *   FAULT_PARENT=SIGNAL   the parent raises it in the middle of a task, with its workers stopped
 *   FAULT_WRITE=SIGNAL    raised at the second write of the output; 0 fails it with ENOSPC
 *   FAULT_COLLAPSE=FILE   MADV_COLLAPSE makes the file, and never returns
 *   FAULT_PIDS=FILE       gets the pid of each worker
 *   FAULT_READ=PATH       once this has been read FAULT_READS times, or once, FAULT_THEN is run
 *   FAULT_SYNC=N          the Nth fsync fails with EIO
 *   FAULT_STEPS=FILE      gets a line for each fsync and rename
 */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gen/base/bytes.h"
#include "gen/os/files.h"

pid_t __real_fork(void), __wrap_fork(void);
int __real_sched_getaffinity(pid_t pid, size_t size, cpu_set_t *mask);
int __wrap_sched_getaffinity(pid_t pid, size_t size, cpu_set_t *mask);
int __real_file_read(const char *path, size_t limit, struct buffer *text);
int __wrap_file_read(const char *path, size_t limit, struct buffer *text);
ssize_t __real_write(int fd, const void *bytes, size_t size);
ssize_t __wrap_write(int fd, const void *bytes, size_t size);
int __real_madvise(void *start, size_t size, int advice);
int __wrap_madvise(void *start, size_t size, int advice);
int __real_fsync(int fd), __wrap_fsync(int fd);
int __real_rename(const char *from, const char *to);
int __wrap_rename(const char *from, const char *to);

static int forks;
static bool in_worker;
static volatile int *worker_was_hit;

/* -1 if it is not set. */
static int setting(const char *name)
{
	const char *value = getenv(name);

	return value ? (int)strtol(value, NULL, 10) : -1;
}

int __wrap_sched_getaffinity(pid_t pid, size_t size, cpu_set_t *mask)
{
	int cpus = setting("FAULT_CPUS");

	if (cpus < 0)
		return __real_sched_getaffinity(pid, size, mask);
	if ((size_t)cpus > size * 8) {
		errno = EINVAL;
		return -1;
	}
	CPU_ZERO_S(size, mask);
	while (cpus--)
		CPU_SET_S(cpus, size, mask);
	return 0;
}

/* A shell's background job, as a CI run may be, starts with SIGINT ignored, and nohup's with
 * SIGHUP. */
__attribute__((constructor)) static void stop_ignoring_signals(void)
{
	signal(SIGINT, SIG_DFL);
	signal(SIGHUP, SIG_DFL);
}

pid_t __wrap_fork(void)
{
	const char *path = getenv("FAULT_PIDS");
	FILE *log;
	pid_t pid;

	if (forks == setting("FAULT_FORKS")) {
		errno = EAGAIN;
		return -1;
	}
	if (!forks++)
		worker_was_hit = mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE,
				      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	pid = __real_fork();
	in_worker = !pid;
	if (in_worker && setting("FAULT_BIRTH") > 0)
		raise(setting("FAULT_BIRTH"));
	if (pid > 0 && path && (log = fopen(path, "a"))) {
		fprintf(log, "%d\n", (int)pid);
		fclose(log);
	}
	return pid;
}

static int read_and_meddle(const char *path, size_t limit, struct buffer *text)
{
	static int reads;
	const char *watched = getenv("FAULT_READ"), *command = getenv("FAULT_THEN");
	int error = __real_file_read(path, limit, text);

	if (watched && command && limit && ends_with(path, watched) &&
	    ++reads == abs(setting("FAULT_READS")) &&
	    system(command)) /* NOLINT(cert-env33-c): the test's own command */
		abort();
	return error;
}

int __wrap_file_read(const char *path, size_t limit, struct buffer *text)
{
	int worker = setting("FAULT_WORKER"), parent = setting("FAULT_PARENT");
	const char *hang = getenv("FAULT_COLLAPSE");

	if (setting("FAULT_CPUS") >= 0 && !strcmp(path, "/proc/self/cgroup"))
		return ENOENT;
	while (forks && !in_worker && hang && access(hang, F_OK))
		usleep(1000);
	if (forks && (worker > 0 || parent > 0)) {
		if (in_worker) {
			*worker_was_hit = 1;
			raise(parent > 0 ? SIGSTOP : worker);
		}
		/* The parent must not finish every task before a worker has begun one. */
		while (!*worker_was_hit)
			usleep(1000);
		if (parent > 0)
			raise(parent);
	}
	return read_and_meddle(path, limit, text);
}

ssize_t __wrap_write(int fd, const void *bytes, size_t size)
{
	static int writes;
	int fault = setting("FAULT_WRITE");

	if (fault >= 0 && size > 1000 && ++writes == 2) {
		if (fault)
			raise(fault);
		errno = ENOSPC;
		return -1;
	}
	return __real_write(fd, bytes, size);
}

int __wrap_madvise(void *start, size_t size, int advice)
{
	const char *path = getenv("FAULT_COLLAPSE");

	if (path && advice == 25) {
		close(creat(path, 0666));
		for (;;)
			pause();
	}
	return __real_madvise(start, size, advice);
}

static void log_step(const char *step)
{
	const char *path = getenv("FAULT_STEPS");
	FILE *log = path ? fopen(path, "a") : NULL;

	if (log) {
		fprintf(log, "%s\n", step);
		fclose(log);
	}
}

int __wrap_fsync(int fd)
{
	static int syncs;
	struct stat status;

	log_step(!fstat(fd, &status) && S_ISDIR(status.st_mode) ? "sync-folder" : "sync-file");
	if (++syncs == setting("FAULT_SYNC")) {
		errno = EIO;
		return -1;
	}
	return __real_fsync(fd);
}

int __wrap_rename(const char *from, const char *to)
{
	log_step("rename");
	return __real_rename(from, to);
}
