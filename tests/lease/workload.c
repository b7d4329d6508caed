// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Jobs for the tests and benchmarks of "pmutab run". The table at the end lists them. */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define THREAD_LIMIT 64

static int failure(const char *what)
{
	perror(what);
	return 1;
}

static long number(const char *text)
{
	return strtol(text, NULL, 10);
}

/* Writes "PID CPUS LEASE" to NAME.ready, and stays for as long as that file does. */
static int hold(char **words)
{
	char draft[256], ready[256];
	FILE *file;

	snprintf(draft, sizeof(draft), "%s.draft", words[0]);
	snprintf(ready, sizeof(ready), "%s.ready", words[0]);
	file = fopen(draft, "w");
	if (!file)
		return failure(draft);
	fprintf(file, "%d %s %s\n", getpid(), getenv("PMUTAB_CPUS") ?: "-",
		getenv("PMUTAB_LEASE") ?: "-");
	if (fclose(file) || rename(draft, ready))
		return failure(ready);
	while (!access(ready, F_OK))
		usleep(30000);
	return 0;
}

/*
 * Locks a byte of FILE for each CPU that it may run on, for so many microseconds, and says there if
 * another job has one. At exit the kernel drops these locks before it drops the lease's.
 */
static int claim(char **words)
{
	int fd = open(words[0], O_WRONLY | O_CREAT | O_APPEND, 0666);
	cpu_set_t cpus;

	if (fd < 0 || sched_getaffinity(0, sizeof(cpus), &cpus))
		return failure(words[0]);
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		struct flock lock = { .l_type = F_WRLCK, .l_start = cpu, .l_len = 1 };

		if (CPU_ISSET(cpu, &cpus) && fcntl(fd, F_SETLK, &lock)) {
			dprintf(fd, "overlap on CPU %d\n", cpu);
			return 1;
		}
	}
	usleep(number(words[1]));
	return 0;
}

static int compute(char **words)
{
	volatile unsigned int state = 1;

	for (long long left = number(words[0]) * 1000000LL; left > 0; left--)
		state = state * 1664525 + 1013904223;
	return 0;
}

/* One page fault for each page. */
static int touch(char **words)
{
	size_t page = sysconf(_SC_PAGESIZE), size = number(words[0]) * page;
	char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		return failure("mmap");
	madvise(memory, size, MADV_NOHUGEPAGE);
	for (size_t at = 0; at < size; at += page)
		memory[at] = 1;
	return 0;
}

/* Touches so many pages, shares them with a child, and goes on to hold() with both. */
static int share(char **words)
{
	if (touch(words))
		return 1;
	if (!fork())
		return hold(words + 1);
	return wait(NULL) < 0;
}

/* Runs N children in turn, each for so many milliseconds of CPU, and has their usage thrown away.
 */
static int abandon(char **words)
{
	signal(SIGCHLD, SIG_IGN);
	for (long left = number(words[0]); left > 0; left--) {
		if (!fork()) {
			while (clock() < number(words[1]) * (CLOCKS_PER_SEC / 1000))
				;
			_exit(0);
		}
		wait(NULL);
	}
	return 0;
}

/* Passes a byte to a child and back, until the file exists. */
static int rally(char **words)
{
	int there[2], back[2];
	char ball = 0;

	if (pipe(there) || pipe(back))
		return 1;
	if (!fork()) {
		close(there[1]);
		while (read(there[0], &ball, 1) == 1 && write(back[1], &ball, 1) == 1)
			;
		_exit(0);
	}
	while (access(words[0], F_OK))
		if (write(there[1], &ball, 1) != 1 || read(back[0], &ball, 1) != 1)
			return 1;
	close(there[1]);
	return wait(NULL) < 0;
}

/* Runs a command as a container might: perf_event_open() is denied. */
static int confine(char **words)
{
	struct sock_filter filter[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};

	if (!prctl(PR_SET_NO_NEW_PRIVS, 1UL, 0UL, 0UL, 0UL) &&
	    !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){ 4, filter }))
		execvp(words[0], words);
	return failure(words[0]);
}

