/* Start and interrupt entry for a Malta board, as QEMU models it. Calls main and on_timer. */
	.set	noat
	.section .vectors, "ax"
	.globl	_start
	.ent	_start
_start:
	la	$sp, stack_top
	la	$8, _start
	mtc0	$8, $15, 1		/* EBase */
	jal	main
	li	$8, 0xbf000500		/* The board's reset. */
	li	$9, 0x42
	sw	$9, ($8)
1:	b	1b
	.end	_start

/* Save or restore the registers that a C function may change. */
	.macro	each operation
	.irp	n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 24, 25, 31
	\operation $\n, 16 + 4 * \n($sp)
	.endr
	.endm

	.org	0x180
	.ent	interrupt
interrupt:
	addiu	$sp, -152
	each	sw
	mfhi	$8
	mflo	$9
	sw	$8, 144($sp)
	sw	$9, 148($sp)
	mfc0	$4, $14			/* EPC */
	move	$5, $31
	jal	on_timer
	lw	$8, 144($sp)
	lw	$9, 148($sp)
	mthi	$8
	mtlo	$9
	each	lw
	addiu	$sp, 152
	eret
	.end	interrupt
