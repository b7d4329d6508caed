// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* This machine as a pool. Each runner leases its own CPUs, so a lease outlives a killed sweep. */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <pmutab/host.h>
#include <pmutab/tables.h>
#include <pmutab/topology.h>
#include <signal.h>
#include <string.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/common/process.h"
#include "tools/sweep/base/record.h"
#include "tools/sweep/pool/pool.h"

#define SHARED_HOST "shared"
#define MIXED_HOST "any" /* as a lease calls all kinds together */

struct local {
	struct pool pool;
	int enforcement;
	struct utsname system;
};

static struct pmutab_topology *discover(void)
{
	struct pmutab_topology_options options = { .size = sizeof(options),
						   .tables = pmutab_builtin_tables() };
	struct pmutab_error error;
	struct pmutab_topology *topology = pmutab_topology_discover(&options, &error);

	if (!topology)
		fatal("cannot read this machine's CPUs: %s", error.message);
	return topology;
}

char *local_site(void)
{
	struct pmutab_topology *topology = discover();
	const struct pmutab_fingerprint *fingerprint = pmutab_topology_fingerprint(topology);
	char *site = xasprintf("%s %s", fingerprint->architecture, fingerprint->model);

	pmutab_topology_free(topology);
	return site;
}

/* "model", "AMD EPYC (R) 7B13" gives "model:amd-epyc-r-7b13". */
static void add_dimension(struct host *host, const char *key, const char *value)
{
	char *word = xstrdup(value), *to = word;

	for (const unsigned char *from = (const unsigned char *)value; *from; from++) {
		if (isalnum(*from) || *from == '_' || *from == '.')
			*to++ = tolower(*from);
		else if (to > word && to[-1] != '-')
			*to++ = '-';
	}
	to[to > word && to[-1] == '-' ? -1 : 0] = '\0';
	if (*word)
		strings_adopt(&host->dimensions, xasprintf("%s:%s", key, word));
	free(word);
}

static struct host *add_host(struct local *local, const struct pmutab_fingerprint *fingerprint,
			     const char *name, unsigned int cpus)
{
	struct host *host = array_push(&local->pool.hosts);

	host->name = xstrdup(name);
	host->class = xasprintf("%s, %s CPUs", fingerprint->model, name);
	host->cpus = host->slots = cpus;
	add_dimension(host, "os", "linux");
	add_dimension(host, "arch", fingerprint->architecture);
	add_dimension(host, "model", fingerprint->model);
	return host;
}

static unsigned int count_cpus(const struct pmutab_topology *topology, unsigned int kind,
			       const struct pmutab_cpuset *among)
{
	const struct pmutab_cpu *cpu;
	unsigned int count = 0;

	for (unsigned int i = 0; (cpu = pmutab_topology_cpu(topology, i)); i++)
		count += cpu->group[PMUTAB_KIND] == kind &&
			 (!among || pmutab_cpuset_has(among, cpu->id)) &&
			 (cpu->flags & (PMUTAB_CPU_ALLOWED | PMUTAB_CPU_ISOLATED)) ==
				 PMUTAB_CPU_ALLOWED;
	return count;
}

static unsigned int count_all_cpus(const struct pmutab_topology *topology,
				   const struct pmutab_cpuset *among)
{
	unsigned int count = 0;

	for (unsigned int kind = 0; kind < pmutab_topology_count(topology, PMUTAB_KIND); kind++)
		count += count_cpus(topology, kind, among);
	return count;
}

/*
 * The CPUs that nobody holds or, if they are too few, those that will be free in time. NULL stands
 * for all that are allowed, as inside another lease.
 */
static const struct pmutab_cpuset *find_free_cpus(const struct local *local,
						  const struct pmutab_topology *topology,
						  struct pmutab_cpuset *set)
{
	struct pmutab_host_options options = { .size = sizeof(options),
					       .tables = pmutab_builtin_tables() };
	struct pmutab_host *machine =
		getenv("PMUTAB_LEASE") ? NULL : pmutab_host_new(&options, NULL);
	const struct pmutab_queue_status *queue = machine && !pmutab_host_sample(machine, NULL)
							  ? pmutab_host_queue(machine, 0)
							  : NULL;

	if (queue) {
		pmutab_cpuset_copy(set, &queue->available);
		if (count_all_cpus(topology, set) < local->pool.jobs)
			pmutab_cpuset_or(set, &queue->leased);
	}
	pmutab_host_free(machine);
	return count_all_cpus(topology, set) ? set : NULL;
}

