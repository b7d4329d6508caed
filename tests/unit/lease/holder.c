// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Leases through the library: threads, entering and leaving, and records that the dead have left.
 */
#include "tests/unit/lease/scratch.h"
#include "tools/lib/base/text.h"
#include "tools/lib/lease/store.h"
#include "tools/lib/process/scoped.h"
#include "tools/lib/process/task.h"

#include <fcntl.h>
#include <pmutab/job.h>
#include <pmutab/ledger.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

#define THREADS 4
#define TURNS 25

static struct pmutab_lease *acquire(const struct pmutab_cpuset *pool, uint32_t wait_ms)
{
	struct pmutab_request request = { sizeof(request), 1, .pool = pool };
	struct pmutab_lease_options options = { sizeof(options), &request,
						.enforcement = PMUTAB_ENFORCE_AFFINITY,
						.wait_ms = wait_ms };

	return pmutab_lease_acquire(&options, NULL);
}

static void a_lease_of_no_cpus_is_refused(void **state)
{
	struct pmutab_request request = { .size = sizeof(request) };
	struct pmutab_lease_options options = { sizeof(options), &request,
						.enforcement = PMUTAB_ENFORCE_AFFINITY };
	struct pmutab_error error;

	assert_null(pmutab_lease_acquire(&options, &error));
	assert_int_equal(error.code, -EINVAL);
	assert_string_equal(error.message, "a lease is for one CPU or more");
}

static void choose_one_cpu(struct pmutab_cpuset *one)
{
	struct pmutab_lease *lease = acquire(NULL, 0);

	assert_non_null(lease);
	assert_int_equal(pmutab_cpuset_copy(one, &pmutab_lease_info(lease)->cpus), 0);
	assert_int_equal(pmutab_lease_release(lease, NULL), 0);
}

static enum pmutab_lease_state state_of(size_t index)
{
	struct pmutab_ledger *ledger = pmutab_ledger_read(NULL, NULL);
	enum pmutab_lease_state state;

	assert_non_null(ledger);
	assert_non_null(pmutab_ledger_lease(ledger, index));
	state = pmutab_ledger_lease(ledger, index)->state;
	pmutab_ledger_free(ledger);
	return state;
}

static int inside, losses;

static void *take_turns(void *pool)
{
	for (int turn = 0; turn < TURNS; turn++) {
		struct pmutab_lease *lease = acquire(pool, PMUTAB_WAIT_FOREVER);
		int others = __atomic_fetch_add(&inside, 1, __ATOMIC_SEQ_CST);

		usleep(200);
		__atomic_fetch_sub(&inside, 1, __ATOMIC_SEQ_CST);
		if (!lease || pmutab_lease_release(lease, NULL) || others)
			__atomic_fetch_add(&losses, 1, __ATOMIC_SEQ_CST);
	}
	return NULL;
}

static void threads_of_one_process_exclude_each_other(void **state)
{
	pthread_t threads[THREADS];
	SCOPED_CPUSET(one);

	(void)state;
	choose_one_cpu(&one);
	for (int i = 0; i < THREADS; i++)
		assert_int_equal(pthread_create(&threads[i], NULL, take_turns, &one), 0);
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	assert_int_equal(losses, 0);
}

static void a_holder_that_entered_is_moved_back(void **state)
{
	struct pmutab_lease *lease = acquire(NULL, 0), *inner;
	SCOPED_CPUSET(before);
	SCOPED_CPUSET(now);

	(void)state;
	assert_int_equal(pmutab__get_affinity(0, &before), 0);
	assert_null(acquire(&pmutab_lease_info(lease)->cpus, 0));
	assert_int_equal(errno, EBUSY);

	assert_int_equal(pmutab_lease_enter(lease), 0);
	assert_int_equal(pmutab__get_affinity(0, &now), 0);
	assert_true(pmutab_cpuset_equal(&now, &pmutab_lease_info(lease)->cpus));
	inner = acquire(NULL, 0);
	assert_string_equal(pmutab_lease_info(inner)->parent, pmutab_lease_info(lease)->id);
	assert_int_equal(pmutab_lease_release(inner, NULL), 0);

	assert_int_equal(pmutab_lease_release(lease, NULL), 0);
	assert_int_equal(pmutab__get_affinity(0, &now), 0);
	assert_true(pmutab_cpuset_equal(&now, &before));
}

static void a_released_lease_lasts_while_a_process_has_its_lock(void **state)
{
	struct pmutab_lease *lease = acquire(NULL, 0);
	int leash[2];
	pid_t child;
	char byte;

	(void)state;
	assert_int_equal(pipe(leash), 0);
	child = fork();
	if (!child)
		_exit(close(leash[1]) || read(leash[0], &byte, 1));
	assert_int_equal(pmutab_lease_finish(lease, NULL), 0);
	assert_null(acquire(&pmutab_lease_info(lease)->cpus, 0));
	assert_int_equal(state_of(0), PMUTAB_LEASE_ENDING);
	close(leash[1]);
	close(leash[0]);
	assert_int_equal(waitpid(child, NULL, 0), child);
	assert_int_equal(state_of(0), PMUTAB_LEASE_FINISHED);
	pmutab_lease_release(lease, NULL);
}

static void a_job_runs_without_a_supervisor(void **state)
{
	char *argv[] = { "sh", "-c", "test -n \"$PMUTAB_CPUS\" && exit 9", NULL };
	struct pmutab_job_options options = { sizeof(options), .argv = argv };
	struct pmutab_lease *lease = acquire(NULL, 0);
	struct pmutab_job *job = pmutab_job_new(lease, &options, NULL);

	(void)state;
	for (int run = 0; run < 2; run++)
		assert_int_equal(pmutab_job_run(job, NULL)->status, 9);
	assert_int_equal(pmutab_lease_info(lease)->outcome->runs, 2);
	pmutab_job_free(job);
	assert_int_equal(pmutab_lease_release(lease, NULL), 0);
}

