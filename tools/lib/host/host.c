// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Running the sources side by side, and keeping what they last said. */
#include "tools/lib/base/sized.h"
#include "tools/lib/host/sources.h"
#include "tools/lib/process/clock.h"
#include "tools/lib/process/scoped.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_TIMEOUT_MS 2000

struct slot {
	struct pmutab_host *host;
	const struct pmutab__source *source;

	/* Under the host's mutex. */
	bool is_running;
	bool is_awaited; /* by the present sample; else its thread throws the reading away */
	bool has_fresh;
	union pmutab__reading fresh;
	struct pmutab_error error;

	/* The caller's. */
	bool has_value;
	union pmutab__reading value;
	struct pmutab_source_status status;
	char failure[sizeof(struct pmutab_error)];
};

struct pmutab_host {
	struct pmutab_host_options options; /* with strings of our own */
	pthread_mutex_t mutex;
	pthread_cond_t finished;
	unsigned int users; /* the caller, and each thread */
	struct slot slots[NR_SOURCES];
	struct pmutab_cpu_use *cpus;
	size_t nr_cpus;
};

static void release_reading(const struct slot *slot, union pmutab__reading *reading)
{
	if (slot->source->release)
		slot->source->release(reading);
}

/* Takes the mutex locked. */
static void unlock_and_leave(struct pmutab_host *host)
{
	bool is_last = !--host->users;

	pthread_mutex_unlock(&host->mutex);
	if (!is_last)
		return;
	for (struct slot *slot = host->slots; slot < host->slots + NR_SOURCES; slot++)
		if (slot->has_value)
			release_reading(slot, &slot->value);
	pthread_cond_destroy(&host->finished);
	pthread_mutex_destroy(&host->mutex);
	free((char *)host->options.sysroot);
	free((char *)host->options.state_dir);
	free((char *)host->options.config);
	free(host->cpus);
	free(host);
}

void pmutab_host_free(struct pmutab_host *host)
{
	if (!host)
		return;
	pthread_mutex_lock(&host->mutex);
	unlock_and_leave(host);
}

/* Returns 1 if memory ran out. */
static int own_string(const char **text)
{
	return *text && !(*text = strdup(*text));
}

struct pmutab_host *pmutab_host_new(const struct pmutab_host_options *options,
				    struct pmutab_error *error)
{
	struct pmutab_host_options ours;
	pthread_condattr_t monotonic;
	struct pmutab_host *host;

	if (pmutab__copy_options(&ours, sizeof(ours), options, error))
		return NULL;
	host = calloc(1, sizeof(*host));
	if (!host)
		goto no_memory;
	host->users = 1;
	pthread_mutex_init(&host->mutex, NULL);
	pthread_condattr_init(&monotonic);
	pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
	pthread_cond_init(&host->finished, &monotonic);
	pthread_condattr_destroy(&monotonic);
	for (int i = 0; i < NR_SOURCES; i++) {
		struct slot *slot = &host->slots[i];

		slot->host = host;
		slot->source = &pmutab__sources[i];
		slot->status =
			(struct pmutab_source_status){ slot->source->name, slot->failure, false };
	}
	host->options = ours;
	host->options.timeout_ms = ours.timeout_ms ?: DEFAULT_TIMEOUT_MS;
	if (!(own_string(&host->options.sysroot) + own_string(&host->options.state_dir) +
	      own_string(&host->options.config)))
		return host;
no_memory:
	pmutab_host_free(host);
	pmutab__no_memory(error);
	return NULL;
}

static void *read_source(void *context)
{
	struct slot *slot = context;
	struct pmutab_host *host = slot->host;
	struct pmutab_error error = { 0 };
	union pmutab__reading reading;
	struct pmutab__sysfs root;
	int err;

	memset(&reading, 0, sizeof(reading));
	err = pmutab__sysfs_open(&root, host->options.sysroot, &error);
	err = err ?: slot->source->read(&host->options, &root, &reading, &error);
	pmutab__sysfs_close(&root);

	pthread_mutex_lock(&host->mutex);
	slot->is_running = false;
	slot->error = error;
	slot->has_fresh = !err && slot->is_awaited;
	if (slot->has_fresh)
		slot->fresh = reading;
	else
		release_reading(slot, &reading);
	pthread_cond_signal(&host->finished);
	unlock_and_leave(host);
	return NULL;
}

/* A source that still hangs gets no second thread, and is not waited for again. */
static void start_sources(struct pmutab_host *host)
{
	sigset_t all, former;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &former);
	for (struct slot *slot = host->slots; slot < host->slots + NR_SOURCES; slot++) {
		pthread_t thread;
		int err;

		if (slot->is_running)
			continue;
		err = pthread_create(&thread, NULL, read_source, slot);
		if (err) {
			pmutab__fail_errno(&slot->error, -err, "cannot start a thread");
			continue;
		}
		pthread_detach(thread);
		slot->is_running = slot->is_awaited = true;
		host->users++;
	}
	pthread_sigmask(SIG_SETMASK, &former, NULL);
}

static void await_sources(struct pmutab_host *host)
{
	struct timespec deadline = timespec_of(now_ns() + host->options.timeout_ms * NS_PER_MS);

	for (struct slot *slot = host->slots; slot < host->slots + NR_SOURCES; slot++)
		while (slot->is_awaited && slot->is_running &&
		       !pthread_cond_timedwait(&host->finished, &host->mutex, &deadline))
			;
}

