# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The generator's tests, its conformance with jevents.py, and builds of the real perf.

gen_tests := $(patsubst tests/%.c,$(O)/tests/%,$(wildcard tests/unit/gen/*.c))
UNIT_TESTS += $(gen_tests)
$(gen_tests): $(O)/tests/%: $(O)/host/tests/%.o $(GEN_ARCHIVE)
	$(call step,HOSTLD) $(HOST_LINK) -o $@ $^ $(JANSSON_LIBS) -lcmocka -pthread

UNIT_TESTS += $(O)/tests/gen/marks-agree
$(O)/tests/gen/marks-agree: $(O)/host/tests/gen/marks-agree.o $(GEN_ARCHIVE)
	$(call step,HOSTLD) $(HOST_LINK) -o $@ $^

# Link-time optimisation would join the calls before they can be wrapped.
TEST_HELPERS += $(O)/tests/gen/faulty-gen
$(O)/host/gen/os/files.o $(O)/host/tests/gen/faults.o: OBJECT_FLAGS = -fno-lto
$(O)/tests/gen/faulty-gen: $(O)/host/gen/main.o $(O)/host/tests/gen/faults.o $(GEN_ARCHIVE)
	$(call step,HOSTLD) $(HOST_LINK) -o $@ $^ $(JANSSON_LIBS) \
		-Wl,--wrap=fork,--wrap=sched_getaffinity,--wrap=file_read,--wrap=write,--wrap=madvise

# The dumper, against our own declarations of each perf.
define dumper
TEST_HELPERS += $(O)/obj/tests/perf/dumper-$(1).a
$(O)/obj/tests/perf/%-$(1).o: tests/perf/%.c $(O)/obj/flags
	$$(call step,CC) $$(COMPILE) -Itests/perf/include -DPERF_VERSION=$(1) -MMD -MP -c -o $$@ $$<
$(O)/obj/tests/perf/dumper-$(1).a: $(patsubst %,$(O)/obj/tests/perf/%-$(1).o,dump mock print probe)
	$$(call step,AR) rm -f $$@ && $$(AR) rcs $$@ $$^
endef
$(foreach version,703 612 601,$(eval $(call dumper,$(version))))
$(O)/lint/tests/perf/%: LINT_FLAGS = -Itests/perf/include -DPERF_VERSION=703

.PHONY: conformance test-perf
conformance: $(GEN) ## compare every value with that of jevents.py: LINUX=TREE
	$(Q)$(TEST_ENV) V=1 tests/run tests/conformance/run

test-perf: $(GEN) ## build perf with and without the drop-in, and compare them: LINUX=TREE
	$(Q)$(TEST_ENV) V=1 tests/run tests/perf/builds
