/* What a profiler needs from an ELF file of any class and byte order, however damaged. */
#ifndef ELF_FILE_H
#define ELF_FILE_H

#include <gelf.h>
#include <stdbool.h>

#include "plain_file.h"

struct elf_segment {
	uint64_t offset;
	uint64_t size;
	uint64_t address;
};

struct elf_file {
	Elf *elf;
	int fd;
	char build_id[BUILD_ID_TEXT_SIZE]; /* Empty if it has none. */
	struct elf_segment *segments;	   /* The executable ones. */
	size_t segment_count;
};

/*
 * Read the headers of the file @fd, which may be -1, and take it over. It is read and never
 * mapped, so truncating it cannot crash us. Returns false, with @fd closed, if it is not ELF.
 */
bool elf_file_open(struct elf_file *file, int fd);

/* The same for @size bytes that outlive @file. */
bool elf_file_open_memory(struct elf_file *file, void *bytes, size_t size);

void elf_file_close(struct elf_file *file);

/* Turn the file offset of code into its virtual address. False if no segment holds it. */
bool elf_segments_address(const struct elf_segment *segments, size_t count, uint64_t offset,
			  uint64_t *address);

/* The other way round. */
bool elf_file_offset(const struct elf_file *file, uint64_t address, uint64_t *offset);

/* A hash of the code, which stripping leaves alone. 0 for a file in memory. */
uint64_t elf_file_fingerprint(const struct elf_file *file);

#endif
