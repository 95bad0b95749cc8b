/* Functions that an ELF file's symbol table leaves out, and the other places that tell of them. */
#ifndef NAMES_ELF_GAPS_H
#define NAMES_ELF_GAPS_H

#include "elf_functions.h"

enum { ELF_GAP_SOURCES = 4 };

/*
 * Add to the sorted @table from one source after another, until a function covers @address. What
 * the table already named keeps its name. *@sources_read starts at 0, and ends at ELF_GAP_SOURCES.
 */
const struct symbol *elf_gaps_fill(const struct elf_file *file, struct symbol_table *table,
				   unsigned *sources_read, uint64_t address);

/* The sources, best first. Each adds to @table in any order. */

/* The symbols of the xz-compressed ELF file in .gnu_debugdata. */
void elf_debugdata_functions(const struct elf_file *file, struct symbol_table *table);

/* Go's runtime's own table, from Go 1.18 on. */
void elf_go_functions(const struct elf_file *file, struct symbol_table *table);

/* The linker's stubs, as NAME@plt. */
void elf_stub_functions(const struct elf_file *file, struct symbol_table *table);

/* The ranges in .eh_frame, with empty names. */
void elf_frame_functions(const struct elf_file *file, struct symbol_table *table);

#endif
