// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Tables with nothing in them, for as long as the generator has no native target. */
#include "tools/lib/base/tables-layout.h"

static const struct {
	struct pmutab_tables header;
	char zeros[RECORD_MAX_FIELDS];
} empty = { .header = { TABLES_MAGIC, PMUTAB_TABLES_LAYOUT, sizeof(struct pmutab_tables),
			sizeof(struct pmutab_tables) } };

const struct pmutab_tables *pmutab_builtin_tables(void)
{
	return &empty.header;
}
