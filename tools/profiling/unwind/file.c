#include "file.h"

#include <string.h>
#include <unistd.h>

#include "heap.h"

/* Code is read only to make a new rule, so a few small blocks are enough. */
enum { BLOCK_SIZE = 1024, BLOCK_COUNT = 8 };

/* Far above any real file; a sparse one could claim millions. */
enum { MOST_SEGMENTS = 256, MOST_SECTIONS = 1 << 18 };

struct code_block {
	uint64_t offset;
	size_t size;
	uint8_t bytes[BLOCK_SIZE + sizeof(uint32_t)]; /* A number may cross its end. */
};

const struct arch *arch_find(unsigned machine, bool wide)
{
	switch (machine) {
	case EM_X86_64:
	case EM_386:
		return wide ? &arch_x86_64 : &arch_x86_32;
	case EM_AARCH64:
		return wide ? &arch_arm64 : NULL;
	case EM_PPC64:
	case EM_PPC:
		return wide ? &arch_power64 : &arch_power32;
	case EM_MIPS:
		return wide ? &arch_mips64 : &arch_mips32;
	default:
		return NULL;
	}
}

Elf_Scn *find_section(Elf *elf, const char *name)
{
	size_t count;
	size_t names;
	GElf_Shdr header;

	if (elf_getshdrnum(elf, &count) || count > MOST_SECTIONS || elf_getshdrstrndx(elf, &names))
		return NULL;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!gelf_getshdr(section, &header) || header.sh_type == SHT_NOBITS)
			continue;

		const char *found = elf_strptr(elf, names, header.sh_name);

		if (found && strcmp(found, name) == 0)
			return section;
	}
	return NULL;
}

static void read_segments(struct unwind_file *file)
{
	GElf_Phdr header;

	for (int i = 0; i < MOST_SEGMENTS && gelf_getphdr(file->elf, i, &header); i++)
		if (header.p_type == PT_LOAD && header.p_flags & PF_X)
			*VECTOR_ADD(HEAP, file->segments) =
				(struct code_segment){ header.p_offset, header.p_memsz,
						       header.p_vaddr };
}

static struct unwind_file *describe(struct unwind_file *file, const struct unwind_helpers *helpers)
{
	GElf_Ehdr header;

	if (!gelf_getehdr(file->elf, &header)) {
		unwind_file_close(file);
		return NULL;
	}

	const bool n32 = header.e_machine == EM_MIPS && header.e_flags & EF_MIPS_ABI2;

	file->arch = arch_find(header.e_machine, header.e_ident[EI_CLASS] == ELFCLASS64 || n32);
	file->big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
	file->flags = header.e_flags;
	file->entry = header.e_entry;
	file->is_go =
		find_section(file->elf, ".go.buildinfo") || find_section(file->elf, ".gopclntab");
	read_segments(file);
	if (helpers)
		file->helpers = *helpers;
	return file;
}

struct unwind_file *unwind_file_open(int fd, const struct unwind_helpers *helpers)
{
	struct unwind_file *file = heap_zeroed(1, sizeof(*file));

	elf_version(EV_CURRENT);
	file->fd = fd;
	file->elf = elf_begin(fd, ELF_C_READ, NULL);
	return describe(file, helpers);
}

struct unwind_file *unwind_file_open_memory(const void *bytes, size_t size,
					    const struct unwind_helpers *helpers)
{
	struct unwind_file *file = heap_zeroed(1, sizeof(*file));

	file->bytes = memcpy(heap_zeroed(size + 1, 1), bytes, size);
	file->size = size;
	elf_version(EV_CURRENT);
	file->fd = -1;
	file->elf = elf_memory((char *)file->bytes, size);
	return describe(file, helpers);
}

void unwind_file_close(struct unwind_file *file)
{
	if (!file)
		return;
	cfi_close(&file->tables);
	elf_end(file->elf);
	if (file->fd >= 0)
		close(file->fd);
	free(file->segments.items);
	arena_clear(&file->rules.memory);
	free(file->blocks);
	free(file->bytes);
	free(file);
}

/* A mapping would be simpler, but would crash us if the file were cut short. */
static const uint8_t *bytes_at_offset(struct unwind_file *file, uint64_t offset, unsigned size)
{
	if (file->bytes)
		return offset < file->size && size <= file->size - offset ? file->bytes + offset
									  : NULL;
	if (!file->blocks)
		file->blocks = heap_zeroed(BLOCK_COUNT, sizeof(*file->blocks));

	struct code_block *block = &file->blocks[offset / BLOCK_SIZE % BLOCK_COUNT];
	const size_t within = offset % BLOCK_SIZE;

	if (!block->size || block->offset != offset - within) {
		block->offset = offset - within;

		const ssize_t filled =
			pread(file->fd, block->bytes, sizeof(block->bytes), (off_t)block->offset);

		block->size = filled > 0 ? (size_t)filled : 0;
	}
	return within + size <= block->size ? block->bytes + within : NULL;
}

static const uint8_t *bytes_at(struct unwind_file *file, uint64_t address, unsigned size)
{
	VECTOR_EACH(segment, file->segments)
		if (address - segment->address < segment->size)
			return bytes_at_offset(file, segment->offset + (address - segment->address),
					       size);
	return NULL;
}

bool file_address(const struct unwind_file *file, uint64_t offset, uint64_t *address)
{
	VECTOR_EACH(segment, file->segments) {
		*address = segment->address + (offset - segment->offset);
		if (offset - segment->offset < segment->size)
			return true;
	}
	return false;
}

bool file_has_code(const struct unwind_file *file, uint64_t address)
{
	VECTOR_EACH(segment, file->segments)
		if (address - segment->address < segment->size)
			return true;
	return false;
}

int file_byte(struct unwind_file *file, uint64_t address)
{
	const uint8_t *byte = bytes_at(file, address, 1);

	return byte ? *byte : -1;
}

uint32_t file_number(struct unwind_file *file, uint64_t address, unsigned size)
{
	const uint8_t *bytes = bytes_at(file, address, size);
	uint32_t number = 0;

	for (unsigned i = 0; bytes && i < size; i++)
		number = number << 8 | bytes[file->big_endian ? i : size - 1 - i];
	return number;
}

bool file_function(struct unwind_file *file, uint64_t address, uint64_t *start)
{
	const struct unwind_helpers *helpers = &file->helpers;

	return helpers->find_function && helpers->find_function(helpers->owner, address, start) &&
	       *start <= address;
}
