/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a target is asked for, and the steps that it takes. */
#ifndef PMUTAB_GEN_EMIT_TARGET_H
#define PMUTAB_GEN_EMIT_TARGET_H

#include "gen/model/tree.h"
#include "gen/os/output.h"

struct target;

struct emit_request {
	const struct target *target;
	const char *name; /* as for --target */
	struct tree *tree;
	struct output *output;
	bool pack;
	const char *base; /* the folder of a second tree, or NULL */
	const struct dialect *base_dialect;
	void *state; /* the target's own */
};

/* The steps, in their order. All but emit() also run on a tree with errors. */
struct target {
	bool compiles_formulas; /* else it only prints them */
	void (*take_model)(struct emit_request *request, const struct model *model); /* optional */
	void (*prepare)(struct emit_request *request); /* optional; may add errors to the tree */
	void (*emit)(struct emit_request *request);
	void (*release)(struct emit_request *request);
};

#endif
