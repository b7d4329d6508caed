/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Figures in words, and their values as people write them. Strings that are not const are new. */
#ifndef PMUTAB_SWEEP_VIEW_FIGURES_H
#define PMUTAB_SWEEP_VIEW_FIGURES_H

#include "tools/sweep/plan/verdict.h"

#define NUMBER_SIZE 160

/* "1,234,567" or "0.01234": whole from 1,000 on, and below that with at most so many digits. */
char *format_number(double value, int digits, char text[NUMBER_SIZE]);
/* Whether the figure grows and shrinks. Any other gets slower and faster. */
bool figure_is_size(const struct figure *figure);
/* "time: 1.2 -> 1.5 s (+25.0%, noise 1.0%)". */
char *describe_shift(const struct figure *figure, const struct gauge *gauge,
		     const struct change *change);
/* Its values at the ends, its noise, and the least shift that could have been seen. */
char *describe_gauge(const struct figure *figure, const struct gauge *gauge, uint32_t tip);

#endif
