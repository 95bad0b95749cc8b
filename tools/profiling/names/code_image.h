/* Something that holds code, as the store will name it. */
#ifndef NAMES_CODE_IMAGE_H
#define NAMES_CODE_IMAGE_H

#include "elf/plain_file.h"
#include "kallsyms.h"
#include "store/store.h"
#include "symbol_table.h"

struct code_image {
	enum store_image_kind kind;
	char *path;
	const char *file; /* Where it was read, if that is not its path; or NULL. */
	char build_id[BUILD_ID_TEXT_SIZE];
	uint64_t fingerprint; /* 0 for none. */
	uint32_t serial;      /* Differs for each image, and whenever its symbols change. */

	/* Its functions are in one of these, unless it has none. */
	const struct symbol_table *symbols;
	const struct kallsyms *kallsyms;

	/* Unless NULL, asked about an address that its symbols lack. It may add to them. */
	const struct symbol *(*find_missing)(void *owner, uint64_t address);
	void *owner;

	uint32_t window; /* The one in which it was last added to the store, as this id. */
	uint32_t id;
	uint64_t samples; /* Those without callers. */
};

/* Where an address lies. The image is NULL if that is not known. */
struct code_place {
	struct code_image *image;
	uint64_t address;
};

/* Start @image, with a copy of @path. */
void code_image_init(struct code_image *image, enum store_image_kind kind, const char *path);

/* The function at @address, or NULL; not for the kernel's. It lasts until the next call. */
const struct symbol *code_image_find(const struct code_image *image, uint64_t address);

/* Whether they are in one function, or in one image that has a name for neither. */
bool code_places_share_a_function(struct code_place a, struct code_place b);

/* Give @image a new serial. */
void code_image_renew(struct code_image *image);

#endif