/* Runs a command under a memory policy: the numbers are those of set_mempolicy(2). */
static int policy(char **words)
{
	unsigned long nodes = number(words[1]);

	if (!syscall(SYS_set_mempolicy, number(words[0]), &nodes, 8 * sizeof(nodes)))
		execvp(words[2], words + 2);
	return failure(words[2]);
}

/* One context switch for each nap. */
static int naps(char **words)
{
	for (long left = number(words[0]); left > 0; left--)
		usleep(1000);
	return 0;
}

/* One migration for each hop, to the next CPU of those that it started with. */
static int hop(char **words)
{
	cpu_set_t all, one;

	if (sched_getaffinity(0, sizeof(all), &all))
		return failure("sched_getaffinity");
	for (long left = number(words[0]); left > 0; left--) {
		int cpu = sched_getcpu();

		do
			cpu = (cpu + 1) % CPU_SETSIZE;
		while (!CPU_ISSET(cpu, &all));
		CPU_ZERO(&one);
		CPU_SET(cpu, &one);
		if (sched_setaffinity(0, sizeof(one), &one))
			return failure("sched_setaffinity");
	}
	return 0;
}

static void *report_cpu(void *place)
{
	for (;;)
		__atomic_store_n((int *)place, sched_getcpu(), __ATOMIC_RELAXED);
	return NULL;
}

/* Runs N busy threads until each has a CPU to itself, or for SECONDS; prints how many they use. */
static int spread(char **words)
{
	static int places[THREAD_LIMIT];
	time_t deadline = time(NULL) + number(words[1]);
	int count = number(words[0]) % THREAD_LIMIT, used;
	pthread_t thread;

	for (int i = 0; i < count; i++) {
		places[i] = sched_getcpu();
		if (pthread_create(&thread, NULL, report_cpu, &places[i]))
			return failure("pthread_create");
	}
	do {
		cpu_set_t seen;

		usleep(50000);
		CPU_ZERO(&seen);
		for (int i = 0; i < count; i++)
			CPU_SET(__atomic_load_n(&places[i], __ATOMIC_RELAXED), &seen);
		used = CPU_COUNT(&seen);
	} while (used < count && time(NULL) <= deadline);
	printf("%d\n", used);
	return 0;
}

/* Says "ready" if it reads from a terminal, and then counts the SIGINTs that come. */
static int interrupts(char **words)
{
	sigset_t interrupt;
	int count = 0;

	(void)words;
	sigemptyset(&interrupt);
	sigaddset(&interrupt, SIGINT);
	sigprocmask(SIG_BLOCK, &interrupt, NULL);
	if (tcgetpgrp(STDIN_FILENO) != getpgrp())
		return failure("not in the foreground");
	puts("ready");
	fflush(stdout);
	while (sigtimedwait(&interrupt, NULL, &(struct timespec){ count ? 0 : 60, 200000000 }) > 0)
		count++;
	printf("interrupts: %d\n", count);
	return 0;
}

static void *print_affinity(void *name)
{
	cpu_set_t own;

	sched_getaffinity(0, sizeof(own), &own);
	printf("%s", (const char *)name);
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET(cpu, &own))
			printf(" %d", cpu);
	putchar('\n');
	fflush(stdout);
	return NULL;
}

/* Prints its CPUs, those of N threads one after another, its own again, and then a child's. */
static int affinities(char **words)
{
	pthread_t thread;

	print_affinity("alone");
	for (long left = number(words[0]); left--;) {
		if (pthread_create(&thread, NULL, print_affinity, "thread") ||
		    pthread_join(thread, NULL))
			return failure("pthread_create");
	}
	print_affinity("main");
	if (!fork()) {
		/* On isolated CPUs, it may be pinned for a move while its parent still runs. */
		usleep(50000);
		print_affinity("child");
		_exit(0);
	}
	return wait(NULL) < 0;
}

static void *sleep_for_ever(void *unused)
{
	for (;;)
		pause();
	return unused;
}

