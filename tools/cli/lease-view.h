/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* How "run", "leases", "reclaim" and "host" show leases, quantities and failures. */
#ifndef PMUTAB_CLI_LEASE_VIEW_H
#define PMUTAB_CLI_LEASE_VIEW_H

#include "tools/cli/json.h"

#include <pmutab/lease.h>

void json_put_lease(struct json *json, const char *key, const struct pmutab_lease_info *info);
/* Null in place of "". */
void json_put_optional(struct json *json, const char *key, const char *text);

struct quantity {
	char number[32];
	const char *unit;
};

/* In the unit that suits @like, so that the figures of one row can share it. */
struct quantity in_seconds(double seconds, double like);
struct quantity in_bytes(double bytes, double like);

/* As report_failure(), but a message that is about a place in a file is printed as it is. */
int report_lease_failure(const struct pmutab_error *error);

#endif
