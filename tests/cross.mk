# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The tests on other machines and with other tools. tests/cross/run defines each configuration.

CROSS ?= arm64 armhf s390x musl llvm llvm-arm64 make-4.3 make-4.4

.PHONY: test-cross
test-cross: $(GEN) ## run the tests under qemu-user, with musl, LLVM and each make: CROSS=LIST
	$(Q)failed=; for configuration in $(CROSS); do \
		$(TEST_ENV) env -u CC -u MAKELEVEL tests/cross/run $$configuration -j$$(nproc) \
			ONLY=$(call quote,$(ONLY)) || failed="$$failed $$configuration"; \
	done; [ -z "$$failed" ] || { echo "failed:$$failed"; exit 1; }