static void add_output(void *context, int descriptor, const char *bytes, size_t size)
{
	strncat(((char(*)[64])context)[descriptor], bytes, size);
}

static void a_job_without_a_lease_runs_in_its_directory_and_hands_over_its_output(void **state)
{
	char *argv[] = { "sh", "-c", "pwd; echo wrong >&2; cat", NULL }, said[3][64] = { "" };
	struct pmutab_job_options options = {
		sizeof(options),  .argv = argv,		.flags = PMUTAB_JOB_DETACH,
		.directory = "/", .output = add_output, .context = said
	};
	struct pmutab_job *job = pmutab_job_new(NULL, &options, NULL);

	(void)state;
	assert_int_equal(pmutab_job_run(job, NULL)->status, 0);
	assert_string_equal(said[STDOUT_FILENO], "/\n");
	assert_string_equal(said[STDERR_FILENO], "wrong\n");
	pmutab_job_free(job);

	options.directory = "/no/such/folder";
	job = pmutab_job_new(NULL, &options, NULL);
	assert_int_equal(pmutab_job_run(job, NULL)->exec_errno, ENOENT);
	pmutab_job_free(job);
}

static void a_job_past_its_time_is_ended(void **state)
{
	char *argv[] = { "sleep", "600", NULL };
	struct pmutab_job_options options = { sizeof(options), .argv = argv,
					      .timeout_ns = 20000000 };
	struct pmutab_job *job = pmutab_job_new(NULL, &options, NULL);
	const struct pmutab_usage *usage = pmutab_job_run(job, NULL);

	(void)state;
	assert_true(usage->timed_out);
	assert_int_equal(usage->signal, SIGTERM);
	assert_true(usage->wall_ns >= options.timeout_ns);
	pmutab_job_free(job);
}

/* Writes a record that nobody holds, of a lease whose pid is a live process: this one. */
static void leave_record(const struct pmutab_cpuset *cpus, const char *boot, const char *folder)
{
	struct pmutab__record record = { .info = { .id = "0000000000001",
						   .cpus = *cpus,
						   .pid = getpid(),
						   .state = PMUTAB_LEASE_RUNNING } };
	struct pmutab__store store;
	int fd;

	assert_int_equal(pmutab__store_open(&store, NULL, true, NULL), 0);
	SET_TEXT(record.boot, boot ?: store.boot);
	if (folder)
		snprintf(record.info.cgroup, sizeof(record.info.cgroup),
			 "%s/pmutab-00000000-0000000000001", folder);
	record.slot_size = pmutab__record_slot_size(&record, pmutab_cpuset_last(cpus));
	fd = pmutab__store_create(&store, &record);
	assert_true(fd >= 0);
	pmutab__store_let_go(fd);
	pmutab__store_close(&store);
}

static void a_reused_pid_or_a_reboot_keeps_no_lease_alive(void **state)
{
	const char *boots[] = { NULL, "another boot" };
	SCOPED_CPUSET(one);

	(void)state;
	choose_one_cpu(&one);
	for (int i = 0; i < 2; i++) {
		struct pmutab_lease *lease;

		leave_record(&one, boots[i], NULL);
		lease = acquire(&one, 0);
		assert_non_null(lease);
		pmutab_lease_release(lease, NULL);
		assert_int_equal(access("state/0000000000001.lease", F_OK), -1);
		assert_int_equal(state_of(0), PMUTAB_LEASE_LOST);
	}
}

static void a_folder_that_poses_as_a_cgroup_is_not_touched(void **state)
{
	SCOPED_CPUSET(one);

	choose_one_cpu(&one);
	assert_int_equal(mkdir("pmutab-00000000-0000000000001", 0755), 0);
	leave_record(&one, NULL, *state);
	assert_int_equal(pmutab_reclaim(NULL, NULL), 1);
	assert_int_equal(access("pmutab-00000000-0000000000001", F_OK), 0);
}

static void a_later_version_is_refused_and_kept(void **state)
{
	const char *text = "pmutab-lease 2\n";
	struct pmutab_error error;
	int fd;

	(void)state;
	assert_int_equal(mkdir("state", 0755), 0);
	fd = open("state/0000000000001.lease", O_WRONLY | O_CREAT, 0644);
	dprintf(fd, "%ssum %08x\n", text, pmutab__hash(text, strlen(text)));
	assert_int_equal(ftruncate(fd, 1024) || close(fd), 0);
	assert_null(acquire(NULL, 0));
	assert_int_equal(errno, EPROTO);
	assert_int_equal(pmutab_reclaim(NULL, &error), -EPROTO);
	assert_non_null(strstr(error.message, "0000000000001.lease is of a later release"));
	assert_int_equal(access("state/0000000000001.lease", F_OK), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(threads_of_one_process_exclude_each_other),
		scratch_test(a_lease_of_no_cpus_is_refused),
		scratch_test(a_holder_that_entered_is_moved_back),
		scratch_test(a_released_lease_lasts_while_a_process_has_its_lock),
		scratch_test(a_job_runs_without_a_supervisor),
		scratch_test(a_job_without_a_lease_runs_in_its_directory_and_hands_over_its_output),
		scratch_test(a_job_past_its_time_is_ended),
		scratch_test(a_reused_pid_or_a_reboot_keeps_no_lease_alive),
		scratch_test(a_folder_that_poses_as_a_cgroup_is_not_touched),
		scratch_test(a_later_version_is_refused_and_kept),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
