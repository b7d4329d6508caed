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
		-Wl,--wrap=fork,--wrap=sched_getaffinity,--wrap=file_read,--wrap=write,--wrap=madvise \
		-Wl,--wrap=fsync,--wrap=rename

# The dumper, ready to link for the targets that most tests use.
stand_in_header := tests/perf/include/pmu-events/pmu-events.h
$(O)/obj/tests/perf/%/settings.h: tools/perf/dump/settings $(stand_in_header) $(GEN)
	$(call step,GEN) $(GEN) --target $* none none arch $(@D)/empty.c && \
		HOSTCC='$(HOSTCC)' sh $< $(stand_in_header) $(@D)/empty.c >$@

define dumper
TEST_HELPERS += $(1)/dumper.a
$(1)/%.o: tools/perf/dump/%.c $(1)/settings.h $(O)/obj/flags
	$$(call step,CC) $$(COMPILE) -include $(1)/settings.h $(PERF_STAND_INS) -MMD -MP -c -o $$@ $$<
$(1)/dumper.a: $(patsubst tools/perf/dump/%.c,$(1)/%.o,$(wildcard tools/perf/dump/*.c))
	$$(call step,AR) rm -f $$@ && $$(AR) rcs $$@ $$^
endef
$(foreach target,perf-7.3 perf-6.12 perf-6.1,$(eval $(call dumper,$(O)/obj/tests/perf/$(target))))
dumper_lint_flags = $(PERF_STAND_INS) \
	-include templates/perf/traits.h -D'EVENT_MEMBERS(X)=X(name) X(perpkg)' -D'METRIC_MEMBERS(X)=X(pmu)'
$(O)/lint/tests/perf/%: LINT_FLAGS = $(dumper_lint_flags)
$(O)/lint/tools/perf/%: LINT_FLAGS = $(dumper_lint_flags)

.PHONY: conformance test-perf
conformance: $(GEN) ## compare every value with that of jevents.py: LINUX=TREE
	$(Q)$(TEST_ENV) V=1 tests/run tests/conformance/run

test-perf: $(GEN) ## build perf with and without the drop-in, and compare them: LINUX=TREE
	$(Q)$(TEST_ENV) V=1 tests/run tests/perf/builds tests/perf/drivers