/* A partition must leave a CPU to the rest of the machine. */
static void add_kinds(struct local *local, const struct pmutab_topology *topology)
{
	const struct pmutab_fingerprint *fingerprint = pmutab_topology_fingerprint(topology);
	struct pmutab_cpuset set = { 0 };
	const struct pmutab_cpuset *available = find_free_cpus(local, topology, &set);
	unsigned int all_free = count_all_cpus(topology, available);
	struct host *host = NULL;

	for (unsigned int kind = pmutab_topology_count(topology, PMUTAB_KIND); kind--;) {
		const char *name = pmutab_topology_kind(topology, kind)->name;

		if (!count_cpus(topology, kind, NULL))
			continue;
		host = add_host(local, fingerprint, name, count_cpus(topology, kind, NULL));
		host->free = count_cpus(topology, kind, available);
		add_dimension(host, "kind", name);
	}
	if (host && host->free && local->enforcement == PMUTAB_ENFORCE_PARTITION) {
		host->free--;
		all_free--;
	}
	if (local->pool.jobs == 1 && local->pool.hosts.count > 1) {
		host = add_host(local, fingerprint, MIXED_HOST, fingerprint->reservable_cpus);
		host->free = all_free;
		host->mixed = true;
	}
	pool_share_out(&local->pool);
	pmutab_cpuset_release(&set);
}

static void add_hosts(struct local *local, const struct pmutab_topology *topology)
{
	const struct pmutab_fingerprint *fingerprint = pmutab_topology_fingerprint(topology);
	unsigned int kinds = pmutab_topology_count(topology, PMUTAB_KIND);
	unsigned int cpus = fingerprint->reservable_cpus;

	if (local->pool.jobs > cpus && local->enforcement != ENFORCE_NONE) {
		report_warning(
			"-j %u is more than the %u CPUs here, so runs will share them, unleased",
			local->pool.jobs, cpus);
		local->enforcement = ENFORCE_NONE;
	}
	if (local->enforcement == ENFORCE_NONE) {
		struct host *host = add_host(local, fingerprint, SHARED_HOST, cpus ? cpus : 1);

		host->slots = local->pool.jobs;
		host->unleased = true;
		if (kinds == 1)
			add_dimension(host, "kind", pmutab_topology_kind(topology, 0)->name);
		return;
	}
	add_kinds(local, topology);
}

static bool poll_runners(void *pool)
{
	(void)pool;
	while (waitpid(-1, NULL, WNOHANG) > 0)
		;
	return false;
}

static void describe(void *pool, const struct attempt *attempt, struct buffer *job)
{
	const struct local *local = pool;

	record_add(job, "host", local->system.nodename);
	if (local->enforcement == ENFORCE_NONE)
		return;
	record_addf(job, "enforce", "%d", local->enforcement);
	record_add(job, "kind", attempt->host);
}

/* The runner holds the run's lock as its standard input, which it hands to no other program. */
static char *start(void *pool, const struct ticket *ticket, char **handle)
{
	const struct local *local = pool;
	char *path = xasprintf("%s/" RUN_TROUBLE, ticket->folder), *error = NULL;
	int trouble = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
	pid_t pid = -1;

	if (trouble >= 0)
		pid = command_detach("/proc/self/exe",
				     ARGV("pmutab-sweep", "runner", ticket->folder), ticket->lock,
				     trouble);
	if (pid < 0)
		error = xasprintf("cannot start a runner: %s", strerror(errno));
	else
		*handle = xasprintf("%d@%s", (int)pid, local->system.nodename);
	if (trouble >= 0)
		close(trouble);
	free(path);
	return error;
}

static char *find_loss(void *pool, const struct attempt *attempt)
{
	(void)pool;
	(void)attempt;
	return xstrdup("its runner died");
}

/* While the lock is held the runner lives, so the pid is still its own. */
static bool cancel(void *pool, const struct attempt *attempt, bool locked)
{
	const struct local *local = pool;
	char *machine;
	pid_t pid = strtol(attempt->handle, &machine, 10);

	if (locked && pid > 1 && *machine == '@' && !strcmp(machine + 1, local->system.nodename))
		kill(pid, SIGTERM);
	return false;
}

static void release(void *pool)
{
	poll_runners(pool);
}

struct pool *local_pool_new(const struct pool_options *options)
{
	static const struct pool_operations operations = { poll_runners, describe, start,
							   find_loss,	 cancel,   release };
	struct pmutab_topology *topology = discover();
	struct local *local = xcalloc(1, sizeof(*local));

	local->pool.operations = &operations;
	local->pool.jobs = options->jobs ? options->jobs : 1;
	local->enforcement = options->enforcement;
	uname(&local->system);
	add_hosts(local, topology);
	pmutab_topology_free(topology);
	return &local->pool;
}
