# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The tables that pmutab is built with.

TABLE_OBJECTS := $(O)/libpmutab-tables.a

all: $(O)/libpmutab-tables.a

$(O)/libpmutab-tables.a: $(O)/obj/arch/empty.o
	$(call step,AR) rm -f $@ && $(AR) rcsD $@ $^
