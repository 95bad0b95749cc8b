/* A compiler gives each function one entry in .eh_frame, and that outlasts stripping. */
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <string.h>

#include "elf/elf_bytes.h"
#include "elf_gaps.h"
#include "map.h"

enum { FORMAT_MASK = 0x0f };

/* The bytes in a pointer of @encoding; 0 if their number varies, as no linker allows. */
static unsigned size_of(const struct elf_bytes *frames, uint8_t encoding)
{
	switch (encoding & FORMAT_MASK & ~DW_EH_PE_signed) {
	case DW_EH_PE_absptr:
		return frames->word;
	case DW_EH_PE_udata2:
		return sizeof(uint16_t);
	case DW_EH_PE_udata4:
		return sizeof(uint32_t);
	case DW_EH_PE_udata8:
		return sizeof(uint64_t);
	default:
		return 0;
	}
}

/* How the entries under @common write their addresses. */
static uint8_t encoding_of(const struct elf_bytes *frames, const Dwarf_CIE *common)
{
	const char *letter = common->augmentation;

	if (*letter != 'z')
		return *letter ? DW_EH_PE_omit : DW_EH_PE_absptr;
	if (!strchr(letter, 'R'))
		return DW_EH_PE_absptr;

	uint64_t at = (uintptr_t)common->augmentation_data - (uintptr_t)frames->items;

	for (letter++; *letter != 'R'; letter++) {
		const unsigned pointer = size_of(frames, (uint8_t)elf_number(frames, at, 1));

		if (*letter == 'P' && pointer)
			at += 1 + pointer;
		else if (*letter == 'L')
			at++;
		else if (*letter != 'S')
			return DW_EH_PE_omit;
	}
	return (uint8_t)elf_number(frames, at, 1);
}

static bool is_code(const struct elf_file *file, uint64_t start, uint64_t size)
{
	for (size_t i = 0; i < file->segment_count; i++) {
		const uint64_t within = start - file->segments[i].address;

		if (within < file->segments[i].size)
			return size <= file->segments[i].size - within;
	}
	return false;
}

static void add_range(const struct elf_file *file, const struct elf_bytes *frames,
		      const Dwarf_FDE *entry, uint8_t encoding, struct symbol_table *table)
{
	const uint64_t at = (uint64_t)(entry->start - frames->items);
	const unsigned size = size_of(frames, encoding);
	const unsigned base = encoding & ~FORMAT_MASK;
	const uint64_t length = elf_number(frames, at + size, size);
	uint64_t start = elf_number(frames, at, size);

	/* Linkers leave 0 in the entry of a function that they discard. */
	if (!size || !start || (base != DW_EH_PE_absptr && base != DW_EH_PE_pcrel))
		return;
	if (encoding & DW_EH_PE_signed)
		start = elf_signed(start, 8 * size);
	start = elf_address(frames, start + (base == DW_EH_PE_pcrel ? frames->address + at : 0));
	if (is_code(file, start, length))
		symbol_table_add(table, start, length, "", 0);
}

void elf_frame_functions(const struct elf_file *file, struct symbol_table *table)
{
	Elf_Scn *section = elf_section_named(file->elf, ".eh_frame");
	const struct elf_bytes frames = elf_bytes_of(file->elf, section);
	const unsigned char *identity = (const unsigned char *)elf_getident(file->elf, NULL);
	Elf_Data *data = elf_section_data(section);
	struct map encodings = { 0 }; /* By the offset of each common entry. */
	Dwarf_CFI_Entry entry;
	GElf_Ehdr header;

	for (Dwarf_Off at = 0, next;
	     data && dwarf_next_cfi(identity, data, true, at, &next, &entry) == 0; at = next) {
		if (dwarf_cfi_cie_p(&entry)) {
			*(uint8_t *)map_obtain(HEAP, &encodings, &at, sizeof(at), 1, NULL) =
				encoding_of(&frames, &entry.cie);
			continue;
		}

		const uint8_t *encoding = map_find(&encodings, &entry.fde.CIE_pointer, sizeof(at));

		if (encoding)
			add_range(file, &frames, &entry.fde, *encoding, table);
	}
	map_free(&encodings);

	/* Bit 0 marks MIPS16 and microMIPS code. */
	if (gelf_getehdr(file->elf, &header) && header.e_machine == EM_MIPS)
		VECTOR_EACH(symbol, *table)
			symbol->start &= ~UINT64_C(1);
}
