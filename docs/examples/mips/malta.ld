ENTRY(_start)
SECTIONS
{
	. = 0x80100000;
	.text : { KEEP(*(.vectors)) *(.text*) }
	.rodata : { *(.rodata*) }
	.data : { *(.data*) *(.sdata*) }
	.bss : { *(.sbss*) *(.bss*) . = ALIGN(8) + 16K; stack_top = .; }
	/DISCARD/ : { *(.MIPS.abiflags) *(.reginfo) *(.note*) }
}
