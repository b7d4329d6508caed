# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The version, installing, the tarball and the Debian packages.

prefix ?= $(or $(PREFIX),/usr/local)
exec_prefix ?= $(prefix)
bindir ?= $(exec_prefix)/bin
libdir ?= $(exec_prefix)/lib
includedir ?= $(prefix)/include
datadir ?= $(prefix)/share
mandir ?= $(datadir)/man
docdir ?= $(datadir)/doc/pmutab
pkgconfigdir ?= $(libdir)/pkgconfig
cmakedir ?= $(libdir)/cmake/pmutab
bashcompdir ?= $(datadir)/bash-completion/completions
zshcompdir ?= $(datadir)/zsh/site-functions
LDCONFIG ?= ldconfig

source_version = $(shell sh tools/scripts/version $(RELEASE) $(O)/version)

$(O)/version: FORCE | $(AFTER_DEPS)
	$(call remember,$(source_version))

# Only what answers --version knows the commit, so that a new commit rebuilds little.
version_objects := $(call host_objects,gen/main.c) \
	$(call objects,gen/main.c tools/cli/main.c tools/sweep/main.c)
$(version_objects): $(O)/version
$(version_objects): private OBJECT_FLAGS += -UPMUTAB_VERSION -DPMUTAB_VERSION="\"$$(cat $(O)/version)\""

# A cross build runs the host's generator, and installs one for the target.
ifeq ($(HOSTCC),$(CC))
installed_gen := $(GEN)
else
installed_gen := $(O)/obj/pmutab-gen
$(O)/obj/templates.o: $(O)/host/templates.c gen/emit/template.h $(O)/obj/flags
	$(call step,CC) $(COMPILE) -c -o $@ $<
$(installed_gen): $(patsubst $(O)/host/%,$(O)/obj/%,$(gen_objects) $(gen_base_objects))
	$(call step,LINK) $(LINK) -o $@ $^ $(JANSSON_LIBS)
endif

install_settings := O DESTDIR RELEASE LIB_SONAME LIB_LIBS LDCONFIG installed_gen prefix bindir \
	libdir includedir datadir mandir docdir pkgconfigdir cmakedir bashcompdir zshcompdir
installer = $(foreach name,$(install_settings),$(name)=$(call quote,$($(name)))) \
	sh tools/packaging/install

.PHONY: install install-gen uninstall version dist deb
install: all $(installed_gen) ## install everything: prefix=DIR libdir=DIR DESTDIR=DIR
	$(Q)$(installer) install generator tools library manual

install-gen: $(installed_gen) ## install only pmutab-gen, its make fragments and its data
	$(Q)$(installer) install generator

uninstall: ## remove what "install" put in, given the same folders
	$(Q)$(installer) uninstall generator tools library manual

version: ## print the version of these sources
	@echo $(source_version)

dist: | $(AFTER_DEPS) ## pack the last commit into a reproducible tarball
	$(Q)sh tools/packaging/dist $(source_version) $(O)

deb: | $(AFTER_DEPS) ## build the Debian packages
	$(Q)sh tools/packaging/deb $(source_version) $(O)
