# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Makes an unpatched perf generate its event tables with pmutab-gen:
#
#	MAKEFILES=/absolute/path/to/pmutab.mk make -C tools/perf
#
# PMUTAB_PACK=1   compresses the tables
# PMUTAB_GEN=...  names the generator
# NO_JEVENTS=1    needs no Python, and leaves out the events and metrics that scripts make
#
# perf's top Makefile passes no variables down, but MAKEFILES reaches every sub-make. This file
# acts only in the one that reads pmu-events/Build.
ifeq ($(obj),pmu-events)

# This file lies in a checkout, or in an installation that may have been moved.
pmutab_top := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))../..)
ifneq ($(wildcard $(pmutab_top)/tools/perf/pmutab.mk),)
PMUTAB_GEN ?= $(pmutab_top)/build/pmutab-gen
else
PMUTAB_GEN ?= $(firstword $(wildcard $(pmutab_top)/bin/pmutab-gen @bindir@/pmutab-gen) pmutab-gen)
endif
pmutab_gen := $(if $(findstring /,$(PMUTAB_GEN)),$(PMUTAB_GEN),$(shell command -v $(PMUTAB_GEN)))
ifeq ($(pmutab_gen),)
$(error pmutab: there is no $(PMUTAB_GEN) on PATH)
endif

# SRCARCH is in this file, which perf's makefiles read only after ours.
-include $(OUTPUT).config-detected

# These two are named so that perf's "make clean" removes them.
pmutab_depfile := $(OUTPUT)pmu-events/.pmutab.d
pmutab_settings := $(OUTPUT)pmu-events/.pmutab-settings.d

pmutab_command := $(pmutab_gen) $(if $(filter 1,$(PMUTAB_PACK)),--pack) --depfile $(pmutab_depfile)
pmutab_tables := $(OUTPUT)pmu-events/pmu-events.c
pmutab_arch := $(or $(JEVENTS_ARCH),$(SRCARCH))
pmutab_model := $(or $(JEVENTS_MODEL),all)
pmutab_linux_6_1 := $(shell grep -q 'struct pmu_metric ' pmu-events/pmu-events.h || echo 1)

ifeq ($(NO_JEVENTS),1)
ifneq ($(pmutab_linux_6_1),)
$(error pmutab: the build of Linux 6.1 takes no tables with NO_JEVENTS=1)
endif
# perf copies this file to its tables. It also sets NO_JEVENTS for an architecture without events.
pmutab_tables := $(OUTPUT)pmu-events/pmu-events-pmutab.c
override EMPTY_PMU_EVENTS_C := $(pmutab_tables)
ifeq ($(JEVENTS_ARCH)$(wildcard pmu-events/arch/$(SRCARCH)/mapfile.csv),)
pmutab_arch := none
endif
$(pmutab_tables):
	$(Q)$(call echo-cmd,gen)$(pmutab_command) $(pmutab_arch) $(pmutab_model) pmu-events/arch $@
else
# The recipe is "$(PYTHON) $(JEVENTS_PY) ARGUMENTS". Its prerequisites still need the real Python.
$(pmutab_tables): private override PYTHON :=
$(pmutab_tables): private override JEVENTS_PY := $(pmutab_command)
ifneq ($(pmutab_linux_6_1),)
$(pmutab_tables): private override JEVENTS_ARCH := $(pmutab_arch) $(pmutab_model)
endif
# These two test the Python generator. A rule without a target is no rule.
override EMPTY_PMU_EVENTS_TEST_LOG :=
override METRIC_TEST_LOG :=
endif

$(pmutab_tables): $(pmutab_gen) $(pmutab_settings)
-include $(pmutab_depfile)

# Touched when the settings change, or when a stock build has written the tables since.
pmutab_state := $(pmutab_command) $(pmutab_arch) $(pmutab_model) $(NO_JEVENTS)
.PHONY: pmutab-always
$(pmutab_settings): pmutab-always
	@mkdir -p $(@D); { echo '# $(pmutab_state)' | cmp -s - $@ && \
		head -n 2 $(OUTPUT)pmu-events/pmu-events.c | grep -q pmutab; } 2>/dev/null || \
		echo '# $(pmutab_state)' >$@

# A checkout that was never built is built now, without the compiler and flags meant for perf.
ifeq ($(wildcard $(pmutab_gen)),)
$(pmutab_top)/build/pmutab-gen:
	$(Q)env -i PATH="$$PATH" $(MAKE) -s -C $(pmutab_top) gen HOSTCC='$(or $(HOSTCC),cc)'
endif

endif
