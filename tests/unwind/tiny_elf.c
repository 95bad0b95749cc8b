#include "tiny_elf.h"

#include <stdlib.h>
#include <string.h>

#include "heap.h"

enum { SEGMENTS = 64, SECTIONS = 128, NAMES = 448, CODE = TINY_ELF_CODE - TINY_ELF_START };

uint8_t *tiny_elf_put(const struct tiny_elf *elf, uint8_t *at, unsigned size, uint64_t number)
{
	for (unsigned i = 0; i < size; i++)
		at[elf->big_endian ? size - 1 - i : i] = (uint8_t)(number >> 8 * i);
	return at + size;
}

/* @sizes has a digit for each number, or 'w' for the file's word. */
static uint8_t *put_all(const struct tiny_elf *elf, uint8_t *at, const char *sizes,
			const uint64_t *numbers)
{
	for (; *sizes; sizes++)
		at = tiny_elf_put(elf, at, *sizes == 'w' ? 4U << elf->wide : (unsigned)*sizes - '0',
				  *numbers++);
	return at;
}

#define PUT(at, sizes, ...) put_all(elf, at, sizes, (const uint64_t[]){ __VA_ARGS__ })

struct unwind_file *tiny_elf_open(const struct tiny_elf *elf, const struct unwind_helpers *helpers)
{
	const size_t end = CODE + elf->code_size;
	const size_t section_size = elf->wide ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr);
	uint8_t *bytes = heap_zeroed(end + elf->section_size, 1);

	PUT(bytes, "1111111", ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32 + elf->wide,
	    ELFDATA2LSB + elf->big_endian, EV_CURRENT);
	PUT(bytes + EI_NIDENT, "224www4222222", ET_EXEC, elf->machine, EV_CURRENT, 0, SEGMENTS,
	    SECTIONS, 0, SEGMENTS, elf->wide ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr), 1,
	    section_size, elf->section_name ? 3 : 2, 1);
	if (elf->wide)
		PUT(bytes + SEGMENTS, "44wwwww", PT_LOAD, PF_X, 0, TINY_ELF_START, 0, end, end);
	else
		PUT(bytes + SEGMENTS, "4wwwww4", PT_LOAD, 0, TINY_ELF_START, 0, end, end, PF_X);
	PUT(bytes + SECTIONS + section_size, "44wwww", 0, SHT_STRTAB, 0, 0, NAMES, CODE - NAMES);
	memcpy(bytes + CODE, elf->code, elf->code_size);
	if (elf->section_name) {
		PUT(bytes + SECTIONS + 2 * section_size, "44wwww", 1, SHT_PROGBITS, 0, 0, end,
		    elf->section_size);
		memcpy(bytes + NAMES + 1, elf->section_name, strlen(elf->section_name) + 1);
		memcpy(bytes + end, elf->section, elf->section_size);
	}

	struct unwind_file *file = unwind_file_open_memory(bytes, end + elf->section_size, helpers);

	free(bytes);
	return file;
}
