# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Fuzz targets. Each tests/fuzz/NAME.c is linked with libFuzzer for "make fuzz", and with a plain
# main for "make test". A NAME that starts with gen-, sweep- or cli- tests that program, and any
# other the library.

FUZZ_SECONDS ?= 600
fuzz_names := $(filter-out replay,$(basename $(notdir $(wildcard tests/fuzz/*.c))))
fuzz_programs = $(addprefix $(O)/tests/fuzz/,$(1))
fuzz_main = $(if $(LIBFUZZER),,$(O)/$(1)/tests/fuzz/replay.o)
fuzz_link_flags := $(if $(LIBFUZZER),-fsanitize=fuzzer)
TEST_HELPERS += $(call fuzz_programs,$(fuzz_names))

$(call fuzz_programs,$(filter gen-%,$(fuzz_names))): $(O)/%: $(O)/host/%.o $(call fuzz_main,host) \
		$(GEN_ARCHIVE)
	$(call step,HOSTLD) $(HOST_LINK) $(fuzz_link_flags) -o $@ $^ $(JANSSON_LIBS)

$(call fuzz_programs,$(filter sweep-%,$(fuzz_names))): $(O)/%: $(O)/obj/%.o $(call fuzz_main,obj) \
		$(SWEEP_ARCHIVES)
	$(call step,LINK) $(LINK) $(fuzz_link_flags) -o $@ $^ $(SWEEP_LIBS)

$(call fuzz_programs,$(filter cli-%,$(fuzz_names))): $(O)/%: $(O)/obj/%.o $(call fuzz_main,obj) \
		$(O)/obj/tests/events/cli.a $(O)/libpmutab.a
	$(call step,LINK) $(LINK) $(fuzz_link_flags) -o $@ $^ $(LIB_LIBS)

$(call fuzz_programs,$(filter-out gen-% sweep-% cli-%,$(fuzz_names))): $(O)/%: $(O)/obj/%.o \
		$(call fuzz_main,obj) $(TABLE_OBJECTS) $(O)/libpmutab.a
	$(call step,LINK) $(LINK) $(fuzz_link_flags) -o $@ $^ $(LIB_LIBS)

# libFuzzer needs every object built its way, so it has a build folder of its own.
.PHONY: fuzz
ifeq ($(LIBFUZZER),)
fuzz: ## run each fuzzer under ASan and UBSan: FUZZ_SECONDS=600 ONLY=WORD; needs clang
	$(Q)$(MAKE) --no-print-directory fuzz LIBFUZZER=1 O=$(O)/fuzz CC=clang HOSTCC=clang SANITIZE=1 \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link'
else
fuzz_runs := $(addprefix fuzz-,$(call select,$(fuzz_names)))
.PHONY: $(fuzz_runs)
fuzz: $(fuzz_runs)
	$(if $^,,$(error ONLY selects none of $(fuzz_names)))
$(fuzz_runs): fuzz-%: $(O)/tests/fuzz/%
	$(Q)$(call record,$(O)/runs) && tests/fuzz/run $(O)/runs $(FUZZ_SECONDS) $<
endif
