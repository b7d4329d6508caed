# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Test entry points. The fragment tests/SUBJECT.mk adds a subject's programs to
#   UNIT_TESTS    cmocka programs, run by "make test"
#   TEST_HELPERS  programs that the scripts in tests/cli and tests/data-suites call

# ONLY=WORD... keeps the tests whose path holds one of the words.
select = $(if $(ONLY),$(foreach t,$(1),$(if $(strip $(foreach w,$(ONLY),$(findstring $(w),$(t)))),$(t))),$(1))

UNIT_TESTS :=
TEST_HELPERS :=
include $(filter-out tests/build.mk,$(sort $(wildcard tests/*.mk)))

# What every test script is told. SHARED and LINUX name outside data, and may be empty.
TEST_ENV = BUILD=$(call quote,$(abspath $(O))) SHARED=$(call quote,$(abspath $(SHARED))) \
	LINUX=$(call quote,$(abspath $(LINUX))) CC=$(call quote,$(CC) $(sanitizers)) \
	SANITIZE=$(SANITIZE) MAKEFLAGS=

.PHONY: test test-data bench
test: all $(call select,$(UNIT_TESTS)) $(TEST_HELPERS) ## run the tests that need nothing from outside
	$(Q)$(TEST_ENV) tests/run $(call select,$(UNIT_TESTS) $(sort $(wildcard tests/cli/*.sh)))

test-data: all $(TEST_HELPERS) ## run the suites on outside data: SHARED=DIR LINUX=TREE
	$(Q)$(TEST_ENV) tests/run $(call select,$(sort $(wildcard tests/data-suites/*.sh)))

bench: all $(TEST_HELPERS) ## measure against the peers: LINUX=TREE SHARED=DIR
	$(Q)status=0; for script in $(call select,$(sort $(wildcard tests/bench/*.sh))); do \
		$(TEST_ENV) bash $$script || status=1; done; exit $$status
