# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The tables that pmutab is built with: those of this folder, under those of EVENTS=DIR if that is
# given. PACK=1 compresses their text.

TABLE_OBJECTS := $(O)/libpmutab-tables.a

all: $(O)/libpmutab-tables.a

table_arguments := --target native $(if $(filter-out 0,$(PACK)),--pack) \
	$(if $(EVENTS),--base arch all all $(call quote,$(EVENTS)),all all arch)

$(O)/obj/arch/arguments: FORCE
	$(call remember,$(table_arguments))

$(O)/obj/arch/tables.c: $(GEN) $(O)/obj/arch/arguments
	$(call step,GEN) $(GEN) --depfile $@.d $(table_arguments) $@

$(O)/obj/arch/tables.o: $(O)/obj/arch/tables.c $(O)/obj/flags
	$(call step,CC) $(COMPILE) -c -o $@ $<

$(O)/libpmutab-tables.a: $(O)/obj/arch/tables.o
	$(call step,AR) rm -f $@ && $(AR) rcsD $@ $^

.PHONY: demo
demo: $(GEN) $(O)/pmutab ## go from JSON to tables to a look-up to an allocation
	$(Q)tools/scripts/demo $(O)
