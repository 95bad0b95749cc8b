/* A stub jumps through a slot, and is named after the symbol in that slot's relocation. */
#include <inttypes.h>
#include <string.h>

#include "elf_gaps.h"
#include "heap.h"
#include "stub_code.h"

struct stub_slot {
	uint64_t address;
	const char *name; /* NULL where a resolver picks the function. */
	uint64_t resolver;
};

struct stub_search {
	Elf *elf;
	GElf_Ehdr header;
	GElf_Shdr got; /* Zeroed if it has none. */
	struct symbol_table *table;
	VECTOR(struct stub_slot) slots;
	stub_decoder *decode;
	uint64_t base;
	uint64_t bytes_read;
	unsigned step;
	bool among_functions; /* They have no sections of their own. */
};

/* A made-up file could have thousands of large sections, all over the same bytes. */
static Elf_Data *read_section(struct stub_search *search, Elf_Scn *section)
{
	Elf_Data *data =
		search->bytes_read < ELF_LARGEST_SECTION ? elf_section_data(section) : NULL;

	search->bytes_read += data ? data->d_size : 0;
	return data;
}

static uint64_t dynamic_value(Elf *elf, int64_t tag, uint64_t absent)
{
	Elf_Data *data = elf_section_data(elf_section_named(elf, ".dynamic"));
	GElf_Dyn entry;

	for (int i = 0; gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++)
		if (entry.d_tag == tag)
			return entry.d_un.d_val;
	return absent;
}

/* What r2 holds; 0 if the file may have several tables, each with a value of its own. */
static uint64_t toc_pointer(Elf *elf)
{
	enum { REACH = 0x8000 };
	GElf_Shdr header;

	if (!gelf_getshdr(elf_section_named(elf, ".got"), &header) ||
	    (header.sh_size > UINT64_C(2) * REACH &&
	     dynamic_value(elf, DT_PPC64_OPT, PPC64_OPT_MULTI_TOC) & PPC64_OPT_MULTI_TOC))
		return 0;
	return header.sh_addr + REACH;
}

static void choose_decoder(struct stub_search *search)
{
	switch (search->header.e_machine) {
	case EM_X86_64:
		search->decode = stub_x86_64;
		search->step = 8;
		break;
	case EM_386:
		search->decode = stub_i386;
		search->step = 8;
		search->base = dynamic_value(search->elf, DT_PLTGOT, 0);
		break;
	case EM_AARCH64:
		search->decode = stub_arm64;
		break;
	case EM_MIPS:
		search->decode = stub_mips;
		break;
	case EM_PPC:
		search->decode = stub_power32;
		search->among_functions = true;
		break;
	case EM_PPC64:
		search->decode = stub_power64;
		search->among_functions = true;
		search->base = toc_pointer(search->elf);
		break;
	default:
		break;
	}
}

/* MIPS64 has the symbol before the types in either byte order, which older libelf does not undo. */
static int symbol_index(const struct stub_search *search, uint64_t info)
{
	const bool swapped = search->header.e_machine == EM_MIPS && info >> 56;

	return (int)((swapped ? info : GELF_R_SYM(info)) & INT32_MAX);
}

/* A large library has megabytes of relative relocations, which come first and name nothing. */
static Elf_Data *read_relocations(struct stub_search *search, Elf_Scn *section,
				  const GElf_Shdr *header)
{
	enum { WORTH_SKIPPING = 64 << 10 };
	const uint64_t size = gelf_fsize(search->elf, ELF_T_RELA, 1, EV_CURRENT);

	if (header->sh_type != SHT_RELA || header->sh_size < WORTH_SKIPPING ||
	    header->sh_size > ELF_LARGEST_SECTION || search->bytes_read >= ELF_LARGEST_SECTION)
		return read_section(search, section);

	const uint64_t count = header->sh_size / size;
	const uint64_t relative = dynamic_value(search->elf, DT_RELA, 0) == header->sh_addr
					  ? dynamic_value(search->elf, DT_RELACOUNT, 0)
					  : 0;

	search->bytes_read += header->sh_size;
	if (relative >= count)
		return NULL;
	return elf_getdata_rawchunk(search->elf, (int64_t)(header->sh_offset + relative * size),
				    (size_t)((count - relative) * size), ELF_T_RELA);
}

