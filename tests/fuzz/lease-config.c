// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The configuration file. */
#include "tools/lib/lease/config.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pmutab__config config;
	struct pmutab_error error;

	pmutab__config_parse(&config, "fuzz", (const char *)data, size, &error);
	pmutab__config_release(&config);
	return 0;
}
