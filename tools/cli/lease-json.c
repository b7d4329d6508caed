// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A lease as JSON. */
#include "tools/cli/lease-json.h"

static void put_outcome(struct json *json, const struct pmutab_outcome *outcome)
{
	if (!outcome) {
		json_put_null(json, "status");
		json_put_null(json, "usage");
		return;
	}
	json_put_int(json, "status", outcome->status);
	json_open_object(json, "usage");
	json_put_uint(json, "runs", outcome->runs);
	json_put_double(json, "wall_seconds", outcome->wall_ns / 1e9);
	json_put_double(json, "user_seconds", outcome->user_ns / 1e9);
	json_put_double(json, "system_seconds", outcome->system_ns / 1e9);
	json_put_uint(json, "peak_bytes", outcome->peak_bytes);
	json_close(json);
}

void json_put_lease(struct json *json, const char *key, const struct pmutab_lease_info *info)
{
	bool has_level = info->state != PMUTAB_LEASE_WAITING && info->state != PMUTAB_LEASE_DAMAGED;

	json_open_object(json, key);
	json_put_string(json, "id", info->id);
	json_put_string(json, "state", pmutab_lease_state_name(info->state));
	json_put_bool(json, "holds_cpus", info->holds_cpus);
	json_put_uint(json, "uid", info->uid);
	json_put_uint(json, "pid", info->pid);
	json_put_string(json, "label", info->label);
	json_put_string(json, "queue", info->queue);
	json_put_optional(json, "parent", info->parent);
	json_put_uint(json, "count", info->count);
	json_put_cpuset(json, "cpus", &info->cpus);
	json_put_cpuset(json, "idle", &info->idle);
	json_put_cpuset(json, "numa_nodes", &info->nodes);
	json_put_bool(json, "memory_bound",
		      !info->prefers_nodes && !pmutab_cpuset_is_empty(&info->nodes));
	json_put_string(json, "enforcement",
			has_level ? pmutab_enforcement_name(info->enforcement) : NULL);
	json_put_optional(json, "cgroup", has_level ? info->cgroup : "");
	json_put_optional(json, "fallback", info->fallback);
	json_put_optional(json, "broken", info->broken);
	json_put_optional(json, "problem", info->problem);
	json_put_uint(json, "started_ms", info->started_ms);
	if (info->ended_ms)
		json_put_uint(json, "ended_ms", info->ended_ms);
	else
		json_put_null(json, "ended_ms");
	put_outcome(json, info->outcome);
	json_close(json);
}
