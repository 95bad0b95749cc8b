#include "elf_functions.h"

#include <stdlib.h>
#include <string.h>

#include "elf/elf_bytes.h"

struct symbol_candidate {
	uint64_t start;
	uint64_t size;
	uint64_t section_end;
	const char *name;
	unsigned char binding;
};

struct symbol_reader {
	Elf *elf;
	GElf_Ehdr header;
	Elf_Data *symbols;
	Elf_Data *names;
	Elf *program;  /* The file with the contents that a debug file leaves out, or NULL. */
	bool complete; /* The table has local symbols too, so a label runs to the next one. */
};

static bool find_table(struct symbol_reader *reader, GElf_Word type)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(reader->elf, section));) {
		if (!gelf_getshdr(section, &header) || header.sh_type != type)
			continue;
		reader->symbols = elf_section_data(section);
		reader->names = elf_section_data(elf_getscn(reader->elf, header.sh_link));
		reader->complete = type == SHT_SYMTAB;
		return reader->symbols && reader->names &&
		       ((const char *)reader->names->d_buf)[reader->names->d_size - 1] == '\0';
	}
	return false;
}

static Elf_Scn *section_at(Elf *elf, uint64_t address)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header) && header.sh_type == SHT_PROGBITS &&
		    header.sh_addr == address && header.sh_size)
			return section;
	return NULL;
}

/* In the first 64-bit PowerPC ABI, a function's symbol is at a descriptor that points to it. */
static bool follow_descriptor(struct symbol_reader *reader, Elf_Scn *section,
			      const GElf_Shdr *header, uint64_t *start)
{
	const uint64_t offset = *start - header->sh_addr;
	Elf_Data *data = elf_section_data(header->sh_type == SHT_NOBITS
						  ? section_at(reader->program, header->sh_addr)
						  : section);

	/* A label would run on over the functions that cannot be placed. */
	reader->complete &= data != NULL;
	if (!data || data->d_size < sizeof(*start) || offset > data->d_size - sizeof(*start))
		return false;
	memcpy(start, (const char *)data->d_buf + offset, sizeof(*start));
	*start = reader->header.e_ident[EI_DATA] == ELFDATA2MSB ? be64toh(*start) : le64toh(*start);
	return true;
}

static bool locate(struct symbol_reader *reader, const GElf_Sym *symbol,
		   struct symbol_candidate *candidate)
{
	Elf_Scn *section = elf_getscn(reader->elf, symbol->st_shndx);
	bool function = GELF_ST_TYPE(symbol->st_info) != STT_NOTYPE;
	GElf_Half machine = reader->header.e_machine;
	GElf_Shdr header;

	if (!gelf_getshdr(section, &header))
		return false;
	if (!(header.sh_flags & SHF_EXECINSTR))
		return function && machine == EM_PPC64 &&
		       follow_descriptor(reader, section, &header, &candidate->start);

	/* A module's sections all start at 0; its main code is the one that addresses refer to. */
	if (reader->header.e_type == ET_REL &&
	    strcmp(elf_section_name(reader->elf, &header), ".text") != 0)
		return false;

	/* Bit 0 marks Thumb, MIPS16 and microMIPS code. */
	if (machine == EM_ARM || machine == EM_MIPS)
		candidate->start &= ~(uint64_t)1;
	candidate->section_end = header.sh_addr + header.sh_size;
	return true;
}

static bool read_candidate(struct symbol_reader *reader, const GElf_Sym *symbol,
			   struct symbol_candidate *candidate)
{
	int type = GELF_ST_TYPE(symbol->st_info);

	if ((type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) ||
	    symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= SHN_LORESERVE ||
	    symbol->st_name >= reader->names->d_size)
		return false;

	const char *name = (const char *)reader->names->d_buf + symbol->st_name;

	/* "$x" and its like mark kinds of instructions, and ".L" starts a compiler's own label. */
	if (!*name || (type == STT_NOTYPE && (*name == '$' || strncmp(name, ".L", 2) == 0)))
		return false;

	/* This label would hide the stubs that follow it. */
	if (!symbol->st_size && strcmp(name, "_PROCEDURE_LINKAGE_TABLE_") == 0)
		return false;
	*candidate = (struct symbol_candidate){ .start = symbol->st_value,
						.size = symbol->st_size,
						.name = name,
						.binding = GELF_ST_BIND(symbol->st_info) };
	return locate(reader, symbol, candidate);
}

static int binding_rank(const struct symbol_candidate *candidate)
{
	return candidate->binding == STB_GLOBAL ? 0 : candidate->binding == STB_WEAK ? 2 : 1;
}

/* By address; then the name that a programmer is likeliest to know comes first. */
static int compare_candidates(const void *left, const void *right)
{
	const struct symbol_candidate *a = left;
	const struct symbol_candidate *b = right;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	if (a->size != b->size)
		return a->size > b->size ? -1 : 1;
	if (a->binding != b->binding)
		return binding_rank(a) - binding_rank(b);

	int underscores = (int)strspn(a->name, "_") - (int)strspn(b->name, "_");
	int length =
		(int)strnlen(b->name, ELF_LONGEST_NAME) - (int)strnlen(a->name, ELF_LONGEST_NAME);

	return underscores ? underscores
	       : length	   ? length
			   : strncmp(a->name, b->name, ELF_LONGEST_NAME);
}

/* A label, which has no size, runs to the next symbol or to the end of its section. */
static uint64_t label_size(const struct symbol_candidate *label, const struct symbol_candidate *end)
{
	const struct symbol_candidate *next = label;
	uint64_t limit = label->section_end;

	while (next < end && next->start == label->start)
		next++;
	if (next < end && next->start < limit)
		limit = next->start;
	return limit > label->start ? limit - label->start : 0;
}

static void add_candidates(const struct symbol_reader *reader,
			   const struct symbol_candidate *candidates, size_t count,
			   struct symbol_table *table)
{
	uint64_t covered = 0;

	for (size_t i = 0; i < count && table->names.count < ELF_LARGEST_SECTION; i++) {
		const struct symbol_candidate *candidate = &candidates[i];
		uint64_t size = candidate->size;

		if (i && candidate[-1].start == candidate->start)
			continue;
		if (!size && reader->complete && candidate->start >= covered)
			size = label_size(candidate, candidates + count);
		if (candidate->start + size > covered)
			covered = candidate->start + size;
		symbol_table_add(table, candidate->start, size, candidate->name,
				 strnlen(candidate->name, ELF_LONGEST_NAME));
	}
}

void elf_file_functions_with(const struct elf_file *file, const struct elf_file *program,
			     struct symbol_table *table)
{
	struct symbol_reader reader = { .elf = file->elf,
					.program = program ? program->elf : NULL };
	VECTOR(struct symbol_candidate) candidates = { 0 };
	struct symbol_candidate candidate;
	GElf_Sym symbol;

	if (!gelf_getehdr(file->elf, &reader.header) ||
	    !(find_table(&reader, SHT_SYMTAB) || find_table(&reader, SHT_DYNSYM)))
		return;

	for (int i = 0; gelf_getsym(reader.symbols, i, &symbol); i++)
		if (read_candidate(&reader, &symbol, &candidate))
			*VECTOR_ADD(HEAP, candidates) = candidate;
	slices_sort(candidates.items, candidates.count, sizeof(candidate), compare_candidates);
	add_candidates(&reader, candidates.items, candidates.count, table);
	free(candidates.items);
	symbol_table_sort(table);
}

void elf_file_functions(const struct elf_file *file, struct symbol_table *table)
{
	elf_file_functions_with(file, NULL, table);
}
