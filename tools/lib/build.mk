# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# libpmutab, static and shared. Every C file under tools/lib is part of it.

LIB_SONAME := libpmutab.so.0
LIB_OBJECTS := $(call objects,$(call sources,tools/lib))
# What a program that links $(O)/libpmutab.a needs beside it.
LIB_LIBS := -lm -pthread

all: $(O)/libpmutab.a $(O)/libpmutab.so

# Removing a source must remake the library too.
$(O)/obj/tools/lib/members: FORCE
	$(call remember,$(LIB_OBJECTS))

$(O)/libpmutab.a: $(LIB_OBJECTS) $(O)/obj/tools/lib/members
	$(call step,AR) rm -f $@ && $(AR) rcsD $@ $(LIB_OBJECTS)

$(O)/libpmutab.so.$(RELEASE): $(LIB_OBJECTS) $(O)/obj/tools/lib/members tools/lib/libpmutab.map
	$(call step,LINK) $(filter-out -static,$(LINK)) -shared -Wl,-soname,$(LIB_SONAME) \
		-Wl,--version-script,tools/lib/libpmutab.map -o $@ $(LIB_OBJECTS) $(LIB_LIBS)

$(O)/libpmutab.so: $(O)/libpmutab.so.$(RELEASE)
	$(Q)$(call record,$@ $(O)/$(LIB_SONAME)) && ln -sf $(<F) $(O)/$(LIB_SONAME) && ln -sf $(LIB_SONAME) $@
