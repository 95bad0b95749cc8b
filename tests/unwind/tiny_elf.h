/* A file of any class and byte order with nothing but some code and one section. */
#ifndef TESTS_TINY_ELF_H
#define TESTS_TINY_ELF_H

#include <elf.h>

#include "unwind/unwind.h"

enum { TINY_ELF_START = 0x10000, TINY_ELF_CODE = TINY_ELF_START + 512 };

struct tiny_elf {
	uint16_t machine;
	bool wide;
	bool big_endian;
	const void *code;
	size_t code_size;
	const char *section_name; /* Or NULL. */
	const void *section;
	size_t section_size;
};

/* Write a number of @size bytes in the file's order, and return the place after it. */
uint8_t *tiny_elf_put(const struct tiny_elf *elf, uint8_t *at, unsigned size, uint64_t number);

/* To be mapped at TINY_ELF_START, which puts its code at TINY_ELF_CODE. */
struct unwind_file *tiny_elf_open(const struct tiny_elf *elf, const struct unwind_helpers *helpers);

#endif
