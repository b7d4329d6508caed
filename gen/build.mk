# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# pmutab-gen, a host program on libc and jansson.

GEN := $(O)/pmutab-gen
JANSSON_LIBS ?= -ljansson

templates := $(sort $(wildcard templates/*.[ch] templates/*/*.[ch])) tools/lib/tables/unpack.h \
	arch/pmus-x86.json
gen_objects := $(call host_objects,$(call sources,gen)) $(O)/host/templates.o
# What it shares with the library: reading text, cgroups, CPU ids, and building a topology.
gen_library_sources := $(addprefix tools/lib/,base/error.c base/text.c cgroup/mounts.c \
	cpuid/cpuid.c cpuid/identify.c cpuid/pattern.c cpuset/cpuset.c cpuset/cpulist.c \
	topology/draft.c topology/layout.c topology/tree.c)
gen_base_objects := $(call host_objects,$(common_sources) $(gen_library_sources))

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
