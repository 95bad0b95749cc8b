/*
 * Go's runtime lists every function in its pclntab, which stripping leaves. That is reached through
 * the runtime's moduledata: with another linker it may have no section of its own, and from Go 1.26
 * on it does not say where the code starts.
 */
#include <string.h>

#include "elf/elf_bytes.h"
#include "elf_gaps.h"
#include "heap.h"

/* The words of moduledata. A slice is an address, a length and a capacity. */
enum {
	MODULE_HEADER = 0,
	MODULE_NAMES = 1,
	MODULE_RECORDS = 13,
	MODULE_INDEX = 16,
	MODULE_FIRST_PC = 20,
	MODULE_END_PC = 21,
	MODULE_TEXT = 22,
	MODULE_WORDS,
};
enum { LENGTH_OF = 1, CAPACITY_OF = 2, LARGEST_HEADER = 256 };

/* The index pairs an offset in the text with that of a record, whose second field is its name's. */
enum { FIELD = 4, ENTRY = 2 * FIELD };

#define GO_1_18_MAGIC 0xfffffff0
#define GO_1_20_MAGIC 0xfffffff1

/* In position-independent code, a pointer may stand only in its relocation. */
static void relocate(Elf *elf, const struct elf_bytes *data, uint64_t *words)
{
	GElf_Shdr header;
	GElf_Rela entry;
	uint64_t bytes_read = 0;

	for (Elf_Scn *section = NULL;
	     bytes_read < ELF_LARGEST_SECTION && (section = elf_nextscn(elf, section));) {
		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA ||
		    !(header.sh_flags & SHF_ALLOC))
			continue;

		Elf_Data *entries = elf_section_data(section);

		bytes_read += entries ? entries->d_size : 0;
		for (int i = 0; elf_relocation(entries, i, &entry); i++)
			if (entry.r_offset - data->address < data->count &&
			    !GELF_R_SYM(entry.r_info))
				words[(entry.r_offset - data->address) / data->word] =
					(uint64_t)entry.r_addend;
	}
}

static bool looks_like_module(const uint64_t *module)
{
	return module[MODULE_NAMES] > module[MODULE_HEADER] &&
	       module[MODULE_NAMES] - module[MODULE_HEADER] <= LARGEST_HEADER &&
	       module[MODULE_NAMES + LENGTH_OF] == module[MODULE_NAMES + CAPACITY_OF] &&
	       module[MODULE_INDEX] == module[MODULE_RECORDS] &&
	       module[MODULE_INDEX] > module[MODULE_NAMES] &&
	       module[MODULE_TEXT] <= module[MODULE_FIRST_PC] &&
	       module[MODULE_FIRST_PC] < module[MODULE_END_PC];
}

static bool has_known_layout(Elf *elf, const uint64_t *module)
{
	const struct elf_bytes header = elf_bytes_at(elf, module[MODULE_HEADER], FIELD);
	const uint64_t magic = elf_number(&header, 0, FIELD);

	return magic == GO_1_18_MAGIC || magic == GO_1_20_MAGIC;
}

static struct elf_bytes slice(Elf *elf, const uint64_t *words)
{
	return elf_bytes_at(elf, words[0], words[LENGTH_OF]);
}

static void add_functions(Elf *elf, const uint64_t *module, struct symbol_table *table)
{
	const struct elf_bytes names = slice(elf, module + MODULE_NAMES);
	const struct elf_bytes records = slice(elf, module + MODULE_RECORDS);
	const uint64_t text = module[MODULE_TEXT];
	const uint64_t count = module[MODULE_INDEX + LENGTH_OF] - 1; /* The last marks the end. */

	/* The ends differ where another linker has put its own code among Go's. */
	if (count >= records.count / ENTRY ||
	    text + elf_number(&records, count * ENTRY, FIELD) != module[MODULE_END_PC])
		return;
	for (uint64_t at = 0; at < count * ENTRY && table->names.count < ELF_LARGEST_SECTION;
	     at += ENTRY) {
		const uint64_t start = elf_number(&records, at, FIELD);
		const uint64_t end = elf_number(&records, at + ENTRY, FIELD);
		const uint64_t record = elf_number(&records, at + FIELD, FIELD);
		const uint64_t name = elf_number(&records, record + FIELD, FIELD);

		if (start >= end || name >= names.count ||
		    elf_number(&records, record, FIELD) != start)
			continue;

		const char *letters = (const char *)names.items + name;
		const size_t room = names.count - (size_t)name;

		symbol_table_add(
			table, text + start, end - start, letters,
			strnlen(letters, room < ELF_LONGEST_NAME ? room : ELF_LONGEST_NAME));
	}
}

void elf_go_functions(const struct elf_file *file, struct symbol_table *table)
{
	enum { MOST_TRIES = 16 };
	Elf *elf = file->elf;
	Elf_Scn *section = elf_section_named(elf, ".go.module");
	const struct elf_bytes data =
		elf_bytes_of(elf, section ? section : elf_section_named(elf, ".noptrdata"));
	const size_t count = data.count / data.word;

	if (count < MODULE_WORDS)
		return;

	uint64_t *words = heap_zeroed(count + 1, sizeof(*words));

	for (size_t i = 0; i < count; i++)
		words[i] = elf_number(&data, i * data.word, data.word);
	relocate(elf, &data, words);
	for (size_t i = 0, tries = 0; i + MODULE_WORDS <= count && tries < MOST_TRIES; i++) {
		if (!looks_like_module(words + i))
			continue;
		tries++;
		if (has_known_layout(elf, words + i)) {
			add_functions(elf, words + i, table);
			break;
		}
	}
	free(words);
}
