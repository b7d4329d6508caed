# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Makes an unpatched perf generate its event tables with pmutab-gen:
#
#	MAKEFILES=/absolute/path/to/pmutab.mk make -C tools/perf
#
# PMUTAB_PACK=1       compresses the tables
# PMUTAB_VERIFY=1     also runs jevents.py, and fails if the values differ
# PMUTAB_TARGET=...   generates for that release, whatever the tree is
# PMUTAB_NO_PYTHON=1  runs no Python, and leaves out the metrics that scripts make
# PMUTAB_GEN=...      names the generator
#
# perf's top Makefile passes no variables down, but every make reads MAKEFILES before its own files.

# perf's top Makefile has a rule for any name, and would run a whole build to remake this file.
$(lastword $(MAKEFILE_LIST)): ;

# perf replaces HOSTCFLAGS with its warnings, so the outermost make keeps the user's.
ifeq ($(origin pmutab_hostcflags),undefined)
export pmutab_hostcflags := $(HOSTCFLAGS)
endif

ifneq ($(obj),pmu-events)

# Otherwise perf's configuration stops where there is no Python.
ifeq ($(PMUTAB_NO_PYTHON),1)
override NO_JEVENTS := 1
endif

else # This is the make that reads pmu-events/Build.

pmutab_quote = '$(subst ','\'',$(1))'

# This file lies in a checkout, or in an installation that may have been moved.
pmutab_here := $(abspath $(dir $(lastword $(MAKEFILE_LIST))))
pmutab_top := $(abspath $(pmutab_here)/../..)
pmutab_checkout := $(wildcard $(pmutab_top)/tools/perf/pmutab.mk)
pmutab_scripts := $(pmutab_here)$(if $(pmutab_checkout),,/perf)

# SRCARCH is in this file, which perf's makefiles read only after ours.
-include $(OUTPUT).config-detected

pmutab_tables := $(OUTPUT)pmu-events/pmu-events.c
pmutab_arch := $(or $(JEVENTS_ARCH),$(SRCARCH))
# Our own files are named so that perf's "make clean" removes them.
pmutab_prefix := $(OUTPUT)pmu-events/.pmutab

# perf sets NO_JEVENTS unasked for an architecture that has no events. That leaves no route for us.
ifeq ($(PMUTAB_NO_PYTHON),1)
pmutab_route := $(if $(wildcard pmu-events/arch/$(SRCARCH)/mapfile.csv),no-python)
else
pmutab_route := $(if $(filter 1,$(NO_JEVENTS)),,python)
endif

# The answer is "use GENERATOR TARGET KIND", "stock REASON" or "error MESSAGE".
ifneq ($(pmutab_route),)
pmutab_choice := $(shell PMUTAB_GEN=$(call pmutab_quote,$(PMUTAB_GEN)) \
	PMUTAB_TARGET=$(call pmutab_quote,$(PMUTAB_TARGET)) MAKE=$(call pmutab_quote,$(MAKE)) \
	HOSTCC=$(call pmutab_quote,$(HOSTCC)) HOSTCFLAGS=$(call pmutab_quote,$(pmutab_hostcflags)) \
	HOSTLDFLAGS=$(call pmutab_quote,$(HOSTLDFLAGS)) \
	PMUTAB_VERIFY=$(filter 1,$(PMUTAB_VERIFY)) PMUTAB_NO_PYTHON=$(filter 1,$(PMUTAB_NO_PYTHON)) \
	sh $(pmutab_scripts)/choose $(pmutab_top) $(pmutab_prefix)-gen.cmd)
pmutab_reason := $(wordlist 2,$(words $(pmutab_choice)),$(pmutab_choice))
ifeq ($(firstword $(pmutab_choice)),error)
$(error pmutab: $(pmutab_reason))
else ifneq ($(firstword $(pmutab_choice)),use)
$(info pmutab: $(if $(filter python,$(pmutab_route)),perf's own generator runs,the build is a stock one with NO_JEVENTS=1): $(pmutab_reason))
pmutab_route :=
endif
endif

ifeq ($(pmutab_route),)
# The build is a stock one, but it must not take our earlier tables for its own.
ifneq ($(shell head -n 2 $(pmutab_tables) 2>/dev/null | grep pmutab),)
$(pmutab_tables): FORCE
endif
else
include $(pmutab_scripts)/generate.mk
endif

endif
