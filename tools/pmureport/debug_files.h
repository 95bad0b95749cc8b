/* Finding the files that are of an image's very build. */
#ifndef PMUREPORT_DEBUG_FILES_H
#define PMUREPORT_DEBUG_FILES_H

#include "names/elf_functions.h"
#include "pool.h"
#include "store/store.h"

/* A program, library or kernel that was sampled. Its strings come from pool_text(). */
struct image {
	enum store_image_kind kind; /* 0 for the place of unattributed samples. */
	const char *path;
	const char *name; /* The last part of the path. */
	const char *build_id;
	const char *fingerprint;
	const char *file; /* Where pmud found it, if not at its path; or empty. */
	uint64_t address_mask;
	const char *kernel_release; /* Of the machine that it ran on. */
	bool has_namesake;	    /* Another image has the same name. */
	bool was_read; /* By pmud, for stubs and stripped code too, in every recording. */
	VECTOR(uint64_t) addresses; /* Of its frames, if they are kept. */
	struct debug_info *debug;
};

/* Where to look besides this system's own places. */
struct debug_search {
	struct strings folders;
	struct strings sysroots;
	struct strings source_folders;
	const char *objdump;
	bool wants_code;
	bool scanned;
	struct map paths_by_build_id; /* Lists of the ELF files under the folders. */
};

/* The best of an image's files. */
struct debug_files {
	const char *symbols; /* The path of one with a full symbol table, or NULL. */
	const char *dwarf;
	const char *code;	      /* One that holds the instructions. */
	unsigned machine;	      /* Its e_machine. */
	struct elf_segment *segments; /* From one that holds the code, for an unread image. */
	size_t segment_count;
};

struct debug_files debug_files_find(struct debug_search *search, const struct image *image);

/* Open @path if it is an ELF file with the build id of @image or, lacking one, with its code. */
bool debug_file_open(struct elf_file *file, const char *path, const struct image *image);

/* Fetch the header of the section @name, if @elf has one. */
bool debug_file_section(Elf *elf, const char *name, GElf_Shdr *header);

#endif
