// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A --parameter of "compare" on the first line, and a command on the others. */
#include "tools/cli/compare/parameters.h"

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = xstrndup((const char *)data, size), *command = text;
	struct parameter parameter;

	if (!parameter_parse(&parameter, strsep(&command, "\n"))) {
		require(parameter.values.count);
		array_for_each(value, &parameter.values) {
			struct string_list values = { value, 1, 1 };
			char *filled = parameters_fill_in(command ?: "", &parameter, &values);

			require(parameter_is_in(&parameter, command) ||
				!strcmp(filled, command ?: ""));
			free(filled);
		}
	}
	parameter_release(&parameter);
	free(text);
	return 0;
}
