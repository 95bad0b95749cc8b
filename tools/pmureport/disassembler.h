/* A function's instructions, from the user's objdump or llvm-objdump. */
#ifndef PMUREPORT_DISASSEMBLER_H
#define PMUREPORT_DISASSEMBLER_H

#include "places.h"

struct listed_instruction {
	uint64_t address; /* In the image. */
	const char *text;
};

struct disassembly {
	VECTOR(struct listed_instruction) instructions; /* In order. */
	const char *problem;				/* Why there are none. */
};

struct disassembly disassemble(struct debug_search *search, struct image *image,
			       const struct function *function);

#endif
