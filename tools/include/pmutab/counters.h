/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Counting events and metrics for a command and its children.
 *
 *	counters = pmutab_counters_new(catalog, &options, &error);
 *	pid = fork();			the child waits for a word from the parent
 *	pmutab_counters_attach(counters, pid, &error);
 *	...				the child is told to exec, and is waited for
 *	pmutab_counters_read(counters, &times, &error);
 *	for (i = 0; (result = pmutab_counters_result(counters, i)); i++)
 *
 * Attach and read may be repeated, for one command after another. One thread at a time may use a
 * set of counters. The conventions are those of <pmutab/events.h>.
 */
#ifndef PMUTAB_COUNTERS_H
#define PMUTAB_COUNTERS_H

#include <sys/types.h>

#include <pmutab/metrics.h>

#ifdef __cplusplus
extern "C" {
#endif

struct pmutab_counters;
struct pmutab_cpuset;

/* The command cannot leave @cpus, as in a cpuset, so other kinds of core need no watching. */
#define PMUTAB_COUNTERS_CONFINED (1U << 0)
/* For <pmutab/regions.h>: read with a system call, even where the kernel allows a faster way. */
#define PMUTAB_COUNTERS_SYSTEM_CALLS (1U << 1)

struct pmutab_counters_options {
	size_t size; /* sizeof(struct pmutab_counters_options) */
	const char *events; /* as "perf stat -e": "cycles:u,{r01c2,cpu/event=0x3c/}"; or NULL */
	const char *metrics; /* as "perf stat -M": metrics and groups, "ipc,TopdownL1"; or NULL */
	const struct pmutab_cpuset *cpus; /* where the command will run; NULL for anywhere */
	bool start_at_once; /* count from the attach, not from the process's next exec */
	unsigned long flags; /* PMUTAB_COUNTERS_* */
};

/*
 * Plans the counters, and opens none. The results are for the kinds of core in @cpus. The
 * catalog must outlive the result; the options need not. Returns NULL and sets errno: EINVAL if a
 * list is malformed, ENOENT if it holds a name that nothing knows. An event that exists but cannot
 * be counted here is no failure: its result gives the reason.
 */
struct pmutab_counters *pmutab_counters_new(const struct pmutab_catalog *catalog,
					    const struct pmutab_counters_options *options,
					    struct pmutab_error *error);
void pmutab_counters_free(struct pmutab_counters *counters);

/*
 * Opens the counters on every thread of the process @pid, and on whatever those start from now on,
 * after closing those of an earlier attach. 0 is the calling thread alone. The descriptors close on
 * exec. A counter that the kernel refuses is no failure either; a @pid that does not exist is
 * -ESRCH.
 */
int pmutab_counters_attach(struct pmutab_counters *counters, pid_t pid, struct pmutab_error *error);

/* What duration_time, user_time and system_time stand for. */
struct pmutab_times {
	size_t size; /* sizeof(struct pmutab_times) */
	uint64_t wall_ns;
	uint64_t user_ns;
	uint64_t system_ns;
};

/*
 * Reads the counters, which go on counting, and evaluates the metrics. If @times is NULL, what
 * needs them is reported as not counted. Fails with -EINVAL before the first attach.
 */
int pmutab_counters_read(struct pmutab_counters *counters, const struct pmutab_times *times,
			 struct pmutab_error *error);

enum pmutab_result_status {
	PMUTAB_RESULT_OK,
	PMUTAB_RESULT_UNSUPPORTED, /* this machine or kernel does not have it */
	PMUTAB_RESULT_FORBIDDEN, /* this user may not count it */
	PMUTAB_RESULT_NOT_COUNTED, /* it never got a counter, or has not been read */
	PMUTAB_RESULT_UNDEFINED, /* a metric whose formula divided by zero */
};

/* "ok", "unsupported", "forbidden", "not-counted" or "undefined". */
const char *pmutab_result_status_name(enum pmutab_result_status status);

/* No string is NULL. Later releases may add to the end. */
struct pmutab_result {
	const char *name; /* the event as it was written, or the metric's name */
	const char *pmu; /* the PMU that it is for; "" if that is not one */
	const char *label; /* for people: @name, and the PMU if each kind of core has a result */
	const char *unit;
	const char *reason; /* why @status is not OK; else "" */
	enum pmutab_result_status status;
	enum pmutab_threshold threshold;
	double value; /* in @unit, made up for multiplexing; NaN unless @status is OK */
	double coverage; /* the share of the time that it was counted: below 1, @value is a guess */
	uint64_t count; /* of an event: as the kernel gave it */
	bool is_metric;
	bool user_only; /* the kernel's share is missing, since this user may not count it */
	bool machine_wide; /* other programs' work is in it, since the PMU cannot follow a task */
	double elsewhere; /* the share of the time on kinds of core that @value leaves out */
};

/*
 * The results: events in the order asked for, then metrics. Their number and order are fixed by
 * pmutab_counters_new(). The counters own them, and each read overwrites them. NULL past the last.
 */
size_t pmutab_counters_result_count(const struct pmutab_counters *counters);
const struct pmutab_result *pmutab_counters_result(const struct pmutab_counters *counters,
						   size_t index);

/*
 * The result with that label or name, in any case; or NULL. Where each kind of core has a result,
 * the name of an event gives their sum, and that of a metric the kind on which most time was spent.
 */
const struct pmutab_result *pmutab_counters_find(const struct pmutab_counters *counters,
						 const char *name);

#ifdef __cplusplus
}
#endif

#endif
