/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The web page's plots. */
#ifndef PMUTAB_SWEEP_VIEW_PLOT_H
#define PMUTAB_SWEEP_VIEW_PLOT_H

#include "tools/sweep/view/words.h"

/* Each figure along the history, as an inline SVG with its caption. */
void put_plots(FILE *out, const struct session *session);

#endif
