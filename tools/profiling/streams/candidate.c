#include "candidate.h"

#include <string.h>

#include "measure/clock.h"

enum { STREAMED_ID_LENGTH = 40, SMALLEST_PAGE = 4 << 10, LARGEST_PAGE = 256 << 10 };

struct candidate *candidate_at(struct arena *arena, struct map *known, const char *location)
{
	struct stat status;
	struct elf_file elf;
	GElf_Phdr segment;
	bool added;

	if (stat(location, &status) || !S_ISREG(status.st_mode))
		return NULL;

	const uint64_t key[] = { status.st_dev, status.st_ino,
				 (uint64_t)nanoseconds_of(status.st_ctim) };
	struct candidate *file = map_obtain(arena, known, key, sizeof(key), sizeof(*file), &added);

	if (added && elf_file_open(&elf, open_regular_file(location))) {
		file->location = arena_format(arena, "%s", location);
		file->status = status;
		gelf_getehdr(elf.elf, &file->header);
		memcpy(file->build_id, elf.build_id, sizeof(file->build_id));
		for (int i = 0; elf.segment_count && gelf_getphdr(elf.elf, i, &segment); i++)
			if (segment.p_type == PT_LOAD)
				*VECTOR_ADD(arena, file->loads) = segment;
		elf_file_close(&elf);
	}
	return file->location ? file : NULL;
}

static uint64_t find_symbol(Elf *elf, Elf_Scn *section, const char *name)
{
	GElf_Shdr header;
	GElf_Sym symbol;

	if (!gelf_getshdr(section, &header) ||
	    (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
		return 0;

	Elf_Data *table = elf_getdata(section, NULL);

	for (int i = 0; gelf_getsym(table, i, &symbol); i++) {
		const char *found = elf_strptr(elf, header.sh_link, symbol.st_name);

		if (found && symbol.st_shndx != SHN_UNDEF && strcmp(found, name) == 0)
			return symbol.st_value;
	}
	return 0;
}

uint64_t candidate_symbol(const struct candidate *file, const char *name)
{
	struct elf_file elf;
	uint64_t address = 0;

	if (!elf_file_open(&elf, open_regular_file(file->location)))
		return 0;
	for (Elf_Scn *section = NULL; !address && (section = elf_nextscn(elf.elf, section));)
		address = find_symbol(elf.elf, section, name);
	elf_file_close(&elf);
	return address;
}

bool build_ids_match(const char *streamed, const char *file)
{
	const size_t length = strnlen(file, strlen(streamed));

	return length && memcmp(streamed, file, length) == 0 &&
	       !streamed[length + strspn(streamed + length, "0")] &&
	       (!file[length] || length == STREAMED_ID_LENGTH);
}

static uint16_t family_of(uint16_t machine)
{
	switch (machine) {
	case EM_386:
		return EM_X86_64;
	case EM_ARM:
		return EM_AARCH64;
	case EM_PPC:
		return EM_PPC64;
	default:
		return machine;
	}
}

bool candidate_runs_on(const struct candidate *file, uint16_t machine, bool big_endian)
{
	return (file->header.e_ident[EI_DATA] == ELFDATA2MSB) == big_endian &&
	       (machine == EM_NONE || family_of(machine) == family_of(file->header.e_machine));
}

/* Loaders map the whole file at first and then its parts, so a mapping can end at any of them. */
static bool is_boundary(const struct candidate *file, uint64_t address, uint64_t page)
{
	VECTOR_EACH(load, file->loads)
		if (address == (load->p_vaddr & -page) ||
		    address == ((load->p_vaddr + load->p_filesz + page - 1) & -page) ||
		    address == ((load->p_vaddr + load->p_memsz + page - 1) & -page))
			return true;
	return false;
}

static bool fits_segment(const struct candidate *file, const GElf_Phdr *load,
			 const struct mapping_report *report, uint64_t page)
{
	const GElf_Phdr *last = &file->loads.items[file->loads.count - 1];
	const uint64_t first_page = load->p_offset & -page;
	const uint64_t start = load->p_vaddr - load->p_offset + report->offset;
	const uint64_t end = start + (report->end - report->start);

	if (report->offset < first_page || report->offset >= load->p_offset + load->p_filesz ||
	    (file->header.e_type == ET_EXEC && start != report->start))
		return false;

	/* Anything else is a piece that mprotect() split off. */
	if (report->offset == first_page)
		return is_boundary(file, end, page);
	return end < last->p_vaddr + last->p_memsz + page;
}

bool candidate_fits(const struct candidate *file, const struct mapping_report *report)
{
	if (file->header.e_ident[EI_CLASS] == ELFCLASS32 && report->start > UINT32_MAX)
		return false;
	for (uint64_t page = SMALLEST_PAGE;
	     page <= LARGEST_PAGE && (report->start | report->end | report->offset) % page == 0;
	     page *= 4)
		VECTOR_EACH(load, file->loads)
			if (load->p_flags & PF_X && fits_segment(file, load, report, page))
				return true;
	return false;
}
