// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/cli/run/conditions.h"
#include "tools/cli/sysfs.h"
#include "tools/common/text.h"

#include <sys/utsname.h>

void conditions_read(struct conditions *conditions, const struct pmutab_topology *topology,
		     const struct pmutab_cpuset *cpus)
{
	struct string_list governors = { 0 };
	struct utsname system;
	char *text;
	int cpu;

	*conditions = (struct conditions){ 0 };
	SET_TEXT(conditions->cpu, pmutab_topology_fingerprint(topology)->model);
	pmutab_cpuid(NULL, pmutab_cpuset_next(cpus, -1), conditions->cpuid,
		     sizeof(conditions->cpuid));
	if (!uname(&system))
		SET_TEXT(conditions->kernel, system.release);
	pmutab_cpuset_for_each(cpu, cpus) {
		text = read_small_file("/sys/devices/system/cpu/cpu%d/cpufreq/scaling_governor",
				       cpu);
		if (text)
			strings_intern(&governors, text);
		free(text);
	}
	text = strings_join(&governors, " and ");
	SET_TEXT(conditions->governor, text);
	free(text);
	strings_free(&governors);
}

char *conditions_describe(const struct conditions *conditions)
{
	bool has_name = strcmp(conditions->cpu, "unknown") || !*conditions->cpuid;

	return xasprintf("%s, Linux %s, %s governor, pmutab %s",
			 has_name ? conditions->cpu : conditions->cpuid, conditions->kernel,
			 *conditions->governor ? conditions->governor : "no", this_program.version);
}

void json_put_conditions(struct json *json, const struct conditions *conditions)
{
	json_open_object(json, "machine");
	json_put_string(json, "cpu", conditions->cpu);
	json_put_optional(json, "cpuid", conditions->cpuid);
	json_put_string(json, "kernel", conditions->kernel);
	json_put_optional(json, "governor", conditions->governor);
	json_close(json);
	json_put_string(json, "version", this_program.version);
}
