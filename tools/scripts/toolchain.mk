# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Compilers, flags, and the rules that compile for the host ($(O)/host) and the target ($(O)/obj).

# As in Linux, LLVM is 1, a version such as -14, or a folder with its '/'.
llvm_tool = $(filter %/,$(LLVM))$(1)$(filter -%,$(LLVM))

ifneq ($(LLVM),)
default_cc := $(call llvm_tool,clang)$(if $(CROSS_COMPILE), --target=$(notdir $(CROSS_COMPILE:-=)))
default_hostcc := $(call llvm_tool,clang)
default_ar := $(call llvm_tool,llvm-ar)
else
default_cc := $(if $(CROSS_COMPILE),$(CROSS_COMPILE)gcc,cc)
default_hostcc := cc
default_ar := $(CROSS_COMPILE)ar
endif
ifeq ($(origin CC),default)
CC := $(default_cc)
endif
ifeq ($(origin AR),default)
AR := $(default_ar)
endif

HOSTAR ?= $(if $(LLVM),$(default_ar),ar)

# The generator is 3% quicker with -O3, and 1% with -fno-plt.
ifeq ($(origin CFLAGS),undefined)
HOSTCFLAGS ?= $(if $(CROSS_COMPILE),,$(CPPFLAGS)) -O3 -g
endif
CFLAGS ?= -O2 -g
ifeq ($(CROSS_COMPILE),)
HOSTCC ?= $(CC)
HOSTCFLAGS ?= $(CPPFLAGS) $(CFLAGS)
HOSTLDFLAGS ?= $(LDFLAGS)
else
HOSTCC ?= $(default_hostcc)
HOSTCFLAGS ?= -O3 -g
endif

# SANITIZE=1 builds everything under AddressSanitizer and UndefinedBehaviorSanitizer.
sanitizers := $(if $(SANITIZE),-fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)

# Private headers are included by their path from the top: "gen/read/scan.h".
SOURCE_FLAGS := -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I. -Itools/include \
	-DPMUTAB_VERSION='"$(RELEASE)"'
HOST_COMPILE = $(HOSTCC) $(SOURCE_FLAGS) -Wall -fno-plt $(sanitizers) $(HOSTCFLAGS)
HOST_LINK = $(HOSTCC) $(sanitizers) $(HOSTCFLAGS) $(HOSTLDFLAGS)
COMPILE = $(CC) $(SOURCE_FLAGS) -Wall -fPIC $(sanitizers) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(sanitizers) $(CFLAGS) $(LDFLAGS)

# $(call target_lacks,-lNAME...) is empty unless this is a cross build that cannot link with them.
target_lacks = $(if $(CROSS_COMPILE),$(shell out=$$(mktemp); echo 'int main(void) { return 0; }' | \
	$(LINK) -o "$$out" -x c - -x none $(1) >/dev/null 2>&1 || echo yes; rm -f "$$out"))

# $(call record,PATH...) is a command that lists files of the build folder for "make clean". A folder
# is listed only if all that goes into it is ours.
record = printf '%s\n' $(patsubst $(call rooted,$(O))/%,%,$(call rooted,$(1))) >>$(O)/.pmutab-made
# make drops a leading "./" from targets. This spells both alike, whatever the current folder's name.
rooted = $(abspath $(addprefix /,$(1)))

# $(call step,TAG) starts a recipe line: it makes the target's folder and says what is being made.
begin = mkdir -p $(@D) && $(call record,$@) &&
ifeq ($(V),1)
Q :=
step = $(begin)
else ifneq ($(findstring s,$(firstword -$(MAKEFLAGS))),)
Q := @
step = @$(begin)
else
Q := @
step = @$(begin) printf '  %-8s%s\n' '$(1)' '$@' &&
endif

quote = '$(subst ','\'',$(1))'
# $(call remember,TEXT) is a recipe that touches its target only when TEXT has changed.
remember = @mkdir -p $(@D); printf '%s\n' $(call quote,$(1)) | cmp -s - $@ || \
	{ $(call record,$@) && printf '%s\n' $(call quote,$(1)) >$@; }

# Whatever needs a package waits for "deps" when that is among the goals, even under -j.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

.PHONY: FORCE
$(O)/host/flags: FORCE | $(AFTER_DEPS)
	$(call remember,$(HOST_COMPILE) $(HOSTLDFLAGS))
$(O)/obj/flags: FORCE | $(AFTER_DEPS)
	$(call remember,$(COMPILE) $(LDFLAGS))

# OBJECT_FLAGS is for a fragment to set on its own objects.
$(O)/host/%.o: %.c $(O)/host/flags
	$(call step,HOSTCC) $(HOST_COMPILE) $(OBJECT_FLAGS) -MMD -MP -c -o $@ $<
$(O)/obj/%.o: %.c $(O)/obj/flags
	$(call step,CC) $(COMPILE) $(OBJECT_FLAGS) -MMD -MP -c -o $@ $<

# $(call sources,DIR): the C files of DIR and its subfolders.
sources = $(sort $(wildcard $(1)/*.c $(1)/*/*.c $(1)/*/*/*.c))
host_objects = $(patsubst %.c,$(O)/host/%.o,$(1))
objects = $(patsubst %.c,$(O)/obj/%.o,$(1))
