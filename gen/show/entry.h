/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Prints an event's or a metric's final values, each with the lines that it came from. */
#ifndef PMUTAB_GEN_SHOW_ENTRY_H
#define PMUTAB_GEN_SHOW_ENTRY_H

#include "gen/analysis/names.h"

/* The symbol is one of the names. */
void show_symbol(const struct names *names, const struct symbol *symbol);

#endif
