/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A lease as "run" and "leases" both give it in JSON. */
#ifndef PMUTAB_CLI_LEASE_JSON_H
#define PMUTAB_CLI_LEASE_JSON_H

#include "tools/cli/json.h"

#include <pmutab/lease.h>

void json_put_lease(struct json *json, const char *key, const struct pmutab_lease_info *info);

#endif
