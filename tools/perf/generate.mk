# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The part of pmutab.mk that changes the rules of pmu-events/Build, once we are the generator.

pmutab_gen := $(word 2,$(pmutab_choice))
pmutab_target := $(word 3,$(pmutab_choice))
pmutab_python := $(PYTHON)
pmutab_legacy := $(if $(wildcard pmu-events/make_legacy_cache.py), \
	$(OUTPUT)pmu-events/arch/common/common/legacy-cache.json)
pmutab_pretending := $(strip $(foreach flag,n q t,$(findstring $(flag),$(firstword -$(MAKEFLAGS)))))

override NO_JEVENTS := 0
# These two test the Python generator. A rule without a target is no rule.
override EMPTY_PMU_EVENTS_TEST_LOG :=
override METRIC_TEST_LOG :=
# perf's rules write with ">", so a script that fails would leave a file that looks up to date.
.DELETE_ON_ERROR:

# The tables. Their recipe is "$(PYTHON) pmu-events/jevents.py ARGUMENTS".
pmutab_settings := $(strip $(pmutab_choice) $(pmutab_route) $(pmutab_arch) $(JEVENTS_MODEL) \
	pack=$(PMUTAB_PACK) verify=$(PMUTAB_VERIFY))
pmutab_hostcc := HOSTCC=$(call pmutab_quote,$(HOSTCC))

$(pmutab_tables): private override PYTHON = PYTHON=$(call pmutab_quote,$(pmutab_python)) \
	$(pmutab_hostcc) sh $(pmutab_scripts)/generate $(pmutab_gen) $(pmutab_target) \
	$(pmutab_prefix) $(call pmutab_quote,$(pmutab_settings))
$(pmutab_tables): private override quiet_cmd_gen = GEN     $@ (pmutab, $(pmutab_target))
# "+" lets the generator ask make's jobserver for workers.
$(pmutab_tables): private override Q += $(if $(pmutab_pretending),,+)
$(pmutab_tables): $(pmutab_gen)

# They are made again when the settings have changed, or when they are not the bytes that we wrote:
# another has written them since, or a power cut has torn them.
pmutab_record := $(shell cat $(pmutab_prefix)-settings.d 2>/dev/null)
pmutab_strings := $(filter %.c,$(lastword $(pmutab_record)))
pmutab_sums := $(shell cksum $(pmutab_tables) $(pmutab_prefix).d $(pmutab_strings) 2>/dev/null)
ifneq ($(pmutab_record),$(pmutab_settings) $(pmutab_sums))
pmutab_if_unsettled := FORCE
else ifeq ($(and $(OUTPUT),$(pmutab_legacy)),)
# This notices a deleted file. Where perf reads a copy of the tree, its own rules keep that in step.
-include $(pmutab_prefix).d
endif
$(pmutab_tables): $(pmutab_if_unsettled)

# Where perf compiles a second file, that one takes the tables' text, and the two can run at once.
# With -pipe, the assembler does not wait for the compiler either.
pmutab_cflags = -pipe $(if $(filter pmu-events-string.o,$(pmu-events-y)),-DPMUTAB_TEXT_APART)
CFLAGS_pmu-events.o += $(pmutab_cflags)
CFLAGS_pmu-events-string.o += $(pmutab_cflags)
$(OUTPUT)pmu-events/pmu-events-string.o: $(pmutab_tables)

# A stock build reads this object's .cmd file too. The line makes it replace what we wrote.
pmutab_handover := $(pmutab_tables): $$(if $$(pmutab_route),,FORCE)
$(OUTPUT)pmu-events/pmu-events.o: private dep-cmd += \
	; echo $(call pmutab_quote,$(pmutab_handover)) >>$(dot-target).cmd

# The files that scripts make. With so many files, trying make's built-in rules on each takes long.
MAKEFLAGS += $(if $(pmutab_legacy),-r)
pmutab_if_no_legacy := $(if $(wildcard $(pmutab_legacy)),,FORCE)
ifeq ($(pmutab_legacy),)
# This release has none.
else ifeq ($(pmutab_route),no-python)

# JSON, where a release has it, lists files that it copies.
override GEN_JSON = $(pmutab_legacy) $(addprefix $(OUTPUT),$(JSON))
override LEGACY_CACHE_JSON :=

# Our stand-in is dated 1970, so that any build with Python replaces it.
pmutab_stamp := $(pmutab_prefix)-legacy.d
$(pmutab_tables): $(pmutab_stamp)
$(pmutab_legacy): | $(pmutab_stamp) ;
$(pmutab_stamp): pmu-events/empty-pmu-events.c $(pmutab_if_no_legacy)
	@mkdir -p $(dir $(pmutab_legacy))
	$(Q)$(pmutab_hostcc) sh $(pmutab_scripts)/legacy-events $(pmutab_gen) $(pmutab_target) >$@ && \
		TZ=UTC0 touch -t 197001010000 $@ && mv -f $@ $(pmutab_legacy) && touch $@

else ifeq ($(word 4,$(pmutab_choice))$(MAKE_RESTARTS)$(pmutab_pretending),known)

# make remakes an included file first, and then starts again. By then the runner has done the
# copies and scripts that a dry run names, and whatever it has left is made by perf's own rules.
pmutab_stamp := $(pmutab_prefix)-scripts.d
quiet_cmd_pmutab_scripts = GEN     $(OUTPUT)pmu-events/arch (pmutab)
-include $(pmutab_stamp)
$(pmutab_stamp): $(wildcard pmu-events/*.py) pmu-events/Build $(pmutab_if_unsettled) $(pmutab_if_no_legacy)
	$(call rule_mkdir)
	$(Q)$(call echo-cmd,pmutab_scripts)grep -q ':.*export' pmu-events/Build || \
		LC_ALL=C MAKEFILES= $(MAKE) -np --trace -f $(srctree)/tools/build/Makefile.build \
			quiet=silent_ $(MAKECMDGOALS) 2>/dev/null | \
		$(pmutab_gen) workers $(or $(PYTHON),python3) $(pmutab_scripts)/run_scripts.py \
			$(call pmutab_quote,$(PYTHON)) $(pmutab_prefix); touch $@

endif
