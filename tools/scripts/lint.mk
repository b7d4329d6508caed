# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Linters. Each file has a stamp, so that they run in parallel and only on what changed.

# ONLY=PREFIX... narrows them to the paths that start so.
lint_only = $(if $(ONLY),$(filter $(addsuffix %,$(ONLY)),$(1)),$(1))
lint_folders := $(wildcard gen templates tools tests .ci)
lint_c = $(call lint_only,$(shell find $(lint_folders) -name '*.[ch]'))
lint_shell = $(call lint_only,$(shell grep -rlE --exclude='*.md' '^(.!/.*[ /](ba)?sh$$|. shellcheck shell=)' $(lint_folders)))
lint_python = $(call lint_only,$(shell find $(lint_folders) -name '*.py'))
lint_units := $(if $(filter lint%,$(MAKECMDGOALS)),$(filter %.c,$(lint_c)))

STRICT_WARNINGS := -Werror -Wall -Wextra -Wshadow -Wformat=2 -Wundef -Wvla -Wwrite-strings \
	-Wstrict-prototypes -Wmissing-prototypes -Wold-style-definition -Wpointer-arith \
	-Wimplicit-fallthrough -Wdeclaration-after-statement

# The analyzer's default of 225,000 steps a function would make this the longest check by far.
ANALYZER_BUDGET := -Xclang -analyzer-config -Xclang max-nodes=20000

# LINT_FLAGS is for a fragment to set on $(O)/lint/FOLDER/%, where files need more to compile.
$(O)/lint/%.tidy: %.c .clang-tidy
	$(call step,TIDY) { clang-tidy --quiet $< -- $(SOURCE_FLAGS) $(LINT_FLAGS) \
		$(ANALYZER_BUDGET) >$@.log 2>&1 || \
		{ cat $@.log; exit 1; }; } && \
		clang $(SOURCE_FLAGS) $(LINT_FLAGS) -MM -MP -MT $@ -MF $@.d $< && touch $@

$(O)/lint/%.strict: %.c
	$(call step,STRICT) gcc $(SOURCE_FLAGS) $(LINT_FLAGS) $(STRICT_WARNINGS) -O2 -S -o /dev/null \
		-MMD -MP -MT $@ -MF $@.d $< && \
		clang $(SOURCE_FLAGS) $(LINT_FLAGS) $(STRICT_WARNINGS) -fsyntax-only $< && touch $@

.PHONY: lint lint-structure lint-format lint-shell lint-python lint-strict lint-tidy format
lint: lint-structure lint-format lint-shell lint-python lint-strict lint-tidy ## check the structure; run clang-format, shellcheck, ruff, mypy, strict warnings and clang-tidy
lint-structure:
	$(Q)tools/scripts/lint-structure
lint-format:
	$(Q)$(if $(lint_c),clang-format --dry-run --Werror $(lint_c),:)
lint-shell:
	$(Q)$(if $(lint_shell),shellcheck $(lint_shell),:)
lint-python:
	$(Q)$(if $(lint_python),ruff check -q --no-cache $(lint_python) && \
		ruff format -q --no-cache --diff $(lint_python) && \
		mkdir -p $(O) && $(call record,$(O)/lint/mypy) && \
		mypy --strict --no-error-summary --cache-dir=$(O)/lint/mypy $(lint_python),:)
lint-strict: $(patsubst %.c,$(O)/lint/%.strict,$(filter-out tests/%,$(lint_units)))
lint-tidy: $(patsubst %.c,$(O)/lint/%.tidy,$(lint_units))

format: ## lay out the C sources with clang-format
	$(Q)clang-format -i $(lint_c)
