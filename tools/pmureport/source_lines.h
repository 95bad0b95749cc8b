/* From an address to its source line and the calls inlined there, by DWARF. */
#ifndef PMUREPORT_SOURCE_LINES_H
#define PMUREPORT_SOURCE_LINES_H

#include <elfutils/libdw.h>
#include <stdint.h>

#include "store/store.h"

/* Its strings come from pool_text(), and are NULL where unknown. */
struct source_frame {
	const char *function; /* The linker's name, where there is one. */
	const char *file;
	unsigned line;		     /* 0 where unknown. */
	struct source_frame *caller; /* Where the function was inlined, or NULL if it was not. */
};

struct source_lines *source_lines_new(Dwarf *dwarf);

/* Set *@symbol if a function that was not inlined covers @address. */
void source_lines_function(struct source_lines *lines, uint64_t address,
			   struct store_symbol *symbol);

/* The innermost frame at @address, or NULL if no compilation unit covers it. */
struct source_frame *source_lines_find(struct source_lines *lines, uint64_t address);

#endif
