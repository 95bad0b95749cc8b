/* Recognising the instructions with which linkers jump through a slot that the loader fills. */
#ifndef NAMES_STUB_CODE_H
#define NAMES_STUB_CODE_H

#include "elf/elf_bytes.h"

struct stub {
	uint64_t slot;
	unsigned size; /* 0 for no stub. */
};

/* The stub at offset @at in @code. @base is what the machine's register for its slots holds. */
typedef struct stub stub_decoder(const struct elf_bytes *code, uint64_t at, uint64_t base);

stub_decoder stub_x86_64, stub_i386, stub_arm64, stub_mips, stub_power32, stub_power64;

#endif
