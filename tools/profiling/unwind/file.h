/* A file's code, and the methods that find rules in it. Addresses are its virtual ones. */
#ifndef UNWIND_FILE_H
#define UNWIND_FILE_H

#include <elfutils/libdw.h>

#include "arch.h"
#include "elf/elf_bytes.h"
#include "elf/elf_file.h"
#include "map.h"

struct frame_tables {
	bool read_eh;
	bool read_debug;
	Dwarf_CFI *eh;
	Dwarf *debug;
	Elf *debug_elf; /* A separate file's. */
};

struct rules {
	struct arena memory;
	struct index by_offset; /* Its rows are those of the list. */
	struct map distinct;
	VECTOR(struct rule) list;
};

struct unwind_file {
	struct elf_file headers;
	const struct arch *arch; /* NULL if it is for a machine that we do not know. */
	bool big_endian;
	bool is_go;
	uint32_t flags; /* The ELF header's. */
	uint64_t entry;
	struct unwind_helpers helpers;
	uint8_t *bytes; /* All of it, if it came from memory. */
	size_t size;
	struct code_block *blocks;
	struct frame_tables tables;
	struct rules rules;
};

/* The address of the code at @offset in the file, if there is any. */
bool file_address(const struct unwind_file *file, uint64_t offset, uint64_t *address);

bool file_has_code(const struct unwind_file *file, uint64_t address);

/* The byte of code at @address, or -1. */
int file_byte(struct unwind_file *file, uint64_t address);

/* The number of @size bytes there, or 0, which no architecture takes for a call or a return. */
uint32_t file_number(struct unwind_file *file, uint64_t address, unsigned size);

/* The start of the function that holds @address, if a symbol gives it. */
bool file_function(struct unwind_file *file, uint64_t address, uint64_t *start);

/* The rule for the code at @offset in the file. It lasts until the next call. */
const struct rule *rules_find(struct unwind_file *file, uint64_t offset, bool exact);

/* Each method fills in @rule and returns true, or leaves it alone. */

/* From call-frame information. */
bool cfi_find(struct unwind_file *file, uint64_t address, struct rule *rule);
void cfi_close(struct frame_tables *tables);

/* By following the instructions to a return; with @to_stub, to a jump like a linker's stub too. */
bool trace_to_return(struct unwind_file *file, uint64_t address, bool exact, bool to_stub,
		     struct rule *rule);

/* By following them from the function's start, which is all there is if it never returns. */
bool trace_from_start(struct unwind_file *file, uint64_t address, bool exact, struct rule *rule);

/* Restate @rule by the stack pointer, if its function's frame pointer keeps its distance. */
void trace_spare_frame_pointer(struct unwind_file *file, uint64_t address, struct rule *rule);

#endif
