/* The functions of the running kernel's own code, from /proc/kallsyms. */
#ifndef NAMES_KALLSYMS_H
#define NAMES_KALLSYMS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "key_table.h"
#include "vector.h"

enum { KALLSYMS_NAME_SIZE = 512 };

struct kallsyms_line {
	uint64_t address;
	const char *name;
	size_t length;
	const char *module; /* NULL in the kernel itself. */
	bool code;
};

/* Split one line of the file in place. False if it is malformed. */
bool kallsyms_parse(char *text, struct kallsyms_line *line);

/*
 * The kernel takes tens of milliseconds to print the file, so it is read only as far as the highest
 * address asked for. Its hundred thousand names are kept packed.
 */
struct kallsyms {
	FILE *file;    /* NULL once all of the code is known. */
	uint64_t base; /* The address of _stext; 0 if the kernel hides it. */
	uint32_t end;  /* Functions are known up to this offset from it. */
	size_t count;
	struct key_table words;
	VECTOR(uint16_t) packed;
	VECTOR(struct kallsyms_block) blocks;
	char buffer[4096]; /* What the kernel gives at once; stdio would ask for a quarter. */
};

struct kernel_function {
	uint64_t start; /* From the base. */
	uint64_t size;
	const uint16_t *packed_name;
};

void kallsyms_open(struct kallsyms *kallsyms, const char *path);

/* Whether @address is in the kernel's own code. */
bool kallsyms_covers(struct kallsyms *kallsyms, uint64_t address);

/* The function at @offset from the base, whose address must be covered. */
void kallsyms_find(const struct kallsyms *kallsyms, uint64_t offset,
		   struct kernel_function *function);

void kallsyms_name(const struct kallsyms *kallsyms, const struct kernel_function *function,
		   char name[KALLSYMS_NAME_SIZE]);

void kallsyms_close(struct kallsyms *kallsyms);

#endif
