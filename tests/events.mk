# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Events, metrics, counters and the native tables.

# tests/events/tree on top of our own tables, packed.
$(O)/obj/tests/events/tree.c: $(GEN)
	$(call step,GEN) $(GEN) --target native --pack --depfile $@.d --base arch all all tests/events/tree $@
$(O)/obj/tests/events/tree.o: $(O)/obj/tests/events/tree.c $(O)/obj/flags
	$(call step,CC) $(COMPILE) -c -o $@ $<

probe_objects := $(call objects,tests/events/probe.c tests/events/kernel.c)
TEST_HELPERS += $(O)/tests/events-probe $(O)/tests/events-probe-tree $(probe_objects) \
	$(O)/obj/tests/events/expr-oracle.o
$(O)/tests/events-probe: $(probe_objects) $(TABLE_OBJECTS) $(O)/libpmutab.a
	$(call step,LINK) $(LINK) -o $@ $^ $(LIB_LIBS)
$(O)/tests/events-probe-tree: $(probe_objects) $(O)/obj/tests/events/tree.o $(O)/libpmutab.a
	$(call step,LINK) $(LINK) -o $@ $^ $(LIB_LIBS)

# pmutab without its tables.
TEST_HELPERS += $(O)/obj/tests/events/cli.a
$(O)/obj/tests/events/cli.a: $(CLI_OBJECTS) $(call objects,$(common_sources))
	$(call step,AR) rm -f $@ && $(AR) qcs $@ $^

event_units := $(addprefix $(O)/tests/unit/events/,cpuid catalog regions)
UNIT_TESTS += $(event_units)
$(event_units): $(O)/tests/unit/%: $(O)/obj/tests/unit/%.o $(O)/obj/tests/events/tree.o \
		$(O)/obj/tests/unit/alloc/heap.o $(O)/libpmutab.a
	$(call step,LINK) $(LINK) -o $@ $^ -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup \
		$(LIB_LIBS) -lcmocka

.PHONY: test-pmu
test-pmu: $(GEN) ## count on the PMUs that QEMU emulates, under Debian's kernels
	$(Q)$(TEST_ENV) V=1 tests/run tests/pmu/run
