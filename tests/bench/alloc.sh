# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# How the cost of an allocation grows with the machine.
exec "$BUILD/tests/bench-alloc"
