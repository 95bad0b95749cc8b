#include "file.h"

#include <string.h>
#include <unistd.h>

#include "heap.h"

/* Code is read only to make a new rule, so a few small blocks are enough. */
enum { BLOCK_SIZE = 1024, BLOCK_COUNT = 8 };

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

/* Frees @file if it is not ELF, which leaves its headers empty. */
static struct unwind_file *describe(struct unwind_file *file, const struct unwind_helpers *helpers)
{
	Elf *elf = file->headers.elf;
	GElf_Ehdr header;

	if (!gelf_getehdr(elf, &header)) {
		unwind_file_close(file);
		return NULL;
	}

	const bool n32 = header.e_machine == EM_MIPS && header.e_flags & EF_MIPS_ABI2;

	file->arch = arch_find(header.e_machine, header.e_ident[EI_CLASS] == ELFCLASS64 || n32);
	file->big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
	file->flags = header.e_flags;
	file->entry = header.e_entry;
	file->is_go =
		elf_section_named(elf, ".go.buildinfo") || elf_section_named(elf, ".gopclntab");
	if (helpers)
		file->helpers = *helpers;
	return file;
}

struct unwind_file *unwind_file_open(int fd, const struct unwind_helpers *helpers)
{
	struct unwind_file *file = heap_zeroed(1, sizeof(*file));

	elf_file_open(&file->headers, fd);
	return describe(file, helpers);
}

struct unwind_file *unwind_file_open_memory(const void *bytes, size_t size,
					    const struct unwind_helpers *helpers)
{
	struct unwind_file *file = heap_zeroed(1, sizeof(*file));

	file->bytes = memcpy(heap_zeroed(size + 1, 1), bytes, size);
	file->size = size;
	elf_file_open_memory(&file->headers, file->bytes, size);
	return describe(file, helpers);
}

void unwind_file_close(struct unwind_file *file)
{
	if (!file)
		return;
	cfi_close(&file->tables);
	elf_file_close(&file->headers);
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

		const ssize_t filled = pread(file->headers.fd, block->bytes, sizeof(block->bytes),
					     (off_t)block->offset);

		block->size = filled > 0 ? (size_t)filled : 0;
	}
	return within + size <= block->size ? block->bytes + within : NULL;
}

static const uint8_t *bytes_at(struct unwind_file *file, uint64_t address, unsigned size)
{
	uint64_t offset;

	return elf_file_offset(&file->headers, address, &offset)
		       ? bytes_at_offset(file, offset, size)
		       : NULL;
}

bool file_address(const struct unwind_file *file, uint64_t offset, uint64_t *address)
{
	return elf_segments_address(file->headers.segments, file->headers.segment_count, offset,
				    address);
}

bool file_has_code(const struct unwind_file *file, uint64_t address)
{
	uint64_t offset;

	return elf_file_offset(&file->headers, address, &offset);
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
