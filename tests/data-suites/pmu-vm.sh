# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Counters on real drivers: what "make test-pmu" runs.
exec "$(dirname "$0")/../pmu/run"
