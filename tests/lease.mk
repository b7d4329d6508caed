# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Leases, jobs and the host sampler.

lease_units := $(addprefix $(O)/tests/unit/lease/,config hierarchy holder offer record sampling)
UNIT_TESTS += $(lease_units)

$(lease_units): $(O)/tests/unit/%: $(O)/obj/tests/unit/%.o
	$(call step,LINK) $(LINK) -o $@ $(filter %.o,$^) $(O)/libpmutab.a $(LIB_LIBS) -lcmocka
$(lease_units): $(O)/libpmutab.a
$(O)/tests/unit/lease/offer: $(O)/obj/tests/unit/alloc/machines.o

lease_helpers := $(O)/tests/workload $(O)/tests/compete $(O)/tests/example-lease
TEST_HELPERS += $(lease_helpers)

$(O)/tests/workload: $(O)/obj/tests/lease/workload.o
$(O)/tests/compete: $(O)/obj/tests/lease/compete.o
$(O)/tests/example-lease: $(O)/obj/tools/Documentation/examples/lease.o $(O)/libpmutab.a
$(lease_helpers):
	$(call step,LINK) $(LINK) -o $@ $^ $(LIB_LIBS)

.PHONY: test-vm
test-vm: $(O)/pmutab $(lease_helpers) ## test leases on Debian's kernels under QEMU
	$(Q)$(TEST_ENV) V=1 tests/run tests/vm/run
