/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The kinds of C file that the generator writes. */
#ifndef PMUTAB_GEN_EMIT_TARGET_H
#define PMUTAB_GEN_EMIT_TARGET_H

#include "gen/model/tree.h"
#include "gen/os/output.h"

struct target;

struct emit_request {
	const struct target *target;
	struct tree *tree; /* without errors */
	bool pack;
	const char *base; /* the folder of a second tree, or NULL */
	void *prepared; /* the target's own */
};

struct target {
	const char *name; /* NULL after the last */
	enum era era;
	const char *template;
	void (*emit)(const struct emit_request *request, struct output *output);

	/* Both or neither. The first gets the tree with its errors, and may add to them. */
	void (*prepare)(struct emit_request *request);
	void (*release)(struct emit_request *request);
};

extern const struct target targets[];

/* NULL for an unknown name. */
const struct target *target_named(const char *name);

/*
 * What "auto" means for the tree in folder. Sets *header to the pmu-events.h that decided it, or
 * to NULL. Returns NULL after reporting a header that fits no target.
 */
const struct target *target_detect(const char *folder, const char **header, struct diags *diags);

#endif
