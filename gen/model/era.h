/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The Linux releases whose readings of a tree differ. Tables say in which era a row begins. */
#ifndef PMUTAB_GEN_MODEL_ERA_H
#define PMUTAB_GEN_MODEL_ERA_H

enum era {
	ERA_6_1,
	ERA_6_12,
	ERA_7_3,
	ERA_COUNT
};

#endif