/* Returns whether the source has begun to fail. The value that it replaces goes to @former. */
static bool take_result(struct slot *slot, union pmutab__reading *former)
{
	bool was_failing = *slot->failure;

	memset(former, 0, sizeof(*former));
	slot->is_awaited = false;
	slot->status.stale = slot->has_value && !slot->has_fresh;
	if (slot->has_fresh) {
		*former = slot->value;
		slot->value = slot->fresh;
		slot->has_value = true;
		slot->has_fresh = false;
		*slot->failure = '\0';
		return false;
	}
	if (slot->is_running || !slot->error.code)
		pmutab__fail(&slot->error, -ETIMEDOUT, "no answer within %lu ms",
			     slot->host->options.timeout_ms);
	memcpy(slot->failure, slot->error.message, sizeof(slot->error.message));
	return !was_failing;
}

static int measure_use(struct pmutab_host *host, const struct pmutab__cputimes *before,
		       const struct pmutab__cputimes *after)
{
	struct pmutab_cpu_use *cpus = reallocarray(host->cpus, after->count, sizeof(*cpus));

	host->nr_cpus = cpus ? after->count : 0;
	if (!cpus)
		return -ENOMEM;
	host->cpus = cpus;
	for (size_t i = 0; i < after->count; i++) {
		struct pmutab__cpu_spent spent;
		double total;

		cpus[i].cpu = after->cpus[i].cpu;
		cpus[i].percent = NAN;
		if (!pmutab__cputimes_between(before, after, cpus[i].cpu, &spent))
			continue;
		total = (double)spent.busy + spent.idle + spent.stolen;
		cpus[i].percent = total ? 100.0 * spent.busy / total : 0;
	}
	return 0;
}

static void add_kinds(struct pmutab_host *host)
{
	const struct pmutab_topology *topology = pmutab_host_topology(host);

	for (size_t i = 0; i < host->nr_cpus; i++) {
		struct pmutab_cpu_use *use = &host->cpus[i];
		const struct pmutab_cpu *cpu =
			topology ? pmutab_topology_find_cpu(topology, use->cpu) : NULL;
		const struct pmutab_kind *kind =
			cpu ? pmutab_topology_kind(topology, cpu->group[PMUTAB_KIND]) : NULL;

		use->kind = kind ? kind->name : "";
		use->mhz = kind && kind->mhz ? use->percent * kind->mhz / 100 : NAN;
	}
}

int pmutab_host_sample(struct pmutab_host *host, struct pmutab_error *error)
{
	struct slot *usage = &host->slots[PMUTAB_SOURCE_USAGE];
	union pmutab__reading former[NR_SOURCES];
	bool began_failing[NR_SOURCES];
	int err = 0;

	pthread_mutex_lock(&host->mutex);
	start_sources(host);
	await_sources(host);
	for (int i = 0; i < NR_SOURCES; i++)
		began_failing[i] = take_result(&host->slots[i], &former[i]);
	pthread_mutex_unlock(&host->mutex);

	if (!*usage->failure)
		err = measure_use(host, &former[PMUTAB_SOURCE_USAGE].times, &usage->value.times);
	add_kinds(host);
	for (int i = 0; i < NR_SOURCES; i++) {
		const struct slot *slot = &host->slots[i];

		release_reading(slot, &former[i]);
		if (began_failing[i])
			pmutab__log(PMUTAB_LOG_WARNING, "%s: %s", slot->status.name, slot->failure);
	}
	return err ? pmutab__no_memory(error) : 0;
}

const struct pmutab_source_status *pmutab_host_source(const struct pmutab_host *host,
						      enum pmutab_source source)
{
	return (unsigned int)source < NR_SOURCES ? &host->slots[source].status : NULL;
}

const struct pmutab_load *pmutab_host_load(const struct pmutab_host *host)
{
	const struct slot *slot = &host->slots[PMUTAB_SOURCE_LOAD];

	return slot->has_value ? &slot->value.load : NULL;
}

const struct pmutab_memory *pmutab_host_memory(const struct pmutab_host *host)
{
	const struct slot *slot = &host->slots[PMUTAB_SOURCE_MEMORY];

	return slot->has_value ? &slot->value.memory : NULL;
}

const struct pmutab_pmu_status *pmutab_host_pmu(const struct pmutab_host *host)
{
	const struct slot *slot = &host->slots[PMUTAB_SOURCE_COUNTERS];

	return slot->has_value ? &slot->value.pmu : NULL;
}

const struct pmutab_topology *pmutab_host_topology(const struct pmutab_host *host)
{
	return host->slots[PMUTAB_SOURCE_TOPOLOGY].value.topology;
}

const struct pmutab_cpu_use *pmutab_host_cpu(const struct pmutab_host *host, size_t index)
{
	return index < host->nr_cpus ? &host->cpus[index] : NULL;
}

const struct pmutab_queue_status *pmutab_host_queue(const struct pmutab_host *host, size_t index)
{
	const struct pmutab__queues *queues = &host->slots[PMUTAB_SOURCE_QUEUES].value.queues;

	return index < queues->count ? &queues->all[index] : NULL;
}
