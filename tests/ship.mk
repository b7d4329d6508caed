# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The record of the released interface, and the checks that need a machine of their own.

.PHONY: abi-record test-bare test-unprivileged
abi-record: $(O)/libpmutab.so ## record the library's interface, when making a release
	$(Q)$(TEST_ENV) tests/abi/describe tools/include $< >$(O)/abi && mv $(O)/abi tests/abi/$(RELEASE).txt

test-bare: ## run the README's commands and the packages in new Debian roots; needs root
	$(Q)V=1 MAKEFLAGS= tests/run tests/ship/bare-root.sh

test-unprivileged: ## run "make test" as an ordinary user, on one CPU, in a path that is not ASCII
	$(Q)V=1 MAKEFLAGS= tests/run tests/ship/unprivileged.sh
