# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The pmutab-sweep program. Every C file under tools/sweep is part of it.

SWEEP_MAIN := $(call objects,tools/sweep/main.c)
SWEEP_OBJECTS := $(filter-out $(SWEEP_MAIN),$(call objects,$(call sources,tools/sweep)))
# All of it but main(), for the tests to link with as well.
SWEEP_ARCHIVES := $(O)/obj/tools/sweep/sweep.a $(COMMON_ARCHIVE) $(TABLE_OBJECTS) $(O)/libpmutab.a
SWEEP_LIBS := -lsqlite3 -ljansson $(LIB_LIBS)

all: $(O)/pmutab-sweep

$(O)/pmutab-sweep: $(SWEEP_MAIN) $(SWEEP_ARCHIVES)
	$(call step,LINK) $(LINK) -o $@ $^ $(SWEEP_LIBS)

$(O)/obj/tools/sweep/sweep.a: $(SWEEP_OBJECTS)
	$(call step,AR) rm -f $@ && $(AR) rcsD $@ $^

# The web page's style sheet, as the bytes of an array.
sweep_generated := $(O)/obj/tools/sweep/view
$(sweep_generated)/page.css.inc: tools/sweep/view/page.css
	$(call step,EMBED) od -An -v -td1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

sweep_page_users := $(sweep_generated)/html.o $(addprefix $(O)/lint/tools/sweep/view/html.,tidy strict)
$(sweep_page_users): $(sweep_generated)/page.css.inc
$(sweep_page_users): private OBJECT_FLAGS := -I$(sweep_generated)
$(sweep_page_users): private LINT_FLAGS := -I$(sweep_generated)
