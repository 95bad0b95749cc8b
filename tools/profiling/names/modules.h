/* The running kernel's modules and build ids. @root is "" but for a recorded machine. */
#ifndef NAMES_MODULES_H
#define NAMES_MODULES_H

#include "code_image.h"

struct module {
	char name[64];
	uint64_t base;
	uint64_t size;
	struct symbol_table symbols; /* By offset from the base. */
	struct code_image image;     /* It has no path before its first sample. */
};

/* Start it zeroed. */
struct modules {
	VECTOR(struct module); /* By base. */
};

/* Look at /proc/modules again, and if it has changed, read the symbols again and return true. */
bool modules_refresh(struct modules *modules, const char *root);

/* The module that @address is in, or NULL. */
struct module *modules_find(const struct modules *modules, uint64_t address);

void modules_free(struct modules *modules);

/* The build id of the module @name, or of the kernel for NULL; empty if there is none. */
void kernel_build_id(const char *root, const char *name, char text[BUILD_ID_TEXT_SIZE]);

#endif
