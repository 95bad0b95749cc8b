/* The contents of an ELF file's sections, with bounds and in the file's byte order. */
#ifndef ELF_BYTES_H
#define ELF_BYTES_H

#include <gelf.h>
#include <stdbool.h>

/* Well above a browser's tables; a sparse file could claim terabytes. */
enum { ELF_LARGEST_SECTION = 1 << 29, ELF_LONGEST_NAME = 1 << 16 };

/* They last as long as their Elf. Whatever is missing or too large is empty. */
struct elf_bytes {
	const uint8_t *items;
	size_t count;
	uint64_t address;
	unsigned word; /* The size of a pointer. */
	bool big_endian;
};

/* As libelf translates it; or NULL. @section may be NULL, here and below. */
Elf_Data *elf_section_data(Elf_Scn *section);

/* Never NULL. */
const char *elf_section_name(Elf *elf, const GElf_Shdr *header);

Elf_Scn *elf_section_named(Elf *elf, const char *name);

struct elf_bytes elf_bytes_of(Elf *elf, Elf_Scn *section);

/* The @size bytes that are loaded at @address. */
struct elf_bytes elf_bytes_at(Elf *elf, uint64_t address, uint64_t size);

/* The number of @size bytes at @offset, or 0 if they are not all there. */
static inline uint64_t elf_number(const struct elf_bytes *bytes, uint64_t offset, unsigned size)
{
	uint64_t number = 0;

	if (offset > bytes->count || size > bytes->count - offset)
		return 0;
	for (unsigned i = 0; i < size; i++)
		number =
			number << 8 | bytes->items[offset + (bytes->big_endian ? i : size - 1 - i)];
	return number;
}

/* The low @bits of @number, with their sign extended. */
static inline uint64_t elf_signed(uint64_t number, unsigned bits)
{
	const uint64_t sign = UINT64_C(1) << (bits - 1);

	return ((number & (sign | (sign - 1))) ^ sign) - sign;
}

/* @sum, wrapped around as the file's addresses are. */
static inline uint64_t elf_address(const struct elf_bytes *bytes, uint64_t sum)
{
	return bytes->word == sizeof(uint32_t) ? (uint32_t)sum : sum;
}

/* Entry @index of a section of type SHT_REL or SHT_RELA. False after the last. */
bool elf_relocation(Elf_Data *data, int index, GElf_Rela *relocation);

#endif
