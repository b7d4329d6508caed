// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What all pools share: slots, and quarantine. */
#include "tools/sweep/pool/pool.h"

#include <string.h>
#include <sys/param.h>

#include "tools/common/clock.h"

#define QUARANTINE_AFTER 3 /* losses in a row */
#define QUARANTINE_SECONDS 600

struct host *pool_find_host(const struct pool *pool, const char *name)
{
	array_for_each(host, &pool->hosts)
		if (!strcmp(host->name, name))
			return host;
	return NULL;
}

static unsigned int count_shares(const struct pool *pool, unsigned int cpus)
{
	unsigned int shares = 0;

	array_for_each(host, &pool->hosts)
		shares += host->free / cpus;
	return shares;
}

void pool_share_out(struct pool *pool)
{
	unsigned int share = 1;

	while (count_shares(pool, share + 1) >= pool->jobs)
		share++;
	array_for_each(host, &pool->hosts)
		host->share = MIN(share, pool->remote || !host->free ? host->cpus : host->free);
}

unsigned int pool_cpus_for(const struct pool *pool, const char *name, const struct spec *spec)
{
	const struct host *host = pool_find_host(pool, name);

	if (host->unleased)
		return host->cpus;
	return spec->cpus ?: MAX(host->share, 1);
}

static void list_slots(const struct pool *pool, const struct host *host, unsigned int own,
		       struct workers *workers)
{
	unsigned int position = host - pool->hosts.at;

	for (unsigned int slot = 0; slot < host->slots && slot < pool->jobs; slot++) {
		struct worker *worker = array_push(workers);

		/* Nodes fill evenly; on one machine, the fastest kind of core fills first. */
		worker->id = pool->remote ? slot * pool->hosts.count + position
					  : position * pool->jobs + slot;
		worker->host = host->name;
		worker->class = host->class;
		worker->dimensions = &host->dimensions;
		worker->cpus = host->cpus;
		worker->for_shares_only = host->mixed;
		worker->for_counts_only =
			slot && (slot + 1) * host->share + host->taken > host->cpus;
		if (host->dead)
			worker->state = WORKER_DEAD;
		else if (steady_clock() < host->quarantine_end)
			worker->state = WORKER_QUARANTINED;
		else if (pool->unreachable || slot < own || slot + host->taken >= host->slots ||
			 (!slot && host->share + host->taken > host->cpus))
			worker->state = WORKER_BUSY;
	}
}

void pool_list_workers(const struct pool *pool, const struct attempts *active, int64_t sweep,
		       struct workers *workers)
{
	workers->count = 0;
	array_for_each(host, &pool->hosts) {
		unsigned int own = 0;

		array_for_each(attempt, active)
			own += attempt->sweep == sweep && !strcmp(attempt->host, host->name);
		list_slots(pool, host, own, workers);
	}
}

bool pool_note_result(struct pool *pool, const struct attempt *attempt, const struct result *result)
{
	struct host *host = pool_find_host(pool, attempt->host);

	if (!host || result->state == RUN_CANCELLED)
		return false;
	if (result->state != RUN_LOST || !result->worker_at_fault) {
		host->losses = 0;
		return false;
	}
	if (!host->losses++)
		host->first_loss = attempt->key;
	/* Lost runs of one task at one commit may be that commit's doing. */
	if (host->losses < QUARANTINE_AFTER ||
	    !memcmp(&host->first_loss, &attempt->key, sizeof(attempt->key)))
		return false;
	host->losses = 0;
	host->quarantine_end = steady_clock() + QUARANTINE_SECONDS;
	return true;
}

void pool_free(struct pool *pool)
{
	pool->operations->release(pool);
	array_for_each(host, &pool->hosts) {
		free(host->name);
		free(host->class);
		strings_free(&host->dimensions);
	}
	free(pool->hosts.at);
	free(pool);
}
