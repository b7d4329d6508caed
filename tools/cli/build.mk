# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The pmutab program. Every C file under tools/cli is part of it.

# TABLE_OBJECTS, the compiled tables, comes from arch/build.mk.
CLI_OBJECTS := $(call objects,$(call sources,tools/cli))

all: $(O)/pmutab

$(O)/pmutab: $(CLI_OBJECTS) $(COMMON_ARCHIVE) $(TABLE_OBJECTS) $(O)/libpmutab.a
	$(call step,LINK) $(LINK) -o $@ $^ $(LIB_LIBS)
