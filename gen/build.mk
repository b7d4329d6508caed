# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# pmutab-gen, a host program on libc and jansson.

GEN := $(O)/pmutab-gen
JANSSON_LIBS ?= -ljansson

templates := $(sort $(wildcard templates/*.[ch] templates/*/*.[ch])) tools/lib/base/unpack.h
gen_objects := $(call host_objects,$(call sources,gen)) $(O)/host/templates.o
gen_base_objects := $(call host_objects,$(call sources,tools/lib/base))

$(O)/host/templates.c: gen/emit/embed.awk $(templates) | $(AFTER_DEPS)
	$(call step,EMBED) awk -f $^ >$@

$(O)/host/templates.o: $(O)/host/templates.c gen/emit/template.h $(O)/host/flags
	$(call step,HOSTCC) $(HOST_COMPILE) -c -o $@ $<

# An archive, so that the generator and each test link only what they use.
GEN_ARCHIVE := $(O)/host/libgen.a
$(GEN_ARCHIVE): $(filter-out %/gen/main.o,$(gen_objects)) $(gen_base_objects)
	$(call step,AR) rm -f $@ && $(HOSTAR) qcs $@ $^

$(GEN): $(O)/host/gen/main.o $(GEN_ARCHIVE)
	$(call step,HOSTLD) $(HOST_LINK) -o $@ $^ $(JANSSON_LIBS)

.PHONY: gen
gen: $(GEN) ## build pmutab-gen alone, which needs only jansson
all: gen

# In place of perf's headers.
PERF_STAND_INS := -Itests/perf/include -Itools/perf/dump
$(O)/lint/templates/perf/%: LINT_FLAGS = $(PERF_STAND_INS)
