// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* "plan": the queue as "run" would make it now, with its reasons. It starts nothing. */
#include "tools/common/clock.h"
#include "tools/common/text.h"
#include "tools/sweep/command/command.h"
#include "tools/sweep/view/view.h"

static char *explain_reason(const struct entry *entry)
{
	static const char *const reasons[] = {
		[REASON_NEWEST] = "the newest commit that can be tested",
		[REASON_BASE] = "the base to compare with",
		[REASON_RETRY] = "it failed, and has attempts left",
		[REASON_NOISE] = "a repeat, to measure a figure's noise",
		[REASON_CONFIRM] = "a repeat, to confirm a change",
	};

	if (entry->reason == REASON_SPLIT)
		return xasprintf("splits %zu suspects (%s)", entry->change->suspects.count + 1,
				 change_name(entry->change->kind));
	if (entry->reason == REASON_BACKFILL)
		return xasprintf("gain %.3f, score %.3f", entry->gain, entry->score);
	return xstrdup(reasons[entry->reason]);
}

static char *explain(const struct entry *entry)
{
	char *reason = explain_reason(entry), *text;

	if (!entry->needed_by)
		return reason;
	text = xasprintf("needed by %s: %s", entry->needed_by->name, reason);
	free(reason);
	return text;
}

static const char *host_state(const struct host *host)
{
	return host->dead ? "dead" : host->taken >= host->slots ? "busy" : "free";
}

static void put_plan_json(const struct session *session, const struct pool *pool,
			  const struct queue *queue)
{
	json_t *entries = json_array(), *hosts = json_array();

	array_for_each(entry, queue) {
		char *detail = explain(entry);

		json_array_append_new(
			entries,
			json_pack("{so so ss so so so}", "task", json_text(entry->task->name),
				  "commit", json_commit(session, entry->commit), "reason",
				  reason_name(entry->reason), "detail", json_text(detail), "score",
				  entry->gain > 0 ? json_real(entry->score) : json_null(), "worker",
				  json_text(entry->worker ? entry->worker->host : NULL)));
		free(detail);
	}
	array_for_each(host, &pool->hosts)
		json_array_append_new(hosts,
				      json_pack("{so ss si so so}", "name", json_text(host->name),
						"state", host_state(host), "cpus", (int)host->cpus,
						"class", json_text(host->class), "dimensions",
						json_texts(&host->dimensions)));
	put_json(stdout, json_pack("{so so}", "queue", entries, "workers", hosts));
}

static void put_hosts(const struct pool *pool)
{
	printf("\nWorkers, for %u run%s at a time:\n", pool->jobs, plural(pool->jobs));
	array_for_each(host, &pool->hosts) {
		char *dimensions = strings_join(&host->dimensions, " ");

		fputs("  ", stdout);
		put_text(stdout, host->name);
		printf(": %s, %u CPU%s, ", host_state(host), host->cpus, plural(host->cpus));
		put_text(stdout, *dimensions ? dimensions : "no dimensions");
		putchar('\n');
		free(dimensions);
	}
}

static void put_plan_text(struct session *session, const struct pool *pool,
			  const struct queue *queue)
{
	int width = text_width("task");

	put_heading(stdout, session);
	array_for_each(entry, queue)
		if (text_width(entry->task->name) > width)
			width = text_width(entry->task->name);
	if (queue->count)
		printf("%-5s  %-*s  %-*s  %s\n", "when", SHORT_ID, "commit", width, "task",
		       "reason");
	else
		puts("Nothing is waiting to run.");
	array_for_each(entry, queue) {
		char id[ID_TEXT_SIZE], *detail = explain(entry);

		printf("%-5s  %s  ", entry->worker ? "now" : "later",
		       short_id(session, entry->commit, id));
		put_column(stdout, entry->task->name, width);
		printf("  %-8s  ", reason_name(entry->reason));
		put_text(stdout, detail);
		putchar('\n');
		free(detail);
	}
	put_hosts(pool);
}

int command_plan(struct arguments *arguments)
{
	struct plan_options options = { .bisect = arguments->drive.bisect,
					.waiting = arguments->limit,
					.decay = arguments->drive.decay,
					.now = wall_clock() };
	struct workers workers = { 0 };
	struct string_list told = { 0 };
	struct queue queue = { 0 };
	struct session session;
	struct pool *pool;

	session_open(&session, arguments, false);
	session.sweep.began = session.first_run;
	session_load_range(&session, arguments->operands[0]);
	session_check_tasks(&session);
	put_faults(stderr, &session, &told);
	pool = session_pool(&session, arguments);
	pool_list_workers(pool, &(struct attempts){ 0 }, 0, &workers);
	options.starts = pool->jobs;
	plan_queue(&queue, &session.survey.board, session.verdicts, &workers, &options);
	if (arguments->json)
		put_plan_json(&session, pool, &queue);
	else
		put_plan_text(&session, pool, &queue);

	strings_free(&told);
	free(queue.at);
	free(workers.at);
	pool_free(pool);
	session_close(&session);
	return 0;
}
