/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Compiling metric expressions to the postfix programs of the native tables. */
#ifndef PMUTAB_GEN_NATIVE_PROGRAM_H
#define PMUTAB_GEN_NATIVE_PROGRAM_H

#include "gen/expr/formula.h"
#include "gen/model/tree.h"
#include "gen/native/image.h"

/* Each is looked up among those before it, here and when the metric is bound. */
#define PROGRAM_MOST_OPERANDS 4096

struct operand {
	enum operand_kind kind;
	intern_id name;
};

/* Set the image and zero the rest. It holds the memory that is reused from program to program. */
struct compiler {
	struct image *image;
	const char *error; /* why the last program failed */

	const struct table *metrics;
	intern_id pmu;
	ARRAY(struct operand) operands;
	struct buffer steps, bytes;
	size_t step_count;
};

/*
 * A name is a reference if it is among the model's metrics, for this PMU or for any core. Returns
 * the program's record, or 0 with the compiler's error set.
 */
uint32_t program_compile(struct compiler *compiler, intern_id expression,
			 const struct table *metrics, intern_id pmu);

void compiler_free(struct compiler *compiler);

#endif
