# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The test programs of pmutab-sweep.

sweep_tests := $(addprefix $(O)/tests/unit/sweep/,taskfile output search chance noise memory statistics compare)
sweep_helpers := $(O)/tests/unit/sweep/cases
UNIT_TESTS += $(sweep_tests)
TEST_HELPERS += $(sweep_helpers)

$(sweep_tests) $(sweep_helpers): $(O)/%: $(O)/obj/%.o $(call objects,tests/unit/sweep/world.c \
		tests/unit/sweep/noises.c tools/cli/compare/verdict.c) $(SWEEP_ARCHIVES)
	$(call step,LINK) $(LINK) -o $@ $^ -lcmocka $(SWEEP_LIBS)
