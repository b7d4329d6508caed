// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Choosing the unit. */
#include "tools/cli/quantity.h"

#include <stdio.h>

static struct quantity scaled(double value, int decimals, const char *unit)
{
	struct quantity quantity = { .unit = unit };

	snprintf(quantity.number, sizeof(quantity.number), "%.*f", decimals, value);
	return quantity;
}

struct quantity in_seconds(double seconds, double like)
{
	return like < 1 ? scaled(seconds * 1e3, 3, "ms") : scaled(seconds, 3, "s");
}

struct quantity in_bytes(double bytes, double like)
{
	return like < 1 << 30 ? scaled(bytes / (1 << 20), 1, "MiB")
			      : scaled(bytes / (1 << 30), 1, "GiB");
}
