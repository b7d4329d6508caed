# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The one entry point. Each folder's build.mk adds its own rules; "make help" lists the targets.

O ?= build
override O := $(patsubst %/,%,$(O))
RELEASE := 0.1.0

# Its long form would land among the one-letter flags, and read as -s there.
MAKEFLAGS += -r
.DELETE_ON_ERROR:
.SECONDARY:
.DEFAULT_GOAL := all

include tools/scripts/toolchain.mk

.PHONY: all deps clean help
all: ## build the programs and the library

deps: ## install the packages that are missing for building and testing
	@sh tools/scripts/install-deps $(MAKECMDGOALS)

clean: ## remove what the build made
	$(if $(or $(wildcard $(O)/Makefile),$(filter $(addsuffix /%,$(realpath $(O))),$(CURDIR)/)), \
		$(error $(O) is not pmutab's build folder alone, so it is not removed))
	$(Q)sh tools/scripts/clean $(call quote,$(O))

help: ## list these targets
	@sed -n 's/^\([a-z][a-z-]*\):.*## /\1|/p' $(filter-out %.d,$(MAKEFILE_LIST)) | \
		awk -F'|' '{ printf "  %-18s %s\n", $$1, $$2 }'
	@echo 'Variables: O CC HOSTCC CROSS_COMPILE LLVM=1 CFLAGS V=1 EVENTS LINUX SHARED prefix libdir DESTDIR'

include tools/common/build.mk gen/build.mk tools/lib/build.mk arch/build.mk tools/cli/build.mk
include $(if $(call target_lacks,-lsqlite3 -ljansson),tools/scripts/no-sweep.mk,tools/sweep/build.mk)
include tools/packaging/build.mk
include tests/build.mk
include tools/scripts/lint.mk

-include $(shell find $(O)/host $(O)/obj $(O)/lint -name '*.d' 2>/dev/null)
