/* What an image's debug files say of its addresses. Each part is read when first asked for. */
#ifndef PMUREPORT_DEBUG_INFO_H
#define PMUREPORT_DEBUG_INFO_H

#include "debug_files.h"
#include "source_lines.h"

/* Set *@symbol, in the image's addresses, if one covers @address. */
bool debug_info_symbol(struct debug_search *search, struct image *image, uint64_t address,
		       struct store_symbol *symbol);

/* The same from the program itself, as pmud would have found it if it could have read that. */
void debug_info_own_symbol(struct debug_search *search, struct image *image, uint64_t address,
			   struct store_symbol *symbol);

/* The path of the file with the image's DWARF, or NULL. Nothing is read from it. */
const char *debug_info_dwarf(struct debug_search *search, struct image *image);

/* Find where a symbol called @name starts, even if the function goes by another of its names. */
bool debug_info_find_alias(struct debug_search *search, struct image *image, const char *name,
			   uint64_t *address);

struct code_file {
	const char *path; /* NULL if none was found. */
	unsigned machine;
	uint64_t address; /* In the file. */
};

/* The file that holds the instruction at @address. */
struct code_file debug_info_code(struct debug_search *search, struct image *image,
				 uint64_t address);

/* The innermost source frame at @address, or NULL. */
struct source_frame *debug_info_source(struct debug_search *search, struct image *image,
				       uint64_t address);

#endif
