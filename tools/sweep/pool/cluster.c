// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Reads what squeue, sinfo and scontrol say. */
#include "tools/sweep/pool/cluster.h"

#include "tools/common/clock.h"
#include "tools/common/process.h"

bool is_one_of(const char *word, const char *const *words)
{
	for (; *words; words++)
		if (!strcmp(word, *words))
			return true;
	return false;
}

/* Cuts a line at each '|'. False unless it has that many fields. */
static bool split_fields(char *line, char **fields, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!(fields[i] = strsep(&line, i + 1 < count ? "|" : "")))
			return false;
	return true;
}

void forget_jobs(struct slurm *slurm)
{
	array_for_each(job, &slurm->jobs) {
		free(job->id);
		free(job->state);
		free(job->node);
		free(job->reason);
	}
	slurm->jobs.count = 0;
}

static void read_job(struct slurm *slurm, char *line)
{
	size_t prefix = strlen(slurm->prefix);
	char *field[6];

	if (split_fields(line, field, 6) && !strncmp(field[5], slurm->prefix, prefix))
		*array_push(&slurm->jobs) = (struct job){ strtoll(field[5] + prefix, NULL, 10),
							  xstrdup(field[0]),
							  xstrdup(field[1]),
							  xstrdup(field[2]),
							  xstrdup(field[4]),
							  strtoul(field[3], NULL, 10) };
}

static unsigned int own_cpus(const struct slurm *slurm, const char *node)
{
	unsigned int cpus = 0;

	array_for_each(job, &slurm->jobs)
		if (!strcmp(job->node, node) &&
		    is_one_of(job->state, ARGV("RUNNING", "COMPLETING")))
			cpus += job->cpus;
	return cpus;
}

/*
 * Nodes are alike if they have the same features, CPUs and memory. One with no feature is unique.
 */
static void describe_node(struct host *host, const char *features, const char *memory)
{
	char *list;

	strings_free(&host->dimensions);
	if (strcmp(features, "(null)"))
		strings_split(&host->dimensions, features, ",");
	strings_sort(&host->dimensions);
	list = strings_join(&host->dimensions, " ");
	free(host->class);
	host->class =
		xasprintf("%s, %u CPUs, %s MiB", *list ? list : host->name, host->cpus, memory);
	free(list);
}

/* "[DAYS-][HOURS:]MINUTES:SECONDS". "infinite" gives 0. */
static unsigned int parse_minutes(char *text)
{
	unsigned int days = strchr(text, '-') ? strtoul(strsep(&text, "-"), NULL, 10) : 0,
		     seconds = 0;

	while (text)
		seconds = 60 * seconds + strtoul(strsep(&text, ":"), NULL, 10);
	return days * 24 * 60 + seconds / 60;
}

/* "state" is a word and its flags, as in "mixed+reserved". A node that is asleep wakes for a job.
 */
static bool takes_our_jobs(const struct slurm *slurm, char *state)
{
	if (!is_one_of(strsep(&state, "+"), ARGV("idle", "mixed", "allocated")))
		return false;
	for (const char *flag; (flag = strsep(&state, "+"));) {
		if (is_one_of(flag, ARGV("drain", "fail", "invalid_reg", "not_responding",
					 "reboot_issued", "reboot_requested")))
			return false;
		if (is_one_of(flag, ARGV("reserved", "maintenance")) && !slurm->reservations.count)
			return false;
	}
	return true;
}

static void read_node(struct slurm *slurm, char *line)
{
	enum {
		NAME,
		PARTITION,
		STATE,
		CPUS,
		MEMORY,
		TIME_LIMIT,
		FEATURES,
		FIELDS
	};
	unsigned int used, own;
	char *field[FIELDS];
	struct host *host;

	if (!split_fields(line, field, FIELDS) || !strchr(field[CPUS], '/') ||
	    (!slurm->options->partition && !strchr(field[PARTITION], '*')))
		return;
	host = pool_find_host(&slurm->pool, field[NAME]);
	if (!host) {
		host = array_push(&slurm->pool.hosts);
		host->name = xstrdup(field[NAME]);
	}
	/* The CPUs are "allocated/idle/other/total". */
	used = strtoul(field[CPUS], NULL, 10);
	own = own_cpus(slurm, host->name);
	host->cpus = host->slots = strtoul(strrchr(field[CPUS], '/') + 1, NULL, 10);
	host->taken = used > own ? used - own : 0;
	describe_node(host, field[FEATURES], field[MEMORY]);
	slurm->time_limit = parse_minutes(field[TIME_LIMIT]);
	host->dead = !takes_our_jobs(slurm, field[STATE]);
}

static void read_lines(struct slurm *slurm, char *text, void (*read)(struct slurm *, char *))
{
	for (char *line; (line = strsep(&text, "\n"));)
		read(slurm, line);
}

/* Jobs in a reservation can have its nodes alone. */
static char *add_reserved_nodes(const struct slurm *slurm, struct string_list *argv)
{
	struct string_list nodes = { 0 };
	char *error = NULL;

	for (size_t i = 0; !error && i < slurm->reservations.count; i++) {
		struct command scontrol = { .argv = ARGV("scontrol", "-o", "show", "reservation",
							 slurm->reservations.at[i]) };
		const char *list =
			command_run(&scontrol) ? strstr(scontrol.output.data, " Nodes=") : NULL;

		list = list ? list + strlen(" Nodes=") : NULL;
		if (!list)
			error = xasprintf("it shows no reservation '%s' (%s)",
					  slurm->reservations.at[i], scontrol.error ?: "no nodes");
		else if (*list != '(' && *list != ' ')
			strings_adopt(&nodes, xstrndup(list, strcspn(list, " ")));
		command_free(&scontrol);
	}
	if (nodes.count) {
		strings_add(argv, "-n");
		strings_adopt(argv, strings_join(&nodes, ","));
	}
	strings_free(&nodes);
	return error;
}

char *ask_controller(struct slurm *slurm)
{
	struct command squeue = { .argv = ARGV("squeue", "-h", "-a", "-t", "all", "-u", slurm->user,
					       "-o", "%i|%T|%N|%C|%r|%j") };
	struct string_list argv = { 0 };
	struct command sinfo = { 0 };
	double began = steady_clock();
	char *error;

	/* The short forms of a state hide that a busy node is reserved. */
	strings_split(&argv, "sinfo -h -N -O", " ");
	strings_add(&argv, "NodeList:0|,Partition:0|,StateComplete:0|,CPUsState:0|,Memory:0|,"
			   "Time:0|,Features:0");
	if (slurm->options->partition)
		strings_adopt(&argv, xasprintf("--partition=%s", slurm->options->partition));
	error = add_reserved_nodes(slurm, &argv);
	sinfo.argv = (const char *const *)argv.at;
	if (!error && command_run(&squeue) && command_run(&sinfo)) {
		forget_jobs(slurm);
		read_lines(slurm, squeue.output.data, read_job);
		array_for_each(host, &slurm->pool.hosts)
			host->dead = true;
		read_lines(slurm, sinfo.output.data, read_node);
		slurm->answered = began;
	} else if (!error) {
		error = xstrdup(squeue.error ? squeue.error : sinfo.error);
	}
	slurm->polled = steady_clock();
	command_free(&squeue);
	command_free(&sinfo);
	strings_free(&argv);
	return error;
}
