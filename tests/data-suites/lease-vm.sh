# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Leases on real kernels: what "make test-vm" runs.
exec "$(dirname "$0")/../vm/run"
