// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
// A whole program of 2 * TURNS + 4 instructions on arm64, and about as many on RISC-V.
	.globl _start
_start:
#ifdef __aarch64__
	ldr x0, =TURNS
1:	subs x0, x0, #1
	b.ne 1b
	mov x0, #0
	mov x8, #93
	svc #0
#else
	li a0, TURNS
1:	addi a0, a0, -1
	bnez a0, 1b
	li a7, 93
	ecall
#endif
