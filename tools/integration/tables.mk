# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Lets another project's Makefile compile a JSON tree into an object for libpmutab:
#
#	include $(shell pkg-config --variable=tables_mk pmutab)
#	$(call pmutab_tables,build/board.o,events)
#	build/board.o: PMUTAB_ARCH = arm64
#
# It is built again when the tree no longer gives these tables, or when a setting or the generator
# changes. Set these for all objects or, as above, for one:
#
# PMUTAB_ARCH    a folder of the tree; by default all
# PMUTAB_MODELS  folders of that architecture; by default all
# PMUTAB_FLAGS   for the generator: --pack, --base $(PMUTAB_TREE)
# PMUTAB_SYMBOL  the function that returns the tables; by default pmutab_builtin_tables

ifndef pmutab_tables

# This file lies in a checkout, or in an installation that may have been moved.
pmutab_folder := $(abspath $(dir $(lastword $(MAKEFILE_LIST))))
pmutab_top := $(abspath $(pmutab_folder)/../..)
pmutab_generators := $(pmutab_top)/bin/pmutab-gen @bindir@/pmutab-gen $(pmutab_top)/build/pmutab-gen
PMUTAB_GEN ?= $(firstword $(wildcard $(pmutab_generators)) pmutab-gen)
PMUTAB_TREE := $(firstword $(wildcard $(pmutab_folder)/arch $(pmutab_top)/arch))

pmutab_comma := ,
pmutab_quote = '$(subst ','\'',$(1))'
pmutab_models = $(subst $() ,$(pmutab_comma),$(or $(strip $(PMUTAB_MODELS)),all))
pmutab_arguments = --target native $(PMUTAB_FLAGS) $(or $(PMUTAB_ARCH),all) $(pmutab_models)
pmutab_generate = $(PMUTAB_GEN) $(pmutab_arguments)
pmutab_compile = $(CC) $(CPPFLAGS) $(CFLAGS) $(PMUTAB_SYMBOL:%=-DPMUTAB_TABLES=%)

# $(call pmutab_remember,TREE) touches its target only when the settings or the generator differ, or
# the tables are not those of the tree. Dates would not tell a torn file, nor a package's generator
# that is older than the tables and still new.
pmutab_remember = @mkdir -p $(@D); \
	now=$$(printf '%s\n' $(call pmutab_quote,$(pmutab_generate) $(1) $(pmutab_compile)); \
		cksum <"$$(command -v $(firstword $(PMUTAB_GEN)))") || \
		{ echo 'pmutab: cannot find $(PMUTAB_GEN); set PMUTAB_GEN' >&2; exit 1; }; \
	{ [ "$$now" = "$$(cat $@ 2>/dev/null)" ] && \
		$(PMUTAB_GEN) --verify $(pmutab_arguments) $(call pmutab_quote,$(1)) \
		$(@:.settings=.c) 2>/dev/null; } || \
		printf '%s\n' "$$now" >$@

# $(1) is the object without .o, $(2) the tree. The default goal stays the including file's.
define pmutab_rules
pmutab_goal := $$(.DEFAULT_GOAL)
$(1).o: $(1).pmutab.c
	$$(pmutab_compile) -c -o $$@ $$<
$(1).pmutab.c: $(1).pmutab.settings
	$$(pmutab_generate) $(call pmutab_quote,$(2)) $$@
$(1).pmutab.settings: pmutab-always
	$$(call pmutab_remember,$(2))
.DEFAULT_GOAL := $$(pmutab_goal)
endef

.PHONY: pmutab-always
pmutab_tables = $(if $(and $(filter %.o,$(1)),$(strip $(2))),, \
	$(error usage: $$(call pmutab_tables,OBJECT.o,TREE)))$(eval \
	$(call pmutab_rules,$(basename $(strip $(1))),$(strip $(2))))

endif
