/* Placing kernel addresses in the kernel or one of its modules. */
#ifndef NAMES_KERNEL_H
#define NAMES_KERNEL_H

#include "code_image.h"
#include "modules.h"

/* Start it zeroed but for the root. Nothing is read before the first address. */
struct kernel {
	const char *root; /* What comes before /proc and /sys. */
	bool opened;
	bool modules_checked; /* Clear this to look for new modules again. */
	struct kallsyms kallsyms;
	struct modules modules;
	struct code_image core;
	struct code_image other; /* Generated code, or all if the kernel hides its addresses. */
};

/* Read the names of the kernel's own code now, rather than as addresses need them. */
void kernel_read_names(struct kernel *kernel);

/* A machine's place_in_kernel(), whose @owner is a struct kernel. */
struct code_place kernel_place(void *owner, uint64_t address);

void kernel_free(struct kernel *kernel);

#endif