/* Add the slots that the relocations in @section fill with functions. */
static void read_slots(struct stub_search *search, Elf_Scn *section, const GElf_Shdr *header)
{
	const bool only_functions = strstr(elf_section_name(search->elf, header), "plt");
	Elf_Scn *symbol_section = elf_getscn(search->elf, header->sh_link);
	Elf_Data *symbols = read_section(search, symbol_section);
	Elf_Data *entries = read_relocations(search, section, header);
	GElf_Shdr symbols_header;
	GElf_Rela entry;
	GElf_Sym symbol;

	if (!gelf_getshdr(symbol_section, &symbols_header) ||
	    !read_section(search, elf_getscn(search->elf, symbols_header.sh_link)))
		symbols = NULL;
	for (int i = 0; elf_relocation(entries, i, &entry); i++) {
		const int index = symbol_index(search, entry.r_info);
		struct stub_slot slot = { entry.r_offset, NULL, (uint64_t)entry.r_addend };

		/* Most of the others are pointers in data, such as virtual tables. */
		if (!only_functions && slot.address - search->got.sh_addr >= search->got.sh_size)
			continue;
		if (index && gelf_getsym(symbols, index, &symbol))
			slot.name = elf_strptr(search->elf, symbols_header.sh_link, symbol.st_name);
		if (slot.name || (!index && only_functions))
			*VECTOR_ADD(HEAP, search->slots) = slot;
	}
}

static int compare_slots(const void *left, const void *right)
{
	return COMPARE(((const struct stub_slot *)left)->address,
		       ((const struct stub_slot *)right)->address);
}

static bool add_stub(struct stub_search *search, uint64_t address, struct stub stub)
{
	const struct stub_slot key = { .address = stub.slot };
	const struct stub_slot *slot =
		stub.size && search->slots.count && search->table->names.count < ELF_LARGEST_SECTION
			? bsearch(&key, search->slots.items, search->slots.count, sizeof(key),
				  compare_slots)
			: NULL;

	if (!slot)
		return false;

	char *name = slot->name	      ? heap_format("%.*s@plt", ELF_LONGEST_NAME, slot->name)
		     : slot->resolver ? heap_format("*ABS*+0x%" PRIx64 "@plt", slot->resolver)
				      : heap_copy("*ABS*@plt");

	symbol_table_add(search->table, address, stub.size, name, strlen(name));
	free(name);
	return true;
}

static void scan_section(struct stub_search *search, Elf_Scn *section, const GElf_Shdr *header)
{
	const char *name = elf_section_name(search->elf, header);
	const bool only_stubs = strncmp(name, ".plt", strlen(".plt")) == 0 ||
				strcmp(name, ".iplt") == 0 || strcmp(name, ".MIPS.stubs") == 0;

	/* What serves lazy binding goes by the section's name. */
	if (only_stubs)
		symbol_table_add(search->table, header->sh_addr, header->sh_size, name,
				 strnlen(name, ELF_LONGEST_NAME));
	if (!search->decode || !(only_stubs || search->among_functions) ||
	    !read_section(search, section))
		return;

	const struct elf_bytes code = elf_bytes_of(search->elf, section);

	for (uint64_t at = 0; at < code.count;) {
		struct stub stub = search->decode(&code, at, search->base);

		stub.slot = elf_address(&code, stub.slot);
		at += stub.size <= code.count - at && add_stub(search, code.address + at, stub)
			      ? stub.size
			      : search->step;
	}
}

/* Until it is bound, a slot of 64-bit POWER leads to one of these, in the slots' order. */
static void add_lazy_entries(struct stub_search *search)
{
	enum { FIRST_ENTRY = 32, SHORT_INDEXES = 0x8000 };
	const uint64_t glink = dynamic_value(search->elf, DT_PPC64_GLINK, 0);
	const bool second_abi = (search->header.e_flags & EF_PPC64_ABI) == 2;
	Elf_Data *entries = elf_section_data(elf_section_named(search->elf, ".rela.plt"));
	uint64_t address = glink + FIRST_ENTRY;
	GElf_Rela entry;

	for (int i = 0; glink && elf_relocation(entries, i, &entry); i++) {
		const unsigned size = second_abi ? 4 : i < SHORT_INDEXES ? 8 : 12;

		add_stub(search, address, (struct stub){ entry.r_offset, size });
		address += size;
	}
}

void elf_stub_functions(const struct elf_file *file, struct symbol_table *table)
{
	struct stub_search search = { .elf = file->elf, .table = table, .step = 4 };
	GElf_Shdr header;

	if (!gelf_getehdr(file->elf, &search.header))
		return;
	gelf_getshdr(elf_section_named(file->elf, ".got"), &search.got);
	choose_decoder(&search);
	for (Elf_Scn *section = NULL; search.decode && (section = elf_nextscn(file->elf, section));)
		if (gelf_getshdr(section, &header) && header.sh_flags & SHF_ALLOC &&
		    (header.sh_type == SHT_REL || header.sh_type == SHT_RELA))
			read_slots(&search, section, &header);
	VECTOR_SORT(search.slots, compare_slots);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
		if (gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR)
			scan_section(&search, section, &header);
	if (search.header.e_machine == EM_PPC64)
		add_lazy_entries(&search);
	free(search.slots.items);
}
