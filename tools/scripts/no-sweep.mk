# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# In place of the rules for pmutab-sweep, in a cross build for a target that lacks its libraries.

no_sweep := $(CC) cannot link with the target's SQLite and jansson

.PHONY: no-sweep
all: no-sweep
no-sweep:
	@echo $(call quote,note: pmutab-sweep is left out: $(no_sweep)) >&2

install test test-data: $(O)/pmutab-sweep
$(O)/pmutab-sweep: FORCE
	@echo $(call quote,error: pmutab-sweep is needed: $(no_sweep)) >&2; exit 1
