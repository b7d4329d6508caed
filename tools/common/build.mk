# What the three programs share. The library never links it.

common_sources := $(call sources,tools/common)
COMMON_ARCHIVE := $(O)/obj/tools/common/common.a

$(COMMON_ARCHIVE): $(call objects,$(common_sources))
	$(call step,AR) rm -f $@ && $(AR) rcsD $@ $^
