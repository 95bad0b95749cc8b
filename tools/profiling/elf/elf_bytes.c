#include "elf_bytes.h"

#include <string.h>

enum { MOST_SEGMENTS = 256 };

Elf_Data *elf_section_data(Elf_Scn *section)
{
	GElf_Shdr header;

	if (!gelf_getshdr(section, &header) || header.sh_size > ELF_LARGEST_SECTION)
		return NULL;

	Elf_Data *data = elf_getdata(section, NULL);

	return data && data->d_buf && data->d_size ? data : NULL;
}

const char *elf_section_name(Elf *elf, const GElf_Shdr *header)
{
	size_t names;
	const char *name =
		!elf_getshdrstrndx(elf, &names) && elf_section_data(elf_getscn(elf, names))
			? elf_strptr(elf, names, header->sh_name)
			: NULL;

	return name ? name : "";
}

Elf_Scn *elf_section_named(Elf *elf, const char *name)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header) &&
		    strcmp(elf_section_name(elf, &header), name) == 0)
			return section;
	return NULL;
}

static struct elf_bytes describe(Elf *elf, const Elf_Data *data, uint64_t address)
{
	const char *identity = elf_getident(elf, NULL);
	const bool present = data && data->d_buf;

	return (struct elf_bytes){
		.items = present ? data->d_buf : NULL,
		.count = present ? data->d_size : 0,
		.address = address,
		.word = gelf_getclass(elf) == ELFCLASS64 ? sizeof(uint64_t) : sizeof(uint32_t),
		.big_endian = identity && identity[EI_DATA] == ELFDATA2MSB,
	};
}

struct elf_bytes elf_bytes_of(Elf *elf, Elf_Scn *section)
{
	GElf_Shdr header;

	if (!gelf_getshdr(section, &header))
		return describe(elf, NULL, 0);
	return describe(elf, elf_section_data(section), header.sh_addr);
}

struct elf_bytes elf_bytes_at(Elf *elf, uint64_t address, uint64_t size)
{
	const Elf_Data *data = NULL;
	GElf_Phdr header;

	for (int i = 0; !data && i < MOST_SEGMENTS && gelf_getphdr(elf, i, &header); i++) {
		const uint64_t within = address - header.p_vaddr;

		if (header.p_type == PT_LOAD && within < header.p_filesz && size &&
		    size <= header.p_filesz - within && size <= ELF_LARGEST_SECTION)
			data = elf_getdata_rawchunk(elf, (int64_t)(header.p_offset + within),
						    (size_t)size, ELF_T_BYTE);
	}
	return describe(elf, data, address);
}

bool elf_relocation(Elf_Data *data, int index, GElf_Rela *relocation)
{
	GElf_Rel plain;

	if (data && data->d_type == ELF_T_RELA)
		return gelf_getrela(data, index, relocation);
	if (!gelf_getrel(data, index, &plain))
		return false;
	*relocation = (GElf_Rela){ plain.r_offset, plain.r_info, 0 };
	return true;
}
