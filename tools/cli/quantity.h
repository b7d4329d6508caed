/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Times and sizes for people. */
#ifndef PMUTAB_CLI_QUANTITY_H
#define PMUTAB_CLI_QUANTITY_H

struct quantity {
	char number[32];
	const char *unit;
};

/* In the unit that suits @like, so that the figures of one row can share it. */
struct quantity in_seconds(double seconds, double like);
struct quantity in_bytes(double bytes, double like);

#endif
