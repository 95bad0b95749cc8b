/* Choosing one name and one range for each function in an ELF symbol table. */
#ifndef NAMES_ELF_FUNCTIONS_H
#define NAMES_ELF_FUNCTIONS_H

#include "elf/elf_file.h"
#include "symbol_table.h"

/* Add the functions in .symtab, or else in .dynsym, to @table by virtual address, and sort it. */
void elf_file_functions(const struct elf_file *file, struct symbol_table *table);

/* The same for a debug file. POWER's descriptors are only in @program, which may be NULL. */
void elf_file_functions_with(const struct elf_file *file, const struct elf_file *program,
			     struct symbol_table *table);

#endif
