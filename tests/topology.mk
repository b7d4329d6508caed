# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# CPU sets, discovery and the allocator.

topology_units := $(addprefix $(O)/tests/unit/,topology/cpuset topology/queries topology/discover \
	alloc/cases alloc/brute-force alloc/sequences)
alloc_support := $(call objects,tests/unit/alloc/machines.c tests/unit/alloc/rank.c)
UNIT_TESTS += $(topology_units)

$(topology_units): $(O)/tests/unit/%: $(O)/obj/tests/unit/%.o $(alloc_support) $(O)/libpmutab.a
	$(call step,LINK) $(LINK) -o $@ $^ $(WRAP) $(LIB_LIBS) -lcmocka

# These two count or fail the library's allocations.
heap_wrap := -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup
heap_users := $(O)/tests/unit/topology/discover $(O)/tests/unit/alloc/sequences
$(heap_users): WRAP := $(heap_wrap)
$(heap_users): $(O)/obj/tests/unit/alloc/heap.o

TEST_HELPERS += $(O)/tests/cpumanager
$(O)/tests/cpumanager: $(O)/obj/tests/unit/alloc/cpumanager.o $(alloc_support) $(O)/libpmutab.a
	$(call step,LINK) $(LINK) -o $@ $^ $(LIB_LIBS) -ljansson

bench: $(O)/tests/bench-alloc
$(O)/tests/bench-alloc: $(call objects,tests/bench/alloc.c tests/unit/alloc/heap.c) $(alloc_support) \
		$(O)/libpmutab.a
	$(call step,LINK) $(LINK) -o $@ $^ $(heap_wrap) $(LIB_LIBS)