/* Starts a busy thread, an idle one and a busy one, and waits until the busy ones are on two CPUs.
 */
static int uneven(char **words)
{
	static int places[2] = { -1, -1 };
	time_t deadline = time(NULL) + 60;
	pthread_t thread;

	(void)words;
	if (pthread_create(&thread, NULL, report_cpu, &places[0]) ||
	    pthread_create(&thread, NULL, sleep_for_ever, NULL) ||
	    pthread_create(&thread, NULL, report_cpu, &places[1]))
		return failure("pthread_create");
	while (time(NULL) < deadline) {
		int first = __atomic_load_n(&places[0], __ATOMIC_RELAXED);
		int second = __atomic_load_n(&places[1], __ATOMIC_RELAXED);

		if (first >= 0 && second >= 0 && first != second)
			return 0;
		usleep(10000);
	}
	return 1;
}

static void *fork_for_ever(void *unused)
{
	while (fork())
		;
	_exit(0);
	return unused;
}

/* Exits while another of its threads is in the middle of a fork. */
static int desert(char **words)
{
	pthread_t thread;

	(void)words;
	signal(SIGCHLD, SIG_IGN);
	if (pthread_create(&thread, NULL, fork_for_ever, NULL))
		return failure("pthread_create");
	usleep(2000);
	_exit(0);
}

/* Runs a command on a terminal of its own and copies its output, typing Ctrl-C at "ready". */
static int terminal(char **words)
{
	int master = posix_openpt(O_RDWR | O_NOCTTY), slave, status;
	static char output[1 << 16];
	size_t size = 0, typed = 0;
	ssize_t got;

	if (master < 0 || unlockpt(master) ||
	    (slave = open(ptsname(master), O_RDWR | O_NOCTTY)) < 0)
		return failure("no terminal");
	if (!fork()) {
		signal(SIGINT, SIG_DFL);
		setsid();
		slave = open(ptsname(master), O_RDWR);
		for (int fd = 0; fd < 3; fd++)
			dup2(slave, fd);
		execvp(words[0], words);
		_exit(failure(words[0]));
	}
	close(slave);
	while ((got = read(master, output + size, sizeof(output) - 1 - size)) > 0) {
		size += got;
		if (!typed && strstr(output, "ready"))
			typed = write(master, "\003", 1);
	}
	fputs(output, stdout);
	wait(&status);
	if (WIFSIGNALED(status))
		printf("died of signal %d\n", WTERMSIG(status));
	return WIFEXITED(status) ? WEXITSTATUS(status) : 0;
}

static const struct {
	const char *name, *usage;
	int words;
	int (*run)(char **words);
} jobs[] = {
	{ "hold", "NAME", 1, hold },
	{ "claim", "FILE MICROSECONDS", 2, claim },
	{ "compute", "MILLIONS", 1, compute },
	{ "touch", "PAGES", 1, touch },
	{ "share", "PAGES NAME", 2, share },
	{ "abandon", "N MILLISECONDS", 2, abandon },
	{ "rally", "STOP-FILE", 1, rally },
	{ "confine", "COMMAND...", 1, confine },
	{ "policy", "MODE NODE-MASK COMMAND...", 3, policy },
	{ "naps", "N", 1, naps },
	{ "hop", "N", 1, hop },
	{ "spread", "N SECONDS", 2, spread },
	{ "affinities", "N", 1, affinities },
	{ "uneven", "", 0, uneven },
	{ "desert", "", 0, desert },
	{ "interrupts", "", 0, interrupts },
	{ "terminal", "COMMAND...", 1, terminal },
	{ NULL },
};

int main(int argc, char **argv)
{
	for (int i = 0; jobs[i].name; i++)
		if (argc >= 2 + jobs[i].words && !strcmp(argv[1], jobs[i].name))
			return jobs[i].run(argv + 2);
	for (int i = 0; jobs[i].name; i++)
		fprintf(stderr, "usage: workload %s %s\n", jobs[i].name, jobs[i].usage);
	return 2;
}
