// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Saying why the kernel refused a counter. */
#include "tools/lib/counters/plan.h"

#include <unistd.h>

bool pmutab__is_all_in_kernel(const struct perf_event_attr *attr)
{
	const uint64_t cgroup_switches = 11;

	return attr->type == PERF_TYPE_TRACEPOINT ||
	       (attr->type == PERF_TYPE_SOFTWARE &&
		(attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
		 attr->config == PERF_COUNT_SW_CPU_MIGRATIONS || attr->config == cgroup_switches));
}

bool pmutab__cannot_exclude(const struct pmutab__pmu *pmu)
{
	struct perf_event_attr cycles = { .size = sizeof(cycles),
					  .disabled = 1,
					  .exclude_kernel = 1 };
	int fd;

	if (!pmu->is_core)
		return true;
	fd = pmutab__perf_event_open(&cycles, 0, -1, -1);
	if (fd >= 0)
		close(fd);
	return fd == -EINVAL;
}

static void explain_denial(const struct pmutab_counters *set, struct pmutab__counter *counter)
{
	const struct pmutab__pmu *pmu = counter->target.pmu;
	long long level = pmutab__kernel_setting(set, "perf_event_paranoid", 2);
	const struct perf_event_attr *attr = &counter->target.attr.fields;
	bool needs_kernel =
		attr->exclude_user || (!attr->exclude_kernel && pmutab__is_all_in_kernel(attr)) ||
		((pmu->is_core || attr->type >= PERF_TYPE_MAX) && pmutab__cannot_exclude(pmu));
	int needed = pmutab__pmu_is_machine_wide(pmu) ? 0 : needs_kernel ? 1 : 2;

	if (level > needed)
		pmutab__set_outcome(
			&counter->outcome, PMUTAB_RESULT_FORBIDDEN,
			"it needs CAP_PERFMON, or kernel.perf_event_paranoid at %d or less, not %lld",
			needed, level);
	else
		pmutab__set_outcome(
			&counter->outcome, PMUTAB_RESULT_FORBIDDEN,
			"perf_event_open() is denied, as by a container's seccomp filter or a security module");
}

void pmutab__explain_refusal(const struct pmutab_counters *set, struct pmutab__counter *counter,
			     int err)
{
	const enum pmutab_result_status unsupported = PMUTAB_RESULT_UNSUPPORTED;
	const struct pmutab__pmu *pmu = counter->target.pmu;
	const struct perf_event_attr *attr = &counter->target.attr.fields;
	struct pmutab__outcome *outcome = &counter->outcome;

	if (pmu->is_absent) {
		pmutab__set_outcome(outcome, unsupported, NO_CORE_PMU);
	} else if (err == -EACCES || err == -EPERM) {
		explain_denial(set, counter);
	} else if (err == -ENOSYS) {
		pmutab__set_outcome(outcome, unsupported, "the kernel has no perf_event_open()");
	} else if (err == -ENOENT || err == -EOPNOTSUPP || err == -ENODEV) {
		pmutab__set_outcome(outcome, unsupported, "PMU '%s' cannot count it", pmu->name);
	} else if (err == -EINVAL && pmu->is_core && pmutab__cannot_exclude(pmu) &&
		   (attr->exclude_user || attr->exclude_kernel || attr->exclude_hv)) {
		pmutab__set_outcome(outcome, unsupported,
				    "PMU '%s' cannot tell user mode from the kernel", pmu->name);
	} else if (err == -ENOSPC && attr->type == PERF_TYPE_BREAKPOINT) {
		pmutab__set_outcome(outcome, PMUTAB_RESULT_NOT_COUNTED,
				    "the CPU has no more breakpoints");
	} else if (err == -EMFILE || err == -ENFILE) {
		pmutab__set_outcome(outcome, PMUTAB_RESULT_NOT_COUNTED,
				    "too many files are open; see 'ulimit -n'");
	} else if (err == -EBUSY) {
		pmutab__set_outcome(outcome, PMUTAB_RESULT_NOT_COUNTED,
				    "another program holds PMU '%s' for itself", pmu->name);
	} else {
		errno = -err;
		pmutab__set_outcome(outcome, unsupported, "PMU '%s' refused it: %m", pmu->name);
	}
}
