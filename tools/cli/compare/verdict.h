/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* When to look at the runs so far, and what they then show. It does no I/O. */
#ifndef PMUTAB_CLI_COMPARE_VERDICT_H
#define PMUTAB_CLI_COMPARE_VERDICT_H

#include <stdbool.h>
#include <stddef.h>

#define FIRST_LOOK 8 /* rounds: fewer can show no difference */

enum verdict {
	VERDICT_INCONCLUSIVE,
	VERDICT_SAME,
	VERDICT_SLOWER, /* higher */
	VERDICT_FASTER,
};

/* Of the later command's figure to the first one's. A number that is not known is NaN. */
struct judgement {
	double ratio, low, high;
	enum verdict verdict;
};

struct rules {
	double threshold; /* a difference that is surely below this fraction is none */
	size_t comparisons; /* of commands, which share the risk of a false verdict */
	bool looks_once; /* the number of rounds was fixed beforehand */
};

/* Whether it is time to see if the answer is clear. */
bool is_look(size_t rounds);

/*
 * The values of each round, of which NaN leaves the round out. While more rounds can follow, which
 * @is_last denies, a doubt is reason enough not to say "same".
 */
struct judgement judge(const double *first, const double *later, size_t rounds,
		       const struct rules *rules, bool is_last);

const char *verdict_name(enum verdict verdict);

#endif
